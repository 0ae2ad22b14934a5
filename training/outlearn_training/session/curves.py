"""A run's learning curves: its history file for the game, and events for TensorBoard."""

import time

from torch.utils.tensorboard import SummaryWriter

from outlearn.files import write_atomically
from outlearn.runs.config.sections import SIGNALS
from outlearn.runs.folders import Measured, Point, Run
from outlearn_training.progress import Progress

FLUSH_SECONDS = 5
SIGNAL_TAGS = {name: f"Policy/{name.capitalize()} Reward" for name in SIGNALS}  # as in ML-Agents


class Curves:
    def __init__(self, run: Run, steps: int) -> None:
        """Whatever a killed trainer wrote after `steps` is dropped, so each curve goes on as one line."""
        kept = (point for point in run.history() if point.steps <= steps)
        write_atomically(run.history_path, b"".join(map(_line, kept)))
        self._history = run.history_path.open("ab", buffering=0)
        folder = run.folder / "tensorboard"
        # TensorBoard orders its files by the second in their names, so two must not share one.
        while any(folder.glob(f"events.out.tfevents.{int(time.time()):010d}.*")):
            time.sleep(0.05)
        self._events = SummaryWriter(str(folder), purge_step=steps + 1, flush_secs=FLUSH_SECONDS)

    def add_point(self, point: Point) -> None:
        self._history.write(_line(point))

    def add_summary(self, steps: int, progress: Progress) -> None:
        self._add_scalars(
            steps,
            {
                "Environment/Cumulative Reward": progress.mean_reward,
                "Environment/Episode Length": progress.mean_length,
                "Environment/Success Rate": progress.success_rate,
                "Self-play/ELO": progress.elo,
                **{f"Environment/Lesson Number/{name}": lesson for name, lesson in progress.lessons.items()},
                **{f"Reward/{name}": amount for name, amount in progress.reward_terms.items()},
                **{SIGNAL_TAGS[name]: amount for name, amount in progress.signal_rewards.items()},
                **progress.scalars,
            },
        )

    def add_evaluation(self, measured: Measured) -> None:
        self._add_scalars(
            measured.steps,
            {
                "Evaluation/Success Rate": measured.success_rate,
                "Evaluation/Cumulative Reward": measured.mean_reward,
                "Evaluation/Score": measured.mean_score,
            },
        )

    def flush(self) -> None:
        self._events.flush()

    def close(self) -> None:
        self._history.close()
        self._events.close()

    def _add_scalars(self, steps: int, scalars: dict[str, float | None]) -> None:
        for tag, value in scalars.items():
            if value is not None:
                self._events.add_scalar(tag, value, steps)


def _line(point: Point) -> bytes:
    return point.model_dump_json().encode() + b"\n"
