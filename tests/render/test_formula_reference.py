from tests.render.formula_reference import PAGE, reference


def test_the_page_has_not_drifted_from_the_sheets():
    assert PAGE.read_text("utf-8") == reference(), "Run: python -m tests.render.formula_reference"


def test_it_holds_the_textbook_formulas():
    page = reference()
    assert r"b_{1} = \frac{S_{xy}}{S_{xx}}" in page
    assert r"\chi^{2} = \sum\frac{(O - E)^{2}}{E}" in page
