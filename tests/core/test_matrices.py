import random
from fractions import Fraction

import flint
import pytest

from symreg.core import matrices
from symreg.core.errors import UndefinedError
from symreg.core.numbers import Approx, approximate, sqrt


def random_matrix(rows, columns, seed, size=30):
    chance = random.Random(seed)
    return [
        [Fraction(chance.randint(-size, size), chance.choice((1, 2, 10))) for _ in range(columns)]
        for _ in range(rows)
    ]


def in_flint(matrix):
    return flint.fmpq_mat([[flint.fmpq(*entry.as_integer_ratio()) for entry in row] for row in matrix])


@pytest.mark.parametrize("size", [1, 2, 3, 7, 16, 18])
def test_solve_inverse_and_determinant_agree_with_flint(size):
    matrix, (right,) = random_matrix(size, size, size), random_matrix(1, size, -size)
    assert in_flint(matrices.inverse(matrix)) == in_flint(matrix).inv()
    assert matrices.applied(matrix, matrices.solve(matrix, right)) == right
    assert in_flint([[matrices.determinant(matrix)]])[0, 0] == in_flint(matrix).det()


@pytest.mark.parametrize(("size", "rank"), [(3, 1), (5, 3), (8, 7), (20, 11)])
def test_rank_is_exact(size, rank):
    matrix = matrices.product(random_matrix(size, rank, 1), random_matrix(rank, size, 2))
    assert matrices.rank(matrix) == rank
    assert matrices.determinant(matrix) == 0
    with pytest.raises(UndefinedError, match="singular"):
        matrices.inverse(matrix)


def test_a_zero_in_the_corner_needs_an_exchange_of_rows():
    matrix = [[Fraction(0), Fraction(2)], [Fraction(3), Fraction(1)]]
    assert matrices.determinant(matrix) == -6
    assert matrices.solve(matrix, [Fraction(4), Fraction(5)]) == [1, 2]


def test_a_long_inverse_is_right_to_the_working_precision():
    matrix = random_matrix(22, 22, 5, 10**40)
    found, exact = matrices.inverse(matrix), in_flint(matrix).inv()
    assert isinstance(found[0][0], Approx)
    for i in range(22):
        true = Fraction(int(exact[i, 3].p), int(exact[i, 3].q))
        assert abs(found[i][3] / true - 1) < Fraction(1, 10**45)


def test_rounding_noise_does_not_add_to_the_rank():
    row = [approximate(sqrt(Fraction(k))) for k in (2, 3, 5)]
    assert matrices.rank([row, [entry * sqrt(Fraction(7)) for entry in row]]) == 1
