"""Seeded questions that combine the options of regress and correlate, and what must hold for any of them."""

import random
import re
from decimal import Decimal

import symreg
from symreg.render.formats import NOTATIONS
from tests.readback import calculate, check_line

FORMATS = ["text", "markdown", "latex", "html", "json"]
LINES = ["y ~ x", "y ~ x", "y ~ x", "y = a + b*x", "y = m*x + c", "log(y) ~ x", "y ~ sqrt(x)", "1/y ~ log(x)"]
MODELS = [
    *["y ~ 0 + x", "y ~ x + I(x^2)", "y = a*x + b/x", "y = a + b*x + c*x^2", "y = 2 + b*x", "y + z ~ x"],
    *[
        "y ~ x + w",
        "y ~ x*g",
        "y ~ g",
        "y ~ 0 + g + x",
        "y ~ x*w",
        "x ~ y",
        "y + z ~ x + w",
        "sqrt(y) ~ x + w + z",
    ],
]
CURVES = ["y = a*exp(b*x)", "y = a*x^b", "y = a*b^x", "y = a*x/(b + x)", "y = 1/(a + b*x)", "y = k*x^n"]
CODES = [
    "auto",
    "u = (x - 3)/2",
    "u = 10 - x",
    ["u = x - 4", "v = (y - 10)/5"],
    "v = (5 - y)/2",
    "v = log10(y)",
    "v = w - 4",
    "u = y/10",
]
STYLES = [{}] * 6 + [{"digits": n} for n in (1, 2, 3, 8, 30)] + [{"places": n} for n in (0, 1, 2, 6, 25)]
# These choose what is shown or added, and so leave every other value as it was.
NEUTRAL = ["method", "diagnostics", "both_lines", "versus", "at", "notation", "derive", "digits", "places"]
NUMBER = r"\|?−?\d+(?:\.\d+)?(?: × 10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+|/\d+)?\|?"
COMPARISON = re.compile(rf"(?:^|≈ |= |and )({NUMBER}) ([<>≤≥]) ({NUMBER})(?=, so| and)")


def data_of(rng):
    n = rng.choice([2, 3, 4, 5, 5, 6, 6, 7, 8, 9, 12])
    x = rng.choice([list(range(1, n + 1)), *([rng.randint(1, top) for _ in range(n)] for top in (4, 12, 30))])
    slope = rng.choice([-1, 0, 1, 3])
    y = [40 + slope * each + rng.randint(-6, 6) for each in x]
    w, z = ([rng.randint(1, 15) for _ in x] for _ in "wz")
    match rng.randrange(20):
        case 0:
            x = [3] * n
        case 1:
            y = [7] * n
        case 2:
            y = [70 + slope * each for each in x]
        case 3:
            w = [2 * each for each in x]
        case 4:
            y = [each - 40 for each in y]
        case 5:
            x = [2000 + each for each in x]
        case 6:
            y = [Decimal(each) / 100000 for each in y]
        case 7 | 8:
            y = [Decimal(each * 10 + rng.randrange(10)) / 100 for each in y]
    return {"x": x, "y": y, "w": w, "z": z, "g": [*("pq" * n)][:n]}


def some(rng, chance, **choices):
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < chance}


def regression(rng):
    model = rng.choice(rng.choice([LINES, LINES, MODELS, MODELS, CURVES]))
    used = [name for name in "xywzg" if re.search(rf"\b{name}\b", re.split("[~=]", model)[1])]
    points = [
        ", ".join(f"{name}={'q' if name == 'g' else rng.choice([2, 4.5, 7, 40])}" for name in used)
        for _ in range(rng.choice([1, 1, 2, 3]))
    ]
    named = re.findall(r"\b[abckmn]\b", model) or ["b0", "b1", "b1"]
    options = {"model": model} | some(rng, 0.5, at=[points[0] if model in CURVES else "; ".join(points)])
    options |= some(rng, 0.25, code=CODES, null=[f"{name}={rng.choice([1, -2, 0.5])}" for name in named])
    options |= some(rng, 0.15, weights=["w", "1/x"])
    if model in CURVES:
        return options | some(rng, 0.5, linearize=[True])
    if model in LINES and rng.random() < 0.15:
        return options | {"deming": rng.choice([1, 4])}
    if model in LINES and rng.random() < 0.3:
        options |= {"both_lines": True} | some(rng, 0.4, at=["y=38", "x=2, y=38, 45"])
    smaller = (
        [model.split("~")[0] + right for right in ("~ 1", "~ x", "~ 0 + x")] if "~" in model else ["y ~ 1"]
    )
    options |= some(rng, 0.25, method=["deviations", "sums", "matrix"], diagnostics=[True])
    return options | some(rng, 0.15, versus=smaller, select=["forward", "backward", "stepwise", "best"])


def correlation(rng):
    options = {"model": rng.choice(["y ~ x", "y ~ x", "log(y) ~ x", "y ~ x + w", "y ~ x + w + z"])}
    if rng.random() < 0.4:
        return options | {"rank": True} | some(rng, 0.4, test=["exact", "t"])
    if rng.random() < 0.25:
        rows = [[rng.choice([0, 0, 1, 4, 9]) for _ in range(3)] for _ in range(2)]
        options = {"data": None, "table": rows, "rows": "10-20 20-30", "cols": "0-5 5-10 10-20"}
    return options | some(rng, 0.3, null=[0.5, -0.9], method=["deviations", "sums"])


