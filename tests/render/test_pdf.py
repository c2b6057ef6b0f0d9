import re
import sys

import pytest

import symreg
from symreg.core.blocks import Document, Section, Table
from symreg.render.pdf import render_pdf
from tests.render.kinds import SHOWN, awkward_document, every_kind, library, output_of, solution

A4, MARGIN = (595.3, 841.9), 57  # points


def printed(document, folder, option="-layout"):
    library("typst")
    (folder / "answer.pdf").write_bytes(render_pdf(document))
    return output_of("pdftotext", option, "answer.pdf", "-", cwd=folder)


def test_every_kind_stays_within_the_margins(tmp_path):
    words = re.findall(r'xMax="([\d.]+)" yMax="([\d.]+)">(.*?)<', printed(every_kind(), tmp_path, "-bbox"))
    assert len(words) > 5000
    assert [word for right, _, word in words if float(right) > A4[0] - MARGIN] == []
    assert [word for _, bottom, word in words if float(bottom) > A4[1] - MARGIN / 2] == []


def test_a_long_number_is_broken_with_every_digit_kept(tmp_path):
    many = solution("many digits")
    digits = many.to_dict()["values"]["p"]["decimal"].partition("e")[0].replace(".", "")
    assert len(digits) == 200
    assert digits in "".join(printed(many.document, tmp_path).split())


def test_a_long_table_repeats_its_header_on_each_page(tmp_path):
    table = Table((("Name",), ("Count",)), tuple(((f"class{n}",), (str(n),)) for n in range(130)), labels=1)
    pages = printed(Document("Long", (Section((), (table,)),)), tmp_path).split("\f")[:-1]
    assert len(pages) >= 3
    assert all("Count" in page for page in pages)
    assert re.findall(r"class(\d+)", "".join(pages)) == [str(n) for n in range(130)]


def test_names_stay_text(tmp_path):
    text = printed(awkward_document(), tmp_path)
    assert [name for name in (*SHOWN[:-3], SHOWN[-1]) if f"{name} then {name}." not in text] == []


def test_without_the_extra_the_message_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "typst", None)
    with pytest.raises(symreg.InputError, match=r"pip install .*pdf"):
        solution("shares").save(tmp_path / "answer.pdf")
    assert list(tmp_path.iterdir()) == []
