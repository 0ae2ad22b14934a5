import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn import files
from outlearn.errors import UserError
from outlearn.ui.settings import Settings, SettingsFile

VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
DOCUMENTS = st.dictionaries(st.sampled_from(list(Settings.model_fields)), VALUES, max_size=2)


@pytest.fixture
def path(home):
    home.mkdir()
    return home / "settings.json"


def test_changes_persist():
    file = SettingsFile()
    file.settings.volume = 0.25
    file.settings.rebind("restart", "P")
    file.save()
    again = SettingsFile().settings
    assert (again.volume, again.keys["restart"], again.keys["pause"]) == (0.25, "P", "R")


def test_a_version_1_file_keeps_everything_and_is_saved_as_version_2(released_home):
    path = released_home / "settings.json"
    before = json.loads(path.read_text())
    file = SettingsFile()
    file.settings.tank_driving = True
    file.save()
    assert json.loads(path.read_text()) == before | {"version": 2, "tank_driving": True}


def test_two_windows_changes_both_last():
    start = SettingsFile()
    start.settings.hints_seen.append("old")
    start.save()
    first, second = SettingsFile(), SettingsFile()
    first.settings.volume = 0.25
    first.settings.rebind("restart", "T")
    first.settings.hints_seen.append("tilt")
    first.settings.ghosts["sorter/3"] = ["rival"]
    first.save()
    second.settings.flat_view = True
    second.settings.rebind("pause", "O")
    second.settings.hints_seen = ["shove"]
    second.settings.ghosts["fetch/park"] = []
    second.save()
    first.settings.text_size = "large"
    first.save()
    both = SettingsFile().settings
    assert (both.volume, both.flat_view, both.text_size) == (0.25, True, "large")
    assert (both.keys["restart"], both.keys["pause"]) == ("T", "O")
    assert both.hints_seen == ["tilt", "shove"]
    assert both.ghosts == {"sorter/3": ["rival"], "fetch/park": []}


def test_two_windows_never_give_one_key_to_two_actions():
    for file, action in [(SettingsFile(), "restart"), (SettingsFile(), "pause")]:
        file.settings.rebind(action, "T")
        file.save()
    keys = SettingsFile().settings.keys
    assert keys["pause"] == "T" and len(set(keys.values())) == len(keys)


def test_windows_that_save_at_the_same_moment_lose_nothing():
    def see_hints(window):
        file = SettingsFile()
        for number in range(5):
            file.settings.hints_seen.append(f"{window} {number}")
            file.save()

    with ThreadPoolExecutor() as pool:
        list(pool.map(see_hints, range(3)))
    assert len(SettingsFile().settings.hints_seen) == 15


def test_a_change_that_could_not_be_written_goes_with_the_next(path, monkeypatch):
    def refuse(path, content):
        raise UserError("No space left.")

    path.write_text("{}")
    file = SettingsFile()
    file.settings.volume = 0.25
    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space"):
        patch.setattr(files, "write_atomically", refuse)
        file.save()
    file.settings.flat_view = True
    file.save()
    assert SettingsFile().settings.volume == 0.25


def test_a_file_that_a_newer_window_wrote_meanwhile_is_left_alone(path):
    file = SettingsFile()
    path.write_text(content := '{"version": 3, "brightness": 1}')
    file.settings.volume = 0.1
    with pytest.raises(UserError, match="newer"):
        file.save()
    assert path.read_text() == content


def test_a_file_as_people_save_it_is_read(path):
    path.write_bytes(b'\xef\xbb\xbf{\r\n "volume": 0.5,\r\n "keys": {"restart": "t"}\r\n}\r\n')
    file = SettingsFile()
    assert (file.problem, file.settings.volume, file.settings.keys["restart"]) == (None, 0.5, "T")


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{",
        b"\xff\xfe",
        b'{"volume": 9}',
        b'{"volum": 1}',
        b'{"keys": {"fly": "F"}}',
        b"[" * 50_000,
        b" " * 10**6,
    ],
    ids=lambda content: repr(content[:20]),
)
def test_a_damaged_file_is_set_aside_and_never_overwritten(path, content):
    for number in (1, 2):
        path.write_bytes(content)
        file = SettingsFile()
        file.settings.volume = 0.1
        file.save()
        assert f"settings.json.damaged-{number}" in file.problem
    assert [kept.read_bytes() for kept in path.parent.glob("*.damaged-*")] == [content] * 2


def test_a_newer_file_is_refused_and_left_alone(path):
    path.write_text(content := '{"version": 3, "brightness": 1}')
    file = SettingsFile()
    file.settings.volume = 0.1
    with pytest.raises(UserError, match="newer"):
        file.save()
    assert path.read_text() == content


@given(st.binary() | DOCUMENTS.map(lambda document: json.dumps(document).encode()))
def test_any_file_gives_usable_settings(path, content):
    path.write_bytes(content)
    file = SettingsFile()
    assert 0 <= file.settings.volume <= 1
    assert file.problem or path.read_bytes() == content
