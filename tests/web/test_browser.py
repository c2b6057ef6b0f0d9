"""The page in headless Chromium, used as a student would use it."""

import json
import os
import shutil

import pytest

import symreg

if not os.environ.get("CI"):
    pytest.importorskip("playwright")
    if not shutil.which("chromium"):
        pytest.skip("chromium is not on the PATH", allow_module_level=True)

from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)
DATA = "hours\tmark\n1\t3\n2\t7\n3\t5\n4\t11\n5\t14"  # by hand: Sxx = 10, Sxy = 26, b1 = 2.6


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda sent: sent.url.startswith((address, "data:", "blob:")) or faults.append(sent.url)
    )
    page.goto(address)
    yield page
    context.close()
    assert faults == []


def paste(page, text, into=None):
    (into or page.get_by_label("Row 1, column 1")).focus()
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


@pytest.fixture
def solved(page):
    paste(page, DATA)
    expect(page.get_by_label("Row 6, column 2")).to_have_value("14")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#result")).to_contain_text("2.6")
    return page


def test_pasted_data_is_solved_with_plots_and_survives_a_reload(solved):
    assert solved.locator("#result img").first.evaluate(
        "image => image.decode().then(() => image.naturalWidth)"
    )
    solved.reload()
    expect(solved.locator("#result")).to_contain_text("2.6")
    expect(solved.get_by_label("Row 1, column 2")).to_have_value("mark")


def test_one_step_at_a_time(solved):
    shown = solved.locator("#result section:visible")
    solved.get_by_label("One step at a time").check()
    expect(shown).to_have_count(1)
    solved.get_by_role("button", name="Next step").click()
    expect(shown).to_have_count(2)


def test_a_wrong_answer_is_marked_in_place(solved):
    solved.locator("#result").get_by_role("button", name="Check my work").click()
    for key, figure in {"Sxx": "10", "Sxy": "37", "b1": "3.7"}.items():
        solved.fill(f"[name={key}]", figure)
    solved.keyboard.press("Enter")
    for key, verdict in {"Sxx": "correct", "Sxy": "wrong", "b1": "follow_through", "b0": ""}.items():
        expect(solved.locator(f".box:has([name={key}])")).to_have_attribute("data-verdict", verdict)
    expect(solved.locator("[name=Sxy]")).to_be_focused()


def test_download(solved):
    solved.get_by_label("Format").select_option("json")
    with solved.expect_download() as download:
        solved.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_bytes())["values"]["b1"]["exact"] == "13/5"


def test_a_file_fills_the_grid(page, tmp_path):
    file = tmp_path / "marks.csv"
    file.write_text("Größe;mark\r\n1,5;3\r\n2,5;7\r\n3,5;5\r\n", encoding="utf-16")
    page.get_by_label("Open a file").set_input_files(file)
    expect(page.get_by_label("Row 1, column 1")).to_have_value("Größe")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#result")).to_contain_text("7.5")  # Σx


def test_an_error_appears_beside_its_field_and_typing_is_kept(page):
    page.get_by_role("link", name="Goodness of fit").click()
    page.fill("#field-observed", "12 <b>x</b> 7")
    page.keyboard.press("Enter")
    expect(page.locator(".field:has(#field-observed) .error")).to_contain_text("<b>x</b>")
    expect(page.locator("#field-observed")).to_have_value("12 <b>x</b> 7")


def test_a_practice_problem_is_marked_and_comes_back(page):
    page.get_by_role("link", name="Practice").click()
    page.select_option("#field-topic", "gof")
    page.get_by_role("button", name="New questions").click()
    page.wait_for_url("**seed=*")
    seed = page.url.rpartition("=")[2]
    (problem,) = symreg.practice("gof", seed=seed).problems
    page.reload()
    page.fill("[name=chi2]", problem.figures("chi2"))
    page.fill("[name=df]", "17")
    page.get_by_role("button", name="Mark my work").click()
    expect(page.locator(".box:has([name=chi2])")).to_have_attribute("data-verdict", "correct")
    expect(page.locator(".box:has([name=df])")).to_have_attribute("data-verdict", "wrong")
    page.get_by_text("Worked solution").click()
    expect(page.locator(".answer")).to_contain_text("Conclusion")
    page.get_by_role("button", name="New questions").click()
    page.wait_for_url(lambda url: not url.endswith(f"seed={seed}"))


def test_columns_pasted_one_at_a_time_stay_in_line_and_can_be_undone(page):
    paste(page, "1,5\n2,5\n3,5\n4,5\n")
    paste(page, "3\n\n7\n9\n", page.get_by_label("Row 2, column 2"))
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#result")).to_contain_text("Row 2 is dropped")
    expect(page.locator("#result")).to_contain_text("9.5")  # Σx
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("Row 5, column 2")).to_have_value("")
    expect(page.get_by_label("Row 5, column 1")).to_have_value("4,5")


def test_a_column_of_names_pasted_into_one_box_keeps_its_spaces(page):
    page.get_by_role("link", name="Goodness of fit").click()
    paste(page, "35\n50\n30", page.locator("#field-observed"))
    paste(page, "Very good\nGood\nPoor", page.locator("#field-classes"))
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("Very good, Good and Poor")


def test_typing_outlasts_another_tab_and_a_reload(solved):
    solved.locator("#result").get_by_role("button", name="Check my work").click()
    solved.fill("[name=Sxx]", "10")
    solved.fill("#field-at", "2.5")
    solved.get_by_role("link", name="Practice").click()
    solved.get_by_role("link", name="Solve").click()
    solved.reload()
    expect(solved.locator("#field-at")).to_have_value("2.5")
    expect(solved.locator("[name=Sxx]")).to_have_value("10")
    expect(solved.locator(".stale")).to_be_visible()
    solved.locator("#problem").get_by_role("button", name="Check my work").click()
    expect(solved.locator("[name=y_hat]")).to_be_visible()
    expect(solved.locator("[name=Sxx]")).to_have_value("10")
    expect(solved.locator(".stale")).to_be_hidden()
    solved.go_back()
    expect(solved.locator("#field-at")).to_have_value("")


def test_a_file_dropped_anywhere_is_used_and_a_long_one_is_asked_for_again(page):
    page.wait_for_selector(".grid")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        const rows = Array.from({ length: 90000 }, (_, i) => `${i},${3 * i + (i % 2)}`);
        dataTransfer.items.add(new File([["u,v", ...rows].join("\\n")], "long.csv"));
        document.querySelector("#result").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }""")
    page.get_by_role("button", name="Work it out").click()
    expect(page.locator("#result")).to_contain_text("90000")
    page.reload()
    expect(page.locator(".field:has(#field-data) .error")).to_contain_text("long.csv")


def test_by_keyboard_alone(page):
    first = page.get_by_label("Row 1, column 1")
    first.wait_for()
    for _ in range(30):
        if not first.evaluate("cell => cell === document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    for figure in DATA.split()[2:]:
        page.keyboard.type(figure)
        page.keyboard.press("Tab")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#result")).to_contain_text("2.6")
    expect(page.locator("#result")).to_be_focused()


@pytest.mark.parametrize("links", [["Two predictors"], ["Derivations", "The least squares line"], ["Tables"]])
def test_nothing_is_wider_than_a_phone(page, links):
    page.set_viewport_size({"width": 360, "height": 740})
    for name in links:
        page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_selector("#result section")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
