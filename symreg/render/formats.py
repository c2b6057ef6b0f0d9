"""The way in to every renderer."""

from symreg.core.blocks import Document
from symreg.core.errors import InputError
from symreg.render.text import render_text

FORMATS = ("text",)
NOTATIONS = ("b",)
FORMAT_OF_SUFFIX = {".txt": "text", ".json": "json"}


def with_notation(document: Document, notation: str) -> Document:
    return document


def render(document: Document, format: str) -> str:
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from {', '.join(FORMATS)}.")
    return render_text(document)
