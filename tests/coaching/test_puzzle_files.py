import pytest

from outlearn import paths
from outlearn.coaching.puzzles import read_puzzle, shipped_paths
from outlearn.errors import NewerFormatError, UserError
from outlearn.levels import find_stage
from outlearn.runs.config import load_config
from tests.assignment import ASSIGNMENT, write_assignment

CONTROL = "reward_tick: [-5, -1, 0, 1]"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"puzzle:": "puzle:"}, "no `puzzle:` block"),
        ({"budget:": "bugdet:"}, "Did you mean 'budget'?"),
        ({"cartpole/classic": "cartpole/clasic"}, "Did you mean 'cartpole/classic'?"),
        ({CONTROL: "learning_rat: [0.1, 0.2]"}, "Did you mean 'learning_rate'?"),
        ({CONTROL: "reward_tick: [1, -1]"}, "The values must rise"),
        ({CONTROL: "reward_tick: [1]"}, "at least 2"),
        ({CONTROL: "reward_tick: [0, lots]"}, "valid number"),
        ({CONTROL: "reward_tick: {values: [0, 1], labels: [off]}"}, "1 labels for 2 values"),
        ({CONTROL: "reward_tick: [-5, 1]\n    gamma: [0.5, 2]"}, "gamma"),
        ({CONTROL: "reward_tick: [-5, 1]\n    pole_length_max: [1, 2]"}, "no value to start from"),
        (
            {CONTROL: "\n    ".join(f"{name}: [0, 1]" for name in ("gamma", "beta", "lambd", "reward_tick"))},
            "at most 3",
        ),
        ({"steps: 50000}": "steps: 10}"}, "One update takes"),
        ({"solution: {reward_tick: 1}": "solution: {gamma: 1}"}, "gamma is not open"),
        ({"solution: {reward_tick: 1}": "solution: {reward_tick: 7}"}, "from -5 to 1, not 7"),
        ({"three: 1000": "three: 90000"}, "easier than"),
        ({"rounds: 10": "physics: {reward_tick: 2}"}, "Choose from: pole_length"),
        ({"rounds: 10": "physics: {pole_length: [1, 80]}"}, "from 0.5 to 8"),
        ({"rounds: 10": "rounds: 1e9"}, "less than or equal to 1000"),
        ({"puzzle:": "outlearn: {method: clone}\npuzzle:"}, "budget.demonstrations"),
        ({"  stage:": "  board: maze.toml\n  stage:"}, "takes no board"),
        ({"It throws": '"\\e[2J" #'}, "story"),
    ],
)
def test_a_bad_file_is_refused_in_one_line_that_names_it_and_the_cause(tmp_path, changes, cause):
    with pytest.raises(UserError) as refusal:
        read_puzzle(write_assignment(tmp_path, changes))
    message = str(refusal.value)
    assert cause in message and "devoir.yaml" in message and "\n" not in message


def test_a_newer_file_is_not_taken_for_a_bad_one(tmp_path):
    with pytest.raises(NewerFormatError):
        read_puzzle(write_assignment(tmp_path, {"  title:": "  version: 2\n  riddle:"}))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_puzzle(tmp_path, encoding):
    clean = read_puzzle(write_assignment(tmp_path))
    (tmp_path / "Other name.YML").write_bytes(ASSIGNMENT.replace("\n", "\r\n").encode(encoding))
    other = read_puzzle(tmp_path / "Other name.YML")
    assert (other.block, other.key) == (clean.block, clean.key)


def test_attempts_follow_a_puzzle_through_new_words_but_not_new_rules(tmp_path):
    key = read_puzzle(write_assignment(tmp_path)).key
    assert read_puzzle(write_assignment(tmp_path, {"It throws": "It drops"})).key == key
    assert read_puzzle(write_assignment(tmp_path, {"steps: 50000}": "steps: 60000}"})).key != key


def test_a_board_may_stand_in_the_file_or_beside_it(tmp_path):
    text = (paths.ASSETS / "boards" / "02.toml").read_text(encoding="utf-8")
    (tmp_path / "maze.toml").write_text(text, encoding="utf-8")
    inline = "|\n" + "".join(f"    {line}\n" for line in text.splitlines())
    stages = []
    for board in ("maze.toml\n", inline):
        file = tmp_path / "maze.yaml"
        rules = "  controls: {reward_time: [-1, 0]}\n  budget: {steps: 9000}\n"
        file.write_text(f"puzzle:\n  stage: labyrinth\n  board: {board}{rules}", encoding="utf-8")
        stages.append(read_puzzle(file).stage)
    assert stages[0].id == "labyrinth/custom" and stages[0].fingerprint == stages[1].fingerprint


def test_a_control_changes_practice_and_never_the_exam(tmp_path):
    sampler = "pole_length: {sampler_type: uniform, sampler_parameters: {min_value: 1, max_value: 1}}"
    changes = {
        "reward_points: 2": sampler,
        CONTROL: f"{CONTROL}\n    pole_length_max: [1, 4]",
        "rounds: 10": "rounds: 3, physics: {pole_length: [2, 4]}",
    }
    puzzle = read_puzzle(write_assignment(tmp_path, changes))
    config = puzzle.config({"pole_length_max": 3})
    assert config.environment_parameters["pole_length"][0].sampler.span == (1, 3)
    assert puzzle.exam_physics()["pole_length"].tolist() == [2, 3, 4]
    assert config.behavior.max_steps == 49152 and not config.outlearn.goal.is_set


def test_a_copy_of_a_shipped_puzzle_is_the_same_config(tmp_path):
    for path in shipped_paths().values():
        (tmp_path / "copy.yaml").write_bytes(path.read_bytes())
        shipped, copy = read_puzzle(path), read_puzzle(tmp_path / "copy.yaml")
        assert copy.starting_config.card_settings() == shipped.starting_config.card_settings()


def test_one_name_sets_a_learning_setting_or_the_first_lesson():
    numbers = {"learning_rate": 0.5, "gamma": 0.5, "hidden_units": 8.0, "num_tiles_first": 2.0}
    config = load_config(find_stage("sorter/20"), parameters=numbers)
    assert config.behavior.ppo.learning_rate == config.behavior.reward_signals.extrinsic.gamma == 0.5
    assert config.layers == [8, 8, 8]
    assert [lesson.sampler.typical for lesson in config.environment_parameters["num_tiles"]] == [2, 10, 0]
    with pytest.raises(UserError, match="needs a curriculum"):
        load_config(find_stage("sorter/20"), parameters={"friction_first": 0.5})
