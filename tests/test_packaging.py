"""The package works away from the checkout, installed from a wheel or from a git URL."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT

USE = """
import importlib.resources, symreg
from symreg.web.server import create_app
assert symreg.__file__.startswith({target!r}), symreg.__file__
assert importlib.resources.files("symreg").joinpath("py.typed").is_file()
assert create_app(dict).test_client().get("/static/page.js").status_code == 200
solution = symreg.gof([35, 50, 30, 10, 25], expected="20% 30% 10% 10% 30%")
assert "<math" in solution.render("html") and solution.to_bytes("pdf").startswith(b"%PDF")
print(solution["chi2"])
"""


def pip(*words):
    quiet = ("-q", "--no-deps", "--no-index", "--no-build-isolation")
    subprocess.run([sys.executable, "-m", "pip", *map(str, words), *quiet], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_elsewhere(source, tmp_path):
    if source == "wheel":
        pip("wheel", ROOT, "--wheel-dir", tmp_path)
        (package,) = tmp_path.glob("symreg_steps-*.whl")
    elif shutil.which("git") and (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    target = tmp_path / "site"
    pip("install", package, "--target", target)
    done = subprocess.run(
        [sys.executable, "-c", USE.format(target=str(target))],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(target)},
    )
    assert done.stdout.strip() == "485/18", done.stderr
