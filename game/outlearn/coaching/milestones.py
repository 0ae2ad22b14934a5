"""What is worth calling out as the pupil tries one round again and again."""

from collections.abc import Mapping

from outlearn.campaign.compare import duel
from outlearn.sim import Outcome, Score

FIRST_FINISH, FIRST_WIN, PASSED_YOU = "First finish!", "First win!", "It passed you!"
FURTHER = 0.1  # of the way, to count as further than before


class Milestones:
    def __init__(self, score: Score, yours: Outcome | None, is_new: bool) -> None:
        """A pupil that `is_new` has reached none. Any other shows in its first try which it has."""
        self.reached: list[str] = []
        self._score, self._yours, self._is_new = score, yours, is_new
        self._best: Outcome | None = None
        self._first = FIRST_WIN if score.to_win else FIRST_FINISH

    @property
    def has_finished(self) -> bool:
        return self._first in self.reached

    def after(self, outcome: Outcome, tiers: Mapping[str, Outcome]) -> list[str]:
        """The call-outs for one more try. `tiers` holds their results in the same round, weakest first."""
        best, met = self._best, self._met(outcome, tiers)
        is_better = best is None or duel(self._score, outcome, best) > 0
        if is_better:
            self._best = outcome
        if best is None:
            self.reached += [] if self._is_new else met
            return []
        new = [words for words in met if words not in self.reached]
        self.reached += new
        beaten = [words for words in new if words not in (self._first, PASSED_YOU)]
        if new:
            return [words for words in new if words not in beaten[:-1]]
        if is_better and outcome.success:
            return ["Its best yet!"]
        return ["Further than ever!"] if outcome.progress > best.progress + FURTHER else []

    def elsewhere(self, outcome: Outcome) -> list[str]:
        """For a try on another seed, which compares with nobody's."""
        new = [self._first] if outcome.success and self._first not in self.reached else []
        self.reached += new
        return new

    def _met(self, outcome: Outcome, tiers: Mapping[str, Outcome]) -> list[str]:
        met = [self._first] if outcome.success else []
        if self._yours and duel(self._score, outcome, self._yours) > 0:
            met.append(PASSED_YOU)
        beaten = [tier for tier, theirs in tiers.items() if duel(self._score, outcome, theirs) > 0]
        return met + [f"It beat the {tier}!" for tier in beaten if outcome.success]
