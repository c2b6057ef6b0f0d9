import html
import re
import zipfile

from markdown_it import MarkdownIt

from symreg.render.markdown import render_markdown
from symreg.render.outline import figures_in
from tests.render.kinds import SHOWN, awkward_document, every_kind, output_of, solution

MATHS = re.compile(r"\$\$.*?\$\$|(?<!\\)\$.*?\$", re.DOTALL)


def on_github(markdown):
    """GitHub reads the Markdown first, and looks for dollar signs in what comes out."""
    return MarkdownIt().enable(["table", "strikethrough"]).render(markdown)


def in_word(folder):
    output_of("pandoc", "answer.md", "-o", "answer.docx", cwd=folder)
    with zipfile.ZipFile(folder / "answer.docx") as word:
        return word.read("word/document.xml").decode(), word.namelist()


def test_every_formula_becomes_an_equation_in_word(tmp_path):
    markdown = render_markdown(every_kind())
    (tmp_path / "answer.md").write_text(markdown, "utf-8")
    body, _ = in_word(tmp_path)
    assert body.count("<m:oMath>") == len(MATHS.findall(markdown)) > 500
    assert "<m:f>" in body
    assert not re.search(r"[$\\]", body)


def test_markdown_leaves_the_mathematics_alone():
    markdown = render_markdown(every_kind())
    # The exception is the end of a row, which GitHub keeps between double dollar signs.
    written = [formula.replace("\\\\\n", "\n").split() for formula in MATHS.findall(markdown)]
    found = MATHS.findall(html.unescape(on_github(markdown.replace("\\\\\n", "\n"))))
    assert [formula.split() for formula in found] == written


def test_saved_figures_lie_beside_the_file_and_reach_word(tmp_path):
    solution("shares").save(tmp_path / "answer.md")
    count = len(figures_in(solution("shares").document))
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [
        f"answer-figure-{n + 1}.png" for n in range(count)
    ]
    assert sum(name.endswith(".png") for name in in_word(tmp_path)[1]) == count > 0


def test_names_stay_text():
    markdown = render_markdown(awkward_document())
    page = on_github(markdown)
    assert not re.search("<(b|em|code|a|s)[ >]", page)
    by_pandoc = output_of(
        "pandoc", "--from=markdown-smart", "--to=html", "--mathml", "--wrap=none", input=markdown
    )
    for each in (page, by_pandoc):
        text = html.unescape(re.sub("<[^>]*>", "", each))
        assert [name for name in SHOWN if f"{name} then {name}." not in text] == []
