"""Mathematics and users' text in Typst. Text goes only into string literals, where nothing is markup."""

import re

from symreg.core.maths import SIGMA, Accent, Atom, Fence, Math, Ratio, Root, Row, Script, Text
from symreg.render.linear import harmless
from symreg.render.typesetting import drawn, inline_pieces, is_tall

_LONGEST_WORD = 30  # a longer one may break anywhere


def literal(text: str) -> str:
    return '"' + harmless(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def typst_text(text: Text) -> str:
    """As a block of content, [in brackets]."""
    written = []
    for piece in text:
        if isinstance(piece, str):
            written.append(
                "#" + literal(re.sub(rf"[!-~]{{{_LONGEST_WORD}}}(?=[!-~])", "\\g<0>\u200b", piece)) + ";"
            )
        else:
            written.append(
                "#sym.zws;".join(f"#box(${typst_maths(part) or 'zws'}$);" for part in inline_pieces(piece))
            )
    return f"[{''.join(written)}]"


def typst_maths(math: Math, display: bool = False) -> str:
    """Without the dollar signs."""
    return _typst(drawn(math, display))


def _typst(math: Math) -> str:
    match math:
        case Atom():
            return _atom(math)
        case Row(items):
            return " ".join(filter(None, map(_typst, items)))
        case Ratio(top, bottom):
            return f"frac({_argument(top)}, {_argument(bottom)})"
        case Root(body):
            return f"sqrt({_argument(body)})"
        case Fence(body, left, right):
            inside = f'class("opening", \\{left}) {_typst(body)} class("closing", \\{right})'
            return f"lr(\\{left} {_typst(body)} \\{right})" if is_tall(body) else inside
        case Accent(body, accent):
            letter = isinstance(body, Atom) and len(body.text) == 1
            return f"{'hat' if accent == 'hat' else 'macron' if letter else 'overline'}({_argument(body)})"
        case Script(base, sub, sup):
            scripts = "".join(
                f", {place}: {_argument(part)}" for place, part in (("b", sub), ("t", sup)) if part
            )
            return f"attach({_argument(base)}{scripts})"
    return _typst(math.body)


def _argument(math: Math) -> str:
    return _typst(math) or "zws"


def _atom(atom: Atom) -> str:
    if atom == SIGMA:
        return "total"
    match atom.kind:
        case "space":
            return "thin"
        case "word" | "label":
            return f"{'word' if atom.kind == 'word' else 'named'}(#{literal(atom.text)})"
        case "number" if re.fullmatch(r"[0-9]+(\.[0-9]+)?", atom.text):
            return atom.text
    if atom.text in ("'", "′"):
        return "attach(zws, t: prime)"
    signs = " ".join(sign if sign.isalnum() else rf"\u{{{ord(sign):x}}}" for sign in harmless(atom.text))
    if atom.kind in ("operator", "relation"):
        return f"sign({signs}, #{0.22 if atom.kind == 'operator' else 0.28}em)"
    if atom.kind == "mark":
        return f'class("normal", {signs})' + " med" * (atom.text in ",;:")
    return signs
