"""Every example in the README, the docs and examples/ runs, and prints what is shown."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.command import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "examples").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def console_examples():
    for page in PAGES:
        for block in blocks(page, "console"):
            for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
                command, *shown = example.splitlines()
                if command.startswith("symreg "):
                    yield pytest.param(command, shown, id=f"{page.name}: {command[7:60]}")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Like the top of a checkout, so that what an example saves is thrown away."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("command", "shown"), list(console_examples()))
def test_console_example(command, shown, folder):
    done = run(*shlex.split(command, comments=True)[1:])
    if "extra" in done.stderr and ".pdf" in command:
        pytest.importorskip("typst")
    refused = any(line.startswith("Error:") for line in shown)
    assert done.returncode in ((2,) if refused else (0, 1) if "--check" in command else (0,)), done.stderr
    printed = " ".join((done.stdout + done.stderr).split())
    for line in shown:
        for piece in line.split("..."):
            assert " ".join(piece.split()) in printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name
)
def test_python_examples(page, folder):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert runner.run(test).failed == 0


@pytest.mark.parametrize("script", sorted(path.name for path in (ROOT / "examples").glob("*.py")))
def test_example_script(script, folder):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", f"examples/{script}"], capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([\w./-]+\.\w+)[#)]", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
