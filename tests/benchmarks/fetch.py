"""Fetch's opponents beside the scripted dog, on unseen seeds: `python -m tests.benchmarks.fetch [SEEDS]`."""

import sys

from outlearn.levels import find_level
from outlearn.players import TIERS
from outlearn.players.baselines import KeyboardScript
from outlearn.runs.models import load_player
from outlearn.sim import TICK_SECONDS


def final_states(player, seeds):
    world = player.stage.world(len(seeds))
    world.reset(seeds)
    while not world.ended.all():
        world.step(player.act(world), player.period)
    return world.state


def main(seeds):
    level = find_level("fetch")
    print("| stage | player | success | score, s | chasing, s | against scripted |\n|" + " --- |" * 6)
    for stage in map(level.stage, level.stage_names):
        players = {name: load_player(name, stage) for name in ("scripted", *TIERS)}
        players["keyboard script, 250 ms late"] = KeyboardScript(stage, delay_seconds=0.25)
        finals = {name: final_states(player, seeds) for name, player in players.items()}
        for name, state in finals.items():
            chasing = state["chase_ticks"].mean()
            print(
                f"| `{stage.name}` | {name} | {state['success'].mean():.1%} | "
                f"{state['score'][state['success']].mean():.1f} | {chasing * TICK_SECONDS:.1f} | "
                f"{chasing / finals['scripted']['chase_ticks'].mean() - 1:+.0%} |"
            )


if __name__ == "__main__":
    main(range(int(sys.argv[1]) if sys.argv[1:] else 500))
