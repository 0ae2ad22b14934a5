"""Where `outlearn` and `python -m outlearn` start. Nothing is imported before Ctrl+C can be caught."""

import sys

INTERRUPTED_STATUS = 130


def main() -> int:
    try:
        import signal

        # Within an import, Ctrl+C can be lost or become another error, so it waits. run.py holds it too.
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        from outlearn import cli

        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        return cli.main()
    except KeyboardInterrupt:
        return INTERRUPTED_STATUS


if __name__ == "__main__":
    sys.exit(main())
