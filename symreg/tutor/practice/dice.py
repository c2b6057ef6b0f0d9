"""Random choices that a seed fixes on every machine.

Python promises a stable sequence only from `random()`, and libm differs between machines, so
everything here is built from that one call with whole numbers and fractions.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


class Dice:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed).random
        self._decks: dict[Sequence[Any], list[Any]] = {}

    def between(self, low: int, high: int) -> int:
        return low + int(self._random() * (high - low + 1))

    def pick(self, items: Sequence[T]) -> T:
        return items[self.between(0, len(items) - 1)]

    def deal(self, items: tuple[T, ...]) -> T:
        """Like `pick`, but nothing comes again until all have come."""
        deck: list[T] = self._decks.get(items) or self.shuffled(items)
        self._decks[items] = deck
        return deck.pop()

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def noise(self) -> Fraction:
        """Bell-shaped, with mean 0 and standard deviation close to 1."""
        return Fraction(sum(self.between(-1000, 1000) for _ in range(3)), 1000)

    def counts(self, total: int, weights: Sequence[Fraction | int]) -> list[int]:
        """`total` subjects, each falling into a class with chance in proportion to its weight."""
        limits = [float(Fraction(limit) / sum(weights)) for limit in accumulate(weights)]
        draws = [self._random() for _ in range(total)]
        below = [sum(draw < limit for draw in draws) for limit in limits]
        return [high - low for low, high in zip([0, *below], below, strict=False)]

    def balanced(self, size: int, reach: int, *against: Sequence[int]) -> list[int]:
        """Small whole numbers, not all 0, whose sum and whose product with each of `against` is 0."""
        while True:
            values = [self.between(-reach, reach) for _ in range(size - 1)]
            values.append(-sum(values))
            crossed = (sum(a * b for a, b in zip(values, other, strict=True)) for other in against)
            if abs(values[-1]) <= reach and any(values) and not any(crossed):
                return values
