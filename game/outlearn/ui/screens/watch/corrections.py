"""A model in watch mode, and the keeping of the moments in which the person took over from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from outlearn.players import Player
from outlearn.recordings.format import save_recording
from outlearn.runs.models import load_player
from outlearn.sim import TICK_SECONDS, Attempt
from outlearn.ui import theme
from outlearn.ui.screens.arena import ArenaScreen
from outlearn.ui.widgets.hud import Standing
from outlearn.ui.widgets.medals import outcome_text


@dataclass(eq=False)
class WatchedModel:
    model: str
    player: Player
    color: theme.Color
    attempt: Attempt
    in_control: list[bool] = field(default_factory=list)  # for each tick, whether the person steered
    successes: int = 0
    rounds: int = 0

    def count_round(self, *, success: bool) -> None:
        """A round counts for the model only if it played all of it, under the physics on show."""
        retuned = any(each.parameters for each in self.attempt.interventions)
        if not (retuned or any(self.in_control)):
            self.rounds += 1
            if success:
                self.successes += 1

    def standing(self) -> Standing:
        attempt, outcome = self.attempt, self.attempt.outcome
        if outcome:
            text = outcome_text(attempt.spec.score, outcome)
            tint = theme.GOOD if outcome.success else theme.BAD
        else:
            text = f"finished {self.successes} of {self.rounds}" if self.rounds else ""
            tint = theme.MUTED
        return Standing(self.player.name, self.color, round(attempt.states["progress"][-1], 2), text, tint)


def offer_to_keep(
    screen: ArenaScreen, corrected: Sequence[WatchedModel], carry_on: Callable[[], object]
) -> None:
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
        for watched in corrected:
            # Our own models keep a memory for each world. Any other player may have only one.
            player = watched.player if watched.player.card else load_player(watched.model, screen.stage)
            screen.window.tasks.add(save(player, watched.attempt, watched.in_control))
        carry_on()

    if corrected:
        seconds = sum(sum(watched.in_control) for watched in corrected) * TICK_SECONDS
        message = f"You steered for {seconds:.1f} s. If you keep that, an agent can learn from it."
        screen.ask("Keep your corrections?", message, {"Keep": keep, "Discard": carry_on})
    else:
        carry_on()
