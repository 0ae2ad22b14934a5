from functools import partial

import numpy as np
import pytest

from outlearn.api.names import named_stage
from outlearn.levels import all_stages, find_stage, level_names
from outlearn.runs.config import load_config
from outlearn.runs.models import load_player
from outlearn.ui import theme
from outlearn.ui.graphics import Painter
from outlearn.ui.graphics.layout import FULL
from outlearn.ui.inspector import Inspector
from outlearn.ui.inspector.model_probe import ModelProbe
from outlearn.ui.inspector.readings import rows_of
from outlearn.ui.inspector.sections import _number
from outlearn.ui.scenes import Figure, make_scene
from outlearn.ui.scenes.cartpole.policy_map import push_map
from tests.training.short_runs import as_player, trained
from tests.ui.scenes.pictures import changed, near, painted, played

SIZE = (1280, 720)


@pytest.fixture
def words(monkeypatch):
    """Everything that the painter is asked to write."""
    written, write = [], Painter.text
    monkeypatch.setattr(
        Painter,
        "text",
        lambda self, *given, **named: written.append(given[1]) or write(self, *given, **named),
    )
    return written


def inspected(stage, player, run, time=np.inf, page=0):
    inspector = Inspector(make_scene(stage), player)
    inspector.page = page
    return painted(lambda painter: inspector.draw(painter, painter.rect, run, Figure(run.states, time)), SIZE)


@pytest.mark.parametrize("stage", all_stages(), ids=lambda stage: stage.id)
def test_every_observation_is_in_exactly_one_row(stage):
    columns = range(len(stage.spec.observations))
    assert [column for row in rows_of(stage.spec) for column in columns[row.columns]] == list(columns)


@pytest.mark.parametrize("level", level_names())
def test_the_outputs_shown_are_those_behind_the_action_taken(level):
    stage = find_stage(level)
    player, run = load_player("champion", stage), played(stage, 60, "champion")
    model_probe = ModelProbe(stage, player)
    for tick in (37, 1, 60, 20, 21):
        assert np.allclose(model_probe.senses(run, tick).outputs["action"], run.actions[tick - 1], atol=1e-5)
    ticks, values = model_probe.values(run, 60)
    assert np.allclose(
        values, player.inspect(run.world.observe(run.states[ticks]))["value"].ravel(), atol=1e-4
    )


def test_a_memory_is_shown_as_it_was_in_play_wherever_the_run_is_wound_to(window, words):
    stage = named_stage("file/hidden-door")
    player, run = load_player("champion", stage), played(stage, 100, "champion")
    model_probe = ModelProbe(stage, player)
    for tick in (100, 1, 90, 40, 81):
        assert np.array_equal(model_probe.senses(run, tick).outputs["action"], run.actions[tick - 1])
    inspected(stage, player, run)
    assert "REMEMBERS" in words


def test_the_panel_shows_q_values_in_place_of_chances(window, words):
    stage = find_stage("cartpole/classic")
    player, run = as_player(trained(load_config(stage, method="dqn"), 1)), played(stage, 1, "champion")
    inspected(stage, player, run)
    (q_values,) = player.inspect(run.world.observe(run.states[:1]))["q_values"]
    assert {_number(each, finer=1) for each in q_values} <= set(words)
    assert "the worth, or Q-value, of each" in words


def test_a_new_run_gets_new_values():
    stage = find_stage("sorter/5")
    player = load_player("champion", stage)
    model_probe, (first, second) = (
        ModelProbe(stage, player),
        (played(stage, 30, "champion", seed=seed) for seed in (1, 2)),
    )
    model_probe.values(first, 30)
    assert np.array_equal(model_probe.values(second, 30)[1], ModelProbe(stage, player).values(second, 30)[1])


def test_the_panel_shows_the_models_own_numbers(window, words):
    stage = find_stage("cartpole/balance")
    player, run = load_player("champion", stage), played(stage, 1, "champion")
    inspected(stage, player, run)
    outputs = player.inspect(run.world.observe(run.states[:1]))
    assert {f"{chance:.0%}" for chance in outputs["probabilities"][0]} <= set(words)
    assert {"position", "spin", "scoring points", "coast", "What it would do"} <= set(words)


@pytest.mark.parametrize("level", level_names())
@pytest.mark.parametrize("model", ["scripted", None])
def test_a_player_that_is_no_model_is_shown_without_made_up_outputs(window, words, level, model):
    stage = find_stage(level)
    run = played(stage, 30)
    for time, page in (0, 0), (30, 0), (30, 1), (30, 2):
        inspected(stage, model and load_player(model, stage), run, time, page)
    assert "this player makes no forecast" in words
    assert all(
        row.item is not None or any(line.startswith(row.name) for line in words)
        for row in rows_of(stage.spec)
    )
    assert "the chance of each action" not in words


def test_the_champions_map_pushes_under_the_falling_pole():
    stage = find_stage("cartpole/classic")
    run, model_probe = stage.attempt(0), ModelProbe(stage, load_player("champion", stage))
    cells, push, limits = push_map(run.states, model_probe.probe, run.world.rig)
    assert push[(cells > limits / 3).all(axis=1)].mean() > 0.5
    assert push[(cells < -limits / 3).all(axis=1)].mean() < -0.5


def test_attention_is_drawn_only_for_a_model_that_has_it(window):
    stage = find_stage("sorter/5")
    run = played(stage, 20, "champion")
    trained, scripted = (inspected(stage, load_player(name, stage), run) for name in ("champion", "scripted"))
    assert near(trained[:, :860], theme.PINK, 50).sum() > 100 > near(scripted[:, :860], theme.PINK, 50).sum()


def test_route_points_are_drawn_for_guided_sensing_and_not_for_blind(window):
    guided, blind = (find_stage("labyrinth/03", sensing=sensing) for sensing in ("guided", "blind"))
    run = played(guided, 40)
    seeing, unseeing = (
        inspected(guided, load_player("random", stage), run, page=1) for stage in (guided, blind)
    )
    blue = (0, 128, 214)
    assert near(seeing[:, :860], blue, 10).sum() > 100
    assert not near(unseeing[:, :860], blue, 10).any()
    assert changed(seeing[:, 900:], unseeing[:, 900:]).any()


@pytest.mark.parametrize("stage_id", ["cartpole/targets", "labyrinth/08", "sorter/20", "fetch/fog"])
def test_large_text_in_a_small_window_is_larger_and_whole_on_every_page(window, monkeypatch, stage_id):
    stage = find_stage(stage_id)
    player, run = load_player("champion", stage), played(stage, 40, "champion")
    inspector, written, write = Inspector(make_scene(stage), player), {}, Painter._write

    def note(painter, face, text, *rest):
        written[painter.text_scale][text] = face.size
        write(painter, face, text, *rest)

    def paint(painter, text_scale):
        painter.text_scale = text_scale
        with painter.inside(painter.rect, showing=FULL) as whole:
            inspector.draw(whole, FULL, run, Figure(run.states))

    monkeypatch.setattr(Painter, "_write", note)
    for scale in theme.TEXT_SCALES["normal"], theme.TEXT_SCALES["large"]:
        written[scale] = {}
        for _ in range(3):
            painted(partial(paint, text_scale=scale), (800, 450))
            inspector.turn_page(1)
    normal, large = written.values()
    assert not [text for text in large if text.endswith("…")]
    for row in rows_of(stage.spec):
        (label, *_) = (text for text in large if text.startswith(row.name))
        assert large[label] > normal[label] >= 9
