"""`outlearn puzzles`, `coach` and `pupil`, and the result of `train --puzzle`."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from outlearn.cli import options
from outlearn.cli.output import note, print_json, print_table, say
from outlearn.errors import UserError

if TYPE_CHECKING:
    from outlearn.coaching.puzzles import Puzzle
    from outlearn.runs.config import TrainingConfig
    from outlearn.runs.folders import Run

app = typer.Typer()


@app.command()
def puzzles(
    name: Annotated[
        str | None, typer.Argument(metavar="[ID|FILE]", help="Check and describe this one.")
    ] = None,
    hints: Annotated[bool, typer.Option("--hints", help="Show its hints too.")] = False,
    as_json: options.Json = False,
) -> None:
    """List the puzzles, in each of which an agent goes wrong and you mend it."""
    from outlearn.coaching.attempts import stars_held
    from outlearn.coaching.puzzles import find_puzzle, shipped_puzzles

    found = shipped_puzzles() if name is None else [find_puzzle(name)]
    if as_json:
        print_json([_listing(puzzle) | {"stars": stars_held(puzzle.key)} for puzzle in found])
    elif name is not None:
        _describe(found[0], hints)
    else:
        rows = [
            (each.id, each.title, each.stage.id, stars_held(each.key) or "-", ", ".join(each.controls))
            for each in found
        ]
        print_table(("puzzle", "title", "stage", "stars", "controls"), rows)
        say("`outlearn puzzles ID` says more about one, and `outlearn train --puzzle ID` attempts it.")


@app.command()
def coach(
    name: Annotated[str | None, typer.Argument(metavar="[ID|FILE]", help="Open this one.")] = None,
) -> None:
    """Open the puzzles in the window."""
    from outlearn.coaching.puzzles import find_puzzle
    from outlearn.ui import app as window

    if name is not None:
        find_puzzle(name)  # A bad file is refused before any window opens.
    window.coach(name)


@app.command()
def pupil(
    stage_id: Annotated[str | None, typer.Argument(metavar="[STAGE]", help="Only this one.")] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="A run or a file to enter for its exam there."),
    ] = None,
    board: options.Board = None,
    as_json: options.Json = False,
) -> None:
    """Show your pupil's medals, or enter an agent of yours for them."""
    from outlearn.coaching.pupil_exam import enter_agent, exam_words, medal_name
    from outlearn.levels import all_stages
    from outlearn.players.pupil import load_pupil, pupil_record
    from outlearn.scoring.tester import Tester

    if stage_id is None and (model or board):
        raise UserError("Name the stage too, as in `outlearn pupil sorter/5 --model RUN_ID`.")
    stages = all_stages() if stage_id is None else [options.chosen_stage(stage_id, board)]
    name = load_pupil().name
    if model:
        with Tester(stages[0]) as tester:
            result = enter_agent(stages[0], model, tester)
        verdict = "keeps this agent" if result.is_kept else "already has a better agent"
        note(f"{exam_words(stages[0], result.record)} {name} {verdict}.")
    held = [(stage, record) for stage in stages if (record := pupil_record(stage))]
    if as_json:
        facts = {"finishes", "wins", "mean_score", "steps", "model"}
        print_json(
            [
                {"stage": stage.id, "medal": medal_name(record.medals), "rounds": len(record.ranks)}
                | {fact: getattr(record, fact) for fact in sorted(facts)}
                for stage, record in held
            ]
        )
    elif held:
        rows = [
            (stage.id, medal_name(record.medals) or "-", exam_words(stage, record)) for stage, record in held
        ]
        print_table(("stage", f"{name}'s medal", "exam"), rows)
    else:
        say(f"{name} has no agent {'there ' if stage_id else ''}yet. Teach it after a race, or give --model.")


def report_attempt(
    puzzle: "Puzzle",
    config: "TrainingConfig",
    run: "Run",
    summary: dict[str, Any],
    as_json: bool,
    began: float,
) -> None:
    """Examine a run that has ended, keep the attempt, and print it. `summary` is the run's own result."""
    from outlearn.coaching.attempts import keep_attempt, mark_attempt
    from outlearn.coaching.marking import star_tasks

    attempt = mark_attempt(puzzle, config, run)
    try:
        attempt = keep_attempt(puzzle, attempt)
    except UserError as error:
        note(f"The attempt is not kept among the puzzle's. {error}")
    seconds = time.monotonic() - began
    if as_json:
        marks = {"id": puzzle.id, "solved": attempt.solved, **attempt.model_dump(exclude={"version"})}
        print_json(summary | {"seconds": seconds, "puzzle": marks})
        return
    tasks = star_tasks(puzzle)
    verdict = f"solved, with {attempt.stars} of {len(tasks)} stars" if attempt.solved else "not solved"
    say(f"{puzzle.title}: {verdict}, after {attempt.steps:,} steps and {seconds:.1f} s.")
    for sentence in attempt.findings:
        say(f"  {sentence}")
    if attempt.solved and puzzle.block.lesson:
        say(" ".join(puzzle.block.lesson.split()))
    if attempt.stars < len(tasks):
        say(f"{'Next star' if attempt.solved else 'To pass'}: {tasks[attempt.stars]}.")
    say(run.best_model)


def _listing(puzzle: "Puzzle") -> dict[str, Any]:
    return {
        "id": puzzle.id,
        "title": puzzle.title,
        "stage": puzzle.stage.id,
        "path": puzzle.path,
        "controls": list(puzzle.controls),
        "solution": None if puzzle.block.budget.demonstrations else puzzle.block.solution,
        "start": puzzle.start,
        "values": {name: control.values for name, control in puzzle.controls.items()},
        "budget": puzzle.block.budget.model_dump(),
    }


def _describe(puzzle: "Puzzle", with_hints: bool) -> None:
    from outlearn.coaching.marking import star_tasks

    block = puzzle.block
    say(f"{puzzle.title}, on {puzzle.stage.id}. {' '.join(block.story.split())}")
    rounds = f" and {block.budget.demonstrations} demonstrations" if block.budget.demonstrations else ""
    say(f"  budget   {block.budget.steps:,} steps{rounds}")
    for name, task in zip(("1 star ", "2 stars", "3 stars"), star_tasks(puzzle), strict=False):
        say(f"  {name}  {task}")
    for hint in block.hints if with_hints else ():
        say(f"  hint     {' '.join(hint.split())}")
    say()
    rows = [
        (name, f"{each.start:g}", f"{each.values[0]:g} to {each.values[-1]:g}", " ".join(each.help.split()))
        for name, each in puzzle.controls.items()
    ]
    print_table(("control", "start", "range", "meaning"), rows, right=["start"])
