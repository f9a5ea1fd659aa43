"""The command line. Each command's module is imported only when it runs."""

import ctypes
import gc
import os
import sys

INTERRUPTED = 130
_M_ARENA_MAX = -8  # From glibc's malloc.h.


def main() -> None:
    # Nothing here multiplies large matrices, and starting the threads for it delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_ARENA_MAX, 1)  # Or each worker gets a heap, which stays as large as it ever was.
    # Importing makes many objects and no garbage, so collect seldom, and not at all on the way out.
    gc.set_threshold(0)
    try:
        from smoothlab_tui.cli.app import run

        gc.freeze()
        gc.set_threshold(50_000)
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)
