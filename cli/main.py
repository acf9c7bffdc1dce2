"""The `backstory` command. It asks the resident process, and imports the rest only if it must run alone."""

import sys

from .client import run_command
from .client.channel import Absent, Declined


def main() -> None:
    arguments = sys.argv[1:]
    try:
        sys.exit(run_command(arguments))
    except Declined as declined:
        may_start = isinstance(declined, Absent)
    except (OSError, EOFError, KeyboardInterrupt) as error:
        from .run import report
        from .terminal import Terminal

        sys.exit(report(error, arguments, Terminal()))

    from .host import Host
    from .run import run
    from .startup import tune_interpreter, use_utf8

    tune_interpreter()
    use_utf8()
    sys.exit(run(arguments, Host(hand_over=arguments if may_start else None)))
