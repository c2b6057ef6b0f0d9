"""Figures that belong to no data set get a solution whose lines are true, or an `InputError`."""

import random

import pytest

import symreg
from tests.readback import check_line

OF_A_LINE = (
    "n sum_x sum_y sum_x2 sum_y2 sum_xy mean_x mean_y Sxx Syy Sxy var_x sd_y cov_xy b0 b1 r r2 b_xy a_xy SSR "
    "SSE s F se_b1 se_b0 t_b1 p_b1 t_r ci_b1_low probable_error r_critical"
)
OF_A_PRINTOUT = (
    "n k df SST SSR SSE MSR MSE F p_F r2 r2_adj b1 b2 se_b2 t_b2 SSPE levels F_lof SSE_reduced df_extra y_hat "
    "se_mean pred_low"
)
AWKWARD = ("0", "1", "-1", "2", "1e50", "1e-50", "0.999999999999", "1/3", "sqrt(2)", "negative")
OPTIONS = {
    "at": ["3", "y=2", "x1=1, x2=2"], "null": ["b1=1", "b0=2", "rho=0.5"], "divisor": ["n"], "alternative": ["less"],
    "remove": ["3 4", "2"], "add": ["5 1"], "code": ["x = (t - 2)/5", "y = ln(P)", "y = 1/w"],
    "line": ["2x + y = 3", "x = 4", "x = 2; y = 3", "x = y; y = x", "2x + ky = 4", "y = kx; x + y = m"],
    "find": ["r", "F", "b0", "y_hat", "ci_r_low"],
}  # fmt: skip


def figure(chance, key):
    if chance.random() < 0.15:
        return chance.choice(AWKWARD)
    if key in ("n", "df", "k", "levels", "df_extra"):
        return str(chance.randint(5, 30) if key in ("n", "df") else chance.randint(1, 4))
    return f"{chance.uniform(0, 1 if key[0] in 'rp' else 100):.{chance.randint(1, 3)}f}"


@pytest.mark.parametrize("seed", range(6))
def test_no_givens_break_it(seed):
    chance, solved = random.Random(seed), 0
    for _ in range(25):
        keys = chance.sample(chance.choice([OF_A_LINE, OF_A_PRINTOUT]).split(), chance.randint(1, 5))
        givens = {key: figure(chance, key) for key in keys}
        givens |= {name: chance.choice(values) for name, values in OPTIONS.items() if chance.random() < 0.07}
        if chance.random() < 0.1:
            givens |= {"x": chance.choice(["1 2 3 4", "1 p 3 4"]), "y": "2 p q 7"}
        try:
            sections = symreg.solve(**givens).to_dict()["sections"]
        except symreg.InputError:
            continue
        solved += 1
        for block in (block for section in sections for block in section["blocks"]):
            if block["kind"] == "equation":
                check_line(block["text"])
    assert solved >= 5
