"""Settings for Backstory's own processes, which the library must not make in a caller's."""

import atexit
import gc
import io
import sys


def tune_interpreter() -> None:
    """Imports make many objects and no garbage, and what is left at exit need not be collected."""
    gc.set_threshold(100_000)
    sys.setswitchinterval(0.001)  # the thread that feeds Neo4j must not wait long for the one that parses
    atexit.register(gc.freeze)


def use_utf8() -> None:
    """Windows would give a pipe or a file an encoding that lacks most letters."""
    for stream in (sys.stdout, sys.stderr) if sys.platform == "win32" else ():
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def import_driver() -> None:
    """Neo4j's driver imports numpy and pandas if it can, only to accept their types, which no command sends."""
    hidden = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import neo4j  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
