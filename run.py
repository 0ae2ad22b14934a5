#!/usr/bin/env python3
"""Start Outlearn from this checkout, setting up .venv on first use.

python3 run.py                   open the game
python3 run.py ARGUMENTS...      run `outlearn ARGUMENTS...`, adding the extra that the command needs
python3 run.py install [EXTRA]   only set up; the extras are train, minari, pettingzoo, test and build
python3 run.py test [ARGS...]    run every check; ARGS go to pytest
python3 run.py build             make the download for this system, in dist/
"""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("run.py needs Python 3.9 or later. Install Python 3.13, and start it with that.")
    # Even the imports are in here, since Ctrl+C can come at any moment.
    try:
        from pathlib import Path

        sys.path.insert(0, str(Path(__file__).resolve().parent))
        from bootstrap.commands import main

        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
