from outlearn.levels import find_stage
from outlearn.players import opponents
from outlearn.runs.models import against, load_player
from outlearn.scoring import tester
from outlearn.scoring.evaluation import evaluate


def test_a_run_can_be_tested_against_the_keyboard_script():
    stage, seeds = find_stage("hockey/table"), range(2)
    model = opponents(stage)["rival"].read_bytes()
    with tester.Tester(stage, in_process=True) as examiner:
        played, _ = examiner.play(model, seeds, {}, False, 2, ["keyboard-script"])
    assert played == evaluate(load_player("rival", against(stage, "keyboard-script")), seeds, None, 2)
