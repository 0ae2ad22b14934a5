"""A recording as an opponent: the round that it played, and what to call it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from outlearn.campaign.score_keys import score_key
from outlearn.campaign.sharing import CHALLENGE_SUFFIX
from outlearn.errors import UserError
from outlearn.levels import Stage, find_stage
from outlearn.levels.stage_files import file_noun
from outlearn.players.names import PERSON
from outlearn.recordings.format import load_recording
from outlearn.recordings.library import SUFFIX
from outlearn.recordings.playback import Playback
from outlearn.runs.folders import is_run
from outlearn.sim import parameters_text

# How the game ends the names of demonstrations and of best runs. Such a name says nothing of who played.
_GIVEN_NAME = re.compile(r".*-(\d{8}-\d{6}-[0-9a-f]{8}|[0-9a-f]{8}(-[0-9a-f]{16})?-\d+)")


def is_recording(ghost: str) -> bool:
    return Path(ghost).suffix.lower() in (SUFFIX, CHALLENGE_SUFFIX) and not is_run(ghost)


class RecordedRound:
    """A person who plays `stage` on `seed` with `parameters` plays the very round that was recorded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        recording = load_recording(path)
        self.summary = recording.summary
        self.playback = Playback(recording, options={})  # its board, without a model's way of sensing
        self.seed = self.playback.seed
        self.parameters = self.playback.stage.spec.changed_settings(self.playback.parameters)
        self.stage = self._plainest_stage()
        self.playback.seek(self.playback.length)
        self.obstacle = ""  # why nobody can play the same round
        if self.stage.spec.is_duel:
            self.obstacle = "is a match, and a recording cannot hit back"
        elif recording.setup.interventions:
            self.obstacle = "was shoved or had its physics changed part-way"
        elif not self.stage.is_playable:
            self.obstacle = "is of a level whose file you have not opened"
        elif self.summary.rules_version != self.stage.spec.rules_version:
            self.obstacle = "was played under other rules"

    @property
    def is_challenge(self) -> bool:
        return self.path.suffix.lower() == CHALLENGE_SUFFIX

    @property
    def name(self) -> str:
        summary, stem = self.summary, self.path.stem
        if self.is_challenge and stem.startswith(f"{self.stage.level}-"):  # its sender has not renamed it
            return "challenger"
        if _GIVEN_NAME.fullmatch(stem):
            return f"{summary.who}, {summary.local_time[5:]}"
        return stem if summary.who == PERSON else f"{stem} ({summary.who})"

    def check(self, stage: Stage, seed: int, parameters: Mapping[str, float]) -> None:
        """Refuse a race on any other round than the recorded one."""
        if self.obstacle:
            raise UserError(
                f"{self.path} {self.obstacle}, so you cannot play the same round. "
                "Watch it with `outlearn replay`."
            )
        if stage.id != self.stage.id:
            named = self.stage.level if self.stage.fingerprint else self.summary.stage
            raise UserError(
                f"{self.path} was played on {self.stage.id}, not {stage.id}. "
                f"Race it with `outlearn play {named} --vs FILE`."
            )
        if score_key(stage) != score_key(self.stage):
            other = f"another {file_noun(stage)}"
            raise UserError(f"{self.path} was played on {other}. Race it alone, with no --board.")
        if seed != self.seed:
            raise UserError(
                f"{self.path} was played on seed {self.seed}, not {seed}. Race it alone, with no --seed."
            )
        if (asked := stage.spec.changed_settings(parameters)) != self.parameters:
            usual = "the stage's own physics"
            raise UserError(
                f"{self.path} was played with {parameters_text(self.parameters) or usual}, "
                f"not {parameters_text(asked) or usual}. Race it alone, with no --set."
            )

    def _plainest_stage(self) -> Stage:
        """The campaign's stage if the seed builds the recorded layout there, so that the scores count."""
        recorded = self.playback.stage
        if recorded.is_simple:
            with suppress(UserError):  # the person has not opened its file
                return find_stage(recorded.id)
        if recorded.fingerprint or recorded.is_simple:
            return recorded
        usual = find_stage(recorded.id)
        same = usual.attempt(self.seed, self.parameters).world.layout() == self.playback.world.layout()
        return usual if same else recorded
