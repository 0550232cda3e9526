"""The `rabbitstew` command."""

import signal
import sys

from . import _engine
from ._code import Library


def main() -> int:
    # Python's own handler would not run before the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _engine.main(
        ["rabbitstew", *sys.argv[1:]], [sys.executable, "-P", "-m", "rabbitstew"], Library(runs_files=True)
    )


if __name__ == "__main__":
    sys.exit(main())
