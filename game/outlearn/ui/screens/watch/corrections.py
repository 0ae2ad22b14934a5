"""A model in watch mode, and the keeping of the moments in which the person took over from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from outlearn.players import Player
from outlearn.recordings.format import save_recording
from outlearn.runs.models import load_player
from outlearn.sim import TICK_SECONDS, Attempt
from outlearn.ui import theme
from outlearn.ui.screens.arena import ArenaScreen


@dataclass(eq=False)
class Runner:
    model: str
    player: Player
    color: theme.Color
    attempt: Attempt
    in_control: list[bool] = field(default_factory=list)  # for each tick, whether the person steered
    successes: int = 0
    rounds: int = 0


def offer_to_keep(screen: ArenaScreen, corrected: Sequence[Runner], carry_on: Callable[[], object]) -> None:
    """Ask about the corrections, if there are any, and then `carry_on`."""

    def save(player: Player, attempt: Attempt, in_control: list[bool]) -> Iterator[None]:
        # Only a whole episode can be saved, so the AI finishes one that was left early.
        while not attempt.outcome:
            attempt.follow(player)
            in_control.append(False)
            yield
        save_recording(screen.stage, attempt, helped=player.name, in_control=in_control)
        screen.window.toast("Your corrections are saved with the recordings.", theme.GOOD)

    def keep() -> None:
        for runner in corrected:
            # A player may remember, so the round that is played out gets one of its own.
            player = load_player(runner.model, screen.stage)
            screen.window.tasks.add(save(player, runner.attempt, runner.in_control))
        carry_on()

    if corrected:
        seconds = sum(sum(runner.in_control) for runner in corrected) * TICK_SECONDS
        message = f"You steered for {seconds:.1f} s. Kept as a demonstration, that can teach a clone."
        screen.ask("Keep your corrections?", message, [("Keep", keep), ("Discard", carry_on)])
    else:
        carry_on()
