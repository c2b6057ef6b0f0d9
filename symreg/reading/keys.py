"""The names of quantities as students write them: Σxy, sum xy, xbar, x̄, RSS, R^2, slope, byx, χ²."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from symreg.core.errors import InputError

_LONGEST_NAME = 200
_MOST_LISTED = 40
_ALIKE, _NEARLY_AS_ALIKE = 0.6, 0.12

_LETTERS = {
    "\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "Σ": "sum", "∑": "sum", "χ": "chi", "Χ": "chi",
    "β": "beta", "α": "alpha", "ρ": "rho", "σ": "sigma", "ν": "nu", "φ": "phi", "μ": "mean",
}  # fmt: skip

# Each is applied to a name in lower case with its punctuation gone, in this order.
_WORDS = (
    (r"(?<=[xyde])i(?![a-w])", ""),  # Σxᵢyᵢ
    (r"squared?(?!s)|sq(?=$|adj)", "2"),
    (r"(?<=sum)of|(?<=mean)of|(?<=variance)of|(?<=deviation)of|(?<=error)of|(?<=sd)of", ""),
    (r"standarddeviation|stdev|stddev", "sd"),
    (r"standarderror|stderr(or)?", "se"),
    (r"variance", "var"),
    (r"average", "mean"),
    (r"adjusted", "adj"),
    (r"critical(value)?|crit|tab(le|ulated)?$", "critical"),
    (r"(?<=.)(value|val|statistic|stat|calc(ulated)?|obs|ratio)(?=$|b\d)", ""),
    (r"lower", "low"),
    (r"upper", "high"),
    (r"(?:beta|b)(?:hat)?(\d+)(?:hat)?", r"b\1"),
    (r"slope|gradient", "b1"),
    (r"y?intercept|constant", "b0"),
    (r"^s(?=b\d)", "se"),
)

# The keys that a spelling may stand for, of which the first that the problem has is meant.
_SPELLINGS = {
    "n": "samplesize observations pairs",
    "k": "predictors dfr dfreg dfregression dfmodel df1",
    "sum_x2": "sumxx",
    "sum_y2": "sumyy yty",
    "sum_xy": "sumyx",
    "mean_x": "xbar barx xmean",
    "mean_y": "ybar bary ymean",
    "Sxx": "ssxx ssx sumxxbar2",
    "Syy": "ssyy ssy sumyybar2",
    "Sxy": "ssxy spxy sp syx sumxxbaryybar",
    "var_x": "sx2 s2x sigmax2 sigma2x vx",
    "var_y": "sy2 s2y sigmay2 sigma2y vy",
    "sd_x": "sx sigmax",
    "sd_y": "sy sigmay",
    "cov_xy": "cov covar covyx covarxy sigmaxy",
    "b0": "a ahat alphahat ayx",
    "b1": "b bhat beta betahat byx m regressioncoefficientofyonx",
    "b_xy": "regressioncoefficientofxony",
    "b2": "c",
    "se_b0": "sea sa",
    "se_b1": "seb sb",
    "r": "rxy corr corrxy correlation correlationcoefficient pmcc pearson multipler coefficientofcorrelation",
    "r2": "coefficientofdetermination determination multipler2",
    "r2_adj": "adjr2 radj2 rbar2",
    "SST": "tss sstotal sstot ssto totalss totalvariation",
    "SSR": "ssrfull ssreg ssregression regressionss regss ssm ssmodel ess explainedss explainedvariation",
    "SSE": "rss ssres ssresid ssresidual sserror residualss errorss ssefull rssfull sume2 sumyyhat2 "
    "unexplainedvariation",
    "MSR": "msreg msregression msm",
    "MSE": "msres msresidual mserror s2 sigmahat2 sigma2hat",
    "s": "se s.e. see rse rmse rootmse sigmahat sy.x residualse",
    "df": "dof d.f. d.f degreesoffreedom nu dfe dferror dfres dfresidual df2",
    "df_total": "dft dftot",
    "t_b1 t_r": "t tb",
    "p_b1 p_F": "p",
    "p_F": "significancef sigf",
    "critical t_critical r_critical": "critical cv",
    "critical": "chi2critical criticalchi2",
    "t_critical": "criticalt",
    "F_critical": "criticalf",
    "r_critical": "criticalr",
    "probable_error": "pe p.e. p.e per",
    "y_hat": "prediction predicted predictedy estimate",
    "fitted": "yhat fittedvalues",
    "residual": "e residuals yyhat",
    "rho": "rs spearman rankcorrelation r",
    "sum_d2": "d2",
    "chi2": "chi x2",
    "chi2_yates": "yates yateschi2 correctedchi2",
    "G": "g2",
    "p_exact": "fisher exactp pfisher",
    "observed": "o fo",
    "expected": "e fe expectedcounts expectedfrequencies",
    "term": "terms contribution contributions oe2/e",
    "cramers_v": "v cramerv cramer",
    "odds_ratio": "or",
    "durbin_watson": "dw",
    "SSLF": "sslof sslackoffit lackoffit",
    "SSE_reduced": "sser rssreduced rssr sserestricted rssrestricted",
    "df_extra": "q",
    "levels": "distinct groups",
    "y_observed": "observed observedy actual",
    "e": "residual",
    "SSPE": "sspureerror pureerror",
}

# The spellings that have the variables' names in them.
_IN_LETTERS = {
    "sum_x": "sum{x}", "sum_x2": "sum{x}2 sum{x}{x}", "Sxx": "S{x}{x} SS{x}{x}", "mean_x": "{x}bar mean{x}",
    "sd_x": "sd{x} s_{x} σ{x}", "var_x": "var{x} s_{x}2 σ{x}2",
    "sum_y": "sum{y}", "sum_y2": "sum{y}2 sum{y}{y}", "Syy": "S{y}{y} SS{y}{y}", "mean_y": "{y}bar mean{y}",
    "sd_y": "sd{y} s_{y} σ{y}", "var_y": "var{y} s_{y}2 σ{y}2",
    "sum_xy": "sum{x}{y} sum{y}{x}", "Sxy": "S{x}{y} S{y}{x} SS{x}{y}", "cov_xy": "cov{x}{y} cov{y}{x}",
    "b1": "b{y}{x}", "b_xy": "b{x}{y}",
}  # fmt: skip

# Here the letter case is the meaning: S_xy is a sum, and s_xy is that sum divided.
_CASED = {"s_xy": "cov_xy", "s_{xy}": "cov_xy"}


def read_key(name: str, known: Collection[str]) -> str:
    """The key among `known` that `name` stands for. A key that is written exactly is always itself."""
    if (key := find_key(name, known)) is not None:
        return key
    spellings = {_plain(key): key for key in known}
    spellings |= {word: key for word, key in (("slope", "b1"), ("intercept", "b0")) if key in known}
    for spelling, keys in _aliases():
        spellings.setdefault(spelling, next((key for key in keys if key in known), ""))
    plain = _plain(name[:_LONGEST_NAME])
    likeness = {each: SequenceMatcher(None, each, plain).ratio() for each, key in spellings.items() if key}
    least = max(_ALIKE, max(likeness.values(), default=0) - _NEARLY_AS_ALIKE)
    close = sorted((each for each in likeness if likeness[each] >= least), key=lambda each: -likeness[each])
    if near := list(dict.fromkeys(spellings[spelling] for spelling in close))[:4]:
        advice = f"Did you mean {' or '.join(near)}?"
    elif not known:
        advice = "It has no keys."
    else:
        advice = f"The keys are {', '.join([*known][:_MOST_LISTED])}{', …' * (len(known) > _MOST_LISTED)}."
    raise InputError(f"This problem has no quantity called {name[:_LONGEST_NAME]!r}. {advice}")


def find_key(name: str, known: Collection[str]) -> str | None:
    """As `read_key`, but None for a name that stands for no key, or for several equally."""
    name = name.strip()
    if name in known:
        return name
    if f"unknown_{name}" in known:  # a letter of the question comes before the usual meaning of a or b
        return f"unknown_{name}"
    name = re.sub("^[yY]['′’][yY]$", "yty", name)
    if _CASED.get(name) in known:
        return _CASED[name]
    if name.startswith("(") and "/" not in name:  # (Σx)² is not Σx²
        return None
    if ending := re.fullmatch(r"(.+?)\s*(\[.+\])", name[:_LONGEST_NAME]):
        alike = [key for key in known if key.casefold().endswith(ending[2].casefold())]
        stems = {key[: -len(ending[2])]: key for key in alike}
        if stem := find_key(ending[1], stems):
            return stems[stem]
    plain = _plain(name[:_LONGEST_NAME])
    if re.fullmatch(r"r[\d.]+", plain):  # r31 is r13
        plain = "r" + ".".join("".join(sorted(digits)) for digits in plain[1:].split("."))
    same = [key for key in known if _plain(key) == plain]
    if len(same) > 1:
        same = [key for key in same if key[0] == name[0]]
    if same:
        return same[0] if len(same) == 1 else None
    return next((key for each, keys in _aliases() if each == plain for key in keys if key in known), None)


def key_in_letters(name: str, x: str, y: str) -> str | None:
    """The key of a sum or summary that is written in other letters: Sxy for Stg, if x is t and y is g."""
    if name.lstrip().startswith("("):
        return None
    if name.strip() in (f"s_{x}{y}", f"s_{y}{x}"):
        return "cov_xy"
    plain = _plain(name[:_LONGEST_NAME])
    spellings = ((key, each) for key, several in _IN_LETTERS.items() for each in several.split())
    return next((key for key, each in spellings if _plain(each.format(x=x, y=y)) == plain), None)


def _aliases() -> Iterator[tuple[str, list[str]]]:
    for keys, spellings in _SPELLINGS.items():
        for spelling in spellings.split():
            yield _plain(spelling), keys.split()


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    spelled = "".join(_LETTERS.get(letter, letter) for letter in unicodedata.normalize("NFKD", name))
    plain = re.sub(r"[\s_^*·×\-−–,'’\\(){}]", "", spelled.casefold())
    for pattern, replacement in _WORDS:
        plain = re.sub(pattern, replacement, plain)
    return plain
