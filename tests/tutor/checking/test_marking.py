import json
import re
from random import Random

import pytest

import symreg
from symreg.core.columns import Column
from symreg.core.errors import Undefined
from symreg.tutor.checking import steps
from tests.command import ROOT, run
from tests.tutor.checking.problems import PROBLEMS, X, Y, marks, report, verdicts


@pytest.mark.parametrize(
    ("problem", "claims", "expected"),
    [
        # r = 0.66309…, r² = 0.43969…, p = 0.02615…
        ("exam", "r=0.7", "correct"),
        ("exam", "r=0.66", "correct"),
        ("exam", "r=0.660", "wrong"),
        ("exam", "r=0.6630", "rounding"),
        ("exam", "r=1", "wrong"),
        ("exam", "r2=44%", "correct"),
        ("exam", "r2=44.5%", "wrong"),
        ("exam", "0.025 < p < 0.05", "correct"),
        ("exam", "0.01 < p < 0.025", "wrong"),
        ("exam", "p=0.000", "wrong"),
        ("colours", "p=0.000", "correct"),
        ("colours", "p = 2.04 × 10⁻⁵", "correct"),
        ("colours", "chi2=485/18", "correct"),
        ("colours", "chi2=485/19", "wrong"),
        ("colours", "chi2=26.95", "rounding"),
        ("colours", "chi2=26.99", "wrong"),
        ("pizza", "SSE=1500", "wrong"),  # only by rounding Σy² = 184730 to 184700
        ("pizza", "SST=16000", "wrong"),
    ],
)
def test_precision_comes_from_the_figure_as_typed(problem, claims, expected):
    assert verdicts(problem, claims) == expected


@pytest.mark.parametrize(
    ("problem", "claims", "key"),
    [
        ("variance", "critical=8.907", "critical_low"),
        ("chi2 point", "χ² = 9.488", "critical"),
        ("growth", "B=0.705", "b1"),
    ],
)
def test_a_name_with_two_meanings(problem, claims, key):
    assert marks(problem, claims)[key]["verdict"] == "correct"


@pytest.mark.parametrize(
    ("problem", "claims", "keys"),
    [
        ("pizza", "Sxx=568 Sxy=2840 b1=5 and y = 110", "Sxx Sxy b1 y_hat"),
        ("pizza", "slope 5, intercept: 60", "b1 b0"),
        ("pizza", "m=5, c=60, t*=2.306, se=0.5803, ŷ(10)=110", "b1 b0 t_critical se_b1 y_hat"),
        ("pizza", "t(8) = 8.62 > 2.306, so we reject H0 at the 5% level", "df t_b1 t_critical alpha reject"),
        ("pizza", "F(1, 8) = 74.25, t₀.₀₂₅ = 2.306", "k df F t_critical"),
        ("pizza", "p = 2 P(T > 8.6) = 0.00003", "p_b1"),
        ("pizza", "y - 130 = 5(x - 14)", "mean_y mean_x b1"),
        ("pizza", "3.66 < b1 < 6.34", "ci_b1_low ci_b1_high"),
        ("pizza", "76.13 < y < 143.87, CI = (98.58, 121.42)", "pred_low pred_high mean_low mean_high"),
        ("pearson", "critical=0.632", "r_critical"),
        ("letters", "n=1.715", "param_n"),
        ("colours", "χ²(4, N=150) = 26.94; table value = 9.49; H0 is rejected", "df n chi2 critical reject"),
        ("die", "E=10, χ²(0.05, 5) = 11.07, fail to reject the null hypothesis.", "expected critical reject"),
        ("colours", "χ² = 26.94 > 9.488 so reject H0", "chi2 critical reject"),
        ("colours", "1. df = 4\n2. Since p < 0.05 reject H0", "df p reject"),
        ("table", "E11=22.06, E(2,3)=39.12", "expected"),
        (
            "variance",
            "critical=(8.907, 32.852), 5.92 < σ² < 21.84",
            "critical_low critical ci_variance_low ci_variance_high",
        ),
    ],
)
def test_figures_as_students_write_them(problem, claims, keys):
    found = [(key, claim["verdict"]) for key, claim in marks(problem, claims).items()]
    assert found == [(key, "correct") for key in keys.split()]


@pytest.mark.parametrize("claims", ["y(12)=120", "E9=1", "t=abc"])
def test_a_figure_that_has_no_place_is_refused(claims):
    with pytest.raises(symreg.InputError):
        marks("pizza" if claims[0] != "E" else "die", claims)


def test_no_step_is_rounded_out_of_recognition():
    # b₁ = 0.0606 and se = 0.0042. This limit needs se = 0.01, or b₁ = 0.06 and then five times the SSE.
    deliveries = symreg.regress("hours ~ miles + stops", data=ROOT / "examples" / "deliveries.csv")
    marked = deliveries.check("df=7, ci_b1_high=0.08").marking.to_dict()
    assert marked["claims"]["ci_b1_high"]["verdict"] == "wrong"


