"""Mathematics as MathML Core, which browsers typeset with no script and no download."""

import re
from html import escape

from symreg.core.maths import SIGMA, Accent, Atom, Fence, Math, Ratio, Root, Row, Script
from symreg.render.linear import harmless
from symreg.render.typesetting import drawn, is_tall


def mathml(math: Math, display: bool = False) -> str:
    style = ' displaystyle="true"' if display else ""
    return f"<math{style}>{_element(drawn(math, display))}</math>"


def _element(math: Math) -> str:
    match math:
        case Atom():
            return _atom(math)
        case Row(items):
            return f"<mrow>{''.join(map(_element, items))}</mrow>"
        case Ratio(top, bottom):
            return f"<mfrac>{_element(top)}{_element(bottom)}</mfrac>"
        case Root(body):
            return f"<msqrt>{_element(body)}</msqrt>"
        case Fence(body, left, right):
            start = f'<mo stretchy="{str(is_tall(body)).lower()}" lspace="0" rspace="0">'
            return f"<mrow>{start}{escape(left)}</mo>{_element(body)}{start}{escape(right)}</mo></mrow>"
        case Accent(body, accent):
            wide = accent == "hat" and not (isinstance(body, Atom) and len(body.text) == 1)
            sign = "\u0302" if wide else "ˆ" if accent == "hat" else "¯"
            above = f'<mo stretchy="{str(wide).lower()}">{sign}</mo>'
            return f'<mover accent="true" class="{accent}">{_element(body)}{above}</mover>'
        case Script(base, sub, sup):
            tag = "m" + "sub" * bool(sub) + "sup" * bool(sup) if sub or sup else "mrow"
            return f"<{tag}>{''.join(_element(part) for part in (base, sub, sup) if part)}</{tag}>"
    return _element(math.body)


def _atom(atom: Atom) -> str:
    # A token's outer spaces are trimmed unless they are unbreakable.
    text = re.sub("^ | $", "\u00a0", escape(harmless(atom.text)))
    match atom.kind:
        case "variable":
            return (
                f"<mi>{text}</mi>"
                if len(atom.text) == 1
                else _element(Row(tuple(Atom(letter, "variable") for letter in atom.text)))
            )
        case "word":
            return f'<mi mathvariant="normal">{text}</mi>'
        case "label":
            return f"<mtext>{text}</mtext>"
        case "number":
            return f"<mn>{text}</mn>"
        case "operator" | "relation":
            return f'<mo form="infix" stretchy="false">{text}</mo>'
        case "space":
            return '<mspace width="0.17em"></mspace>'
    if atom == SIGMA:
        return '<mo largeop="false" lspace="0.1em" rspace="0.12em">∑</mo>'
    after = "0.25em" if atom.text in ",:;" else "0"
    return f'<mo stretchy="false" lspace="0" rspace="{after}">{"′" if atom.text == chr(39) else text}</mo>'
