import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SYMREG = [sys.executable, "-m", "symreg"]


def run(*args, stdin="", **more):
    """The command, as its own process."""
    return subprocess.run(
        [*SYMREG, *map(str, args)], input=stdin, capture_output=True, encoding="utf-8", **more
    )
