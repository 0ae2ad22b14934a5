"""All that release 0.1.0 stored still opens, whole."""

import json

import pytest

from outlearn.campaign.medals import Medal, medal_held
from outlearn.campaign.race import Race
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Record, Scores
from outlearn.levels import find_stage
from outlearn.players.names import YOUR_BEST
from outlearn.runs.folders import find_run
from outlearn.ui.settings import SettingsFile

# Each run's stage and steps.
RUNS = {
    "paired": ("sorter/3", 3584),
    "hook": ("labyrinth", 3328),
    "short pole": ("cartpole/balance", 4864),
    "tuned": ("cartpole/balance", 3584),
    "guided": ("sorter/3", 2816),
    "keyboard-script": ("labyrinth/01", 800),
}
# A stage and a seed, with the stage's medal and the seed's best score.
ROUNDS = [
    ("sorter/3", 1, Medal("gold"), 5.18),
    ("sorter/3", 2, Medal("gold"), 95.82),
    ("cartpole/tutorial", 1, Medal("gold", slowed=True), 428.39),
    ("labyrinth/01", 1, Medal("silver"), 6.32),
    ("labyrinth/custom", 1, Medal("silver"), 1.26),
    ("fetch/steady", 1, Medal("bronze"), 18.56),
    ("fetch/steady", 20261231, Medal("bronze"), 18.48),
]


def test_the_settings_are_kept(released_home):
    file = SettingsFile()
    settings = file.settings
    assert file.problem is None
    assert (settings.volume, settings.text_size, settings.flat_view) == (0.4, "large", True)
    assert settings.keys["restart"] == "T"
    assert settings.ghosts == {"sorter/3": ["rival", "your best"]}


@pytest.mark.parametrize(("stage_id", "seed", "medal", "best"), ROUNDS)
def test_medals_bests_and_ghosts_are_kept(released_home, stage_id, seed, medal, best):
    board = released_home / "boards" / "hook.toml" if stage_id == "labyrinth/custom" else None
    stage = find_stage(stage_id, board=board)
    scores = Scores(pytest.fail)
    assert medal_held(scores.record(score_key(stage))) == medal
    assert scores.record(score_key(stage), seed).best.score == pytest.approx(best, abs=0.01)
    race = Race(stage, seed)
    race.show(YOUR_BEST, Record())
    assert [ghost.outcome.score for ghost in race.shown] == [pytest.approx(best, abs=0.01)]


def test_recordings_list_and_verify(released_home, outlearn):
    stages = [entry["stage"] for entry in outlearn("demos", "list", "--json").json]
    assert sorted(stages) == [
        *["cartpole/balance"] * 2,
        "fetch/park",
        "labyrinth/custom",
        "labyrinth/random",
        *["sorter/3"] * 3,
    ]
    verdicts = outlearn("demos", "verify", released_home / "demos", released_home / "ghosts", "--json").json
    assert [verdict["status"] for verdict in verdicts] == ["ok"] * 15


def test_recordings_on_the_board_still_teach(released_home, outlearn):
    board = released_home / "boards" / "hook.toml"
    result = outlearn(
        "train", "labyrinth", "--board", board, "--method", "clone", "--max-steps", 256, "--json"
    )
    assert result.json["steps"] == 256


def test_the_config_trains(released_home, outlearn):
    config = released_home / "configs" / "quick-dog.yaml"
    settings = outlearn("train", "fetch/park", "--config", config, "--dry-run", "--json").json
    assert settings["environment_parameters"]["top_speed"] == 8
    assert (
        outlearn("train", "fetch/park", "--config", config, "--max-steps", 1, "--json").json["steps"] == 4096
    )


def test_the_shared_model_plays_as_it_did_and_can_be_fine_tuned(released_home, outlearn):
    model = released_home / "shared" / "classic.onnx"
    result = outlearn("evaluate", "cartpole/classic", "--model", model, "--json").json
    assert (result["success_rate"], result["mean_score"]) == (1, pytest.approx(330.88, abs=0.5))
    tuned = outlearn("train", "cartpole/classic", "--init", model, "--max-steps", 1, "--json").json
    assert tuned["best"]["success_rate"] == 1


def test_runs_are_listed(released_home, outlearn):
    listed = outlearn("runs", "--json").json
    assert {run["run_id"]: run["steps"] for run in listed} == {name: run[1] for name, run in RUNS.items()}
    assert outlearn("runs", *RUNS).status == 0


@pytest.mark.parametrize("run_id", RUNS)
def test_a_run_plays_and_resumes(released_home, outlearn, run_id):
    stage, steps = RUNS[run_id]
    run = find_run(run_id)
    board = ("--board", run.stage_file_path) if run.stage_file_path.exists() else ()
    for model in run.best_model, *(run.milestone_model(each.steps) for each in run.info().milestones):
        assert outlearn("evaluate", stage, *board, "--model", model, "--episodes", 1, "--json").json

    history = run.history()
    result = outlearn("train", stage, "--run-id", run_id, "--resume", "--max-steps", steps + 1, "--json")
    events = [json.loads(line) for line in result.out.splitlines()]
    assert result.json["steps"] > steps
    assert min(event["steps"] for event in events if event.get("event") == "progress") > steps
    assert run.history()[: len(history)] == history
