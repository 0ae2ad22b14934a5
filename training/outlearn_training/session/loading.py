"""Importing torch is most of the wait for a short run."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading_torch() -> Iterator[None]:
    """It makes a great many objects that last. Looking for garbage among them slows both start and exit."""
    if "torch" in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
