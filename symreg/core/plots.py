"""What each kind of figure shows, as plain floats. Names are users' text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from symreg.core.columns import Floats


@dataclass(frozen=True)
class Curve:
    x: Floats
    y: Floats
    name: str = ""


@dataclass(frozen=True)
class Band:
    x: Floats
    low: Floats
    high: Floats
    name: str


@dataclass(frozen=True)
class ScatterPlot:
    x_name: str
    y_name: str
    x: Floats
    y: Floats
    curves: tuple[Curve, ...] = ()
    bands: tuple[Band, ...] = ()
    fitted: Floats | None = None  # draws in each residual
    groups: tuple[tuple[str, Floats], ...] = ()  # a name and a 0/1 mask for each kind of marker


@dataclass(frozen=True)
class ResidualPlot:
    x_name: str
    x: Floats
    residuals: Floats
    joined: bool = False  # for residuals in order


@dataclass(frozen=True)
class NormalPlot:
    residuals: Floats


@dataclass(frozen=True)
class CountsPlot:
    name: str
    classes: tuple[str, ...]
    observed: tuple[float, ...]
    expected: tuple[float, ...]


@dataclass(frozen=True)
class HeatPlot:
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    residuals: tuple[tuple[float, ...], ...]
    row_name: str = ""
    column_name: str = ""


@dataclass(frozen=True)
class DensityPlot:
    name: str  # of the statistic
    curve: Curve
    reject_below: float | None
    reject_above: float | None
    statistic: float | None  # may lie far beyond the curve


Plot: TypeAlias = ScatterPlot | ResidualPlot | NormalPlot | CountsPlot | HeatPlot | DensityPlot
