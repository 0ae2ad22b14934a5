from outlearn.coaching.class_marks import marked
from outlearn.coaching.puzzles import read_puzzle
from outlearn.players.card import ModelCard
from outlearn.players.origin import Lineage
from outlearn.scoring.evaluation import Evaluation
from outlearn.scoring.standings import Entrant
from outlearn.sim import Outcome
from tests.assignment import write_assignment


def test_dqn_may_finish_the_round_of_training_in_which_its_budget_runs_out(tmp_path):
    dqn = "behaviors: {Pole: {trainer_type: dqn}}\npuzzle:"
    puzzle = read_puzzle(write_assignment(tmp_path, {"puzzle:": dqn}))
    config, exam = puzzle.starting_config, Evaluation((Outcome(False, 0, 1, 0, "fell"),), (0.0,))

    def flags(steps, max_steps):
        settings = config.with_behavior(max_steps=max_steps).card_settings()
        card = ModelCard.of(config.stage, method="dqn", steps=steps, settings=settings, lineage=Lineage())
        (entry,) = marked(puzzle, [Entrant("mine", "", exam, card)])
        return entry.mark.flags

    assert flags(51_200, max_steps=50_000) == ()
    assert flags(60_800, max_steps=60_000) == ("broke the budget, with 60,800 steps for 50,000",)
