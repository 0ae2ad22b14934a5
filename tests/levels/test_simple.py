"""Levels in one file: what a class declares, how it runs, and what it is told of its mistakes."""

import copy
import math
import os
import pickle
import subprocess
import sys
import warnings
from random import Random

import gymnasium
import numpy as np
import pymunk
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test

from outlearn.api import SimpleLevel
from outlearn.envs import parallel_env
from outlearn.errors import LevelError, UserError
from outlearn.levels import find_stage
from outlearn.levels.opening import open_stage
from outlearn.levels.portable import PortableStage
from outlearn.levels.simple import code
from outlearn.levels.simple.drawing import find_drawing
from outlearn.levels.simple.source import example_files
from outlearn.players.baselines import RandomPlayer
from outlearn.runs.models import against
from outlearn.scoring.evaluation import evaluate
from outlearn.sim.outcome import words_in
from outlearn.sim.seats import Rule
from tests.level_files import FILES, OBSERVED, SLIDER, line_of, write_level

IDLE, LEFT, RIGHT = 0, 1, 2


def held(stage, action, seed=0, **parameters):
    attempt = stage.attempt(seed, parameters)
    while not attempt.outcome:
        attempt.tick(action)
    return attempt


@pytest.fixture
def slider(tmp_path):
    return lambda *edits: open_stage(write_level(tmp_path, *edits))


def test_the_class_declares_the_whole_spec(slider):
    stage = slider()
    spec = stage.spec
    assert (stage.id, stage.title, stage.goal) == ("file/slider", "Slider", "Slide to the right-hand wall.")
    assert [each.name for each in spec.observations] == ["x", "speed"]
    assert spec.action_space == gymnasium.spaces.Discrete(3)
    assert list(spec.parameters) == ["reward_closer", "reward_arrived", "reward_lost", "power", "walls"]
    assert (spec.max_ticks, spec.controls.vertical) == (150, False)
    assert stage.world(1).steer(np.array([(1, 1), (-1, 0), (0.1, 1)])).tolist() == [RIGHT, LEFT, IDLE]


def test_it_plays_as_a_bare_loop_over_the_class_does(slider):
    stage = slider()
    level = stage.code.kind()
    level.space, level.power, level.walls = pymunk.Space(), 8.0, 1
    level.emit = level.on_touch = lambda *_: None
    level.start(Random(7))
    world = stage.world(3)
    world.reset([5, 7, 9])
    for _ in range(4):
        level.tick(1)
        level.space.step(0.02)
    world.step(np.array([IDLE, RIGHT, LEFT]))
    assert world.observe(world.state)[1].tolist() == np.float32(list(level.observe().values())).tolist()


def test_each_ending_has_its_cause_sentence_and_reward(slider):
    stage = slider()
    won, lost, late = (held(stage, action) for action in (RIGHT, LEFT, IDLE))
    assert (won.outcome.success, won.outcome.cause, won.outcome.sentence(stage.spec)) == (
        True,
        "arrived",
        "There!",
    )
    assert won.outcome.score == won.outcome.seconds
    assert won.reward_terms.sum(axis=0)[1:].tolist() == [2, 0]
    assert lost.outcome.sentence(stage.spec) == f"Off the edge at {lost.outcome.seconds:.1f} s."
    assert lost.reward_terms.sum(axis=0)[1:].tolist() == [0, -1]
    assert (late.ticks, late.outcome.success, late.world.truncated[0]) == (150, False, True)


def test_parameters_are_attributes_and_whole_where_declared_so(slider):
    stage = slider()
    assert held(stage, RIGHT, power=20).ticks < held(stage, RIGHT).ticks
    attempt = held(stage, RIGHT, walls=2.6, reward_arrived=7)
    assert len(find_drawing(attempt.states["drawing"][0]).shapes) == 4
    assert attempt.reward_terms[-1, 1] == 7
    attempt = stage.attempt(0)
    attempt.intervene(power=1)
    attempt.tick(RIGHT)
    assert attempt.states["observation"][-1, 1] == pytest.approx(0.02)


def test_lasting_is_a_win_that_is_still_cut_short_by_time():
    stage = open_stage(FILES / "pixel_pole.py")
    attempt = stage.attempt(1)
    while not attempt.outcome:
        x, vx, angle, spin = attempt.states["observation"][-1]
        attempt.tick(RIGHT if angle + 0.25 * spin + (x - 400) / 4000 + vx / 3000 > 0 else LEFT)
    assert attempt.outcome.success
    assert attempt.world.truncated[0]
    assert attempt.states["poses"][0, 0, 1] == -400  # its y points down
    assert [joint.kind for joint in find_drawing(attempt.states["drawing"][0]).joints] == [
        "groove",
        "pivot",
        "pivot",
    ]


