"""The page on which a procedure writes its working."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

from symreg.core.blocks import Block, Caution, Equation, Figure, Prose, Section, Table
from symreg.core.columns import Column
from symreg.core.equations import inline, stated, symbolic, worked
from symreg.core.errors import Undefined
from symreg.core.expressions import Expression, Name, formula
from symreg.core.markup import Hole, listed, maths, text
from symreg.core.maths import Math, Text
from symreg.core.numbers import Number
from symreg.core.numerals import Style
from symreg.core.plots import Plot
from symreg.core.work import Work
from symreg.core.worksheets import worksheet

ALWAYS = "*"  # `about` for a block that --find keeps whatever is asked for


@dataclass
class _Draft:
    heading: Section
    blocks: list[Block] = field(default_factory=list)
    undefined: dict[str, tuple[int, list[Hole]]] = field(default_factory=dict)  # by reason


class Page:
    """Sentences are `markup.text`. `about` names the keys that a block serves, separated by spaces:
    under --find, only the blocks that serve the keys asked for, or lead to them, are written.
    """

    def __init__(self, work: Work, style: Style, find: Iterable[str] | None = None) -> None:
        self.style = style
        self._drafts = [_Draft(Section((), ()))]
        self._tabled: set[str] = set()  # the keys that some table serves
        self.excused: set[str] = set()  # the keys that the page has said have no value
        self._turn_to(work, find)

    def _turn_to(self, work: Work, find: Iterable[str] | None) -> None:
        self.work = work
        self.find = None if find is None else tuple(find)
        self._needed = None if self.find is None else work.sheet.leading_to(self.find, work.given)

    def on(self, work: Work, suffix: str = "") -> Page:
        """The same page, writing about another piece of work. `suffix` is its name in `Answer.works`."""
        other = copy(self)
        wanted = self.find and [key.removesuffix(suffix) for key in self.find]
        other._turn_to(work, wanted)
        return other

    def wants(self, about: str) -> bool:
        return self._needed is None or about == ALWAYS or not self._needed.isdisjoint(about.split())

    @property
    def sections(self) -> tuple[Section, ...]:
        kept = (draft for draft in self._drafts if draft.blocks or draft.heading.part)
        return tuple(replace(draft.heading, blocks=tuple(draft.blocks)) for draft in kept)

    def section(self, title: str | Text, /, *, part: bool = False, **holes: Hole) -> None:
        """Starts a section. One that stays empty is left out."""
        self._drafts.append(_Draft(Section(text(title, **holes), (), part)))

    def add(self, block: Block, about: str = "") -> None:
        if self.wants(about):
            self._drafts[-1].blocks.append(block)
            if isinstance(block, Table):
                self._tabled.update(about.split())

    def say(self, sentence: str | Text, /, about: str = "", **holes: Hole) -> None:
        self.add(Prose(text(sentence, **holes)), about)

    def conclude(self, sentence: str | Text, /, about: str = "", **holes: Hole) -> None:
        self.add(Prose(text(sentence, **holes), strong=True), about)

    def caution(self, sentence: str | Text, /, about: str = ALWAYS, **holes: Hole) -> None:
        self.add(Caution(text(sentence, **holes)), about)

    def figure(
        self,
        plot: Callable[[], Plot],
        caption: str | Text,
        /,
        about: str = "",
        *,
        sketch: bool = False,
        **holes: Hole,
    ) -> None:
        self.add(Figure(plot, text(caption, **holes), sketch), about)

    def symbol(self, written: str | Expression) -> Math:
        """A key, or a formula in keys, in symbols."""
        return symbolic(self.work.sheet, self._tree(written))

    def number(self, value: str | Number) -> Math:
        """A key's value, or any number, rounded as results are."""
        return self.style.numeral(self.work.number(value) if isinstance(value, str) else value).math

    def equals(self, key: str) -> Math:
        """b₁ ≈ 4.827, for use within a sentence."""
        result = self.style.numeral(self.work.number(key))
        return inline(Equation(self.symbol(key), ((result.relation, result.math),)))

    def work_out(self, *keys: str, spell_sums: bool = False, note: str | Text = ()) -> None:
        """A line for each key. Keys that the work does not have are passed over."""
        for key in keys:
            if key not in self.work or not self.wants(key):
                continue
            value, quantity = self.work[key], self.work.sheet[key]
            if isinstance(value, Undefined):
                self._undefined(key, value.reason)
                continue
            assert not isinstance(value, Column), f"{key} belongs in a worksheet"
            if quantity.formula is None or key in self.work.given:
                line = stated(self.symbol(key), value, self.style, key)
            else:
                left = self.symbol(key)
                line = worked(
                    self.work, quantity.formula, value, self.style, left, spell_sums=spell_sums, key=key
                )
            self.add(replace(line, note=text(note)) if note else line, key)

    def line(
        self,
        written: str | Expression,
        left: str | Math | None = None,
        *,
        row: int | None = None,
        show_formula: bool = True,
        spell_sums: bool = False,
    ) -> Equation:
        """Any formula that has a value, worked but not yet added. `row` works one row of its columns."""
        tree = self._tree(written)
        value = self.work.evaluate(tree)
        if isinstance(tree, Name) and tree.key not in self.work.given:
            tree = self.work.sheet[tree.key].formula or tree
        value = value[row] if isinstance(value, Column) and row is not None else value
        assert isinstance(value, Number), value
        side = None if left is None else maths(left)
        return worked(
            self.work,
            tree,
            value,
            self.style,
            side,
            row=row,
            show_formula=show_formula,
            spell_sums=spell_sums,
        )

    def worksheet(
        self,
        columns: Sequence[str | Expression],
        about: str,
        *,
        labels: tuple[Hole, Sequence[Hole]] | None = None,
        untotalled: Sequence[str | Expression] = (),
    ) -> None:
        """A table of columns (keys or formulas) with totals. `labels` is a heading and a name for each row."""
        if self.wants(about):
            trees, bare = ([self._tree(each) for each in group] for group in (columns, untotalled))
            self.add(worksheet(self.work, trees, self.style, labels, bare), about)
            self._tabled.update(tree.key for tree in trees if isinstance(tree, Name))

    def supply_missing(self, works: Mapping[str, Work]) -> None:
        """Under --find, works out whatever was asked for but has no line in the ordinary solution."""
        for suffix, work in works.items():
            page = self.on(work, suffix)
            shown = {
                block.key for draft in self._drafts for block in draft.blocks if isinstance(block, Equation)
            }
            unshown = [key for key in page.find or () if key not in shown and key in work]
            asked = [key for key in unshown if work.defined(key)]
            columns = [key for key in asked if isinstance(work[key], Column)]
            missing = [key for key in asked if key not in columns or key not in self._tabled]
            steps = (
                work.sheet.leading_to(missing, [*work.given, *filter(None, shown)]) - shown - {*work.given}
            )
            page.section("Result")
            for key in work.sheet:
                wanted = key in missing or (key in steps and work.sheet[key].symbol is not None)
                if wanted and not isinstance(work[key], Column):
                    page.work_out(key)
                elif key in missing:
                    page.worksheet([key], key, untotalled=[key])
            page.work_out(*(key for key in unshown if key not in asked and key not in self.excused))

    def _tree(self, written: str | Expression) -> Expression:
        return Name(written) if isinstance(written, str) and written in self.work.sheet else formula(written)

    def _undefined(self, key: str, reason: str) -> None:
        """Each reason is given once in a section, with all that it affects."""
        self.excused.add(key)
        draft = self._drafts[-1]
        position, symbols = draft.undefined.setdefault(reason, (len(draft.blocks), []))
        symbols.append(self.symbol(key))
        verb = "is" if len(symbols) == 1 else "are"
        sentence = text("{all} {verb} undefined: {reason}.", all=listed(symbols), verb=verb, reason=reason)
        draft.blocks[position : position + 1] = [Prose(sentence)]
