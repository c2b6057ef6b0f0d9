import io
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.image import imread
from scipy import stats

import symreg
from symreg.core.plots import CountsPlot, Curve, DensityPlot, HeatPlot, NormalPlot, ResidualPlot, ScatterPlot
from symreg.render.charts import chart_of
from symreg.render.layers import Dots, Patch
from symreg.render.outline import figures_in
from symreg.render.pictures import picture
from tests.render.kinds import FLATS, SHOWN, awkward_document, every_kind, solution

LONG = "Average weekly spending on groceries, in pounds, for a household of four"


def lettering(plot):
    return [each.text for each in ElementTree.fromstring(picture(plot, "svg")).iterfind(".//{*}text")]


def unscaled(chart, layer):
    pairs = ((chart.along, layer.x), (chart.up, layer.y))
    return [axis.low + shares * (axis.high - axis.low) for axis, shares in pairs]


def test_each_kind_of_plot_is_drawn_by_some_solution():
    kinds = {type(figure.plot()) for figure in figures_in(every_kind())}
    assert kinds == {ScatterPlot, ResidualPlot, NormalPlot, CountsPlot, HeatPlot, DensityPlot}


def test_a_scatter_diagram_has_the_users_names_residuals_and_bands():
    plot = figures_in(symreg.regress("rent ~ age", data=FLATS).document)[0].plot()
    assert {"rent", "age", "residuals", "confidence interval", "prediction interval"} <= set(lettering(plot))
    chart = chart_of(plot, 200)
    assert np.allclose(unscaled(chart, chart.layers[-1]), [FLATS["age"], FLATS["rent"]])


def test_the_shading_starts_at_the_critical_value_and_follows_the_density():
    plot = next(
        plot
        for each in figures_in(solution("shares").document)
        if isinstance(plot := each.plot(), DensityPlot)
    )
    chart = chart_of(plot, 200)
    x, y = unscaled(chart, next(layer for layer in chart.layers if isinstance(layer, Patch)))
    assert x.min() == pytest.approx(stats.chi2.isf(0.05, 3))
    assert y[1:-1] == pytest.approx(stats.chi2.pdf(x[1:-1], 3), rel=0.01)
    assert {"critical χ² ≈ 7.815", "observed χ² ≈ 0.6083"} <= set(lettering(plot))


def test_normal_scores_are_bloms():
    chart = chart_of(NormalPlot([3.0, -1.0, -2.0, 0.5]), 200)
    scores = stats.norm.ppf((np.arange(1, 5) - 3 / 8) / 4.25)
    assert np.allclose(unscaled(chart, chart.layers[-1]), [scores, [-2, -1, 0.5, 3]])


def test_a_million_points_make_a_small_file_that_keeps_the_outlier():
    x, y = np.random.default_rng(1).normal(size=(2, 10**6))
    y[0] = 40
    plot = ScatterPlot("x", "y", x, y)
    chart = chart_of(plot, 200)
    heights = np.concatenate([unscaled(chart, layer)[1] for layer in chart.layers if isinstance(layer, Dots)])
    assert heights.max() == pytest.approx(40, abs=0.5)
    assert len(picture(plot, "svg")) < 200_000


def test_signs_in_a_heat_map_do_not_rest_on_colour():
    assert {"+2.00", "−2.00"} <= set(lettering(HeatPlot(("a",), ("b", "c"), ((2.0, -2.0),))))
    wide = chart_of(HeatPlot(("a",), tuple("abcdefghij"), ((2.0, -2.0) * 5,)), 200)
    assert [layer.hatched for layer in wide.layers] == [False, True] * 5


@pytest.mark.parametrize(
    "plot",
    [
        ScatterPlot(LONG, LONG, [1e9, 1e9 + 1], [-1e-12, 3e-12], (Curve([1e9, 1e9 + 1], [0, 0], LONG),)),
        ScatterPlot("x", "y", [5, 5], [0, 0]),
        ScatterPlot("x", "y", [-1e300, 1e300], [1, float("inf")]),
        CountsPlot(LONG, (LONG, "W" * 30, "b"), (1e7, 2e7, 0), (1e7, 1e7, 1e7)),
        HeatPlot((LONG, "W" * 30), (LONG, LONG), ((1.0, -1.0),) * 2, LONG, LONG),
    ],
    ids=["long names", "one point", "vast", "long classes", "long categories"],
)
def test_no_lettering_is_cut_off(plot):
    pixels = imread(io.BytesIO(picture(plot, "png")))[..., :3]
    assert pixels.min() < 0.2
    assert min(edge.min() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])) == 1


def test_names_stay_text():
    assert set(SHOWN) <= set(lettering(figures_in(awkward_document())[0].plot()))


def test_the_users_own_settings_are_neither_used_nor_changed():
    plot = ResidualPlot("x", [1, 2, 3], [1, -2, 1])
    usual = picture(plot, "svg")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        assert picture(plot, "svg") == usual
        assert matplotlib.rcParams["text.usetex"]


def test_values_past_the_range_of_a_float_are_not_drawn():
    huge = symreg.regress(x="1 2 3", y="1e1000 2 3", diagnostics=True)
    assert "●" not in huge.render("text")
    assert "The values are too large to draw." in lettering(ScatterPlot("x", "y", [1, 2], [10**400, 1]))
    assert "The values are too large to draw." in huge.render("latex")
