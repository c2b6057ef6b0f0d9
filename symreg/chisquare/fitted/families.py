"""The distributions that can be fitted: their parameters, how each is estimated, and their probabilities."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Expression, formula
from symreg.core.sheets import Domain, Sheet, define
from symreg.reading.numbers import read_number

POSITIVE, UNIT = Domain.POSITIVE, Domain.UNIT

GROUPED = Sheet(
    define("midpoint", "x", "value that stands for each class"),
    define("mean", "x̄", "mean", "sum(observed*midpoint)/n"),
    define(
        "variance", "s^2", "sample variance",
        "(sum(observed*midpoint^2) - sum(observed*midpoint)^2/n)/(n - 1)", Domain.NONNEGATIVE,
    ),
    define("sd", "s", "sample standard deviation", "sqrt(variance)", Domain.NONNEGATIVE),
)  # fmt: skip

# σ, when μ is given and so costs no degree of freedom.
SIGMA_ABOUT_MU = {
    "midpoint": "sqrt(sum(observed*(midpoint - mu)^2)/n)",
    "score": "sqrt(sum((score - mu)^2)/n)",
}


def _rate(written: str) -> Expression:
    """Python's parser will not take `lambda` as a name."""
    return formula(written, rate="lambda")


@dataclass(frozen=True)
class Family:
    name: str  # with its article
    parameters: Sheet  # each one's formula is its estimate
    spellings: Mapping[str, str]  # each name that a parameter may be given by, and its key
    in_order: tuple[str, ...] = ()  # the keys of values given without names
    point: Expression | None = None  # P(X = value), for whole numbers
    below: Expression | None = None  # P(X < cut)
    quantile: Expression | None = None  # the cut that has this much `below` it
    least: int | None = 0


def _spelled(**names: str) -> dict[str, str]:
    return {name: key.rstrip("_") for key, spellings in names.items() for name in spellings.split()}


_CHANCE = "probability of success"
_MEAN = "mean mu μ"

POISSON = Family(
    "a Poisson",
    Sheet(define("lambda", "λ", "mean of the Poisson distribution", "mean", POSITIVE)),
    _spelled(lambda_=f"lambda λ m rate {_MEAN}"),
    ("lambda",),
    point=_rate("exp(-rate)*rate^value/factorial(value)"),
)
BINOMIAL = Family(
    "a binomial",
    Sheet(
        define("trials", "N", "number of trials", domain=Domain.COUNT),
        define("p_hat", "p", _CHANCE, "mean/trials", UNIT),
    ),
    _spelled(trials="n trials size", p_hat="p prob π"),
    ("trials", "p_hat"),
    point=formula("choose(trials, value)*p_hat^value*(1 - p_hat)^(trials - value)"),
)
GEOMETRIC = Family(
    "a geometric",
    Sheet(define("p_hat", "p", _CHANCE, "1/mean", UNIT)),
    _spelled(p_hat="p prob π"),
    ("p_hat",),
    point=formula("p_hat*(1 - p_hat)^(value - 1)"),
    least=1,
)
GEOMETRIC_FROM_ZERO = Family(
    GEOMETRIC.name,
    GEOMETRIC.parameters.using({"p_hat": "1/(mean + 1)"}),
    GEOMETRIC.spellings,
    point=formula("p_hat*(1 - p_hat)^value"),
)
NORMAL = Family(
    "a normal",
    Sheet(
        define("mu", "μ", "mean of the normal distribution", "mean"),
        define("sigma", "σ", "standard deviation of the normal distribution", "sd", POSITIVE),
    ),
    _spelled(mu=_MEAN, sigma="sd sigma σ s", sigma2="variance var sigma2 sigma^2 σ² σ^2"),
    below=formula("z_lower(z)"),
    quantile=formula("mu + z*sigma"),
    least=None,
)
EXPONENTIAL = Family(
    "an exponential",
    Sheet(define("lambda", "λ", "rate of the exponential distribution", "1/mean", POSITIVE)),
    _spelled(lambda_="rate lambda λ", mu=f"{_MEAN} theta θ scale"),
    below=_rate("1 - exp(-(rate*cut))"),
    quantile=_rate("-ln(1 - below)/rate"),
)
UNIFORM = Family(
    "a uniform",
    Sheet(
        define("lowest", "a", "least possible value", "smallest(score)"),
        define("highest", "b", "greatest possible value", "largest(score)"),
    ),
    _spelled(lowest="a min low", highest="b max high"),
    ("lowest", "highest"),
    quantile=formula("lowest + below*(highest - lowest)"),
    least=None,
)

