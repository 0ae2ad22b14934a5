"""What an agent did and why, in sentences that come from its run's own events."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Point
from outlearn.scoring.evaluation import Evaluation
from outlearn.sim import OUT_OF_TIME, Array, Spec

STANDING_PROGRESS = 0.05  # an agent that gets no further has hardly moved
COLLAPSE, GAP_TO_EXAM, STILL_RISING = 0.3, 0.3, 0.15  # differences in the share of successes
RARELY = 0.02  # of practice rounds
LATE_SHARE = 0.75  # of a run


def typical_round(exam: Evaluation, passed: bool) -> int:
    """The index of a round of middling length, among those that ended in the commonest way."""
    outcomes = exam.outcomes
    kind = [index for index, outcome in enumerate(outcomes) if outcome.success == passed]
    kind = kind or list(range(len(outcomes)))
    commonest = Counter(outcomes[index].cause for index in kind).most_common(1)[0][0]
    alike = [index for index in kind if outcomes[index].cause == commonest]
    return sorted(alike, key=lambda index: outcomes[index].seconds)[len(alike) // 2]


def findings(config: TrainingConfig, exam: Evaluation, history: Sequence[Point], passed: bool) -> list[str]:
    spec = config.stage.spec
    # Only the points of tests count, since the others depend on the computer's speed.
    practice = [point for point in history if point.evaluation and point.success_rate is not None]
    said = [_matches(exam) if spec.is_duel else _endings(spec, exam), _rewards(spec, exam)]
    if not passed:
        said.append(_sparring(practice) if spec.is_duel else _practice(config, exam, practice))
    return [sentence for sentence in said if sentence]


def _matches(exam: Evaluation) -> str:
    margin = fmean(outcome.score for outcome in exam.outcomes)
    standing = f"{abs(margin):.1f} points {'ahead' if margin > 0 else 'behind'}"
    return f"It won {len(exam.successes)} of {exam.episodes} matches, and ended {standing} on average."


def _sparring(practice: Sequence[Point]) -> str:
    return f"By the end, it won {practice[-1].success_rate:.0%} of its practice games." if practice else ""


def _endings(spec: Spec, exam: Evaluation) -> str:
    words = ""
    if 2 * len(exam.successes) > exam.episodes and exam.mean_score is not None:
        words = f"It finished {len(exam.successes)} of {exam.episodes} rounds"
        words += f", averaging {spec.score.format(exam.mean_score)}."
        if not exam.failures:
            return words
    cause, count = next(iter(exam.failures.items()))
    failed = [outcome for outcome in exam.outcomes if not outcome.success and outcome.cause == cause]
    ending = failed[0].sentence(spec).rstrip(".!")
    ending = ending[:1].lower() + ending[1:]
    progress = median(outcome.progress for outcome in failed)
    if cause != OUT_OF_TIME.name:
        when = f"typically after {median(outcome.seconds for outcome in failed):.1f} s"
    elif progress < STANDING_PROGRESS:
        when = "and it had got nowhere"
    else:
        when = f"typically {progress:.0%} of the way there"
    rounds = f"{count} of them" if words else f"{count} of {exam.episodes} rounds"
    return f"{words} In {rounds} {ending}, {when}.".strip()


def _rewards(spec: Spec, exam: Evaluation) -> str:
    """Prizes and costs, the larger first."""

    def source(amounts: Array, noun: str, sign: str) -> str:
        share, event = amounts.max() / amounts.sum(), spec.events[amounts.argmax()]
        return f"{share:.0%} of its {noun} came from {event.title} ({sign}{_figure(amounts.max())} a round)."

    terms = np.mean(exam.reward_terms, axis=0)
    prizes, costs = np.maximum(terms, 0), np.maximum(-terms, 0)
    earned = source(prizes, "reward", "+") if prizes.any() else "It earned no reward."
    paid = source(costs, "costs", "−") if costs.any() else "It paid no costs."
    return f"{earned} {paid}" if prizes.sum() >= costs.sum() else f"{paid} {earned}"


def _figure(number: float) -> str:
    return np.format_float_positional(number, 2, fractional=False, trim="-").replace("-", "−")


def _practice(config: TrainingConfig, exam: Evaluation, practice: Sequence[Point]) -> str:
    if not practice:
        return "It only copied, and never practised." if config.outlearn.method == "clone" else ""
    rates = [point.success_rate or 0.0 for point in practice]
    peak, last = max(rates), rates[-1]
    if peak - last > COLLAPSE:
        steps = practice[rates.index(peak)].steps
        return f"In practice it reached {peak:.0%} after {steps:,} steps, then fell back to {last:.0%}."
    if peak < RARELY:
        return _without_a_finish(config, practice)
    if last - exam.success_rate > GAP_TO_EXAM:
        is_stuck = median(outcome.progress for outcome in exam.outcomes) < STANDING_PROGRESS
        is_stuck &= next(iter(exam.failures)) == OUT_OF_TIME.name
        reason = "where random tries keep it moving" if is_stuck else "so practice was not like the exam"
        return f"It finished {last:.0%} of its practice rounds, {reason}."
    late = LATE_SHARE * practice[-1].steps
    earlier = [rate for rate, point in zip(rates, practice, strict=True) if point.steps <= late]
    if earlier and last - earlier[-1] > STILL_RISING and last < 1 - STILL_RISING:
        return f"It was still improving when its steps ran out, from {earlier[-1]:.0%} to {last:.0%}."
    return f"By the end, it finished {last:.0%} of its practice rounds."


def _without_a_finish(config: TrainingConfig, practice: Sequence[Point]) -> str:
    spec, half = config.stage.spec, max(len(practice) // 2, 1)
    early, late = fmean(point.mean_reward or 0 for point in practice[:half]), practice[-1].mean_reward or 0.0
    weights = config.reward_weights
    for event in spec.events:
        if weights[event.name] > 0 and not any(point.reward_terms.get(event.name) for point in practice):
            return f"No practice round that was checked earned the reward for {event.title}."
    change = f"Its reward a round went from {_figure(early)} to {_figure(late)}."
    return f"It almost never finished in practice. {change}"
