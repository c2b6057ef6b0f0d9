import json
import subprocess
import sys

import pytest

import symreg
from symreg.render.formats import SUFFIXES
from tests.command import ROOT
from tests.render.kinds import KINDS, library, solution

STARTS = {
    ".txt": b"Chi-square", ".md": b"# Chi", ".tex": rb"\documentclass", ".HTML": b"<!DOCTYPE",
    ".json": b"{", ".pdf": b"%PDF",
}  # fmt: skip


@pytest.mark.parametrize("suffix", STARTS)
def test_the_extension_chooses_the_format(suffix, tmp_path):
    if suffix == ".pdf":
        library("typst")
    solution("exact").save(tmp_path / f"answer{suffix}")
    assert (tmp_path / f"answer{suffix}").read_bytes().startswith(STARTS[suffix])


@pytest.mark.parametrize(("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")])
def test_plots_are_saved_alone(suffix, start, tmp_path):
    solution("shares").save_plots(tmp_path / f"plots{suffix}")
    assert (tmp_path / f"plots{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("method", "name", "advice"),
    [
        ("save", "answer.docx", "pandoc answer.md"),
        ("save", "answer.png", "--plot"),
        ("save", "answer", "--format"),
        ("save", "missing/answer.txt", "no folder"),
        ("save_plots", "plots.gif", ".png, .svg or .pdf"),
        ("save_plots", "plots.png", "no plots"),
    ],
)
def test_a_file_that_cannot_be_saved_gets_advice(method, name, advice, tmp_path):
    with pytest.raises(symreg.InputError, match=advice):
        getattr(solution("derivation"), method)(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "answer.txt").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(symreg.InputError, match="no space left"):
        solution("shares").save(tmp_path / "answer.txt")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("kind", KINDS)
def test_json_holds_the_record(kind):
    record = json.loads(solution(kind).render("json"))
    assert record["version"] == 1
    assert record.get("sections") or record["problems"]


def test_json_gives_exact_values_and_the_working():
    record = json.loads(solution("shares").render("json"))
    # 4/30 + 1/40 + 1/20 + 4/10
    assert record["values"]["chi2"] == {"exact": "73/120", "decimal": "0.60833333333333333333"}
    blocks = [block for section in record["sections"] for block in section["blocks"]]
    assert any(block.get("key") == "chi2" and "73/120" in block["text"] for block in blocks)


def test_matplotlib_is_imported_only_to_draw():
    formats = [format for format in SUFFIXES if format not in ("html", "pdf")]
    script = f"""import sys, symreg
line = symreg.regress(x=[1, 2, 4], y=[2, 3, 7])
written = [line.render(format) for format in {formats}]
print("matplotlib" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_the_example_notebook_shows_typeset_solutions_with_figures(tmp_path):
    notebook = library("nbformat").read(ROOT / "examples" / "notebook.ipynb", as_version=4)
    library("ipykernel")
    library("nbclient").execute(notebook, cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    typeset = [
        output.data["text/markdown"] for output in outputs if "text/markdown" in output.get("data", ())
    ]
    assert len(typeset) == 4
    assert all("$$" in each for each in typeset)
    assert "](data:image/png;base64," in typeset[0]
