"""The rules for starting and resuming a run. They need no torch, so a refusal is quick."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from outlearn.errors import UserError
from outlearn.levels import Stage
from outlearn.levels.stage_files import file_noun
from outlearn.players.card import changes_between
from outlearn.runs.config import Goal, TrainingConfig, load_config
from outlearn.runs.folders import Run, list_runs, reserved_id, unused_run

# They say when to stop and what to keep. Any other change would make it another run.
STOPPING_KEYS = {
    "max_steps",
    "max_seconds",
    "goal",
    "keep",
    "evaluation_interval",
    "summary_freq",
    "checkpoint_interval",
    "keep_checkpoints",
    "description",
}


def only_stops(key: str) -> bool:
    """Whether a setting, by its dotted name, leaves alone what is learned."""
    return key.removeprefix("outlearn.").partition(".")[0] in STOPPING_KEYS


def check_claim(run: Run, *, resume: bool, force: bool) -> None:
    if resume and force:
        raise UserError("--resume goes on with a run, and --force replaces it. Choose one.")
    if resume and not run.exists():
        raise UserError(f"There is no run {run.id!r} to resume. See `outlearn runs`, or leave out --resume.")
    if resume and not run.checkpoints() and run.info().steps:
        raise UserError(
            f"The run {run.id!r} has no checkpoint left, so it cannot go on. "
            f"To build on its best model, start a new run with --init {run.id!r}."
        )
    if run.has_reserved_id and not resume:
        raise reserved_id(run)
    if run.is_taken() and not (resume or force):
        raise UserError(
            f"The run {run.id!r} exists. Add --resume to go on with it, or --force to move it aside, "
            "or choose another --run-id."
        )


@contextmanager
def claimed(stage: Stage, run: Run | None, *, resume: bool, force: bool) -> Iterator[Run]:
    """`run`, or a new one named after the stage, locked against every other trainer."""
    with ExitStack() as stack:
        chosen = run or unused_run(stage.id)
        try:
            stack.enter_context(chosen.locked())
        except UserError:
            if run or not chosen.is_training():
                raise
            # Another trainer was quicker.
            chosen = stack.enter_context(claimed(stage, None, resume=resume, force=force))
        check_claim(chosen, resume=resume, force=force)
        yield chosen


def latest_run(stage: Stage) -> Run:
    for run in list_runs():
        with suppress(UserError):
            if run.info().stage == stage.id:
                return run
    raise UserError(f"There is no run of {stage.id} to resume. Leave out --resume.")


def resumed_config(run: Run, asked_for: Stage, source: str | None = None, **overrides: Any) -> TrainingConfig:
    """The run's own config, with new limits. `overrides` are those of `load_config`."""
    info, stage = run.info(), run.stage()
    check_claim(run, resume=True, force=False)
    if asked_for.id != stage.id and not (stage.fingerprint and asked_for.level == stage.level):
        raise UserError(f"The run {run.id!r} trains on {stage.id}, not {asked_for.id}. Resume it there.")
    if asked_for.fingerprint not in ("", stage.fingerprint):
        other = f"another {file_noun(stage)}"
        raise UserError(f"The run {run.id!r} trains on {other}. Leave out --board to resume on its own.")
    if not stage.is_playable:
        changes = changes_between(stage, asked_for)
        cause = f"no longer fits {stage.title}: {changes}" if changes else f"needs the file of {stage.title}"
        raise UserError(f"The run {run.id!r} {cause}. Open the level as it was, or start a new run.")
    stored = run.config()
    if overrides.get("seed") is None:
        overrides["seed"] = info.seed
    config = load_config(stage, source or run.config_path, **overrides)
    if stored.behavior.init_path:
        config = _with_inheritance(config, stored)
    if overrides.get("max_steps") and not (overrides.get("max_seconds") or source):
        config = config.with_outlearn(max_seconds=None)  # a new limit replaces the old ones
    for key in _differing([stored, config]):
        if not only_stops(key):
            raise UserError(
                f"The run {run.id!r} has another {key}, and resumes only with its own settings. "
                f"To build on it with new ones, start a run with --init {run.id!r}."
            )
    config = replace(config, environment_parameters=stored.environment_parameters)
    finished = f"The run {run.id!r} has finished"
    if info.ending == "finished":
        raise UserError(f"{finished}: its method has no more to do. Build on it with --init {run.id!r}.")
    if info.ending and info.steps >= config.behavior.max_steps:
        raise UserError(
            f"{finished} its {info.steps:,} steps. Extend it with --resume --max-steps {2 * info.steps}."
        )
    if info.ending == "goal" and config.outlearn.goal == stored.outlearn.goal:
        if overrides.get("max_steps") is None and overrides.get("max_seconds") is None:
            raise UserError(
                f"{finished} at its goal. Extend it with --resume and --max-seconds or --max-steps."
            )
        config = config.with_outlearn(goal=Goal(episodes=config.outlearn.goal.episodes))
    return config


def _with_inheritance(config: TrainingConfig, stored: TrainingConfig) -> TrainingConfig:
    """What the run took from its parent is in none of the files that it was started with."""
    parameters = stored.environment_parameters | config.environment_parameters
    config = replace(config, stage=stored.stage, environment_parameters=parameters)
    if config.network != stored.network:  # as when it started, or settings with no effect would differ
        config = config.with_network(stored.network)
    return config.with_outlearn(sensing=stored.outlearn.sensing)


def differing_settings(runs: list[Run]) -> dict[str, list[Any]]:
    """Each setting in which they differ, with its value in each. For one run, all its settings."""
    return _differing([run.config() for run in runs])


def _differing(configs: list[TrainingConfig]) -> dict[str, list[Any]]:
    settings = [config.flat_settings() for config in configs]
    keys = dict.fromkeys(key for each in settings for key in each)
    table = {key: [each.get(key) for each in settings] for key in keys}
    return {key: row for key, row in table.items() if len(row) == 1 or row.count(row[0]) < len(row)}
