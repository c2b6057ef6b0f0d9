"""What was read, as plain Python values."""

from symreg.reading.frames import read_frame
from symreg.reading.sources import Content


def selected(data, **options):
    frame = read_frame(Content(data.encode()) if isinstance(data, str) else data, **options)
    numeric = [name for name in frame.names if frame.is_numeric(name)]
    return frame.select(numeric, [name for name in frame.names if name not in numeric])


def columns_of(chosen):
    levels = {name: [each.levels[code] for code in each.codes] for name, each in chosen.categories.items()}
    return {name: list(column) for name, column in chosen.numbers.items()} | levels


def columns(data, **options):
    return columns_of(selected(data, **options))


def notes(data, **options):
    return " ".join(selected(data, **options).notes)
