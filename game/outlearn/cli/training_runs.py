"""The tables of `outlearn runs`."""

from contextlib import suppress
from typing import Any

from outlearn.cli.output import note, print_json, print_table, say
from outlearn.errors import UserError
from outlearn.runs.folders import Run, RunInfo, find_run, list_runs
from outlearn.runs.resuming import differing_settings

_FIGURES = ("steps", "seconds", "best at", "success", "score", "reward")


def print_runs(as_json: bool) -> None:
    readable = {}
    for run in list_runs():
        try:
            readable[run] = run.info()
        except UserError as error:
            note(error)
    if as_json:
        print_json([_facts(run, info) for run, info in readable.items()])
    elif readable:
        rows = [_cells(run, info) for run, info in readable.items()]
        print_table(list(rows[0]), (list(row.values()) for row in rows), right=_FIGURES)
    else:
        say("No runs yet. Start one with `outlearn train cartpole`.")


def compare_runs(run_ids: list[str], as_json: bool) -> None:
    """A column each: results, then the settings in which they differ (for one run, all its settings)."""
    runs = [find_run(run_id) for run_id in run_ids]
    settings = differing_settings(runs)
    if as_json:
        own = [{key: values[column] for key, values in settings.items()} for column in range(len(runs))]
        print_json([_facts(run, run.info()) | {"settings": own[column]} for column, run in enumerate(runs)])
        return
    columns = []
    for run in runs:
        info = run.info()
        columns.append(_cells(run, info) | {"recipe": info.recipe, "started": info.local_time})
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    for key, values in settings.items():
        rows.append([key, *("-" if value is None else str(value) for value in values)])
    print_table(rows[0], rows[1:])


def _cells(run: Run, info: RunInfo) -> dict[str, str]:
    best = info.best
    score = "-"
    if best and best.mean_score is not None:
        with suppress(UserError):  # its stage or board may be gone
            score = run.stage().spec.score.format(best.mean_score)
    return {
        "run": run.id,
        "stage": info.stage,
        "method": info.method,
        "steps": f"{info.steps:,}",
        "seconds": f"{info.train_seconds:.1f}",
        "status": run.status(),
        "best at": f"{best.steps:,}" if best else "-",  # the steps that the next three figures belong to
        "success": f"{best.success_rate:.1%}" if best else "-",
        "score": score,
        "reward": f"{best.mean_reward:.2f}" if best else "-",
        "physics": info.physics_text or "-",
        "lineage": info.lineage.text,
    }


def _facts(run: Run, info: RunInfo) -> dict[str, Any]:
    model = run.best_model if run.best_model.is_file() else None
    facts = info.model_dump(exclude={"version", "options"})
    return {"run_id": run.id, "folder": run.folder, "model": model, "status": run.status(), **facts}
