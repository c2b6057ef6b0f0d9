import re

from symreg.render.latex import render_fragment, render_latex
from tests.render.kinds import SHOWN, awkward_document, every_kind, output_of, solution


def compiled(source, folder):
    """The text of the PDF, once pdflatex has set it with nothing missing and nothing in the margin."""
    (folder / "answer.tex").write_text(source, "utf-8")
    output_of(
        "pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "answer.tex", cwd=folder
    )
    log = (folder / "answer.log").read_text("latin-1")
    assert "Missing character" not in log
    assert [
        line for line in re.findall(r"Overfull \\hbox \(([\d.]+)pt(.*)", log) if float(line[0]) > 10
    ] == []
    return output_of("pdftotext", "-layout", "answer.pdf", "-", cwd=folder)


def test_every_kind_compiles(tmp_path):
    printed = compiled(render_latex(every_kind()), tmp_path)
    assert "The line explains about 90.92% of the variation" in printed


def test_fragments_fit_a_plain_article_with_the_preamble_that_they_ask_for(tmp_path):
    fragments = [
        render_fragment(solution(kind).document) for kind in ("line", "polynomial", "marked", "derivation")
    ]
    preamble = "\n".join(re.findall(r"^% (\\.*)", fragments[0], re.MULTILINE))
    body = "\n".join(fragments)
    assert r"\documentclass" not in body
    homework = (
        rf"\documentclass{{article}}\usepackage{{lmodern}}{preamble}\begin{{document}}{body}\end{{document}}"
    )
    assert "14302" in compiled(homework, tmp_path)


def test_names_stay_text(tmp_path):
    source = render_latex(awkward_document())
    printed = compiled(source, tmp_path)
    assert [name for name in SHOWN if name.isascii() and f"{name} then {name}." not in printed] == []
    assert r"\symregname{हिन्दी}{hindi}" in source
    assert "hindi then hindi." in printed
