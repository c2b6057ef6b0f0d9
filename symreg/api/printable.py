"""Anything that can be shown or saved: a solution, a derivation or a practice sheet."""

import json
import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from symreg.core.blocks import Document
from symreg.render import formats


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
        if format == "json":
            return json.dumps(self.to_dict(), ensure_ascii=False, indent=2) + "\n"
        return formats.render(self.document, format)

    def save(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        Path(path).write_text(self.render(format or formats.FORMAT_OF_SUFFIX[Path(path).suffix]), "utf-8")

    def __str__(self) -> str:
        return self.render()