# A parameter may be given by way of another: the other's key, and then the parameter's own formula.
STAND_INS = {
    (NORMAL.name, "sigma2"): (
        define("sigma2", "σ^2", "variance under H₀", domain=POSITIVE),
        "sigma",
        "sqrt(sigma2)",
    ),
    (EXPONENTIAL.name, "mu"): (define("mu", "μ", "mean under H₀", domain=POSITIVE), "lambda", "1/mu"),
}

_FAMILIES = {
    name: family
    for names, family in (
        ("poisson po pois", POISSON),
        ("binomial binom bin b", BINOMIAL),
        ("geometric geom geo", GEOMETRIC),
        ("normal gaussian norm n", NORMAL),
        ("exponential exp", EXPONENTIAL),
        ("uniform rectangular unif u", UNIFORM),
    )
    for name in names.split()
}
_FIT = re.compile(
    r"(?:(discrete|continuous)[\s_-]*)?([a-z]+)(?: distribution)?(?:\s*[(\[](.*)[)\]]|[\s,]+(.*=.*))?",
    re.IGNORECASE | re.DOTALL,
)
_BETWEEN_PARAMETERS = re.compile(r"[,;]|(?<=[\d%])\s+(?=[^\W\d])")
# Books write both N(μ, σ) and N(μ, σ²), but these two spellings leave no doubt.
_PLAIN_NORMAL = re.compile(r"([^,;=]+)[,;]\s*(?:([\d.]+)(?:²|\^2)|(1))\s*")


@dataclass(frozen=True)
class Fit:
    family: Family
    given: Mapping[str, Fraction]
    discrete: bool | None = None  # as stated, for the uniform distribution
    from_data: bool = False  # the values given are the user's own estimates
    divisor_n: bool = False  # for the variance, as some courses have it

    @property
    def estimable(self) -> int:
        return sum(quantity.formula is not None for quantity in self.family.parameters.values())


def read_fit(typed: object) -> Fit:
    """poisson, Po(2.5), binomial(n=6, p=1/5), normal(mean=50, sd=10)"""
    match = _FIT.fullmatch(str(typed).strip())
    family = match and _FAMILIES.get(match[2].casefold())
    if not match or not family:
        raise InputError(
            f"--fit: cannot read {str(typed)!r}. Choose poisson, binomial, geometric, normal, exponential or "
            'uniform, with any known parameters in brackets: "binomial(n=6, p=1/5)".'
        )
    usual = {key: name for name, key in reversed(list(family.spellings.items()))}
    known = " or ".join(f"{name}=…" for name in reversed(usual.values()))
    given: dict[str, Fraction] = {}
    parameters = match[3] or match[4] or ""
    if family is NORMAL and (plain := _PLAIN_NORMAL.fullmatch(parameters)):
        parameters = f"mean={plain[1]}, sd={plain[2] or plain[3]}"
    for position, part in enumerate(filter(str.strip, _BETWEEN_PARAMETERS.split(parameters))):
        name, _, value = (side.strip() for side in part.rpartition("="))
        key = (
            family.spellings.get(name.casefold()) if name else dict(enumerate(family.in_order)).get(position)
        )
        if key is None:
            raise InputError(f"--fit: cannot place {part.strip()!r}. Name each parameter, as {known}")
        if key in given or {key, *given} in (
            {"sigma", "sigma2"},
            {"lambda", "mu"},
            {"mu", "sigma", "sigma2"},
        ):
            raise InputError(f"--fit: {part.strip()!r} gives a parameter for the second time.")
        given[key] = _checked(family, key, read_number(value, f"--fit, {usual[key]}"), usual[key])
    if given.keys() == {"lowest", "highest"} and given["lowest"] >= given["highest"]:
        raise InputError("--fit: a uniform distribution needs a below b.")
    return Fit(family, given, match[1].casefold() == "discrete" if match[1] else None)


def _checked(family: Family, key: str, value: Fraction, name: str) -> Fraction:
    quantity = family.parameters.get(key) or STAND_INS[family.name, key][0]
    if not quantity.domain.holds(value) or (quantity.domain is UNIT and value in (0, 1)):
        raise InputError(f"--fit: {name} must be {quantity.domain.value}, not {value}.")
    return value
