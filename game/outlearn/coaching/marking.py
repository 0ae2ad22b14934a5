"""A puzzle's exam: rounds on hidden seeds, the pass mark and the stars."""

import math
from collections.abc import Mapping, Sequence

from outlearn.coaching.puzzles import Puzzle
from outlearn.players import Player
from outlearn.players.card import ModelCard
from outlearn.players.names import RANDOM, SCRIPTED
from outlearn.scoring.evaluation import Evaluation, evaluate
from outlearn.sim.spec import REWARD_PREFIX

MOST_STARS = 3


def sit_exam(puzzle: Puzzle, player: Player, reward_weights: Mapping[str, float]) -> Evaluation:
    """The weights change no result. They make its rewards those that it practised for."""
    weights = {REWARD_PREFIX + event: weight for event, weight in reward_weights.items()}
    parameters = {**weights, **puzzle.exam_physics()}
    return evaluate(player, puzzle.exam_seeds, parameters, puzzle.block.pass_mark.round_seconds)


def successes_needed(puzzle: Puzzle) -> int:
    mark = puzzle.block.pass_mark
    return math.ceil(round(mark.success_rate * mark.rounds, 6))


def stars_won(puzzle: Puzzle, exam: Evaluation, card: ModelCard | None) -> int:
    """0 if it has not passed. With no card, steps and demonstrations are unknown, and earn nothing."""
    mark, stars = puzzle.block.pass_mark, puzzle.block.stars
    sign = 1 if puzzle.stage.spec.score.higher_is_better else -1
    if len(exam.successes) < successes_needed(puzzle) or exam.mean_score is None:
        return 0
    if mark.mean_score is not None and sign * exam.mean_score < sign * mark.mean_score:
        return 0
    if stars is None:
        return 1
    figure, better = {
        "steps": (card.steps if card else math.inf, -1),
        "demonstrations": (card.lineage.all_demonstrations.total() if card else math.inf, -1),
        "score": (exam.mean_score, sign),
        "success_rate": (exam.success_rate, 1),
    }[stars.measure]
    return 1 + sum(better * figure >= better * bar for bar in (stars.two, stars.three))


def opponents_words(names: Sequence[str]) -> str:
    return " and ".join(
        {SCRIPTED: "the script", RANDOM: "random moves"}.get(name, f"the {name}") for name in names
    )


def star_tasks(puzzle: Puzzle) -> list[str]:
    """What each star asks for, in words."""
    mark, stars, score = puzzle.block.pass_mark, puzzle.block.stars, puzzle.stage.spec.score
    side = "or more" if score.higher_is_better else "or less"
    first = f"Finish {successes_needed(puzzle)} of {mark.rounds} rounds"
    if mark.opponents:
        first = f"Beat {opponents_words(mark.opponents)} in {successes_needed(puzzle)} of {mark.rounds} games"
    elif mark.round_seconds:
        first += f" within {mark.round_seconds:g} s"
    if mark.mean_score is not None:
        first += f", averaging {score.format(mark.mean_score)} {side}"
    if stars is None:
        return [first]

    def task(bar: float) -> str:
        match stars.measure:
            case "steps":
                return f"Pass within {bar:,.0f} steps"
            case "demonstrations":
                return f"Copy at most {bar:g} of your rounds"
            case "score":
                return f"Average {score.format(bar)} {side}"
            case "success_rate":
                return f"Win {bar:.0%} of them" if mark.opponents else f"Finish {bar:.0%} of the rounds"

    return [first, task(stars.two), task(stars.three)]