def test_the_deciding_test_is_not_called_another_convention():
    assert "Right, with Yates's correction." in report("small", "chi2=3.68")


def test_a_wrong_decision_is_explained_by_the_students_own_comparison():
    assert "Here 5 < 11.07" in report("die", "chi2=5, critical=11.07, reject")


def test_the_rounding_that_gives_a_figure_is_shown():
    assert "0.83 + 0.56 + 15 + 1.67 + 8.89 = 26.95" in report("colours", "chi2=26.95")


def test_a_line_read_off_a_calculator_may_be_rounded():
    assert verdicts("exam", "y_hat=179.08") == "rounding"  # −173.51 + 4.83 × 73


def test_a_far_drift_says_how_many_places_to_keep():
    # With 2 places the line gives 179.08, and with 3 it gives 178.858, which is 178.9.
    assert "keep at least 3 decimal places" in report("exam", "y = -173.5 + 4.8x, y_hat=176.9")


def test_the_right_figure_is_given_to_the_students_places():
    assert "13.829" in report("pizza", "s=13.830")


@pytest.mark.parametrize(
    ("problem", "claims", "expected"),
    [
        ("pizza", "b1=5, MSE=170, s=13.04, se_b1=0.547", "correct wrong follow_through follow_through"),
        ("pizza", "se_b1=0.547, s=13.04, MSE=170", "follow_through follow_through wrong"),
        ("pizza", "MSE=170, s=14.04", "wrong wrong"),
        ("pizza", "b1=4.7, b0=64.2, y_hat=111.2", "wrong follow_through follow_through"),
        ("colours", "chi2=8.1, p=0.088, reject=no", "wrong follow_through follow_through"),
        ("colours", "chi2=8.1, 0.05 < p < 0.1", "wrong follow_through"),
        ("greater", "p=0.0321, reject=yes", "wrong follow_through"),
        ("variance", "df=20, critical=34.17", "wrong follow_through"),
        (
            "pizza",
            "df=9, t_critical=2.262, ci=(3.69, 6.31)",
            "wrong" + " follow_through" * 3,
        ),  # 5 ± 2.262 × 0.5803
        ("pizza", "y = 5 + 60x", "follow_through wrong"),
        ("pizza", "pred = 110 ± 11.4", "wrong follow_through"),
        ("pizza", "3.5 < b1 < 6.5", "wrong follow_through"),
        ("pizza", "ci = (3.5, 6.9)", "wrong wrong"),
        ("F point", "df1=1e-300, critical=0.2", "wrong wrong"),
        ("growth", "A=0.158, a=1.171", "wrong follow_through"),
    ],
)
def test_one_slip_is_reported_once(problem, claims, expected):
    assert verdicts(problem, claims) == expected


def test_the_first_error_is_first_in_the_working():
    assert PROBLEMS["pizza"]().check("s=14.04, MSE=170").marking.first_error == "MSE"


def test_a_follow_through_says_what_the_right_figure_gives():
    assert "With df = 4 it is 9.488" in report("colours", "df=5, critical=11.07")


@pytest.mark.parametrize("claims", ["r=1.2", "SSE=-3", "p=1.5", "df=7.5"])
def test_an_impossible_figure_is_pointed_out(claims):
    assert "impossible" in report("pizza", claims)


def test_a_table_is_marked_cell_by_cell():
    page = "E = 22.06 22.06 30.88; 27.94 29.74 _, term = 0.19 2.86 1.12 0.15 3.19 0.88, chi2=8.39"
    marked = marks("table", page)
    assert marked["expected"]["cells"] == ["correct"] * 4 + ["wrong", None]
    assert marked["term"]["cells"] == ["correct"] * 4 + ["follow_through", "correct"]
    assert marked["chi2"]["verdict"] == "follow_through"


@pytest.mark.parametrize(
    ("problem", "line", "keys"),
    [
        ("pizza", "y = 60 + 5x", "b0 b1"),
        ("pizza", "ŷ = 5x + 60", "b0 b1"),
        ("pizza", "x = -9.47 + 0.1805y", "a_xy b_xy"),
        ("growth", "y = 1.06e^(0.705x)", "a b"),
        ("growth", "ln y = 0.058 + 0.705x", "b0 b1"),
        ("power", "log y = 0.231 + 1.715 log x", "b0 b1"),
        ("trend", "y = 16.33 + 1.43x", "b0 b1"),
        ("trend", "y = -5707.95 + 2.857year", "b0_decoded b1_decoded"),
    ],
)
def test_a_line_is_marked_coefficient_by_coefficient(problem, line, keys):
    marked = marks(problem, line)
    assert {key: claim["verdict"] for key, claim in marked.items()} == dict.fromkeys(keys.split(), "correct")


