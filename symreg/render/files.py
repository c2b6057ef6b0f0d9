"""Saving that leaves a file either as it was or complete."""

import os
import shutil
from pathlib import Path

from symreg.core.errors import InputError


def write_whole(path: Path, content: bytes) -> None:
    try:
        if path.is_dir():
            raise InputError(f"Cannot save to {path}: it is a folder. Give the name of a file.")
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a pipe or a device, which must not be replaced
        else:
            _replace(Path(os.path.realpath(path)), content)
    except FileNotFoundError:
        raise InputError(f"Cannot save to {path}: there is no folder {path.parent}. Make it first.") from None
    except PermissionError:
        advice = "Close it if it is open in another program, or choose another place."
        raise InputError(f"Cannot save to {path}: permission is denied. {advice}") from None
    except OSError as error:
        raise InputError(f"Cannot save to {path}: {(error.strerror or str(error)).lower()}.") from None


def _replace(target: Path, content: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError
    draft = target.with_name(f".symreg-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
