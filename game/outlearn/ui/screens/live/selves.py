"""The earlier models of a run in self-play, for its newest to play against."""

from outlearn.players import Player

MOST_KEPT = 16
AGE_SHARE = 0.3  # of the newest model's steps


class Selves:
    def __init__(self) -> None:
        self.steps = 0  # of the one that was chosen last
        self._players: dict[int, Player] = {}

    def younger_than(self, newest: Player) -> Player:
        assert newest.card
        self._players[newest.card.steps] = newest
        wanted = AGE_SHARE * newest.card.steps
        self.steps = min(self._players, key=lambda steps: abs(steps - wanted))
        kept = [steps for steps in sorted(self._players) if steps >= self.steps]
        self._players = {steps: self._players[steps] for steps in kept[:: 1 + len(kept) // MOST_KEPT]}
        return self._players[self.steps]
