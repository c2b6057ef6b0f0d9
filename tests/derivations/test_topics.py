import pytest

import symreg
from symreg.core.blocks import Equation
from symreg.core.expressions import formula
from symreg.core.proofs import Proof, ProofError
from symreg.derivations import TOPICS, proof_of
from symreg.derivations.settings import fitted_line
from tests.command import run
from tests.readback import assert_true_as_printed

# As textbooks print them.
LAST_LINES = {
    "simple": "b₁ = (nΣxᵢyᵢ − (Σxᵢ)(Σyᵢ))/(nΣxᵢ² − (Σxᵢ)²)",
    "residuals": "Σeᵢ = Σyᵢ − nb₀ − b₁Σxᵢ = 0",
    "anova": "SST = SSR + 2Σ(ŷᵢ − ȳ)eᵢ + SSE",
    "variances": "= σ²(1/n + x̄²/Sxx)",
    "mse": "= (n − 2)σ²",
    "prediction": "= σ²(1 + 1/n + (x₀ − x̄)²/Sxx)",
    "gauss-markov": "σ²Σdᵢ² ≥ Var(b₁)",
    "f-t": "= b₁²Sxx/s² = t²",
    "two-lines": "= b_yx b_xy",
    "origin": "b₁ = Σxᵢyᵢ/Σxᵢ²",
    "weighted": "Σwᵢyᵢ = b₀Σwᵢ + b₁Σwᵢxᵢ",
    "parabola": "Σxᵢ²yᵢ = b₀Σxᵢ² + b₁Σxᵢ³ + b₂Σxᵢ⁴",
    "two-predictors": "b₀ = ȳ − b₁x̄₁ − b₂x̄₂",
    "matrix": "= σ²(X′X)⁻¹",
    "weighted-matrix": "X′WXb = X′Wy",
    "spearman": "= 1 − 6Σdᵢ²/(n(n² − 1))",
    "expected": "= RᵢCⱼ/n",
    "pearson": "= Σ Oᵢ²/Eᵢ − n",
    "df": "df = (r − 1)(c − 1)",
    "g-test": "≈ 2Σ(δᵢ + δᵢ²/(2Eᵢ))",
    "shortcut": "= n(ad − bc)²/((a + b)(c + d)(a + c)(b + d))",
    "yates": "= n(|ad − bc| − n/2)²/((a + b)(c + d)(a + c)(b + d))",
    "two-proportions": "z² = n(ad − bc)²/(R₁R₂C₁C₂)",
    "hypergeometric": "= R₁!R₂!C₁!C₂!/(n!a!b!c!d!)",
}


def lines(printable):
    return [
        block.get("text", "") for section in printable.to_dict()["sections"] for block in section["blocks"]
    ]


@pytest.mark.parametrize("topic", TOPICS)
def test_each_topic_reaches_the_textbook_result(topic):
    assert any(LAST_LINES[topic] in line for line in lines(symreg.derive(topic)))


@pytest.mark.parametrize("topic", TOPICS)
def test_every_link_shown_is_checked_and_would_fail_if_it_were_wrong(topic, monkeypatch):
    holds, checked = Proof.holds, set()

    def holds_and_is_sharp(proof, left, relation, right):
        if relation in ">≥":
            assert not holds(proof, right, ">", left)
        elif right != formula("0") and not proof.sums.vanishes(proof.value(right)):
            assert not holds(proof, left, relation, formula("-right", right=right))
        checked.add((relation, proof.math(right)))
        return holds(proof, left, relation, right)

    monkeypatch.setattr(Proof, "holds", holds_and_is_sharp)
    sections = proof_of.__wrapped__(topic).sections
    shown = {
        link
        for part in sections
        for block in part.blocks
        if isinstance(block, Equation)
        for link in block.links
    }
    assert shown
    assert shown <= checked


