"""Plays a trainer's tests in another process, and so on another core."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from outlearn.levels import Stage, is_known_everywhere
from outlearn.levels.portable import PortableStage
from outlearn.players import BASELINES, Player, load_model
from outlearn.players.names import KEYBOARD_SCRIPT
from outlearn.runs.models import against, model_path
from outlearn.scoring.evaluation import Evaluation, evaluate
from outlearn.sim import TICK_SECONDS, Array, World
from outlearn.worker import worker_that

# A round is stuck if it has gained no progress for this long, and for this share of the stage's time limit.
PATIENCE_SECONDS, PATIENCE_SHARE = 10.0, 0.125
SMALLEST_GAIN = 0.002
SEEDS_PREPARED_AT_ONCE = 8  # few, because a test may be waiting behind them

Answer = TypeVar("Answer")


class StopsWhenStuck(Player):
    """Gives up once every round still going is stuck. Playing those out would be most of a test's cost."""

    def __init__(self, player: Player) -> None:
        super().__init__(player.name, player.stage, player.description)
        self.has_quit = False
        self._player, self.period = player, player.period
        self._patience = max(PATIENCE_SHARE * player.stage.spec.max_ticks, PATIENCE_SECONDS / TICK_SECONDS)

    def act(self, world: World) -> Array:
        progress, tick = world.state["progress"], world.state["tick"]
        if not tick.any():
            self._furthest, self._last_gain = progress.copy(), 0
        playing_for_score = (progress >= 1) & ~world.ended
        gained = (progress > self._furthest + SMALLEST_GAIN) | playing_for_score
        if gained.any():
            self._furthest[gained], self._last_gain = progress[gained], int(tick.max())
        elif tick.max() - self._last_gain > self._patience:
            self.has_quit = True
            world.stop()
        return self._player.act(world)


class Tester:
    """Does its jobs in order, while the caller goes on. Leaving its `with` block drops those not begun."""

    def __init__(self, stage: Stage, *, in_process: bool = False) -> None:
        """`in_process` is for when every core has work already."""
        self._stage, self._portable = stage, PortableStage.of(stage)
        self._worker = worker_that("tests") if is_known_everywhere(stage) and not in_process else None
        self._thread = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        if error_type and self._worker:
            self._worker.interrupt()

    def submit(self, job: Callable[..., Answer], *arguments: Any) -> Future[Answer]:
        """For a job that calls `play`."""
        return self._thread.submit(job, *arguments)

    def play(
        self,
        model: bytes,
        seeds: range,
        parameters: Mapping[str, Array],
        impatient: bool,
        round_seconds: float | None = None,
        opponents: Sequence[str] = (),
    ) -> tuple[Evaluation, bool]:
        """The results, and whether stuck rounds were cut short, as they are only if `impatient`."""
        # Models go as paths, since the worker may have begun with another working folder or data folder.
        found = [
            name if name in (*BASELINES, KEYBOARD_SCRIPT) else str(model_path(name, self._stage).absolute())
            for name in opponents
        ]
        return self._call(_play, model, seeds, parameters, impatient, round_seconds, found)

    def prepare(self, seeds: range) -> None:
        """Between other jobs, load the level and build whatever it keeps for these seeds, such as boards."""

        def prepare_some() -> None:
            if self._call(_lay_out, seeds[:SEEDS_PREPARED_AT_ONCE]):
                self.prepare(seeds[SEEDS_PREPARED_AT_ONCE:])

        if seeds:
            with suppress(RuntimeError):  # the block has been left
                self.submit(prepare_some)

    def _call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        if self._worker:
            return self._worker.call(function, self._portable, *arguments)
        return function(self._portable, *arguments)


def _play(
    stage: PortableStage,
    model: bytes,
    seeds: range,
    parameters: Mapping[str, Array],
    impatient: bool,
    round_seconds: float | None,
    opponents: Sequence[str],
) -> tuple[Evaluation, bool]:
    player = load_model("trained", against(stage.open(), *opponents), model)
    # A match goes on even where one seat gets nowhere.
    impatient = impatient and player.stage.spec.tracks_progress and not opponents
    watched = StopsWhenStuck(player)
    return evaluate(watched if impatient else player, seeds, parameters, round_seconds), watched.has_quit


def _lay_out(stage: PortableStage, seeds: range) -> bool:
    """Returns whether the stage builds anything from a seed."""
    import outlearn.players.policy  # noqa: F401  # onnxruntime, before the first test needs it

    world = stage.open().world(len(seeds))
    world.skip_pictures()
    world.reset(seeds)
    return bool(world.layout())
