"""Past a limit, the command refuses within a cap on its memory and processor time."""

import io
import itertools
import os
import zipfile

import openpyxl
import pytest

from symreg import InputError
from symreg.reading import lists, pages, sources
from tests.command import run
from tests.reading.outcomes import columns

resource = pytest.importorskip("resource")

LINE = ("regress", "--x", "1 2 3 4", "--y", "3 7 5 11")


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def refusal(*args):
    done = run(*args, preexec_fn=capped, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--at", "1e999999999"], "limit of ±1,000"),
        (["--at", "9" * 1001], "limit of 1,000 digits"),
        (["y = a + bx + 9^9^9^9"], "power is larger than the limit of 1,000"),
        (["y ~ I((x^20)^20)"], "power is larger than the limit of 100"),
        (["y ~ I" + "(" * 2000 + "x" + ")" * 2000], "deeper than the limit of 40"),
        (["y = a" + "+x" * 2000], "limit of 250 operations"),
        (["y ~ x" + " + x" * 2000], "limit of 5,000 characters"),
        (["y ~ " + "*".join(f"x^{power}" for power in range(2, 60))], "limit of 200 terms"),
        (["--digits", "999999999"], "from 1 to 1,000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_typed(args, message):
    assert message in refusal(*LINE, *args)


def unpacks_to_gigabytes(path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b" " * 10**7)
        archive.filelist *= 300  # each entry of the directory unpacks the same bytes again
    path.write_bytes(packed.getvalue())


def far_cell_xlsx(path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(path)


def far_cell_xls(path):
    book = pytest.importorskip("xlwt").Workbook()
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, 1)
    sheet.write(65535, 255, 1)
    book.save(path)


def repeated_ods(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            '<table:table table:name="a"><table:table-row table:number-rows-repeated="1000000">'
            '<table:table-cell table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
            "</table:table-row></table:table>",
        )


@pytest.mark.parametrize(
    ("command", "write", "message"),
    [
        ("regress", unpacks_to_gigabytes, "limit of 200 MB"),
        ("regress", far_cell_xlsx, "limit of 5,000,000 cells"),
        ("regress", far_cell_xls, "limit of 5,000,000 cells"),
        ("regress", repeated_ods, "limit of 5,000,000 cells"),
        ("regress", lambda path: path.write_text("1," * 500_000), "limit of 20,000 columns"),
        ("regress", lambda path: path.touch() or os.truncate(path, 3 * 10**9), "limit of 2 GB"),
        (
            "independence",
            lambda path: path.write_text("a,b\n" + "1,2\n" * 2_000_000),
            "limit of 250,000 cells",
        ),
    ],
)
def test_files(command, write, message, tmp_path):
    write(tmp_path / "data")
    assert message in refusal(command, tmp_path / "data")


def test_endless_input(monkeypatch):
    monkeypatch.setattr(lists, "MOST_ITEMS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 items"):
        columns({"x": itertools.count()})
    monkeypatch.setattr(sources, "MOST_BYTES", 10**6)
    with open("/dev/zero", "rb") as endless, pytest.raises(InputError, match="larger than the limit"):
        sources.content_from(endless)


def test_cells(monkeypatch):
    monkeypatch.setattr(pages, "MOST_CELLS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 cells"):
        columns("x,y\n" + "1,2\n" * 1000)
