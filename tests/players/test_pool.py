from outlearn.levels import find_stage
from outlearn.players.baselines import ScriptedPlayer
from outlearn.players.pool import Pool
from outlearn.scoring.evaluation import evaluate


def test_each_opponent_in_a_pool_decides_as_often_as_it_would_alone():
    stage = find_stage("hockey/table")
    quick, slow = ScriptedPlayer(stage), ScriptedPlayer(stage)
    quick.period, slow.period = 4, 6

    def final_rewards(opponent):
        return evaluate(ScriptedPlayer(stage.against(opponent)), [2, 3], round_seconds=10).rewards

    assert final_rewards(Pool([quick, slow])) == final_rewards(slow)
