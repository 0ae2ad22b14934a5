"""Making demonstrations without a window, finding a stage's own, and reading their actions as decisions."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players.base import Player
from outlearn.players.replay import Playback
from outlearn.sim import Array, Outcome, Spec
from outlearn.store.recordings import load_recording, save_recording
from outlearn.store.recordings_library import list_recordings


@dataclass(frozen=True)
class Demonstrations:
    episodes: list[Playback]  # oldest first
    skipped: list[str]  # a line for each damaged file


def record_episodes(
    player: Player, seeds: Iterable[int], parameters: Mapping[str, float] | None = None
) -> Iterator[tuple[Path, Outcome]]:
    """Play each seed in an arena of its own, and add it to the library as it ends."""
    for seed in seeds:
        attempt = player.stage.attempt(seed, parameters)
        outcome = attempt.finish(player)
        yield save_recording(player.stage, attempt, player.name), outcome


def find_demonstrations(
    stage: Stage,
    source: Path | None = None,
    player: str | None = None,
    successful_only: bool = True,
    most_ticks: float = math.inf,
) -> Demonstrations:
    """The stage's episodes in the library or in `source`, sensed as `stage` senses. There is at least one.

    Once the newest have added up to `most_ticks`, older ones are left out.
    """
    listing = list_recordings(stage.id, player, source=source)
    episodes, skipped, failures = [], list(listing.damaged.values()), 0
    for entry in listing.entries:
        if most_ticks <= 0:
            break
        if successful_only and not entry.summary.success:
            failures += 1
            continue
        try:
            recording = load_recording(entry.path)
            setup = recording.setup
            # Two board files may give their stages the same id.
            same_layout = all(setup.options.get(name) == stage.options.get(name) for name in setup.layout)
            if same_layout and recording.in_control.any():
                episodes.append(Playback(recording, dict(stage.options)))
                most_ticks -= entry.summary.ticks
        except UserError as error:
            skipped.append(str(error))
    if episodes:
        return Demonstrations(episodes[::-1], skipped)
    if source and skipped and not source.is_dir():
        raise UserError(skipped[0])
    place = f" in {source}" if source else ""
    kind = f"successful demonstrations (only {failures} failed)" if failures else "demonstrations"
    command = (
        f"outlearn record {stage.level} --board FILE"
        if "board" in stage.options
        else f"outlearn record {stage.id}"
    )
    raise UserError(
        f"There are no {kind} of {stage.id}{place}. "
        f"Play some with `{command}`, or add `--player champion --episodes 30` to record the AI."
    )


def action_labels(spec: Spec, actions: Array) -> Array:
    """Actions shaped like a network's scores: as they are if continuous, else one-hot by branch."""
    values = actions.reshape(len(actions), -1)
    if spec.branches:
        values = np.hstack([np.eye(size)[values[:, part]] for part, size in enumerate(spec.branches)])
    return values.astype(np.float32)


def upcoming_actions(spec: Spec, actions: Array, counted: Array | None = None) -> Array:
    """For each tick, the mean label of one decision's ticks from there on, or of those that are `counted`."""
    values = action_labels(spec, actions)
    weights = np.ones((len(values), 1)) if counted is None else counted[:, None]

    def ahead(column: Array) -> Array:
        padded = np.pad(column, ((0, spec.decision_period - 1), (0, 0)))
        return sliding_window_view(padded, spec.decision_period, axis=0).sum(axis=-1)

    return (ahead(values * weights) / np.maximum(ahead(weights), 1)).astype(np.float32)


def likeliest_actions(spec: Spec, shares: Array) -> Array:
    """The actions nearest to rows of labels."""
    if spec.branches:
        branches = np.split(shares, np.cumsum(spec.branches)[:-1], axis=1)
        shares = np.stack([branch.argmax(axis=1) for branch in branches], axis=1)
    return shares.astype(spec.action_space.dtype).reshape(-1, *spec.action_shape)
