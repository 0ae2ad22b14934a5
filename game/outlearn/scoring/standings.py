"""A tournament's table: its entries, their places by duels won, and the CSV file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import bdtr

from outlearn.players.card import ModelCard
from outlearn.scoring.evaluation import SIGNIFICANCE, Evaluation
from outlearn.scoring.tables import write_table
from outlearn.sim import Array, Score

RATING_COLUMNS = ("rating", "rating_low", "rating_high")


@dataclass(frozen=True)
class PuzzleMark:
    stars: int
    flags: tuple[str, ...]  # each follows the model's name in a sentence

    def row(self) -> dict[str, Any]:
        return {"solved": self.stars > 0, "stars": self.stars, "flags": "; ".join(self.flags) or None}


@dataclass(frozen=True)
class Entrant:
    """A model's result, or with no `evaluation` the reason that it has none."""

    name: str  # its path within the folder
    note: str
    evaluation: Evaluation | None = None
    card: ModelCard | None = None
    fingerprints: frozenset[str] = frozenset()  # two entries that share one are the same model
    copy_of: tuple[str, ...] = ()
    duels_won: float | None = None  # a share, in which a draw counts as half
    rank: int | None = None
    rank_range: tuple[int, int] | None = None  # the places of those that it cannot be told apart from
    mark: PuzzleMark | None = None
    rating: tuple[float, float, float] | None = None  # in a round robin, and the ends of its 95% interval

    def row(self) -> dict[str, Any]:
        """Flat, and fit for JSON and CSV."""
        played, card = self.evaluation, self.card
        success_low, success_high = played.success_interval if played else (None, None)
        score_low, score_high = (played.score_interval if played else None) or (None, None)
        rank_low, rank_high = self.rank_range or (None, None)
        return {
            "rank": self.rank,
            "model": self.name,
            "episodes": played.episodes if played else 0,
            "success_rate": played and played.success_rate,
            "success_low": success_low,
            "success_high": success_high,
            "mean_score": played and played.mean_score,
            "score_low": score_low,
            "score_high": score_high,
            "mean_progress": played and played.mean_progress,
            "note": self.note,
            "duels_won": self.duels_won,
            "rank_low": rank_low,
            "rank_high": rank_high,
            "copy_of": ", ".join(self.copy_of) or None,
            "steps": card and card.steps,
            "started_from": card and card.lineage.started_from,
            "inherited_steps": card and card.lineage.inherited_steps,
            "demonstrations": card and card.lineage.all_demonstrations.total(),
            "physics": (card and card.physics_text) or None,
            **(self.mark.row() if self.mark else {}),
            **(dict(zip(RATING_COLUMNS, self.rating, strict=True)) if self.rating else {}),
            **({"draw_rate": played.draw_rate} if self.rating and played else {}),
        }


def ranked(entries: Iterable[Entrant], score: Score) -> list[Entrant]:
    """Best first, by the share of duels won: each meets every other on each seed. Equals share a rank."""
    everyone = list(entries)
    played = [entry for entry in everyone if entry.evaluation]
    if not played:
        return everyone
    evaluations = [entry.evaluation for entry in played if entry.evaluation]
    wins = _wins(evaluations, score)
    margins = (wins - wins.T).sum(axis=1)
    ranks = 1 + (margins[:, None] < margins).sum(axis=1)
    is_close = ~_is_decided(wins, ranks)
    duels = (len(played) - 1) * evaluations[0].episodes
    placed = [
        replace(
            entry,
            duels_won=float(1 + margins[index] / duels) / 2 if duels else None,
            rank=int(ranks[index]),
            rank_range=(int(ranks[is_close[index]].min()), int(ranks[is_close[index]].max())),
        )
        for index, entry in enumerate(played)
    ]
    placed.sort(key=lambda entry: entry.rank or 0)
    return placed + [entry for entry in everyone if not entry.evaluation]


def with_copies_flagged(entries: Sequence[Entrant], shipped: Mapping[str, str]) -> list[Entrant]:
    """`shipped` has the name of each shipped opponent, by its fingerprint."""
    flagged = []
    for entry in entries:
        twins = [f"the shipped {shipped[each]}" for each in entry.fingerprints & shipped.keys()]
        twins += [o.name for o in entries if o is not entry and o.fingerprints & entry.fingerprints]
        if twins:
            note = f"Identical to {', '.join(twins)}; {entry.note}"
            entry = replace(entry, copy_of=tuple(twins), note=note)
        flagged.append(entry)
    return flagged


def _wins(evaluations: Sequence[Evaluation], score: Score) -> Array:
    """[i, j]: the seeds on which i beats j, by the rule of a race."""
    merits = [outcome.rank(score) for evaluation in evaluations for outcome in evaluation.outcomes]
    order = np.unique(merits, axis=0, return_inverse=True)[1].reshape(len(evaluations), -1)
    return np.array([(own > order).sum(axis=1) for own in order])


def _is_decided(wins: Array, ranks: Array) -> Array:
    """[i, j]: whether the higher placed of the two also beat the other too often for chance (a sign test)."""
    by_chance = 2 * bdtr(wins.T, wins + wins.T, 0.5)
    is_clearly_above = (ranks[:, None] < ranks) & (by_chance < SIGNIFICANCE)
    return is_clearly_above | is_clearly_above.T


def write_csv(entries: Sequence[Entrant], path: Path) -> None:
    write_table([entry.row() for entry in entries], path)
