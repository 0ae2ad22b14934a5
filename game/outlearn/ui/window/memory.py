"""Keeping the game small."""

import ctypes
import gc
import sys


def release_memory() -> None:
    """Free closed screens, and hand back what loading has freed, which Linux's allocator would keep."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