def test_a_score_progress_and_a_message_of_its_own(slider):
    stage = slider(
        ("seconds = 3", 'seconds = 3\n    score_unit = "laps"\n    lower_score_wins = True'),
        (
            "        self.emit(",
            '        self.score, self.progress, self.message = 4, 0.25, "Hé"\n        self.emit(',
        ),
    )
    attempt = held(stage, IDLE)
    assert (attempt.outcome.score, attempt.outcome.progress) == (4, 0.25)
    assert (stage.spec.score.format(4), stage.spec.score.higher_is_better) == ("4 laps", False)
    assert words_in(attempt.states[5]) == "Hé"
    assert attempt.outcome.sentence(stage.spec) == "Time ran out."


def test_continuous_actions_follow_the_stick(slider):
    stage = slider(('{None: 0, "left": -1, "right": 1}', '("left", "right")'))
    attempt = stage.attempt(0)
    attempt.tick(attempt.world.steer(np.array([(-0.5, 1)])))
    assert attempt.states["observation"][-1, 1] == pytest.approx(-0.5 * 8 * 0.02)


def test_vectors_rays_and_lists_of_things_become_columns(slider):
    observed = """{"at": self.puck.position, "ray": self.rays(self.puck, 4, 10),
            "seen": [{"size": n, "at": (n, -n)} for n in range(int(self.elapsed * 10))]}"""
    stage = slider((OBSERVED, observed), ("seconds = 3", "seconds = 3\n    most_things = 2"))
    names = [each.name for each in stage.spec.observations]
    assert names[:3] == ["at_x", "at_y", "ray_1"]
    assert names[6:11] == ["seen_1_present", "seen_1_size", "seen_1_at_1", "seen_1_at_2", "seen_2_present"]
    seen = held(stage, IDLE).states["observation"]
    assert seen[0, 2:6] == pytest.approx([(1.9 - seen[0, 0]) / 10, 1, 1, 1])
    assert seen[0, 6:].tolist() == [0] * 8
    assert seen[6, 6:].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]
    assert seen[-1, 6:].tolist() == [1, 0, 0, 0, 1, 1, 1, -1]


def test_substeps_keep_the_force_and_stop_tunnelling(slider):
    fast = ("self.disc =", "self.puck.velocity = 60, 0\n        self.disc =")
    fine = ("seconds = 3", "seconds = 3\n    substeps = 8")
    assert not all(held(slider(fast), IDLE, seed).outcome.success for seed in range(8))
    assert all(held(slider(fast, fine), IDLE, seed).outcome.success for seed in range(8))
    assert held(slider(fine), RIGHT).states["observation"][10, 1] == pytest.approx(8 * 0.2)


def test_shapes_that_come_go_and_change_colour_are_drawn_so(slider):
    changes = """        if self.elapsed == 0.1:
            self.disc.color = (1, 2, 3, 255)
        if self.elapsed == 0.2:
            self.space.remove(self.disc)
        self.emit("""
    attempt = held(slider(("        self.emit(", changes)), IDLE)
    first, second, third = (find_drawing(attempt.states["drawing"][tick]).shapes for tick in (0, 6, 20))
    assert (first[0].color, second[0].color, len(third)) == (None, (1, 2, 3), 1)


def test_skipping_pictures_changes_no_result(slider):
    stage = slider()
    outcomes = evaluate(RandomPlayer(stage), range(6)).outcomes
    assert list(outcomes) == [stage.attempt(seed).finish(RandomPlayer(stage)) for seed in range(6)]


@pytest.mark.parametrize(
    "encode", [lambda t: t.replace("\n", "\r\n").encode("utf-8-sig"), lambda t: f"# é\n{t}\n\n".encode()]
)
def test_line_ends_a_byte_order_mark_and_comments_change_nothing(tmp_path, slider, encode):
    path = tmp_path / "Mon niveau é.PY"
    path.write_bytes(encode(SLIDER))
    assert open_stage(path).options == slider().options


def test_a_file_in_another_encoding_or_too_large_is_refused(tmp_path):
    path = tmp_path / "level.py"
    for content, cause in ((SLIDER.encode("utf-16"), "not UTF-8"), (b"#" * 2_000_000, "over the limit")):
        path.write_bytes(content)
        with pytest.raises(UserError, match=cause):
            open_stage(path)


