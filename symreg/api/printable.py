"""Anything that can be shown or saved: a solution, a derivation or a practice sheet."""

import os
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from symreg.core.blocks import Document
from symreg.render import formats
from symreg.render.files import write_whole
from symreg.render.screen import Screen, encoding_of
from symreg.render.text import render_text


class Printable(ABC):
    @property
    @abstractmethod
    def document(self) -> Document: ...

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    @property
    def has_error(self) -> bool:
        """Whether marking found an error."""
        return False

    def render(self, format: str = "text") -> str:
        return (
            formats.json_text(self.to_dict()) if format == "json" else formats.render(self.document, format)
        )

    def to_bytes(self, format: str = "text") -> bytes:
        """One file that is complete in itself, figures and all."""
        if format == "pdf":
            from symreg.render.pdf import render_pdf

            return render_pdf(self.document)
        if format == "markdown":
            from symreg.render.markdown import with_figures_inside

            return with_figures_inside(self.document).encode()
        # In JSON, the escape for a byte that was not valid text is read back as the same character.
        return self.render(format).encode(errors="backslashreplace")

    def show(self, format: str = "text") -> None:
        """Prints to standard output. Text suits the terminal; the other formats are always UTF-8."""
        import click

        if format == "text":
            screen = Screen.of(sys.stdout)
            click.echo(render_text(self.document, screen), nl=False, color=screen.colour)
        elif format == "pdf" and not sys.stdout.isatty() and hasattr(sys.stdout, "buffer"):
            click.echo(self.to_bytes(format), nl=False)
        else:
            written = self.render(format)
            as_bytes = hasattr(sys.stdout, "buffer")
            click.echo(written.encode(errors="backslashreplace") if as_bytes else written, nl=False)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Saves in the format of the file's extension. Markdown's figures are saved beside it."""
        target = Path(path).expanduser()
        format = format or formats.format_of(target)
        if format != "markdown":
            write_whole(target, self.to_bytes(format))
            return
        from symreg.render.markdown import with_figures_beside

        for file, content in with_figures_beside(self.document, target).items():
            write_whole(file, content)

    def save_plots(self, path: str | os.PathLike[str]) -> None:
        """Saves all the plots, side by side, as one .png, .svg or .pdf picture."""
        from symreg.render.pictures import contact_sheet

        target = Path(path).expanduser()
        write_whole(target, contact_sheet(self.document, target.suffix.lower()))

    def __str__(self) -> str:
        """The working, in letters that `print` can write."""
        return render_text(self.document, Screen(encoding=encoding_of(sys.stdout)))

    def _repr_markdown_(self) -> str:
        """Jupyter typesets this."""
        return self.to_bytes("markdown").decode()
