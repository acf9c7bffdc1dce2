"""Most of a command's time is Python starting and stopping. These trim it, in the command's own process only."""

import atexit
import gc
import sys


def tune_interpreter() -> None:
    """Imports make many objects and no garbage, and what is left at exit need not be collected."""
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.001)  # the thread that feeds Neo4j must not wait long for the one that parses
    atexit.register(gc.freeze)


def import_driver() -> None:
    """Neo4j's driver imports numpy and pandas if it can, only to accept their types, which no command sends."""
    hidden = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