MISTAKES = [
    (("def arrive(self):", "def arrive(self)"), "def arrive", "SyntaxError"),
    (("import pymunk", "import pymunk, nowhere"), "nowhere", "No module named 'nowhere'"),
    (("import pymunk", "import pymunk, sys; sys.exit(3)"), "sys.exit", "SystemExit"),
    (("Body(1, 1)", "Body(1, one)"), "one)", "NameError: name 'one'"),
    (("Body(1, 1)", "Body()"), "def start", "no mass"),
    (("0.02 * self.puck", "1 / int(self.elapsed < 0.3) * self.puck"), "1 / int", "ZeroDivisionError"),
    (('self.win("arrived", "There!")', "self.wim()"), "wim", "no attribute 'wim'"),
    (('emit("closer"', 'emit("closr"'), "closr", "Did you mean 'closer'"),
    (('win("arrived"', 'win("arived"'), "arived", "Did you mean 'arrived'"),
    (("0.02 * self.puck.velocity.x", 'float("nan")'), "def tick", "nan for 'closer'"),
    (("ends, self.arrive", "ends, None"), "on_touch", "needs a function"),
    ((OBSERVED, "None"), "def observe", "returned nothing"),
    ((OBSERVED, '{"x": "far"}'), "def observe", "'far' for 'x'"),
    (
        (OBSERVED, '{"x": 1, "y": 1e999 * (self.elapsed > 0.2) if self.elapsed else 0}'),
        "def observe",
        "nan for 'y'",
    ),
    ((OBSERVED, '{"x": 1, "y" if self.elapsed else "z": 2}'), "def observe", "'y' only at times"),
    ((OBSERVED, '{"x": [1] * (2 + (self.elapsed > 0))}'), "def observe", "length of 'x'"),
    ((OBSERVED, '{"x": []}'), "def observe", "empty list"),
    ((OBSERVED, '{"x": [0] * 5000}'), "def observe", "at most 2048"),
    (("def tick(self, push)", "def tick(self, shove)"), "def tick", "`def tick(self, push)`"),
    (("def observe", "def observation"), "class Slider", "has no observe()"),
    (('"left": -1', '"lft": -1'), "actions =", "direction 'lft'"),
    (("{None: 0, ", "{"), "actions =", "must be like"),
    (("1}}", '1}, "lift": ("down", "up")}'), "actions =", "one or the other"),
    (("(8.0, 1.0, 20.0)", "8.0"), "parameters =", "default, least and most"),
    (('"walls": (', '"space": ('), "parameters =", "'space' is taken"),
    (("seconds = 3", "seconds = 1e9"), "seconds =", "less than or equal to 600"),
    (("seconds = 3", "seconds = 600\n    most_bodies = 1000"), "seconds =", "MB to record"),
    (("seconds = 3", "seats = 3"), "seats =", "1 or 2"),
    (
        ("self.puck, self.disc, *ends)", 'self.puck, self.disc, *ends); self.disc.color = "red"'),
        None,
        "not a colour",
    ),
    (("class Slider(SimpleLevel)", "class Slider"), None, "no subclass of SimpleLevel"),
]


@pytest.mark.parametrize(("edit", "words_on_line", "problem"), MISTAKES)
def test_a_mistake_is_told_with_its_file_and_line(tmp_path, edit, words_on_line, problem):
    path = write_level(tmp_path, edit)
    with pytest.raises(LevelError) as raised:
        held(open_stage(path), RIGHT)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.file, error.line) == (str(path), words_on_line and line_of(path, words_on_line))
    assert problem in str(error)
    assert "\n" not in str(error)


def test_too_many_bodies_to_draw_says_what_to_declare(slider):
    spawning = (
        "        self.space.add(b := pymunk.Body(1, 1), pymunk.Circle(b, 1, (0, 9)))\n        self.emit("
    )
    with pytest.raises(LevelError, match="most_bodies = 64"):
        held(slider(("        self.emit(", spawning)), IDLE)


def test_a_portable_stage_keeps_its_code_when_the_file_changes(slider):
    stage = slider(
        ("import pymunk", "import dataclasses, pymunk\n@dataclasses.dataclass\nclass Spot:\n    x: 'int'")
    )
    portable = pickle.loads(pickle.dumps(PortableStage.of(stage)))
    stage.path.unlink()
    assert held(portable.open(), RIGHT).outcome == held(stage, RIGHT).outcome


