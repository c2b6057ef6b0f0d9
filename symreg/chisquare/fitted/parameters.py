"""A fitted distribution's parameters, given or estimated, and the hypotheses that name it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symreg.chisquare.fitted.families import GROUPED, SIGMA_ABOUT_MU, STAND_INS, Fit
from symreg.chisquare.formulas import COUNTS, SCORES
from symreg.chisquare.goodness import Model, Sample, counted
from symreg.core.columns import Column
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import formula
from symreg.core.markup import Hole, listed, maths, text
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Domain, Sheet
from symreg.core.work import Given, Work

_HATTED = {"lambda": "λ̂", "p_hat": "p̂", "mu": "μ̂", "sigma": "σ̂", "lowest": "â", "highest": "b̂"}


@dataclass(frozen=True)
class Parameters:
    fit: Fit
    work: Work  # the data, their mean and spread, and the parameters
    estimated: Sequence[str]

    @property
    def sheet(self) -> Sheet:
        return self.work.sheet.without(*COUNTS)

    @property
    def given(self) -> dict[str, Given]:
        return {key: value for key, value in self.work.given.items() if key not in COUNTS}

    def model(self, sample: Sample, sheet: Sheet, given: dict[str, Given], kind: str = "") -> Model:
        """The hypotheses leave out what is estimated. `kind` takes the place of the family's name."""
        stated: list[Hole] = [
            maths("{key} = {value}", key=maths(self.sheet[key].symbol or key), value=constant(value))
            for key, value in self.fit.given.items()
            if key == "trials" or not self.fit.from_data
        ]
        law = text(
            "{name} distribution{known}",
            name=kind or self.fit.family.name,
            known=(" with ", *listed(stated)) if stated else (),
        )
        who, does, ending = (sample.name, "does", "s") if sample.name else ("the data", "do", "")
        return Model(
            sample,
            text("{who} follow{s} {law}", who=who, s=ending, law=law),
            text("{who} {does} not follow {law}", who=who, does=does, law=law),
            self.given | given,
            Sheet(self.sheet, sheet),
            {key: self.work[key] for key in self.sheet if key in self.work},
            self.estimated,
            len(self.estimated),
            finding=text("{who} depart{s} from {law}", who=who, s=ending, law=law),
        )


def parameters_of(fit: Fit, source: str, values: Column, observed: Sequence[int] = ()) -> Parameters:
    """`source` is "midpoint" for frequencies, or "score" for raw values."""
    sheet = fit.family.parameters
    stated = set(fit.given)
    for key in fit.given.keys() - sheet.keys():
        stand_in, parameter, written = STAND_INS[fit.family.name, key]
        sheet = Sheet(stand_in, sheet.using({parameter: written}))
        stated.add(parameter)
    estimated = [key for key in sheet if key not in stated]
    if estimated == ["sigma"]:
        sheet = sheet.using({"sigma": SIGMA_ABOUT_MU[source]})
    sheet = Sheet(
        COUNTS,
        GROUPED if source == "midpoint" else SCORES.by("sums"),
        sheet,
        *(replace(sheet[key], symbol=_HATTED[key]) for key in estimated),
        *(replace(sheet[key], formula=None) for key in fit.given),
    )
    if fit.divisor_n and (usual := sheet["variance"].formula):
        sheet = sheet.using({"variance": formula("usual*(n - 1)/n", usual=usual)})
    needed = sheet.leading_to([*stated, *estimated, "n"])
    given: dict[str, Given] = {**fit.given, "observed": counted(observed or [len(values)])}
    if source in needed:
        given[source] = values
    work = Work(sheet.only(*(key for key in sheet if key in needed)), given)
    for key in estimated:
        value, quantity = work[key], sheet[key]
        if (
            isinstance(value, Undefined | Column)
            or not quantity.domain.holds(value)
            or (quantity.domain is Domain.UNIT and value in (0, 1))
        ):
            raise InputError(
                f"Cannot fit {fit.family.name} distribution: these data give no usable estimate of the "
                f"{quantity.meaning}, as happens when they all fall in one class. Give it in --fit."
            )
    return Parameters(fit, work, estimated)


def write_parameters(page: Page, parameters: Parameters, sample: Sample, remark: str = "") -> None:
    """`remark` says what stands for each class."""
    sheet = parameters.sheet
    page.section(
        "Estimates" if len(parameters.estimated) > 1 else "Estimate" if parameters.estimated else "Parameters"
    )
    if "midpoint" in sheet:
        about = " ".join(parameters.estimated) + " mean"
        if remark:
            page.say((remark,), about)
        count = "observed_unpooled" if "observed_unpooled" in page.work else "observed"
        columns = ["midpoint", count, f"{count}*midpoint"] if "mean" in sheet else ["midpoint", count]
        if "sigma" in parameters.estimated:
            columns.append(f"{count}*midpoint^2" if "variance" in sheet else f"{count}*(midpoint - mu)^2")
        heading = "Class" if sample.name in ("", "x") else sample.name  # x heads the next column
        page.worksheet(columns, about, labels=(heading, sample.labels), untotalled=["midpoint"])
    if parameters.fit.from_data:
        page.work_out(
            *(key for key in parameters.fit.given if key != "trials"), note="estimated from the data"
        )
    page.work_out(*(key for key, quantity in sheet.items() if quantity.formula))
