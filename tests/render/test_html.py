import io
import re

import numpy as np
import pytest
from matplotlib.image import imread

from symreg.core.blocks import Document, Prose, Section
from symreg.core.markup import text
from symreg.render.html import render_html, stylesheet
from symreg.render.outline import figures_in
from tests.render.kinds import SHOWN, awkward_document, every_kind, library, program, solution

OVERFLOWING = """selector => [...document.querySelectorAll(selector)]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent.slice(0, 80))"""


@pytest.fixture(scope="module")
def page():
    with library("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program("chromium"))
        yield browser.new_page(offline=True)
        browser.close()


def test_every_kind_fits_a_phone_and_a_desktop_with_nothing_fetched(page):
    document, fetched = every_kind(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_content(render_html(document))
    assert [url for url in fetched if not url.startswith("data:")] == []
    pictures = page.evaluate(
        "[...document.images].map(image => image.naturalWidth > 0 && image.alt.length > 10)"
    )
    assert pictures == [True] * len(figures_in(document))
    for width, whole in ((360, "html, p, li"), (1100, "html, p, li, .equation, .matrices, .scroll")):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.evaluate(OVERFLOWING, whole) == []


@pytest.mark.parametrize("width", [360, 1100])
@pytest.mark.parametrize("symbol", ["x̄", "ȳ", "ŷ"])
def test_an_accent_stands_clear_above_its_letter(page, width, symbol):
    page.set_viewport_size({"width": width, "height": 300})
    page.set_content(render_html(Document("", (Section((), (Prose(text(f"${symbol}$")),)),))))
    inked = imread(io.BytesIO(page.locator("p").screenshot()))[..., 0].min(axis=1) < 0.6
    assert np.count_nonzero(np.diff(inked.astype(int), prepend=0) == 1) == 2


def test_names_stay_text(page):
    page.set_content(render_html(awkward_document()))
    assert page.locator("b, script").count() == 0
    shown = page.locator("main").text_content()
    assert [name for name in SHOWN if f"{name} then {name}." not in shown] == []
    assert page.locator("img").first.get_attribute("alt") == '<b>"s"'


def test_printing_starts_the_answers_on_a_new_page(page):
    page.set_content(solution("practice").render("html"))
    page.emulate_media(media="print")
    assert page.locator(".new-page").first.evaluate("each => getComputedStyle(each).breakBefore") == "page"
    page.emulate_media(media="screen")


def test_the_styles_reach_nothing_outside_a_solution():
    selectors = re.findall(r"^ *([^@\s][^{\n]*)\{", stylesheet(), re.MULTILINE)
    assert len(selectors) > 30
    assert all(part.strip().startswith(".symreg") for selector in selectors for part in selector.split(","))