def question(seed):
    rng = random.Random(seed)
    command, own = rng.choice([(symreg.regress, regression)] * 4 + [(symreg.correlate, correlation)])
    options = {"data": data_of(rng)} | own(rng) | rng.choice(STYLES)
    options |= some(rng, 0.3, alternative=["less", "greater"], alpha=["0.01", "0.2"], notation=NOTATIONS)
    return command, options | some(rng, 0.05, derive=[True])


def blocks_of(solution):
    return [block for section in solution.to_dict()["sections"] for block in section["blocks"]]


def false_lines(solution):
    for block in blocks_of(solution):
        line = block.get("text", "")
        # To one digit 12.7 is 10, whose 0 the calculator would take to be significant.
        if block["kind"] == "equation" and not (solution.style.digits and re.search(r"≈ −?\d+0$", line)):
            try:
                check_line(line)
            except (AssertionError, ZeroDivisionError) as error:
                yield f"false line: {line} ({error})"
        for left, relation, right in COMPARISON.findall(line):
            gap = calculate(left)[0] - calculate(right)[0]
            if not {"<": gap < 0, ">": gap > 0, "≤": gap <= 0, "≥": gap >= 0}[relation]:
                yield f"false comparison: {line}"
            if ", so" in line and "reject" in line and ("do not reject" in line) != (relation in "<>"):
                yield f"conclusion against its comparison: {line}"


def values_of(solution):
    return {key: each["decimal"] for key, each in solution.to_dict()["values"].items()}


def differ(first, second):
    if first is None or second is None:
        return False  # where every x is the same, a line and a general model leave different keys undefined
    return abs(Decimal(first) - Decimal(second)) > abs(Decimal(first)) / 10**15 + Decimal("1e-30")


def is_rescaling(options):
    """Whether --code leaves the model as it was, so that the decoded results are those of the plain fit."""
    return "log" not in str(options["code"]) and not re.search(r"=|0 \+|/|log|sqrt", options["model"])


def effects(command, options, solution):
    """Each option changes the page, and a neutral one changes no value."""
    values, page = values_of(solution), solution.to_dict()["sections"]
    for name in sorted(options.keys() - {"model", "data", "table", "rows", "cols"}):
        try:
            without = command(**{key: value for key, value in options.items() if key != name})
        except symreg.InputError:
            continue
        if name in NEUTRAL:
            other = values_of(without)
            if changed := [key for key in values if key in other and differ(values[key], other[key])]:
                yield f"changed by {name}: {changed}"
        if name == "code" and is_rescaling(options):
            other = values_of(without)
            pairs = {
                key: key.replace("_decoded", "")
                for key in values
                if re.match(r"\w+_decoded|r2|F$|x_hat", key)
            }
            if changed := [
                key for key, plain in pairs.items() if plain in other and differ(values[key], other[plain])
            ]:
                yield f"changed by code: {changed}"
        may_be_idle = options.get("linearize") or name in ("notation", "method", "test", "digits", "places")
        if not may_be_idle and None not in values.values() and without.to_dict()["sections"] == page:
            yield f"ignored: {name}"


def found(command, options, keys):
    for key in keys:
        solution = command(**options | {"find": key, "derive": None})
        yield from false_lines(solution)
        blocks = blocks_of(solution)
        if not any(block["kind"] != "caution" for block in blocks):
            yield f"nothing found: {key}"
        lines = [block["text"] for block in blocks if block["kind"] == "equation" and block["key"]]
        if "[" not in key and ";" not in options.get("at", "") and len(set(lines)) < len(lines):
            yield f"line repeated: {key} {next(line for line in lines if lines.count(line) > 1)}"


def marked(solution, rng):
    values = {key: Decimal(value) for key, value in values_of(solution).items() if value}
    if "param_n" in solution:  # a claim about n is then about the power
        values.pop("n")
    chosen = rng.sample(sorted(values), min(len(values), 8))
    claims = {key: f"{values[key]:.6g}" for key in chosen if abs(values[key].adjusted()) < 300}
    printed = {
        block["key"]: figure.replace("−", "-")
        for block in blocks_of(solution)
        if block.get("key") in chosen
        for figure in re.findall(r"[=≈] (−?[\d.]+)$", block["text"])
    }
    for each in filter(None, (claims, printed)):
        checked = solution.check(each)
        yield from false_lines(checked)
        for key, mark in checked.to_dict()["check"]["claims"].items():
            if mark["verdict"] not in ("correct", "rounding"):
                yield f"own figure marked {mark['verdict']}: {key}={mark['given']} {mark['explanation']}"


def faults(seed, keys=3, formats=FORMATS):
    """None if the question is refused."""
    (command, options), rng = question(seed), random.Random(seed)
    try:
        solution = command(**options)
    except symreg.InputError:
        return None
    for format in formats:
        assert solution.render(format)
    asked = rng.sample(list(solution), min(keys, len(list(solution))))
    return [
        *false_lines(solution),
        *effects(command, options, solution),
        *found(command, options, asked),
        *marked(solution, rng),
    ]
