"""`outlearn new` and `outlearn check`: writing a level of one's own."""

from pathlib import Path
from typing import Annotated

import typer

from outlearn.cli import options
from outlearn.cli.about import report_findings
from outlearn.cli.options import chosen_stage
from outlearn.cli.output import as_typed, say

app = typer.Typer()


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it, such as my_level.py.")],
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Copy an example that `list` shows, such as sumo.")
    ] = None,
) -> None:
    """Write a small working level, to start your own from."""
    from outlearn.levels.simple.new_files import write_new_level

    quoted = as_typed(str(write_new_level(file, example)))
    say(f"Wrote {quoted}. While you play it, each save of the file starts it afresh.")
    for verb in ("play", "check", "train"):
        say(f"  outlearn {verb} {quoted}")


@app.command()
def check(stage_id: options.StageId, board: options.Board = None, as_json: options.Json = False) -> None:
    """Try a level for the classic mistakes. The status is 1 if it has a problem, and 0 for mere warnings."""
    from outlearn.scoring.level_checks import check_level

    report_findings(check_level(chosen_stage(stage_id, board)), as_json)
