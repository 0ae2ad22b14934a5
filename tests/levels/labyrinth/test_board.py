import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn.errors import UserError
from outlearn.levels import find_stage
from outlearn.levels.labyrinth import BOARD_NAMES, shipped_board
from outlearn.levels.labyrinth.board import MAX_FILE_BYTES, parse_board, read_board, write_board

TYPED = """name = "Tiny"
size = [120, 100]
start = [15, 15]
finish = [105, 85]
walls = [[0, 50, 80, 50]]  # a comment
holes = [[60, 25.5]]
"""


@pytest.fixture
def file(tmp_path):
    def write(text):
        path = tmp_path / "mine.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def test_a_typed_file_reads_the_same_however_it_was_saved(file):
    board = read_board(file(TYPED))
    assert (board.name, board.walls, board.holes) == ("Tiny", ((0, 50, 80, 50),), ((60, 25.5),))
    assert read_board(file("\ufeff" + TYPED.replace("\n", "\r\n"))) == board
    assert read_board(file(f"```toml\r\n{TYPED}```\n")) == board
    assert read_board(file("version = 1\n" + TYPED.replace("120", "1.2e2"))) == board


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u3000", " \u200b"])
def test_any_kind_of_space_between_values_is_a_space(file, space):
    assert read_board(file(TYPED.replace(" ", space))) == read_board(file(TYPED))


def test_curly_quotes_within_a_name_are_text(file):
    name = "\u201cZo\u00eb\u2019s\u201d #1"
    assert read_board(file(TYPED.replace("Tiny", name))).name == name


def test_a_board_without_a_name_takes_its_file_s(file):
    assert read_board(file(TYPED.replace('name = "Tiny"', ""))).name == "mine"