@pytest.mark.parametrize("problem", PROBLEMS)
def test_every_step_takes_its_right_figure_and_refuses_a_wrong_one(problem):
    solution = PROBLEMS[problem]()
    values = {step.key: solution.value(step.key) for step in steps(solution.answer, solution.style)}
    single = {key: float(value) for key, value in values.items() if not isinstance(value, Column | Undefined)}
    assert single
    assert not solution.check({key: f"{value:.6g}" for key, value in single.items()}).has_error
    key = Random(problem).choice([*single])
    assert solution.check({key: f"{single[key] * 1.3719 + 0.01:.8g}"}).marking.first_error == key


@pytest.mark.parametrize("form", ["text", "markdown", "latex", "html", "json"])
@pytest.mark.parametrize(
    ("problem", "claims", "secrets"),
    [
        ("pizza", "MSE=170, s=13.04, se_b1=0.547, b1=4", ["191.2", "13.83", "0.580", "1530", "2840"]),
        ("pizza", "SSE=1350, r=1", ["1530", "0.950", "digits-swapped", "changed places"]),
        ("table", "E = 22.06 22.06 30.88 29.74 29.74 39.12, chi2=9.1", ["27.94", "7.46"]),
        ("two by two", "chi2=3.93, reject=no", ["4.51", "0.0336"]),
    ],
)
def test_a_hint_holds_no_right_figure(form, problem, claims, secrets):
    solution = PROBLEMS[problem]()
    hinted = solution.check(claims, hint=True).render(form)
    assert "First error" in hinted
    assert [secret for secret in secrets if secret in hinted] == []
    assert secrets[0] in solution.check(claims).render(form)


def test_a_hint_names_the_kind_of_mistake_and_no_value():
    record = json.loads(PROBLEMS["pizza"]().check("b1=0.1805", hint=True).render("json"))
    assert record["check"]["claims"]["b1"]["mistakes"] == ["slope-x-on-y"]
    assert (record["values"], record["decision"]) == ({}, None)


def test_claims_from_a_file_and_the_exit_status(tmp_path):
    page = tmp_path / "page.txt"
    page.write_text("# question 3\nΣxy = 21040\nslope = 5\nRSS = 1530\nR^2 = 90%\n", encoding="utf-8")
    statuses = [
        run("regress", "--x", X, "--y", Y, "--check", claims).returncode
        for claims in (f"@{page}", "b1=4", "b9=4")
    ]
    assert statuses == [0, 1, 2]


def test_long_data_is_marked_from_its_totals():
    x = list(range(5000))
    solution = symreg.regress(x=x, y=[3 * each + each % 7 for each in x])
    marked = solution.check({"MSE": f"{float(solution.value('SSE')) / 4999:.6f}"})
    assert "mse-divisor" in marked.marking.to_dict()["claims"]["MSE"]["mistakes"]


def test_any_claims_give_a_marking_or_an_input_error():
    names = [
        "b1",
        "b0",
        "y",
        "ŷ",
        "x",
        "p",
        "chi2",
        "E",
        "term",
        "df",
        "reject",
        "ci",
        "r2",
        "SSE",
        "residuals",
        "a",
        "log(y)",
        "critical",
        "n",
        "alpha",
        "share",
    ]
    pieces = [
        *names,
        *"=<>≤±,;()[]_-+*/^%.√ e",
        "0",
        "1",
        "5",
        "4.83",
        "1e400",
        "1e-999",
        "9" * 40,
        "yes",
        " to ",
    ]
    rng, marked = Random(6), 0
    solutions = [PROBLEMS[name]() for name in ("pizza", "two by two", "growth", "greater")]
    for _ in range(400):
        said = "".join(rng.choices(pieces, k=rng.choice([1, 1, 2, 3, 6])))
        try:
            text = rng.choice(solutions).check(rng.choice(names) + rng.choice("===<") + said).render()
        except symreg.InputError:
            continue
        marked += bool(re.search("error", text))
    assert marked > 10


@pytest.mark.parametrize(
    ("options", "verdict"), [({}, "correct"), ({"alternative": "less"}, "wrong"), ({"null": "b1=2"}, "wrong")]
)
def test_the_f_test_does_not_decide_another_question(options, verdict):
    # By hand: b1 = 2.6 with a standard error of 0.643, so F = 16.35 against 10.13.
    solution = symreg.regress(x=[1, 2, 3, 4, 5], y=[3, 7, 5, 11, 14], **options)
    marks = solution.check("F=16.35, F_critical=10.13, reject=yes").to_dict()["check"]["claims"]
    assert marks["reject"]["verdict"] == verdict
