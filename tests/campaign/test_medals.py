from datetime import date, timedelta

import pytest

from outlearn.campaign.medals import Medal, daily_challenge, medal_held, next_challenge, next_tier
from outlearn.campaign.race import Race
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Best, Record, Scores, Tally
from outlearn.errors import UserError
from outlearn.levels import find_stage, level_names
from outlearn.runs.models import load_player

FINISHED, SLOWLY = Best(9, -9, slowed=False), Best(9, -9, slowed=True)
BEATEN, BEATEN_SLOWLY = Tally(1, 0, 0, True, True), Tally(1, 0, 0, True, False)


@pytest.mark.parametrize(
    ("record", "medal"),
    [
        (Record(None, {"rookie": Tally(wins=1)}), None),
        (Record(SLOWLY), Medal("bronze", slowed=True)),
        (Record(FINISHED, {"random": BEATEN}), Medal("bronze")),
        (Record(FINISHED, {"rookie": BEATEN}), Medal("silver")),
        (Record(FINISHED, {"rookie": BEATEN, "rival": BEATEN_SLOWLY}), Medal("gold", slowed=True)),
        (Record(FINISHED, {"champion": BEATEN}), Medal("platinum")),
    ],
)
def test_medals(record, medal):
    assert medal_held(record) == medal


def test_the_next_challenge_visits_each_level_before_any_second_stage():
    records, suggested = {}, []
    for _ in level_names():
        suggested.append(next_challenge(records))
        records[suggested[-1].id] = Record(FINISHED)
    assert [stage.id for stage in suggested] == [find_stage(name).id for name in level_names()]


def test_the_usual_ghost_is_the_weakest_unbeaten_tier():
    records = [Record(), *(Record(FINISHED, {tier: BEATEN}) for tier in ("rookie", "rival", "champion"))]
    tiers = [next_tier(find_stage("cartpole"), record) for record in records]
    assert tiers == ["rookie", "rival", "champion", "champion"]


def test_the_daily_challenge_depends_on_the_date_alone():
    days = [date(2030, 1, 1) + timedelta(days) for days in range(20)]
    challenges = [(stage.id, seed) for stage, seed in map(daily_challenge, days)]
    assert challenges == [(stage.id, seed) for stage, seed in map(daily_challenge, days)]
    assert len(set(challenges)) == 20
    assert {stage_id.split("/")[0] for stage_id, _ in challenges} == set(level_names()) - {"hockey"}


def settled(race, player, scores):
    race.attempt.finish(player)
    verdict = race.verdict(game_speed=1.0)
    for _ in race.settle(verdict, scores):
        pass
    return verdict


def test_a_tier_that_is_not_on_show_can_be_beaten_but_logs_no_loss():
    stage, scores = find_stage("sorter"), Scores(pytest.fail)
    race = Race(stage, 1)
    assert settled(race, load_player("rival", stage), scores).medal == "silver"
    assert scores.record(score_key(stage)).against.keys() == {"rookie"}
    race.restart()
    race.shown = [race.ghost("rookie"), race.ghost("champion")]
    verdict = settled(race, load_player("champion", stage), scores)
    assert scores.record(score_key(stage)).against["champion"] == Tally(draws=1)
    assert (verdict.medal, verdict.chief_rival.name) == ("gold", "rival")


def test_changed_physics_earns_nothing():
    stage, scores = find_stage("cartpole"), Scores(pytest.fail)
    verdict = settled(Race(stage, 1, {"gust_strength": 0}), load_player("scripted", stage), scores)
    assert verdict.outcome.success and verdict.medal is None
    assert scores.record(score_key(stage)) == Record()


def test_each_board_of_ones_own_keeps_its_own_scores():
    board = {"name": "Mine", "size": [276, 231], "start": [20, 20], "finish": [256, 211]}
    stages = [find_stage("labyrinth", board=board | {"holes": holes}) for holes in ([], [[100, 30]])]
    assert len({score_key(stage) for stage in [*stages, find_stage("labyrinth")]}) == 3


def test_a_race_that_cannot_be_kept_as_a_demonstration_still_wins_its_medal(home):
    stage, scores = find_stage("sorter"), Scores(pytest.fail)
    home.mkdir()
    (home / "demos").write_text("in the way")
    with pytest.raises(UserError, match="Cannot write"):
        settled(Race(stage, 1), load_player("rival", stage), scores)
    assert scores.record(score_key(stage)).against["rookie"].beaten
