"""The way in to every renderer. Each is imported only when it is asked for."""

import json
from pathlib import Path
from typing import Any

from symreg.core.blocks import Document
from symreg.core.errors import InputError
from symreg.render.notation import NOTATIONS, with_notation

__all__ = ["FORMATS", "NOTATIONS", "SUFFIXES", "format_of", "json_text", "render", "with_notation"]

SUFFIXES = {
    "text": ".txt",
    "markdown": ".md",
    "latex": ".tex",
    "latex-fragment": ".tex",
    "html": ".html",
    "json": ".json",
    "pdf": ".pdf",
}
FORMATS = tuple(SUFFIXES)
_FORMAT_OF_SUFFIX = {suffix: format for format, suffix in reversed(SUFFIXES.items())} | {
    ".htm": "html",
    ".markdown": "markdown",
}


def format_of(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in (".doc", ".docx", ".odt"):
        raise InputError(f"Save as Markdown (-o answer.md), then run: pandoc answer.md -o answer{suffix}")
    if suffix in (".png", ".svg"):
        raise InputError(f"{path.name} would be a picture. To save the plots alone, use --plot {path.name}.")
    if suffix not in _FORMAT_OF_SUFFIX:
        known = ", ".join(dict.fromkeys(SUFFIXES.values()))
        raise InputError(
            f"Cannot tell the format of {str(path)!r}. End its name with one of {known}, or give --format."
        )
    return _FORMAT_OF_SUFFIX[suffix]


def json_text(record: dict[str, Any]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2) + "\n"


def render(document: Document, format: str) -> str:
    match format:
        case "text":
            from symreg.render.text import render_text

            return render_text(document)
        case "markdown":
            from symreg.render.markdown import render_markdown

            return render_markdown(document)
        case "latex" | "latex-fragment":
            from symreg.render.latex import render_fragment, render_latex

            return render_latex(document) if format == "latex" else render_fragment(document)
        case "html":
            from symreg.render.html import render_html

            return render_html(document)
        case "json":
            from symreg.render.records import section_records

            return json_text({"version": 1, "sections": section_records(document)})
        case "pdf":
            raise InputError(
                'A PDF is not text. Save it with -o answer.pdf, or in Python with .save("answer.pdf").'
            )
    raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
