import csv
import shutil

import numpy as np
import pytest

from outlearn.levels import find_stage
from outlearn.players import opponents
from outlearn.scoring.round_robin import bradley_terry, schedule

ROOM = find_stage("sorter/duel")
OTHER_LEVEL = opponents(find_stage("fetch"))["rival"]


def test_evaluate_gives_the_first_models_share_of_wins(outlearn):
    def played(model, opponent):
        return outlearn(
            "evaluate", ROOM.id, "--model", model, "--vs", opponent, "--episodes", 10, "--json"
        ).json

    better, worse = played("champion", "random"), played("random", "champion")
    assert (better["success_rate"], better["draw_rate"], better["opponent"]) == (1, 0, "random")
    assert worse["success_rate"] == 0 and worse["failures"] == {"lost": 10}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["evaluate", "hockey/table", "--model", "champion"], "needs a second player"),
        (["evaluate", "hockey/table", "--vs", OTHER_LEVEL], "trained for fetch/park"),
        (["evaluate", "hockey/table", "--vs", "person"], "seats a second person"),
        (["evaluate", "hockey/table", "--vs", "absent.onnx"], "no model file"),
        (["evaluate", "sorter/3", "--vs", "rival"], "has one seat"),
        (["play", "sorter/3", "--vs", "person"], "has one seat"),
        (["play", "hockey", "--vs", "wall", "--vs", "rival"], "one other seat"),
        (["play", "hockey", "--vs", "match.npz"], "cannot hit back"),
        (["watch", "hockey", *["--model", "rival"] * 3], "two seats"),
        (["train", "hockey", "--vs", OTHER_LEVEL], "trained for fetch/park"),
        (["train", "fetch", "--vs", "rival"], "needs a duel"),
    ],
)
def test_a_wrong_or_missing_player_gets_one_clear_line(outlearn, command, cause):
    assert outlearn(*command).refused(cause)


def test_an_agent_practises_against_a_clone(outlearn):
    outlearn("record", ROOM.id, "--player", "scripted", "--vs", "rookie", "--episodes", 2)
    assert [each["opponent"] for each in outlearn("demos", "list", "--json").json] == ["rookie"] * 2
    cloned = outlearn("train", ROOM.id, "--method", "clone", "--run-id", "me", "--max-steps", 25600)
    assert cloned.status == 0, cloned.err
    trained = outlearn("train", ROOM.id, "--vs", "me", "--max-steps", 4096)
    assert trained.status == 0 and "matches against me." in trained.out


def test_a_tournament_is_a_round_robin_with_ratings(outlearn, tmp_path):
    for name, path in opponents(ROOM).items():
        shutil.copy(path, tmp_path / f"{name}-entry.onnx")
    shutil.copy(OTHER_LEVEL, tmp_path / "dog.onnx")
    *rated, dog = outlearn(
        "tournament", ROOM.id, tmp_path, "--episodes", 20, "--json", "--csv", tmp_path / "t.csv"
    ).json
    assert [row["model"].partition("-")[0] for row in rated] == ["champion", "rival", "rookie"]
    assert all(
        row["episodes"] == 40 and row["rating_low"] < row["rating"] < row["rating_high"] for row in rated
    )
    assert np.mean([row["duels_won"] for row in rated]) == pytest.approx(0.5)
    assert (
        rated[0]["copy_of"] == "the shipped champion" and dog["rank"] is None and "fetch/park" in dog["note"]
    )
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert [bool(row["rating"]) for row in csv.DictReader(file)] == [True, True, True, False]


def test_a_round_robin_of_one_is_refused(outlearn, tmp_path):
    shutil.copy(opponents(ROOM)["rival"], tmp_path)
    assert outlearn("tournament", ROOM.id, tmp_path).refused("needs two models")


def test_each_pair_plays_both_seats_equally():
    games = [game[:2] for game in schedule(4, range(6))]
    assert len(games) == 36 and all(games.count(game) == games.count(game[::-1]) == 3 for game in games)


def test_rating_intervals_cover_the_true_ratings_about_as_often_as_they_claim():
    truth, rng, covered = np.array([900.0, 1150, 1250, 1500]), np.random.default_rng(0), []
    chances = 1 / (1 + 10 ** ((truth - truth[:, None]) / 400))
    for _ in range(200):
        wins = np.triu(rng.binomial(40, chances), 1)
        ratings, covariance = bradley_terry(wins + np.tril(40 - wins.T, -1))
        covered += list(np.abs(ratings - truth) < 1.96 * np.sqrt(covariance.diagonal()))
    assert 0.92 < np.mean(covered) < 0.98
