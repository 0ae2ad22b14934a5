"""Making demonstrations without a window, finding a stage's own, and reading their actions as decisions."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.levels.stage_files import file_noun, stage_arguments
from outlearn.players import opponents
from outlearn.players.base import Player
from outlearn.players.card import changes_between
from outlearn.recordings.format import Recording, load_recording, save_recording
from outlearn.recordings.library import SUFFIX, list_recordings
from outlearn.recordings.playback import Playback, recorded_stage
from outlearn.sim import Array, Outcome, Spec, parameters_text

MOST_PHYSICS_NAMED = 4
OWN_PHYSICS = "the stage's own physics"
RETUNED = "physics that was changed midway"


@dataclass(frozen=True)
class Demonstrations:
    episodes: list[Playback]  # oldest first
    skipped: list[str]  # a line for each file that cannot be used
    left_out: str = ""  # a sentence on the episodes that had other physics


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
    *,
    most_episodes: float = math.inf,
    accepts: Callable[[dict[str, float]], bool] = lambda physics: not physics,
) -> Demonstrations:
    """The stage's episodes in the library or in `source`, sensed as `stage` senses. There is at least one.

    `accepts` is given an episode's changed physics, which is empty for the stage's own. If a spectator
    changed it midway, every physics that the episode passed through must be accepted.
    Once the newest have added up to `most_ticks` or `most_episodes`, older ones are left out.
    """
    listing = list_recordings(stage.id, player, source=source)
    skipped = [each.message for each in listing.skipped.values()]
    if source:
        skipped += [f"{file} is not named like a recording, with {SUFFIX}." for file in listing.unopened]
    episodes: list[Playback] = []
    failures = 0
    refused: list[list[dict[str, float]]] = []
    for entry in listing.entries:
        if most_ticks <= 0 or len(episodes) >= most_episodes:
            break
        if entry.summary.fingerprint != stage.fingerprint:
            continue
        if successful_only and not entry.summary.success:
            failures += 1
            continue
        try:
            recording = load_recording(entry.path)
            if not recording.in_control.any():
                continue
            played = recording.setup.physics_played(_recorded_spec(recording, stage))
            if all(map(accepts, played)):
                episodes.append(Playback(recording, dict(stage.options)))
                most_ticks -= entry.summary.ticks
            else:
                refused.append(played)
        except UserError as error:
            skipped.append(str(error))
    if episodes:
        left_out = f"Left out for other physics: {_tally(refused)}." if refused else ""
        return Demonstrations(episodes[::-1], skipped, left_out)
    if skipped and (stage.is_simple or (source and not source.is_dir())):
        raise UserError(skipped[0])
    place = f" in {source}" if source else ""
    named = f"the {file_noun(stage)} {stage.title!r}" if stage.fingerprint else stage.id
    command = " ".join(["outlearn record", *stage_arguments(stage, "FILE")])
    if refused:
        steady = [played[0] for played in refused if len(played) == 1]
        remedy = f"Record some with `{command}`, and change nothing midway."
        if steady:
            commonest = Counter(_assignments(stage.spec, each) for each in steady).most_common(1)[0][0]
            remedy = f"Add `{commonest}` to take the commonest, or record more with `{command}`."
        raise UserError(
            f"The demonstrations of {named}{place} all have other physics: {_tally(refused)}. {remedy}"
        )
    or_the_ai = ", or add `--player champion --episodes 30` to record the AI" if opponents(stage) else ""
    kind = f"successful demonstrations (only {failures} failed)" if failures else "demonstrations"
    raise UserError(f"There are no {kind} of {named}{place}. Play some with `{command}`{or_the_ai}.")


def _recorded_spec(recording: Recording, stage: Stage) -> Spec:
    """A simple level may have been edited since. What were its own physics then count as its own now."""
    if not stage.is_simple:
        return stage.spec
    recorded = recorded_stage(recording, recording.setup.options)
    if changes := changes_between(recorded, stage):
        raise UserError(
            f"{recording.path} does not fit {stage.title} as it is now: {changes}. "
            "Undo that, or record again."
        )
    return recorded.spec


def _tally(episodes: list[list[dict[str, float]]]) -> str:
    """Such as `3 with pole_length=2; 1 with the stage's own physics`."""
    kinds = Counter(RETUNED if later else parameters_text(first) or OWN_PHYSICS for first, *later in episodes)
    commonest = kinds.most_common(MOST_PHYSICS_NAMED)
    parts = [f"{count:,} with {kind}" for kind, count in commonest]
    if others := len(episodes) - sum(count for _, count in commonest):
        parts.append(f"{others:,} more")
    return "; ".join(parts)


def _assignments(spec: Spec, physics: Mapping[str, float]) -> str:
    """The options that choose this physics. The numbers are exact, or they would choose another."""
    values = physics or {each.name: each.default for each in spec.physics}
    return " ".join(f"--set {name}={repr(value).removesuffix('.0')}" for name, value in values.items())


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
