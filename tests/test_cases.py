"""Published problems, and inputs that trip other software, through the installed command."""

import os
import subprocess
import sys
import sysconfig

import pytest


@pytest.mark.parametrize("name", ["basics", "regression", "chisquare", "solve", "check", "input"])
def test_published_cases(shared, name):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        [sys.executable, shared / "cases" / "run.py", f"{name}.json"],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, "PATH": path},
    )
    assert done.returncode == 0, done.stdout + done.stderr
