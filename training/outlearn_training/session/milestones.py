"""A run's best model, and a few of the earlier bests that show how it got there."""

from outlearn.files import read_bytes, tidy_away, write_atomically
from outlearn.players.onnx_file import MAX_MODEL_BYTES
from outlearn.runs.folders import Measured, Run, RunInfo

MAX_MILESTONES = 6


def keep_as_best(run: Run, info: RunInfo, model: bytes, measured: Measured) -> None:
    """Files come before the record that names them, and leave after it, so a kill breaks nothing."""
    write_atomically(run.milestone_model(measured.steps), model)
    write_atomically(run.best_model, model)
    others = [milestone for milestone in info.milestones if milestone.steps != measured.steps]
    info.best = measured
    info.milestones = thinned([*others, measured])
    run.save_info(info)
    kept = {run.milestone_model(milestone.steps) for milestone in info.milestones}
    tidy_away(set(run.milestone_model(0).parent.iterdir()) - kept)


def recorded_best(run: Run, best: Measured) -> bytes:
    return read_bytes(run.milestone_model(best.steps), MAX_MODEL_BYTES)


def thinned(milestones: list[Measured]) -> list[Measured]:
    """Without the one that adds least to the story, if there are too many. The first and last stay."""
    if len(milestones) <= MAX_MILESTONES:
        return milestones
    all_steps = max(milestone.steps for milestone in milestones)

    def gap_left_by(index: int) -> float:
        before, after = milestones[index - 1], milestones[index + 1]
        return (
            abs(after.success_rate - before.success_rate)
            + abs(after.mean_progress - before.mean_progress)
            + abs(after.steps - before.steps) / all_steps
        )

    least = min(range(1, len(milestones) - 1), key=gap_left_by)
    return milestones[:least] + milestones[least + 1 :]
