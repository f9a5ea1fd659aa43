"""The command line. Each command's module is imported only when it runs."""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Nothing here multiplies large matrices, and starting the threads for it delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage, so collect seldom, and not at all on the way out.
    gc.set_threshold(20_000)
    try:
        from smoothlab_tui.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()
    sys.exit(status)
