"""How an episode ended, and which of two endings is better."""

from dataclasses import dataclass, field

import numpy as np

from outlearn.sim.spec import OUT_OF_TIME, TICK_SECONDS, Array, Score, Spec

WORDS_BYTES = 120
WORDS_FIELD = "words", "u1", (WORDS_BYTES,)  # a state field, for a level that makes up its sentences


def encoded_words(text: str) -> Array:
    return np.frombuffer(text.encode(errors="replace")[:WORDS_BYTES].ljust(WORDS_BYTES, b"\0"), np.uint8)


def words_in(record: np.void) -> str:
    has_words = WORDS_FIELD[0] in (record.dtype.names or ())
    return record["words"].tobytes().rstrip(b"\0").decode(errors="ignore") if has_words else ""


@dataclass(frozen=True)
class Outcome:
    success: bool
    score: float
    seconds: float
    progress: float
    cause: str  # the name of one of Spec.endings
    words: str = field(default="", compare=False)  # in place of that ending's sentence

    @classmethod
    def of(cls, spec: Spec, final: np.void) -> "Outcome":
        """The outcome held in an arena's last state."""
        return cls(
            success=bool(final["success"]),
            score=float(final["score"]),
            seconds=round(int(final["tick"]) * TICK_SECONDS, 2),
            progress=float(final["progress"]),
            cause=spec.endings[int(final["ending"]) - 1].name,
            words=words_in(final),
        )

    def rank(self, score: Score) -> tuple[bool, float]:
        """Greater is better and equal is a draw: successes compare by score, failures by progress."""
        if not self.success:
            return False, round(self.progress, 4)
        return True, round(self.score if score.higher_is_better else -self.score, 4)

    def sentence(self, spec: Spec) -> str:
        if self.words and not spec.is_duel:
            return self.words
        if spec.is_duel and self.cause == OUT_OF_TIME.name:
            return "Time ran out, and the match is drawn."
        if self.success and self.cause == OUT_OF_TIME.name:
            return "Still standing at the end."
        return next((ending.sentence for ending in spec.endings if ending.name == self.cause), self.cause)
