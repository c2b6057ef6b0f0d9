"""The `derive` command."""

from difflib import get_close_matches
from typing import TYPE_CHECKING, Annotated, Any

from symreg.api.commands import with_choices_checked
from symreg.api.options import Option, options_of
from symreg.api.printable import Printable
from symreg.core.blocks import Document, Prose, Section, Table
from symreg.core.errors import InputError
from symreg.core.expressions import names_in
from symreg.core.markup import listed, text
from symreg.core.maths import variable
from symreg.derivations import TOPICS, proof_of
from symreg.reading.lists import read_items
from symreg.reading.numbers import quoted
from symreg.render.formats import NOTATIONS, with_notation
from symreg.render.linear import linear
from symreg.render.records import section_records

if TYPE_CHECKING:
    from symreg.core.proofs import Proof
    from symreg.derivations.functions import DerivedFunction


class Derivation(Printable):
    """A proof, and the formulas that it arrives at."""

    def __init__(self, document: Document, proof: "Proof | None" = None, cancels: bool = False) -> None:
        self._document, self._proof, self._cancels = document, proof, cancels

    def __repr__(self) -> str:
        return f"<Derivation: {self._document.title}>"

    @property
    def document(self) -> Document:
        return self._document

    @property
    def formulas(self) -> dict[str, str]:
        """Each result by its key: {"b1": "Sxy/Sxx", …}."""
        proof = self._proof
        return {key: linear(proof.math(proof.formulas[key])) for key in proof.results} if proof else {}

    def lambdify(self, key: str) -> "DerivedFunction":
        """The formula for `key` as a numpy function of named arguments.

        It takes the names in the formula, or the sums or data that they come from: the slope is
        f(Sxy=…, Sxx=…) or f(x=…, y=…). Data run along the last axis, and the other axes broadcast.
        """
        from symreg.derivations.functions import DerivedFunction

        proof, key = self._proof, str(key)
        if proof and (key in proof.results or (key in proof.sheet and proof.sheet[key].formula)):
            return DerivedFunction(proof, key, self._cancels)
        advice = (
            f"Its results are {', '.join(self.formulas)}." if self.formulas else "Try the topic 'simple'."
        )
        raise InputError(f"This derivation has no formula for {key!r}. {advice}")

    def to_dict(self) -> dict[str, Any]:
        return {"version": 1, "formulas": self.formulas, "sections": section_records(self.document)}


def _contents() -> Document:
    rows = tuple(((name,), (topic.title,)) for name, topic in TOPICS.items())
    how = "Give a topic, or a model of your own such as y = a*x + b/x."
    table = Table((("Topic",), ("What it proves",)), rows, labels=2)
    return Document("Derivations", (Section((), (table, Prose((how,)))),))


def _topic_named(typed: str) -> str:
    name = "-".join(typed.casefold().replace("_", " ").replace("–", " ").split())
    if name in TOPICS:
        return name
    near = get_close_matches(name, TOPICS) or [
        key for key, each in TOPICS.items() if name in each.title.casefold()
    ]
    advice = f"Did you mean {' or '.join(near)}?" if near else f"The topics are {', '.join(TOPICS)}."
    raise InputError(f"There is no topic {quoted(typed)}. {advice} A model needs = or ~.")


def _model(source: str, variables: object, notation: str) -> Derivation:
    from symreg.derivations.models import equation_of
    from symreg.regression.derived_equations import model_proof

    model = equation_of(source, None if variables is None else read_items(variables, "--variables"))
    proof = model_proof(model.response, model.curve, model.parameters)
    names = dict.fromkeys((*names_in(model.curve), *names_in(model.response)))
    opening = text(
        "The model is ${y} = {curve}$. The data give {columns}, and each sum runs over their rows.",
        y=proof.math(model.response),
        curve=proof.math(model.curve),
        columns=listed([variable(name) for name in names if name not in model.parameters]),
    )
    document = Document("Normal equations", (Section((), (Prose(opening), *proof.blocks)),))
    return Derivation(with_notation(document, notation), proof, cancels=True)


def derive(
    topic: Annotated[
        str | None,
        Option(
            "Topic or model",
            "A topic, or a model. With neither, the topics are listed.",
            "TOPIC",
            kind="argument",
        ),
    ] = None,
    *,
    variables: Annotated[
        object,
        Option("Variables", "The names in an equation that are data, not parameters.", "NAMES"),
    ] = None,
    notation: Annotated[str, Option("Notation", "How coefficients are written.", choices=NOTATIONS)] = "b",
) -> Derivation:
    """Prove a formula, with each line checked by SymPy.

    Example: symreg derive simple
    """
    notation = with_choices_checked({"notation": notation}, options_of(derive))["notation"] or "b"
    typed = "" if topic is None else str(topic).strip()
    if set(typed) & set("=~"):
        return _model(typed, variables, notation)
    if variables is not None:
        raise InputError('--variables goes with an equation, such as "q = a + b/p".')
    if not typed:
        return Derivation(_contents())
    name = _topic_named(typed)
    document = Document(TOPICS[name].title, proof_of(name).sections)
    return Derivation(with_notation(document, notation), proof_of(name), TOPICS[name].cancels)
