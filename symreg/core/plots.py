"""What each kind of figure shows. Names are users' text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from symreg.core.columns import Column, Floats

# A column is taken as it is, so that a terminal can draw a small problem without importing numpy.
Series: TypeAlias = "Column | Floats | Sequence[float]"

MOST_SKETCHED = 2000  # points; beyond that, a plot made of characters shows nothing


@dataclass(frozen=True)
class Curve:
    x: Series
    y: Series
    name: str = ""


@dataclass(frozen=True)
class Band:
    x: Series
    low: Series
    high: Series
    name: str


@dataclass(frozen=True)
class ScatterPlot:
    x_name: str
    y_name: str
    x: Series
    y: Series
    curves: tuple[Curve, ...] = ()
    bands: tuple[Band, ...] | Callable[[], tuple[Band, ...]] = ()  # a terminal never calls for them
    fitted: Series | None = None  # draws in each residual
    groups: tuple[tuple[str, Series], ...] = ()  # a name and a 0/1 mask for each kind of marker


@dataclass(frozen=True)
class ResidualPlot:
    x_name: str
    x: Series
    residuals: Series
    joined: bool = False  # for residuals in order


@dataclass(frozen=True)
class NormalPlot:
    residuals: Series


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
    shaded_below: float | None
    shaded_above: float | None
    statistic: float | None  # may lie far beyond the curve
    rejection: bool = True  # otherwise what is shaded is the statistic's tail area


Plot: TypeAlias = ScatterPlot | ResidualPlot | NormalPlot | CountsPlot | HeatPlot | DensityPlot
