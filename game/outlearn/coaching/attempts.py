"""The attempts at a puzzle. Each is a model and a record of its own, so that no two writers meet."""

import time
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from outlearn import paths
from outlearn.coaching.diagnosis import findings, typical_round
from outlearn.coaching.marking import MOST_STARS, sit_exam, stars_won
from outlearn.coaching.puzzles import Puzzle
from outlearn.errors import UserError
from outlearn.files import delete_file, read_bytes, write_atomically
from outlearn.runs.config import TrainingConfig
from outlearn.runs.folders import Run
from outlearn.runs.starting import load_parent

FORMAT_VERSION = 1
MAX_RECORD_BYTES = 100_000
MOST_KEPT = 20  # of each puzzle, besides the best


class PuzzleAttempt(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    version: int = Field(default=FORMAT_VERSION, ge=1, le=FORMAT_VERSION)
    number: int = 1
    values: dict[str, float]  # of the controls
    seed: int
    steps: int
    demonstrations: int
    stars: int = Field(ge=0, le=MOST_STARS)
    rounds: int = Field(ge=1)
    successes: int
    mean_score: float | None
    findings: list[str]
    typical_round: int = Field(ge=0)  # among the exam's
    curve: list[tuple[int, float]]  # steps, and how far it got in a test then
    model: Path = Field(default=Path(), exclude=True)

    @property
    def solved(self) -> bool:
        return self.stars > 0


def mark_attempt(puzzle: Puzzle, config: TrainingConfig, run: Run) -> PuzzleAttempt:
    """Examine the model of a run that has ended."""
    player, history = load_parent(str(run.best_model), puzzle.stage), run.history()
    exam = sit_exam(puzzle, player, config.reward_weights)
    stars, settings = stars_won(puzzle, exam, player.card), config.flat_settings()
    values = {name: control.setting.value_in(settings) for name, control in puzzle.controls.items()}
    return PuzzleAttempt(
        values={name: value for name, value in values.items() if value is not None},
        seed=config.outlearn.seed,
        steps=player.card.steps,
        demonstrations=player.card.lineage.all_demonstrations.total(),
        stars=stars,
        rounds=exam.episodes,
        successes=len(exam.successes),
        mean_score=exam.mean_score,
        findings=findings(config, exam, history, passed=stars > 0),
        typical_round=typical_round(exam, passed=stars > 0),
        curve=[(point.steps, point.evaluation.mean_progress) for point in history if point.evaluation],
        model=run.best_model,
    )


def keep_attempt(puzzle: Puzzle, attempt: PuzzleAttempt) -> PuzzleAttempt:
    """The model is written before the record that stands for it, and is removed after it."""
    earlier = list_attempts(puzzle.key)
    number = 1 + max((each.number for each in earlier), default=0)
    model = _folder(puzzle.key) / f"{number:06d}-{time.time_ns()}.onnx"
    kept = attempt.model_copy(update={"number": number, "model": model})
    write_atomically(model, attempt.model.read_bytes())
    write_atomically(model.with_suffix(".json"), kept.model_dump_json().encode())
    best = max(earlier, key=lambda each: each.stars, default=None)
    for old in earlier[MOST_KEPT - 1 :]:
        if old is not best:
            delete_file(old.model.with_suffix(".json"))
            delete_file(old.model)
    return kept


def list_attempts(key: str) -> list[PuzzleAttempt]:
    """Newest first. A record that is damaged, or a newer release's, is left where it is."""
    attempts = []
    for path in sorted(_folder(key).glob("*.json"), reverse=True):
        with suppress(UserError, ValidationError):
            attempt = PuzzleAttempt.model_validate_json(read_bytes(path, MAX_RECORD_BYTES))
            attempts.append(attempt.model_copy(update={"model": path.with_suffix(".onnx")}))
    return attempts


def stars_held(key: str) -> int:
    return max((attempt.stars for attempt in list_attempts(key)), default=0)


def _folder(key: str) -> Path:
    return paths.home() / "attempts" / key
