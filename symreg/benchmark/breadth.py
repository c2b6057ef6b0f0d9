"""Every feature, timed through the command line, Python and the web page's server, at three sizes."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from symreg.api import function_of
from symreg.api.options import command_line
from symreg.benchmark.timing import SYMREG, Timed, call, duration, print_table, process
from symreg.benchmark.workloads import CLASSROOM, WORKLOADS, Workload
from symreg.core.errors import InputError

_LONG_ENOUGH = 1  # seconds; a run that takes more is not repeated


@contextmanager
def _server() -> Iterator[str]:
    with subprocess.Popen([*SYMREG, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield next(urlsplit(word).netloc for word in server.stdout.readline().split() if "://" in word)
        finally:
            server.terminate()


def _by_command(work: Workload, options: dict[str, Any], folder: Path) -> Timed[Any]:
    if "data" in options:
        (folder / "data.csv").write_text(options["data"], encoding="utf-8")
        options = {**options, "data": str(folder / "data.csv")}
    return process(
        *SYMREG, *command_line(work.command, options), "--format", work.format, "-o", str(folder / "out")
    )


def _by_python(work: Workload, options: dict[str, Any]) -> Timed[Any]:
    return call(lambda: function_of(work.command)(**options).to_bytes(work.format))


def _by_page(work: Workload, options: dict[str, Any], host: str) -> Timed[Any]:
    typed = {name: "\n".join(value) if isinstance(value, tuple) else value for name, value in options.items()}
    request = {"action": "solve", "command": work.command, "options": typed}
    if "check" in typed:
        request |= {
            "action": "check",
            "claims": dict(claim.split("=") for claim in typed.pop("check").split(", ")),
        }
    elif work.format != "text":
        request |= {"action": "download", "format": work.format}

    def ask() -> None:
        connection = HTTPConnection(host)
        connection.request("POST", "/api", json.dumps(request), {"Content-Type": "application/json"})
        if error := json.load(connection.getresponse()).get("error"):
            raise InputError(f"{work.name} failed on the page: {error['message']}")

    return call(ask)


def _fastest(run: Callable[[dict[str, Any]], Timed[Any]], work: Workload, rows: int, rounds: int) -> str:
    if rows > work.most_rows:
        return ""
    options, seconds = work.options(rows), []
    for _ in range(rounds):
        seconds.append(run(options).seconds)
        if min(seconds) > _LONG_ENOUGH and rows > CLASSROOM:
            break
    return duration(min(seconds))


def measure(scale: float = 1, rounds: int = 5, only: str = "") -> None:
    sizes = (CLASSROOM, 10 * CLASSROOM, max(10 * CLASSROOM + 1, int(10**5 * scale)))

    def row(work: Workload) -> list[str]:
        ways = (
            partial(_by_command, work, folder=Path(folder)),
            partial(_by_python, work),
            partial(_by_page, work, host=host),
        )
        return [work.name, *(_fastest(way, work, rows, rounds) for way in ways for rows in sizes)]

    header = ["work", *(f"{way}, {rows:,}" for way in ("command", "Python", "page") for rows in sizes)]
    with TemporaryDirectory() as folder, _server() as host:
        print_table(header, (row(work) for work in WORKLOADS if only.casefold() in work.name.casefold()))
