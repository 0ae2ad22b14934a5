"""Where `outlearn` and `python -m outlearn` start. Nothing is imported before Ctrl+C can be caught."""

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
        import signal

        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
            signal.signal(signal.SIGINT, interrupt)
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})  # run.py holds it while Python starts
        from outlearn import cli

        return cli.main(began=began)
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS
    except Exception:
        if was_interrupted:  # a native library that is loading turns Ctrl+C into an error of its own
            return INTERRUPTED_STATUS
        raise


if __name__ == "__main__":
    sys.exit(main())
