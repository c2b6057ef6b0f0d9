"""Multiplying out SymPy expressions, and proving that one is 0.

`sympy.expand` and `sympy.simplify` would do both, but take many times as long as a proof has.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from itertools import product

import sympy

from symreg.core.symbolic import Sym


@lru_cache(maxsize=4096)
def multiplied_out(value: Sym, *varying: Sym) -> Mapping[Sym, Sym]:
    """Each product of what varies, with its coefficient, which is left as it stands."""
    if not any(part.has(*varying) for part in _unknowns(value)):
        return {sympy.S.One: value}
    if value.is_Add:
        terms = [term for part in value.args for term in multiplied_out(part, *varying).items()]
    elif value.is_Mul or (value.is_Pow and value.exp.is_Integer and value.exp > 1):
        first, rest = value.as_two_terms() if value.is_Mul else (value.base, value.base ** (value.exp - 1))
        pairs = product(multiplied_out(first, *varying).items(), multiplied_out(rest, *varying).items())
        terms = [(u * v, a * b) for (u, a), (v, b) in pairs]
    else:
        return {value: sympy.S.One}
    gathered = defaultdict(list)
    for part, coefficient in terms:
        gathered[part].append(coefficient)
    return {part: sympy.Add(*coefficients) for part, coefficients in gathered.items()}


def canonical(value: Sym) -> Sym:
    """One spelling for each logarithm, absolute value and binomial coefficient, so that equal ones cancel."""
    if not any(part.has(sympy.log, sympy.Abs, sympy.binomial) for part in _unknowns(value)):
        return value
    value = value.replace(sympy.log, lambda inside: sympy.expand_log(sympy.log(_factored(inside))))
    value = value.replace(sympy.Abs, lambda inside: sympy.Abs(_factored(inside)))
    return value.replace(
        sympy.binomial, lambda n, k: sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial(n - k))
    )


def is_zero(value: Sym) -> bool:
    """Multiplies out over a common denominator, with whatever is not arithmetic as an unknown.

    `sympy.cancel` would do, but it looks for common factors at every step, which takes most of its time.
    """
    if any(part.is_Pow and part.exp.is_Add for part in _unknowns(value)):
        value = sympy.expand_power_exp(value)
    unknowns = _unknowns(value)
    if any(part.has(sympy.nan, sympy.zoo) for part in unknowns):
        return False
    ring, *generators = _ring(len(unknowns) // 8 * 8 + 8)

    def multiplied(factors: Counter[Sym]) -> Sym:
        return sympy.prod((factor**power for factor, power in factors.items()), ring.one)

    @cache
    def fraction(part: Sym) -> tuple[Sym, Counter[Sym]]:
        """A polynomial, and the factors below it."""
        if part.is_Rational:
            return ring(part.p), Counter({ring(part.q): 1} if part.q > 1 else {})
        if part in unknowns:
            return generators[unknowns.index(part)], Counter()
        if part.is_Pow:
            (top, below), power = fraction(part.base), abs(int(part.exp))
            if part.exp < 0:
                if not top:
                    raise ZeroDivisionError(f"{part.base} is 0")
                top, below = multiplied(below), Counter([top])
            return top**power, Counter({factor: times * power for factor, times in below.items()})
        tops, belows = zip(*map(fraction, part.args), strict=True)
        if part.is_Mul:
            return sympy.prod(tops), reduce(operator.add, belows)
        common = reduce(operator.or_, belows)
        return sum(top * multiplied(common - below) for top, below in zip(tops, belows, strict=True)), common

    top, _ = fraction(value)
    if top and any(part.is_number for part in unknowns):  # the ring does not know that √2 × √2 is 2
        return bool(
            top.as_expr(
                *(p if p.is_number else sympy.Dummy() for p in unknowns), *ring.symbols[len(unknowns) :]
            )
            == 0
        )
    return not top


@cache
def _ring(size: int) -> tuple[Sym, ...]:
    """Making a ring is slow, so they come in a few sizes."""
    return tuple(sympy.ring(sympy.symbols(f"u:{size}"), sympy.ZZ))


@lru_cache(maxsize=256)
def _factored(value: Sym) -> Sym:
    return sympy.factor(value)


@lru_cache(maxsize=8192)
def _unknowns(value: Sym) -> tuple[Sym, ...]:
    """The parts that are not arithmetic."""
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer):
        return tuple(dict.fromkeys(unknown for part in value.args for unknown in _unknowns(part)))
    return () if value.is_Rational else (value,)
