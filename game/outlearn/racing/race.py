"""A person's attempts on one seed, the ghosts that they race, and the keeping of the results."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from outlearn import paths
from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players import BASELINES, TIERS, Player, load_player, opponents
from outlearn.players.replay import Playback
from outlearn.racing.campaign import medal_for, next_tier, score_key, worth
from outlearn.racing.compare import duel
from outlearn.sim import Attempt, Outcome, State
from outlearn.store.recordings import load_recording, save_recording
from outlearn.store.recordings_library import SUFFIX
from outlearn.store.scores import Record, Scores

# Ghosts that are no model's name.
NEXT_TO_BEAT, YOUR_BEST = "next to beat", "your best"
USUAL_GHOSTS = (NEXT_TO_BEAT, YOUR_BEST)


class Ghost:
    """An opponent's run on the race's seed. It is simulated once, and only as far as is asked."""

    def __init__(self, model: str, run: Attempt | Playback, player: Player | None = None) -> None:
        self.model, self.run, self.player = model, run, player
        self.failure = ""
        self.name = player.name if player else model
        # A file may be called "champion", but only the shipped one gives its medal.
        if self.name in TIERS and self.name != model:
            self.name += " (file)"

    @property
    def states(self) -> State:
        return self.run.states

    @property
    def outcome(self) -> Outcome | None:
        return self.run.outcome

    def run_to(self, tick: int) -> None:
        while self.player and isinstance(self.run, Attempt) and not self.outcome and self.run.ticks < tick:
            try:
                self.run.follow(self.player)
            except UserError as error:
                self.failure = f"{self.name} has left the race. {error}"
                # Its run must still end, for whatever waits on it.
                self.player = BASELINES["random"](self.player.stage)

    def simulate(self) -> Iterator[None]:
        """Run to the end, a tick for each step."""
        while not self.outcome:
            self.run_to(self.run.ticks + 1)
            yield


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
    settled: bool = False


class Race:
    def __init__(self, stage: Stage, seed: int, parameters: Mapping[str, float] | None = None) -> None:
        self.stage, self.seed = stage, seed
        self.parameters = dict(parameters or {})
        self.shown: list[Ghost] = []
        self._ghosts: dict[str, Ghost] = {}
        self.attempt = stage.attempt(seed, self.parameters)

    @property
    def counts(self) -> bool:
        """Changed physics earns no medal and no record."""
        return all(
            self.parameters.get(each.name, each.default) == each.default for each in self.stage.spec.settings
        )

    def restart(self) -> None:
        self.attempt = self.stage.attempt(self.seed, self.parameters)

    def show(self, model: str, record: Record) -> None:
        """Add a ghost. Asking for a best run that does not exist yet adds none."""
        if model == YOUR_BEST and not (self.counts and self._best_path.is_file()):
            return
        ghost = self.ghost(next_tier(self.stage, record) if model == NEXT_TO_BEAT else model)
        if ghost not in self.shown and not ghost.failure:
            self.shown.append(ghost)

    def ghost(self, model: str) -> Ghost:
        if model not in self._ghosts:
            if model == YOUR_BEST:
                playback = Playback(load_recording(self._best_path))
                playback.seek(playback.length)
                self._ghosts[model] = Ghost(model, playback)
            else:
                player = load_player(model, self.stage)
                self._ghosts[model] = Ghost(model, player.stage.attempt(self.seed, self.parameters), player)
        return self._ghosts[model]

    def simulate(self) -> Iterator[None]:
        """Run ahead with every ghost that a verdict will need, in small steps."""
        for ghost in list(self.shown):
            yield from ghost.simulate()
        for tier in self._tiers:
            yield from self.ghost(tier).simulate()

    def verdict(self, game_speed: float) -> Verdict:
        assert self.attempt.outcome
        rivals = list(dict.fromkeys([*self.shown, *map(self.ghost, self._tiers)]))
        return Verdict(self.attempt, self.attempt.outcome, game_speed, rivals, list(self.shown))

    def settle(self, verdict: Verdict, scores: Scores) -> Iterator[None]:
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
        for ghost in verdict.rivals:
            yield from ghost.simulate()
            assert ghost.outcome
            verdict.results[ghost] = duel(self.stage.spec.score, outcome, ghost.outcome)
        results = {
            ghost.name: result
            for ghost, result in verdict.results.items()
            if ghost.player and not ghost.failure
        }
        if self.counts:
            verdict.medal = medal_for(outcome.success, (name for name, won in results.items() if won > 0))
        verdict.settled = True
        if failure:
            raise failure
        if self.counts:
            scores.add_duels(round_id, results)
            verdict.is_new_medal = worth(scores.record(key)) > worth(before)

    def _keep(self, verdict: Verdict, scores: Scores) -> int:
        key, outcome = score_key(self.stage), verdict.outcome
        best = scores.record(key, self.seed).best
        success, merit = outcome.rank(self.stage.spec.score)
        round_id = scores.add_round(key, self.seed, outcome, merit, verdict.game_speed)
        standing = verdict.game_speed >= 1, merit
        verdict.is_new_best = success and (best is None or standing > (not best.slowed, best.merit))
        if verdict.is_new_best:
            save_recording(self.stage, verdict.attempt, game_speed=verdict.game_speed, path=self._best_path)
            self._ghosts.pop(YOUR_BEST, None)
        return round_id

    @property
    def _tiers(self) -> Sequence[str]:
        return [tier for tier in TIERS if tier in opponents(self.stage)] if self.counts else []

    @property
    def _best_path(self) -> Path:
        stage = f"{self.stage.level}-{zlib.crc32(score_key(self.stage).encode()):08x}"
        return paths.home() / "ghosts" / f"{stage}-{self.seed}{SUFFIX}"
