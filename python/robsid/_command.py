"""The `robsid` command that pip installs. It starts without importing NumPy."""

import os
import sys

from . import _core


def main() -> int:
    """Run the command on the process's arguments, and return its exit status."""
    return _core.run_command([os.fsencode(word) for word in sys.argv[1:]])
