"""The duels' opponents, over matches on unseen seeds, with seats swapped from each match to the next."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np

from outlearn.levels import all_stages, find_stage
from outlearn.levels.hockey.rules import PUCK
from outlearn.players import TIERS, Player, opponents
from outlearn.runs.models import against, load_player
from outlearn.scoring.evaluation import evaluate
from outlearn.sim import TICK_SECONDS
from outlearn.sim.duel import OWN, PLACE, SPEED

SEEDS = range(200)
DUELS = [stage for stage in all_stages() if stage.spec.is_duel]


class OneTrick(Player):
    """Hockey without thought. It sees the puck at once, so it loses nothing to slow reactions."""

    def __init__(self, stage, trick):
        super().__init__("one trick", stage, "scripted")
        self.period, self._trick = 1, trick

    def act(self, world):
        own, puck = world.state["bodies"][:, OWN], world.state["bodies"][:, PUCK]
        way = self._trick(own, puck) - own[:, PLACE] - 0.05 * own[:, SPEED]
        return world.steer(way / np.maximum(np.hypot(*way.T), 0.05)[:, None])


def one_shot(angle):
    """It waits in its goal, and hits each slow puck in its half the same way."""
    shot = np.array([np.cos(angle), np.sin(angle)])

    def trick(own, puck):
        to_puck = puck[:, PLACE] - own[:, PLACE]
        is_lined_up = (to_puck @ shot > 0.95 * np.hypot(*to_puck.T))[:, None]
        is_loose = ((puck[:, 0] < 0) & (puck[:, 2] > -0.9))[:, None]
        return np.where(is_loose, puck[:, PLACE] + np.where(is_lined_up, 0.2, -0.17) * shot, (-0.9, 0))

    return trick


TRICKS = {
    "standing still": lambda own, puck: own[:, PLACE] + 0.05 * own[:, SPEED],
    "sitting in goal": lambda own, puck: np.column_stack(
        (np.full(len(own), -0.92), puck[:, 1].clip(-0.2, 0.2))
    ),
    **{f"one shot at {degrees}°": one_shot(np.radians(degrees)) for degrees in range(-45, 46, 15)},
}


def share_won(stage, model, opponent, seeds=SEEDS):
    return evaluate(load_player(model, against(stage, opponent)), seeds).success_rate


def self_match(stage, model, seeds=SEEDS):
    """The first seat's share of wins, the seconds that each point took, and each event's mean for a seat."""
    duel, player, lengths, events = stage.seating.duel(len(seeds)), load_player(model, stage), [], 0
    duel.reset(np.repeat(seeds, 2))
    began = np.zeros(2 * len(seeds))
    while not duel.ended.all():
        happened = duel.step(player.act(duel))
        events += happened.mean(axis=1)
        lengths += ((duel.state["tick"] - began)[happened[0] > 0] * TICK_SECONDS).tolist()
        began = np.where(happened[0] + happened[1] > 0, duel.state["tick"], began)
    named = dict(zip((event.name for event in stage.spec.events), events, strict=True))
    return duel.state["success"][::2].mean(), np.array(lengths), named | {"ticks": duel.state["tick"].mean()}


def ladder():
    for stage in DUELS:
        rungs = [
            (better, worse)
            for names in (TIERS, opponents(stage))
            for worse, better in itertools.pairwise(names)
        ]
        others = [("champion", "scripted"), ("keyboard-script", "rookie"), ("keyboard-script", "rival")]
        for model, opponent in dict.fromkeys(rungs + others):
            print(
                f"{stage.id}: {model} against {opponent}, {share_won(stage, model, opponent):.1%}", flush=True
            )
        first_seat, lengths, _ = self_match(stage, "champion")
        print(f"{stage.id}: the champion against itself, {first_seat:.1%} in the first seat,", end=" ")
        print(f"with {np.mean(lengths <= 20):.1%} of points within 20 s; median {np.median(lengths):.1f} s")


def tricks():
    for stage in (against(stage, "rival") for stage in DUELS if stage.level == "hockey"):
        for name, trick in TRICKS.items():
            print(
                f"{stage.id}: {name}, {evaluate(OneTrick(stage, trick), SEEDS).success_rate:.1%}", flush=True
            )


def styles():
    stage = find_stage("hockey/table")
    for name in opponents(stage):
        _, _, events = self_match(stage, name, range(100))
        forward, banks = (
            events["forward"] / (events["ticks"] * TICK_SECONDS),
            events["bank_goal"] / events["scored"],
        )
        print(
            f"{name}: {forward:.2f} m from its own end, with {banks:.0%} of its points off a rail", flush=True
        )


def trained(*arguments):
    """The model, and the seconds that the whole command took."""
    began = time.monotonic()
    command = [sys.executable, "-m", "outlearn", "train", "hockey/table", "--json", *map(str, arguments)]
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout.splitlines()[-1])
    return result["model"], f"{result['steps']:,} steps in {time.monotonic() - began:.0f} s"


def scratch():
    for seed in range(1000, 1005):
        model, cost = trained("--seed", seed, "--max-seconds", 45)
        print(f"seed {seed}: {cost}, {share_won(find_stage('hockey'), model, 'scripted'):.1%}", flush=True)


def exploit():
    """A trial first finds how many steps fit, so that the learning rate runs down over the five minutes."""
    _, cost = trained("--vs", "champion", "--max-steps", 500_000)
    steps = 500_000 * 300 // (int(cost.split()[-2]) - 3)
    model, cost = trained("--vs", "champion", "--max-steps", steps, "--max-seconds", 300)
    print(f"{cost}, {share_won(find_stage('hockey'), model, 'champion'):.1%}")


def main():
    parts = {part.__name__: part for part in (ladder, tricks, styles, scratch, exploit)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    with tempfile.TemporaryDirectory() as home:
        os.environ["OUTLEARN_HOME"] = home
        for name in parser.parse_args().parts:
            parts[name]()


if __name__ == "__main__":
    main()
