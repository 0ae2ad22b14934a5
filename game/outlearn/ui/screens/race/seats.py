"""Who sits across from the person in a duel: a model, or a second person."""

from collections.abc import Mapping, Sequence

import numpy as np

from outlearn.campaign.match import Match, chosen_opponent
from outlearn.campaign.medals import next_rung
from outlearn.campaign.race import YOU
from outlearn.campaign.score_keys import score_key
from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.players.names import PERSON
from outlearn.runs.models import against
from outlearn.sim import Episode
from outlearn.sim.seats import Rule
from outlearn.ui import theme
from outlearn.ui.input.steering import Steering
from outlearn.ui.scenes.figure import Look
from outlearn.ui.scenes.runner import Participant, opponent_look
from outlearn.ui.window import GameWindow

FIRST_PERSON, SECOND_PERSON = "player 1", "player 2"


class Seats:
    def __init__(self, window: GameWindow, stage: Stage, models: Sequence[str], *, is_usual: bool) -> None:
        """If the usual opponent has gone since it was chosen, the next on the ladder stands in."""
        self._window, self._stage = window, stage
        self.second: Steering | None = None
        record = window.record(score_key(stage))
        try:
            self.choose(chosen_opponent(stage, models, record))
        except UserError as error:
            if not is_usual:
                raise
            window.toast(str(error), theme.BAD)
            self.choose(next_rung(stage, record))

    def choose(self, model: str) -> None:
        if model == PERSON:
            self.second = second = Steering(
                self._window, self._stage.world(1), lambda _: np.zeros(2), person=1
            )
            self._stage = self._stage.against(
                Rule(SECOND_PERSON, 1, lambda world: second.action(world)[None])
            )
        else:
            self._stage = against(self._stage, model)
        self._model = model

    def match(self, seed: int, parameters: Mapping[str, float] | None) -> Match:
        return Match(self._stage, self._model, seed, parameters)


def seated(match: Match, episode: Episode) -> Participant:
    if match.is_between_people:
        return Participant(episode, FIRST_PERSON, theme.YOU, opponent=Look(SECOND_PERSON, theme.PINK))
    return Participant(episode, YOU, theme.YOU, opponent=opponent_look(match.stage))


def rung_to_come(window: GameWindow, match: Match) -> str | None:
    """The ladder's next opponent, unless that is the present one or all are beaten."""
    record = window.record(score_key(match.stage))
    rung = next_rung(match.stage, record)
    is_beaten = rung in record.against and record.against[rung].beaten
    return None if is_beaten or rung == match.model else rung
