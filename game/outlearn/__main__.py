"""Where `outlearn` and `python -m outlearn` start. Nothing is imported before Ctrl+C can be caught."""

import os
import sys
import time

INTERRUPTED_STATUS = 130


def main() -> int:
    began, was_interrupted = time.monotonic(), False

    def interrupt(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        raise KeyboardInterrupt

    try:
        import atexit
        import faulthandler
        import signal

        if sys.stderr:
            faulthandler.enable()  # so that a level which makes Pymunk abort is told its file and line
        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, interrupt)
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})  # run.py holds it while Python starts
        from outlearn import cli

        statuses: list[int] = []
        atexit.register(_leave_at_once, statuses)  # the first to be registered is the last to run
        statuses.append(cli.main(began=began))
        return statuses[0]
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    except Exception:
        if was_interrupted:  # a native library that is loading turns Ctrl+C into an error of its own
            return INTERRUPTED_STATUS
        raise


def _leave_at_once(statuses: list[int]) -> None:
    """Python would take a tenth of a second to dismantle torch. Every file is closed by now."""
    if statuses == [0] and "torch" in sys.modules:
        sys.stdout.flush()
        os._exit(0)


if __name__ == "__main__":
    sys.exit(main())