@pytest.mark.parametrize("name", BOARD_NAMES)
def test_writing_and_reading_back_loses_nothing(tmp_path, name):
    board = shipped_board(name).model_copy(update={"name": 'Zoë\'s "best" \\ 迷路 👩\u200d💻'})
    write_board(board, tmp_path / "b.toml")
    assert read_board(tmp_path / "b.toml") == board
    assert parse_board(json.loads(json.dumps(board.as_option()))) == board


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[[0, 50, 80, 50]]", "[[0, 50, 80, 50], [1, 2, 3]]", r"walls entry 2 is \[1, 2, 3\].*four numbers"),
        ("[[0, 50, 80, 50]]", "[0, 50, 80, 50]", "walls entry 1 is 0"),
        ("[[0, 50, 80, 50]]", "7", "walls is not a list"),
        ("[[60, 25.5]]", "[[60, 25,5]]", "holes entry 1.*two numbers"),
        ("[[60, 25.5]]", "[[60, nan]]", "holes entry 1"),
        ("[[60, 25.5]]", "[[60, true]]", "holes entry 1"),
        ("[[60, 25.5]]", "[[1, 1], [600, 25]]", r"holes entry 2, \[600, 25\], is off the board"),
        ("holes", "hole", "Did you mean 'holes'"),
        ("holes = [[60, 25.5]]", "arcs = [[60, 50, 0, 0, 90]]", "arcs entry 1.*no arc"),
        ("holes = [[60, 25.5]]", "arcs = [[60, 50, 90, 0, 90]]", "arcs entry 1.*off the board"),
        ("start = [15, 15]", "", "start is missing"),
        ("[120, 100]", "[0.276, 0.231]", "60 to 500 mm"),
        ("[105, 85]", "[105 85]", "not valid TOML.*line 4"),
        ('"Tiny"', "\u201cTiny\u201d", r"line 1 has \u201c .U.201C, left double.*Type a straight quote"),
        ('"Tiny"', '"Zo\u00eb\u2019s\u201d', r"line 1 has \u201d .U.201D.*Type a straight quote"),
        ('"Tiny"', "\u2018Tiny\u2019", r"line 1 has \u2018.*Type a straight quote"),
        ("[[0, 50", "[[\u22121, 50", r"line 5 has \u2212.*Type a plain minus"),
        ("15, 15", "15\uff0c15", r"line 3 has \uff0c.*Type a plain , instead"),
        ('"Tiny"', '"\u201cTiny\u201d" 1  # \u2019', "not valid TOML.*line 1"),
        ("name", "version = 2\nlasers = 1\nname", "newer Outlearn"),
        ("Tiny", "\\u001b[31m", "printable"),
        ("[[60, 25.5]]", str([[60, 25]] * 501), "501 holes"),
        ("[[0, 50, 80, 50]]", str([[0, 50, 80, 50]] * 1001), "1001 walls"),
        ("[[60, 25.5]]", "[" * 50_000, "nested too deeply"),
        ("holes", "a." * 50_000 + "b", "nested too deeply"),
        ("# a comment", "#" * MAX_FILE_BYTES, "over the limit"),
        ("[15, 15]", "[15, 48]", "does not fit at the start"),
        ("[15, 15]", "[60, 25]", "start is in a hole"),
        ("[15, 15]", "[100, 80]", "start is at the finish"),
        ("80, 50", "110, 50", "Walls cut the start off"),
        ("[[60, 25.5]]", "[[92, 50], [109, 50]]", "Holes block every way"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_gets_one_line_that_names_it(file, old, new, words):
    path = file(TYPED.replace(old, new, 1))
    with pytest.raises(UserError, match=words) as caught:
        find_stage("labyrinth", board=path)
    assert "mine.toml" in str(caught.value)
    assert "\n" not in str(caught.value)


numbers = st.integers(-5, 130) | st.floats(0, 100) | st.floats() | st.integers()
anything = st.recursive(numbers | st.booleans() | st.none() | st.text(max_size=5), st.lists, max_leaves=8)
entries = st.lists(st.lists(numbers, min_size=2, max_size=5), max_size=3)
keys = st.sampled_from(["version", "name", "size", "start", "finish", "walls", "arcs", "holes", "x"])


def plays_or_is_refused(board):
    try:
        stage = find_stage("labyrinth", board=board)
    except UserError as error:
        assert "\n" not in str(error)
    else:
        assert stage.attempt(0).tick([1, 0])["time"] > 0


@given(st.dictionaries(keys, anything | entries, max_size=2))
def test_any_fields_give_a_stage_or_a_user_error(fields):
    plays_or_is_refused({"size": [120, 100], "start": [15, 15], "finish": [105, 85]} | fields)


@given(
    st.integers(0, len(TYPED)),
    st.integers(0, 4),
    st.binary(max_size=3) | st.text("0-.e,[]", max_size=3).map(str.encode),
)
def test_any_damage_to_a_file_gives_a_stage_or_a_user_error(file, at, removed, added):
    plays_or_is_refused(file(TYPED[:at].encode() + added + TYPED[at + removed :].encode()))


def test_only_a_stage_s_own_board_keeps_the_stage_s_name(file):
    assert find_stage("labyrinth/03", board=file(TYPED)).id == "labyrinth/custom"
    for name in "03", "random":
        attempt = find_stage(f"labyrinth/{name}").attempt(7)
        layout = json.loads(json.dumps(attempt.world.layout()))
        pinned = find_stage(f"labyrinth/{name}", **layout)
        assert pinned.name == name
        assert pinned.attempt(7).states["position"].tolist() == attempt.states["position"].tolist()
        layout["board"]["holes"].pop()
        custom = find_stage(f"labyrinth/{name}", **layout)
        assert (custom.name, custom.extra_opponents) == ("custom", ())
        assert find_stage(custom.id, **custom.options).options == custom.options


def test_blind_sensing_needs_one_fixed_board():
    with pytest.raises(UserError, match="labyrinth/03"):
        find_stage("labyrinth/random", sensing="blind")
    with pytest.raises(UserError, match="Did you mean 'blind'"):
        find_stage("labyrinth/03", sensing="blnd")
