"""The `outlearn` command. Its modules import heavy things inside functions, so that `--help` is quick."""

import io
import sys
import time
from collections.abc import Sequence
from typing import Annotated

import typer

from outlearn.cli import about, demos, levels, playing, puzzles, scoring, sweeping, tournament, training
from outlearn.cli.launch import Launch
from outlearn.cli.output import note, say
from outlearn.cli.repeats import refuse_repeated_options
from outlearn.errors import UserError, cause_of, lacks_runtime

USER_ERROR_STATUS = 2

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _commands in (playing, scoring, tournament, training, sweeping, levels, puzzles, demos, about):
    app.add_typer(_commands.app)
refuse_repeated_options(app)


@app.callback(invoke_without_command=True)
def menu(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Play a physics game, race an AI that learned it, and retrain it. With no command, opens the menu."""
    if version:
        from importlib import metadata

        say(f"outlearn {metadata.version('outlearn')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from outlearn.ui import app as window

        window.menu()


def main(arguments: Sequence[str] | None = None, began: float | None = None) -> int:
    """Run one command and return its exit status. A user's mistake becomes one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error already is
    launch = Launch(began or time.monotonic())
    try:
        return typer.main.get_command(app).main(arguments, "outlearn", standalone_mode=False, obj=launch) or 0
    except UserError as error:
        note(f"Error: {error}")
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        problem = " ".join(error.format_message().split())
        stop = "" if problem.endswith((".", "?", "?)")) else "."
        note(f"Error: {problem}{stop} See `{context.command_path if context else 'outlearn'} --help`.")
    except OSError as error:
        note(f"Error: {error}. Check the path, its permissions and the room on its disk.")
    except ImportError as error:
        if not lacks_runtime(error):
            raise
        note(f"Error: {cause_of(error)}. Install Microsoft's Visual C++ Redistributable for x64.")
    except typer.Abort:
        return 1
    return USER_ERROR_STATUS
