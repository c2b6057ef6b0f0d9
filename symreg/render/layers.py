"""What a chart is made of: dots, strokes, patches and words, which matplotlib and pgfplots both draw."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from symreg.render.axes import Axis

Array: TypeAlias = NDArray[np.float64]
Marker: TypeAlias = Literal["circle", "square", "triangle", "diamond", "pentagon", "leftward", "rightward"]
Dashes: TypeAlias = Literal["solid", "dashed", "dotted", "dashdotted"]

INK, BLUE, RED, GREY = "1b1b1f", "1f4e79", "b3261e", "777777"
_MOST_KEYS = 12


@dataclass(frozen=True)
class Dots:
    x: Array
    y: Array
    colour: str = INK
    name: str = ""
    marker: Marker = "circle"
    size: float = 4.5  # points across


@dataclass(frozen=True)
class Stroke:
    """A gap is written as NaN."""

    x: Array
    y: Array
    colour: str = BLUE
    name: str = ""
    dashes: Dashes = "solid"
    width: float = 1.4


@dataclass(frozen=True)
class Patch:
    x: Array
    y: Array
    colour: str
    name: str = ""
    hatched: bool = False
    outlined: bool = False


@dataclass(frozen=True)
class Words:
    x: Array
    y: Array
    text: str
    colour: str = INK
    name: str = ""


Layer: TypeAlias = Dots | Stroke | Patch | Words


@dataclass(frozen=True)
class Chart:
    """Layers lie in the unit square, so that no backend meets a number too large or too fine for it."""

    along: Axis
    up: Axis
    layers: tuple[Layer, ...]
    height: float = 1  # as a share of the usual

    @property
    def slanted(self) -> bool:
        """Whether the labels along the bottom would run into each other if they were level."""
        along, up = (
            max((len(label) for _, label in axis.ticks), default=0) for axis in (self.along, self.up)
        )
        return (along + 1) * len(self.along.ticks) + up > 56

    @property
    def key(self) -> list[int]:
        """Which layers are named in the key: only so many that it leaves room for the plot."""
        return [index for index, layer in enumerate(self.layers) if layer.name][:_MOST_KEYS]

    @property
    def key_columns(self) -> int:
        names = [self.layers[index].name for index in self.key]
        if sum(len(name) + 6 for name in names) <= 64:
            return max(1, len(names))
        return max(1, min(64 // (max(map(len, names)) + 6), -(-len(names) // 2)))

    @property
    def texts(self) -> list[str]:
        ticks = [label for axis in (self.along, self.up) for _, label in axis.ticks]
        return [self.along.name, self.up.name, *ticks, *(layer.name for layer in self.layers)]
