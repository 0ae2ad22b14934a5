"""The shipped models, and what happens with files that are not such models."""

import json
import shutil

import onnx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from outlearn.errors import UserError
from outlearn.levels import all_stages, find_stage
from outlearn.paths import MODELS
from outlearn.players import TIERS, load_model, opponents
from outlearn.players.baselines import KeyboardScript
from outlearn.players.card import CARD_KEY, MAX_CARD_CHARACTERS, ModelCard
from outlearn.runs.config import load_config
from outlearn.runs.models import against, load_player
from outlearn.scoring.evaluation import evaluate
from outlearn_training.shipped import shipped_recipes
from tests.benchmarks.stock_cartpole import gymnasium_success

SEEDS = range(30)
DUELS = [stage for stage in all_stages() if stage.spec.is_duel]
RACES = [stage for stage in all_stages() if not stage.spec.is_duel]
CLASSIC = find_stage("cartpole/classic")
CARD = ModelCard.of(CLASSIC).model_dump(mode="json")


def share_won(stage, first, second):
    ranks = ([outcome.rank(stage.spec.score) for outcome in result.outcomes] for result in (first, second))
    return sum(a > b for a, b in zip(*ranks, strict=True)) / first.episodes


@pytest.mark.parametrize("stage", DUELS, ids=lambda stage: stage.id)
def test_in_a_duel_each_tier_beats_the_one_below_and_the_keyboard_script_the_rookie(stage):
    for better, worse in ("rival", "rookie"), ("champion", "rival"), ("keyboard-script", "rookie"):
        assert evaluate(load_player(better, against(stage, worse)), SEEDS).success_rate > 0.6


@pytest.mark.parametrize("stage", RACES, ids=lambda stage: stage.id)
def test_the_champion_succeeds_and_each_tier_beats_the_one_below(stage):
    rookie, rival, champion = (evaluate(load_player(tier, stage), SEEDS) for tier in TIERS)
    assert champion.success_rate >= 0.95
    assert share_won(stage, champion, rival) > 0.5
    assert share_won(stage, rival, rookie) > 0.5


@pytest.mark.parametrize("level", sorted({stage.level for stage in RACES}))
def test_a_late_keyboard_script_beats_the_rookie_on_each_default_stage(level):
    stage = find_stage(level)
    late, rookie = (evaluate(p, SEEDS) for p in (KeyboardScript(stage, 0.25), load_player("rookie", stage)))
    assert share_won(stage, late, rookie) > 0.5
    assert rookie.success_rate >= 0.7


def test_the_classic_champion_scores_500_on_gymnasiums_own_cartpole():
    assert gymnasium_success(load_player("champion", CLASSIC).decide) == 1


def test_every_model_comes_from_a_shipped_recipe_and_its_seed():
    files = set()
    for recipe, (stage, opponent) in shipped_recipes().items():
        card, config = load_player(opponent, stage).card, load_config(stage, recipe)
        assert (card.recipe, card.seed, card.stage) == (
            recipe,
            config.outlearn.seed,
            config.outlearn.stages[0],
        )
        assert card.rules_version == stage.spec.rules_version
        files.add(opponents(stage)[opponent])
    assert files == {path for path in MODELS.rglob("*") if path.is_file()}
    assert sum(path.stat().st_size for path in files) < 15_000_000


def test_a_model_copied_elsewhere_alone_plays_the_same(tmp_path):
    copy = shutil.copy(opponents(CLASSIC)["rookie"], tmp_path / "mon modèle.onnx")
    assert evaluate(load_player(str(copy), CLASSIC), SEEDS) == evaluate(load_player("rookie", CLASSIC), SEEDS)


def test_wrong_files_are_refused_by_name_and_cause(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(opponents(CLASSIC)["champion"].read_bytes()[:999])
    (tmp_path / "model.zip").write_bytes(b"PK")
    same_shape = opponents(find_stage("cartpole/tutorial"))["champion"]
    for model, cause in (
        (tmp_path / "cut.onnx", "cut.onnx is cut short"),
        (tmp_path / "model.zip", "pickle"),
        (tmp_path / "absent.onnx", "no model file"),
        (same_shape, "trained for cartpole/tutorial"),
        ("champoin", "Did you mean 'champion'"),
    ):
        with pytest.raises(UserError, match=cause):
            load_player(str(model), CLASSIC)


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        (json.dumps(CARD | {"version": 3}), "newer Outlearn"),
        (json.dumps(CARD | {"seed": "x"}), "damaged .seed"),
        ("[" * 5000, "damaged"),
        (" " * (MAX_CARD_CHARACTERS + 1), "over 400,000"),
    ],
    ids=["newer", "mistyped", "nested", "huge"],
)
def test_bad_metadata_is_refused(metadata, cause):
    model = onnx.load(opponents(CLASSIC)["rookie"])
    onnx.helper.set_model_props(model, {CARD_KEY: metadata})
    with pytest.raises(UserError, match=cause):
        load_model("odd", CLASSIC, model.SerializeToString())


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@given(st.text() | st.dictionaries(st.sampled_from(list(CARD)), VALUES).map(lambda d: json.dumps(CARD | d)))
def test_any_metadata_gives_a_card_or_one_clear_line(text):
    try:
        assert ModelCard.parse(text, "odd").contract.level == "cartpole"
    except UserError as error:
        assert "odd" in str(error) and "\n" not in str(error)