def test_a_description_alone_shows_a_level_but_cannot_play_it(slider):
    stage = slider()
    described = find_stage(stage.id, **stage.options)
    assert described.spec.state_dtype == stage.spec.state_dtype
    with pytest.raises(UserError, match="only runs when you name it"):
        described.attempt(0).tick(RIGHT)
    with pytest.raises(UserError, match="takes no path"):
        find_stage(stage.id, path=str(stage.path))
    with pytest.raises(UserError, match="needs a newer Outlearn"):
        find_stage(stage.id, description=stage.options["description"] | {"version": 2})


@pytest.mark.parametrize("name", example_files())
def test_each_example_is_short_and_passes_gymnasiums_checker(name):
    path = example_files()[name]
    assert len(path.read_text("utf-8").splitlines()) < 100
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(
            gymnasium.make("outlearn.envs:outlearn/File-v0", path=path).unwrapped, skip_render_check=True
        )


def test_a_copied_environment_goes_on_as_the_original_does(tmp_path):
    envs = gymnasium.make_vec("outlearn.envs:outlearn/File-v0", 3, path=write_level(tmp_path))
    envs.reset(seed=0)
    actions = np.array([RIGHT, LEFT, RIGHT])
    for _ in range(60):  # more than a journal holds
        envs.step(actions)
    twin = copy.deepcopy(envs)
    for _ in range(20):
        ours, theirs = envs.step(actions), twin.step(actions)
        assert all(np.array_equal(mine, other) for mine, other in zip(ours[:4], theirs[:4], strict=True))


def test_the_file_environment_needs_its_path():
    with pytest.raises(UserError, match="takes a level's file"):
        gymnasium.make("outlearn.envs:outlearn/File-v0")


def test_a_reset_mask_that_picks_no_arena_changes_nothing(tmp_path):
    envs = gymnasium.make_vec("outlearn.envs:outlearn/File-v0", 2, path=write_level(tmp_path))
    before, _ = envs.reset(seed=0)
    after, _ = envs.reset(options={"reset_mask": np.zeros(2, bool)})
    assert (after == before).all()


@pytest.mark.parametrize(
    "line", ["def tick(self, way): return way in {'a', 'b', 'c'}", "moves = [lambda: 0]"]
)
def test_a_class_has_the_same_checksum_in_every_process(line):
    # By its path, which spares each process the import of the whole game.
    checksum = f"runpy.run_path({code.__file__!r})['class_checksum']"
    command = sys.executable, "-c", f"import runpy\nclass Level:\n {line}\nprint({checksum}(Level))"
    found = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "123"}
    assert len(found) == 1


class Dash(SimpleLevel):
    seats, points_to_win, seconds = 2, 2, 6
    actions = {"run": {None: 0, "right": 1}}
    rewards = {"steps": 0.5}

    def start(self, random):
        self.gone = [0, 0]

    def observe(self, seat):
        return {"own": self.gone[seat], "other": self.gone[1 - seat]}

    def tick(self, seat, run):
        self.gone[seat] += run
        self.emit("steps", run)
        if self.gone[seat] == 5:
            self.win(sentence="First!")


@pytest.mark.parametrize("seed", [0, 1])
def test_two_seats_play_points_of_a_match_from_either_seat(seed):
    stage = open_stage(Dash)
    running = stage.against(Rule("runner", 1, lambda world: np.ones(world.arenas, int)))
    won, lost, drawn = held(stage, 1, seed), held(running, 0, seed), held(running, 1, seed)
    assert [(each.outcome.cause, each.outcome.score) for each in (won, lost, drawn)] == [
        ("won", 2),
        ("lost", -2),
        ("out_of_time", 0),
    ]
    assert won.reward_terms.sum(axis=0).tolist() == [2, 0, 5]
    assert lost.reward_terms.sum(axis=0).tolist() == [0, -2, 0]
    assert lost.states["observation"][3].tolist() == [0, 3]
    assert lost.states["other_action"][1:].all()
    assert (words_in(won.states[5]), won.states["seat"][0]) == ("First!", seed)
    assert held(stage, 1, seed, points=1).ticks == 5


def test_outside_tick_two_seats_must_be_told_apart():
    class Vague(Dash):
        def observe(self, seat):
            self.emit("steps")

    with pytest.raises(LevelError, match="seat=0 or seat=1"):
        open_stage(Vague)


def test_neither_seat_of_the_sumo_ring_has_an_edge():
    stage = against(find_stage("file/sumo"), "random")
    first_seat = [outcome.success for outcome in evaluate(RandomPlayer(stage), range(0, 40, 2)).outcomes]
    parallel_api_test(parallel_env(str(stage.path)), 200)
    assert math.isclose(np.mean(first_seat), 0.5, abs_tol=0.35)
