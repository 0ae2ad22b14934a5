"""Every shipped opponent on every stage, over seeds that neither training nor model selection saw.

python -m tests.benchmarks.opponents [LEVEL or STAGE ...] [--episodes 500]
"""

import argparse

from outlearn.levels import all_stages
from outlearn.players import TIERS, opponents
from outlearn.players.baselines import KeyboardScript
from outlearn.runs.models import load_player
from outlearn.scoring.evaluation import evaluate
from tests.benchmarks.stock_cartpole import gymnasium_success

DELAY_SECONDS = 0.25


def cell(stage, result):
    score = "" if result.mean_score is None else f", {stage.spec.score.format(result.mean_score)}"
    return f"{result.success_rate:.1%}{score}".replace(" points", "")


def wins(stage, first, second):
    """The share of rounds in which `first` beats `second` on the same seed."""
    score, pairs = stage.spec.score, zip(first.outcomes, second.outcomes, strict=True)
    return f"{sum(a.rank(score) > b.rank(score) for a, b in pairs) / first.episodes:.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*")
    parser.add_argument("--episodes", type=int, default=500)
    arguments = parser.parse_args()
    seeds, notes = range(arguments.episodes), []
    print("| stage | rookie | rival | champion | scripted | keyboard script | wins up the ladder |")
    print("| --- " * 7 + "|")
    for stage in (stage for stage in all_stages() if not stage.spec.is_duel):
        if not stage.id.startswith(tuple(arguments.stages) or ""):
            continue
        players = {name: load_player(name, stage) for name in (*opponents(stage), "scripted")}
        players["keys"] = KeyboardScript(stage, DELAY_SECONDS)
        results = {name: evaluate(player, seeds) for name, player in players.items()}
        cells = [cell(stage, results[name]) for name in (*TIERS, "scripted", "keys")]
        steps = (("keys", "rookie"), ("rival", "rookie"), ("champion", "rival"))
        ladder = " / ".join(wins(stage, results[upper], results[lower]) for upper, lower in steps)
        print(f"| `{stage.id}` | {' | '.join(cells)} | {ladder} |", flush=True)
        notes += [f"{name} on {stage.id}: {cell(stage, results[name])}" for name in stage.extra_opponents]
        if stage.id == "cartpole/classic":
            notes.append(
                f"champion on CartPole-v1: {gymnasium_success(players['champion'].decide):.0%} score 500"
            )
        if stage.id == "cartpole/tutorial":
            notes.append(f"champion on {stage.id}: mean reward {results['champion'].mean_reward:.2f}")
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