@pytest.mark.parametrize(
    "line",
    [
        "b1 = Sxx/Sxy",
        "b0 = mean_y + b1*mean_x",
        "Sxx = sum(x^2) - sum(x)^2",
        "b1 = Sxy/Sxx = sum(x*y)/sum(x^2)",
        "d(sum((y - u*x)^2), u) = 2*sum(x*(y - u*x))",
        "E(b1) = β0",
        "Var(b0) = sigma^2/n",
        "Cov(b0, b1) = 0",
        "E(SSE) = (n - 1)*sigma^2",
        "r = sqrt(SSR/SST)",
        "sqrt(b1^2) = b1",
        "Sxy > 0",
        "sum(x^2) > 0",
        "Var(b1) - sum(x^2) ≥ Var(b1)",
    ],
)
def test_a_wrong_line_raises_and_is_never_shown(line):
    proof = fitted_line(random=True)
    for write in (
        proof.step,
        lambda line: proof.say(f"So `{line}`."),
        lambda line: proof.step("n = n", f"`{line}`"),
    ):
        with pytest.raises(ProofError):
            write(line)
    assert proof.sections == ()


def test_a_wrong_formula_on_the_sheet_raises():
    proof = fitted_line()
    proof.sheet = proof.sheet.using({"b1": "Sxy/Syy"})
    with pytest.raises(ProofError):
        proof.result("b1 = Sxy/Sxx")


def test_an_approximation_must_be_right_to_second_order():
    proof = proof_of("g-test")
    left = formula("ln(observed/expected)")
    assert proof.holds(left, "≈", formula("δ/expected - δ^2/(2*expected^2)"))
    assert not proof.holds(left, "≈", formula("δ/expected"))


def test_limits_of_the_checks_are_on_the_page():
    assert "checked them at one size only" in " ".join(lines(symreg.derive("matrix")))
    assert "not proved here" in " ".join(lines(symreg.derive("df")))


def test_with_no_topic_they_are_listed():
    listing = run("derive")
    assert listing.returncode == 0
    assert all(topic in listing.stdout for topic in TOPICS)


def test_topics_are_forgiven_their_spelling():
    assert symreg.derive(" Gauss–Markov").document == symreg.derive("gauss_markov").document
    with pytest.raises(symreg.InputError, match="Did you mean spearman"):
        symreg.derive("spearmen")
    with pytest.raises(symreg.InputError, match="hypergeometric"):
        symreg.derive("fisher")


def test_a_solution_with_no_derivation_says_so():
    assert "No derivation" in lines(symreg.binomial(successes=3, trials=10, p=0.5, derive=True))[-1]


def test_notation():
    assert "X′Xβ̂ = X′y" in lines(symreg.derive("matrix", notation="beta"))
    assert "Σyᵢ = na + bΣxᵢ" in lines(symreg.derive("simple", notation="ab"))
    assert "Σyᵢ = nβ̂₀ + β̂₁Σxᵢ" in lines(symreg.derive("simple", notation="BETA"))


@pytest.mark.parametrize(
    ("solve", "topic"),
    [
        (lambda **more: symreg.regress(x="1 2 3 5", y="2 3 7 8", at=4, **more), "prediction"),
        (lambda **more: symreg.regress(x="1 2 3 5", y="2 3 7 8", degree=2, **more), "parabola"),
        (lambda **more: symreg.correlate(x="1 2 3 5", y="2 3 9 8", rank=True, **more), "spearman"),
        (lambda **more: symreg.gof("20 30 25", **more), "pearson"),
        (lambda **more: symreg.independence("20 30; 35 15", **more), "shortcut"),
    ],
)
def test_a_solution_takes_in_its_derivations(solve, topic):
    plain, derived = lines(solve()), lines(solve(derive=True))
    assert derived[: len(plain)] == plain
    assert set(lines(symreg.derive(topic))) <= set(derived[len(plain) :])
    assert_true_as_printed(solve(derive=True))
