"""A person's attempts on one seed, the ghosts that they race, and the keeping of the results."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from outlearn.campaign.best_runs import best_run_path, find_best_run
from outlearn.campaign.compare import duel
from outlearn.campaign.kept_races import drop_old_races, keep_race
from outlearn.campaign.medals import daily_date, medal_for, next_tier, worth
from outlearn.campaign.recorded import RecordedRound, is_recording
from outlearn.campaign.score_keys import score_key
from outlearn.campaign.scores import Record, Scores
from outlearn.errors import UserError, explaining_os_errors
from outlearn.levels import Stage
from outlearn.players import TIERS, Player, shipped_tiers
from outlearn.players.baselines import RandomPlayer
from outlearn.players.names import NEXT_TO_BEAT, RANDOM, STYLED, YOUR_BEST, YOUR_PUPIL, is_reserved
from outlearn.players.pupil import Pupil, pupil_model
from outlearn.recordings.format import load_recording, save_recording
from outlearn.recordings.playback import Playback
from outlearn.runs.folders import is_run
from outlearn.runs.models import load_players, strongest
from outlearn.sim import Array, Attempt, Episode, Outcome, State

USUAL_GHOSTS = (NEXT_TO_BEAT, YOUR_BEST)
DEFAULT_GHOSTS = (*USUAL_GHOSTS, YOUR_PUPIL)
STUMP_TRIES = 3  # that the champion gets on a board that is meant to stump it
YOU = "you"  # the person's own label


class Ghost:
    """An opponent's run on the race's seed. It is simulated once, and only as far as is asked."""

    def __init__(self, model: str, name: str, run: Episode, player: Player | None = None) -> None:
        self.model, self.name, self.run, self.player = model, name, run, player
        self.identity = identity(model)  # what results against it are kept under
        self.failure = ""
        if isinstance(run, Attempt):
            run.driver = self._decide

    @property
    def states(self) -> State:
        return self.run.states

    @property
    def outcome(self) -> Outcome | None:
        return self.run.outcome

    @property
    def pupil(self) -> Pupil | None:
        return self.player.pupil if self.player else None

    def simulate(self) -> Iterator[None]:
        """Run to the end, a tick for each step."""
        while not self.outcome:
            self.run.advance()
            yield

    def _decide(self, attempt: Attempt) -> Array:
        assert self.player
        try:
            return attempt.decision(self.player)
        except UserError as error:
            self.failure = f"{self.name} has left the race. {error}"
            # Its run must still end, for whatever waits on it.
            self.player = RandomPlayer(self.player.stage)
            return attempt.decision(self.player)


@dataclass
class Verdict:
    """What a finished attempt earned. The fields after `shown` are final once it is `settled`."""

    attempt: Attempt
    outcome: Outcome
    game_speed: float
    rivals: list[Ghost]  # the ghosts on show, then the other tiers
    shown: list[Ghost]
    results: dict[Ghost, int] = field(default_factory=dict)
    medal: str | None = None
    is_new_medal: bool = False
    is_new_best: bool = False
    has_stumped: bool = False  # the person finished, and the champion failed every try
    settled: bool = False

    @property
    def chief_rival(self) -> Ghost | None:
        """The first ghost on show. A win over a tier is measured against the strongest that it beat."""
        first = next(iter(self.rivals), None)
        if first and first.model in TIERS and self.results.get(first) == 1 and self.outcome.success:
            beaten = [ghost for ghost in self.rivals if ghost.model in TIERS and self.results.get(ghost) == 1]
            return max(beaten, key=lambda ghost: TIERS.index(ghost.model))
        return first


class Race:
    def __init__(
        self, stage: Stage, seed: int, parameters: Mapping[str, float] | None = None, *, stump: bool = False
    ) -> None:
        self.stage, self.seed, self.is_stump = stage, seed, stump
        self.parameters = dict(parameters or {})
        self.shown: list[Ghost] = []
        self._ghosts: dict[str, Ghost] = {}
        self._best_run = find_best_run(stage, seed) if self.counts else None
        self.daily = daily_date(stage, seed) if self.counts else None  # asked now, since midnight may pass
        self.attempt = stage.attempt(seed, self.parameters)

    @property
    def counts(self) -> bool:
        """Changed physics earns no medal and no record."""
        return not self.stage.spec.changed_settings(self.parameters)

    def restart(self) -> None:
        self.attempt = self.stage.attempt(self.seed, self.parameters)

    def show(self, model: str, record: Record) -> None:
        """Add a ghost. Asking for a best run or a pupil that does not exist yet adds none."""
        if self._is_absent(model):
            return
        ghost = self.ghost(next_tier(self.stage, record) if model == NEXT_TO_BEAT else model)
        if ghost not in self.shown and not ghost.failure:
            self.shown.append(ghost)

    def invite(self, models: Sequence[str]) -> None:
        """Load models and recordings together, so that their names tell them apart."""
        new = [model for model in dict.fromkeys(models) if model not in (*self._ghosts, *USUAL_GHOSTS)]
        playing = [model for model in new if not (is_recording(model) or self._is_absent(model))]
        for model, player in zip(playing, load_players(playing, self.stage), strict=True):
            attempt = player.stage.attempt(self.seed, self.parameters)
            keeps_name = player.name == model and model != YOU
            name = model if keeps_name else self._free_name(player.name, new)
            self._ghosts[model] = Ghost(model, name, attempt, player)
        for model in filter(is_recording, new):
            recorded = RecordedRound(Path(model))
            recorded.check(self.stage, self.seed, self.parameters)
            self._ghosts[model] = Ghost(model, self._free_name(recorded.name, new), recorded.playback)

    def ghost(self, model: str) -> Ghost:
        if model == YOUR_BEST and model not in self._ghosts:
            playback = Playback(load_recording(self._best_run or best_run_path(self.stage, self.seed)))
            playback.seek(playback.length)
            self._ghosts[model] = Ghost(model, model, playback)
        self.invite([model])
        return self._ghosts[model]

    @contextmanager
    def distrusted(self) -> Iterator[None]:
        """For drawing the ghosts, since an edited recording may hold states that no rule could produce."""
        with ExitStack() as stack:
            for ghost in self.shown:
                if isinstance(ghost.run, Playback) and ghost.model != YOUR_BEST:
                    stack.enter_context(ghost.run.distrusted())
            yield

    def simulate(self) -> Iterator[None]:
        """Run ahead with every ghost that a verdict will need, in small steps."""
        for ghost in list(self.shown):
            yield from ghost.simulate()
        for tier in self.tiers:
            yield from self.ghost(tier).simulate()

    def verdict(self, game_speed: float) -> Verdict:
        assert self.attempt.outcome
        rivals = list(dict.fromkeys([*self.shown, *map(self.ghost, self.tiers)]))
        return Verdict(self.attempt, self.attempt.outcome, game_speed, rivals, list(self.shown))

    def settle(self, verdict: Verdict, scores: Scores, *, is_recorded: bool = False) -> Iterator[None]:
        """Keep the round at once, then wait for the ghosts and keep the duels, in small steps."""
        key, outcome = score_key(self.stage), verdict.outcome
        round_id, failure, before = 0, None, Record()
        try:
            if self.counts:
                before = scores.record(key)
                round_id = self._keep(verdict, scores)
        except UserError as error:
            failure = error  # The result is still shown where it cannot be kept.
        yield
        unkept = None  # which must not cost the medal
        try:
            if self.counts and not is_recorded:
                drop_old_races(self.stage, keep_race(self.stage, verdict.attempt, verdict.game_speed))
        except UserError as error:
            unkept = error
        for ghost in verdict.rivals:
            yield from ghost.simulate()
            assert ghost.outcome
            verdict.results[ghost] = duel(self.stage.spec.score, outcome, ghost.outcome)
        if self.is_stump and outcome.success:
            yield from self._try_to_stump(verdict)
        # A tier that was not on show can still give its medal, but nobody loses to what they never saw.
        results = {
            ghost.identity: result
            for ghost, result in verdict.results.items()
            if ghost.model != YOUR_BEST and not ghost.failure and (ghost in verdict.shown or result > 0)
        }
        if self.counts:
            verdict.medal = medal_for(outcome.success, (name for name, won in results.items() if won > 0))
        verdict.settled = True
        if failure:
            raise failure
        if self.counts:
            scores.add_duels(round_id, results)
            if verdict.has_stumped:
                scores.add_feat("stump", self.stage.fingerprint)
            verdict.is_new_medal = worth(scores.record(key)) > worth(before)
        if unkept:
            raise unkept

    def _keep(self, verdict: Verdict, scores: Scores) -> int:
        key, outcome = score_key(self.stage), verdict.outcome
        best = scores.record(key, self.seed).best
        success, merit = outcome.rank(self.stage.spec.score)
        round_id = scores.add_round(key, self.seed, outcome, merit, verdict.game_speed)
        if self.daily and success:
            scores.add_feat("daily", self.daily.isoformat())
        standing = verdict.game_speed >= 1, merit
        beats_best = best is None or standing > (not best.slowed, best.merit)
        verdict.is_new_best = success and beats_best
        if verdict.is_new_best:
            path, speed = best_run_path(self.stage, self.seed), verdict.game_speed
            self._best_run = save_recording(self.stage, verdict.attempt, game_speed=speed, path=path)
            self._ghosts.pop(YOUR_BEST, None)
        return round_id

    def _try_to_stump(self, verdict: Verdict) -> Iterator[None]:
        """One failure may be luck, so the champion also gets the next seeds."""
        champion = self.ghost(TIERS[-1])
        assert champion.player
        for further in range(STUMP_TRIES):
            ghost = champion
            if further:
                attempt = champion.player.stage.attempt(self.seed + further, self.parameters)
                ghost = Ghost(champion.model, champion.name, attempt, champion.player)
            yield from ghost.simulate()
            if ghost.outcome and ghost.outcome.success:
                return
        verdict.has_stumped = True

    def _is_absent(self, model: str) -> bool:
        if model == YOUR_PUPIL:
            return not pupil_model(self.stage)
        if model == NEXT_TO_BEAT:
            return strongest(self.stage) == RANDOM
        return model == YOUR_BEST and not self._best_run

    @property
    def tiers(self) -> Sequence[str]:
        return shipped_tiers(self.stage) if self.counts else []

    def _free_name(self, name: str, invited: Sequence[str]) -> str:
        """A label for a file, which may be called anything."""
        taken = {YOU, *invited, *(ghost.name for ghost in self._ghosts.values())}
        first = f"{name} (file)" if is_reserved(name) else name
        names = (first if number == 1 else f"{name} ({number})" for number in count(1))
        return next(candidate for candidate in names if candidate not in taken)


def identity(model: str) -> str:
    """A built-in player or a run goes by its name. A file's name may be anyone's, so it goes by a digest."""
    if is_reserved(model) or model in STYLED or is_run(model):
        return model
    path = Path(model).resolve()
    with explaining_os_errors(f"Cannot read {model}", "Check the path."):
        return "file:" + hashlib.sha256(os.fsencode(path) + path.read_bytes()).hexdigest()[:16]
