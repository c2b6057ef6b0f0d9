"""The example files, saved again as spreadsheets and editors do, give the same answers."""

import csv
import io
import random

import pandas as pd
import pytest
from scipy import stats

import symreg
from symreg import InputError
from symreg.reading.sources import Content, without_files
from tests.command import ROOT, run
from tests.reading.outcomes import columns, notes

EXAMPLES = ROOT / "examples"
QUESTIONS = {
    "deliveries": lambda data: symreg.regress("hours ~ miles + stops + van", data=data)["F"],
    "plants": lambda data: symreg.correlate(data=data)["r"],
    "dice": lambda data: symreg.gof(data=data)["chi2"],
    "commutes": lambda data: symreg.independence(data=data)["chi2"],
    "drinks": lambda data: symreg.independence(data=data, rows="age group", cols="drink")["chi2"],
}


def rows_of(name):
    return list(csv.reader((EXAMPLES / f"{name}.csv").read_text(encoding="utf-8").splitlines()))


def text(rows, **dialect):
    page = io.StringIO()
    csv.writer(page, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return page.getvalue()


def typed(rows):
    return [[float(cell) if cell.replace(".", "").isdecimal() else cell for cell in row] for row in rows]


def workbook(engine, **sheets):
    file = io.BytesIO()
    if engine == "xlwt":
        book = pytest.importorskip("xlwt").Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for i, row in enumerate(rows):
                for j, cell in enumerate(row):
                    sheet.write(i, j, cell)
        book.save(file)
    else:
        pytest.importorskip(engine)
        with pd.ExcelWriter(file, engine=engine) as writer:
            for name, rows in sheets.items():
                pd.DataFrame(rows).to_excel(writer, sheet_name=name, header=False, index=False)
    return file.getvalue()


def markdown(rows):
    lines = [rows[0], [":---:"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def padded(rows):
    width = len(rows[0]) + 3
    return [
        ["", "Results of the study", *[""] * (width - 2)],
        [""] * width,
        *(["", *row, "", ""] for row in rows),
    ]


FORMS = {
    **{
        encoding: lambda rows, encoding=encoding: text(rows, lineterminator="\r\n").encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")
    },
    "big-endian tabs": lambda rows: ("\ufeff" + text(rows, delimiter="\t")).encode("utf-16-be"),
    "old Mac line ends": lambda rows: text(rows, lineterminator="\r"),
    "doubled line ends": lambda rows: text(rows, lineterminator="\r\r\n"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "decimal commas": lambda rows: text(rows, delimiter=";").replace(".", ","),
    "quoted decimal commas": lambda rows: text([[cell.replace(".", ",") for cell in row] for row in rows]),
    "Excel's sep line": lambda rows: "sep=;\n" + text(rows, delimiter=";"),
    "spaces after commas": lambda rows: text(rows).replace(",", ", "),
    "aligned": lambda rows: "".join("".join(f"{cell:<16}" for cell in row) + "\n" for row in rows),
    "Markdown": markdown,
    "title and footnote": lambda rows: f"Table 3: a small study\n\n{text(rows)}\nSource: our own survey\n",
    "spare rows and columns": lambda rows: text(padded(rows)),
    "a thousand spare rows": lambda rows: text([*rows, ["Source: our own survey", ""], *[["", ""]] * 1000]),
    "blank rows": lambda rows: text([*rows[:2], [], [""] * len(rows[0]), *rows[2:]]),
    "xlsx": lambda rows: workbook("openpyxl", Data=typed(rows)),
    "xlsx of text": lambda rows: workbook("openpyxl", Data=rows),
    "xlsx with a cover": lambda rows: workbook("openpyxl", Cover=[["Read me"]], Data=typed(padded(rows))),
    "xls": lambda rows: workbook("xlwt", Data=typed(rows)),
    "ods": lambda rows: workbook("odf", Data=typed(padded(rows))),
}


def test_the_clean_files_give_scipy_s_answers():
    plants, dice, commutes, drinks = (
        pd.read_csv(EXAMPLES / f"{name}.csv", keep_default_na=False) for name in list(QUESTIONS)[1:]
    )
    expected = {
        "plants": stats.pearsonr(*plants.to_numpy().T),
        "dice": stats.chisquare(dice["observed"]),
        "commutes": stats.chi2_contingency(commutes.set_index("Area")),
        "drinks": stats.chi2_contingency(pd.crosstab(drinks["age group"], drinks["drink"])),
    }
    for name, result in expected.items():
        assert float(QUESTIONS[name](EXAMPLES / f"{name}.csv")) == pytest.approx(result.statistic)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", QUESTIONS)
def test_a_file_saved_again_gives_the_same_answer(name, form, tmp_path):
    saved = FORMS[form](rows_of(name))
    (tmp_path / "data").write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert QUESTIONS[name](tmp_path / "data") == QUESTIONS[name](EXAMPLES / f"{name}.csv")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_accents_survive_in_names_and_in_claims(encoding, tmp_path):
    data = Content(text(rows_of("plants")).encode(encoding))
    assert list(columns(data)) == ["Dünger (g)", "Höhe (cm)"]
    (tmp_path / "mine.txt").write_bytes("r² = 0.5\r\nn = 8\r\n".encode(encoding))
    marked = symreg.regress(data=data, check=f"@{tmp_path / 'mine.txt'}").to_dict()["check"]["claims"]
    assert {key: claim["verdict"] for key, claim in marked.items()} == {"r2": "wrong", "n": "correct"}


@pytest.mark.parametrize("engine", ["openpyxl", "xlwt", "odf"])
def test_sheets(engine):
    first, second = ([["x", "y"], [1, start], [2, 0.1 + 0.2], [3, 1.234]] for start in (5, 6))
    book = Content(workbook(engine, Spring=first, Autumn=second))
    assert "The sheet Spring is used" in notes(book)
    assert list(map(str, columns(book, sheet="autumn")["y"])) == ["6", "3/10", "617/500"]
    assert columns(book, sheet="2") == columns(book, sheet="Autumn")
    with pytest.raises(InputError, match=r"no sheet 'Autum'\. Did you mean Autumn"):
        columns(book, sheet="Autum")


def test_dates_in_a_workbook():
    rows = [["day", "y"], *([pd.Timestamp(2024, month, 1), month] for month in (1, 2, 3))]
    assert columns(Content(workbook("openpyxl", Data=rows)))["day"] == [0, 31, 60]


def test_a_spreadsheet_s_own_total_is_not_called_wrong():
    values = [1 / 3, 2 / 7, 1000 / 9, 5 / 11]
    rows = [["x", "y"], *enumerate(values), ["Total", sum(values)]]
    assert "add up" not in notes(Content(workbook("openpyxl", Data=rows)))


@pytest.mark.parametrize("engine", ["openpyxl", "xlwt", "odf"])
def test_a_workbook_cut_short_is_refused(engine):
    book = workbook(engine, Data=typed(rows_of("plants")))
    with pytest.raises(InputError, match="is damaged"):
        columns(Content(book[: len(book) // 4]))


def test_what_is_not_data_is_refused(tmp_path):
    with pytest.raises(InputError, match="Save it as CSV UTF-8"):
        columns(Content(b"\x89PNG\0" + random.Random(0).randbytes(501)))
    with pytest.raises(InputError, match="Check the name and the folder"):
        columns(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="--sheet chooses a sheet of a workbook"):
        columns(EXAMPLES / "plants.csv", sheet="1")
    with without_files(), pytest.raises(InputError, match="a path cannot be opened"):
        columns(EXAMPLES / "plants.csv")


def test_standard_input():
    piped = run("correlate", "-", stdin=text(rows_of("plants"), delimiter="\t"))
    assert (piped.returncode, piped.stdout) == (0, run("correlate", EXAMPLES / "plants.csv").stdout)
