"""One Python function for each command. The command line and the web page only translate to these."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

# Each is imported on demand, so that a run pays only for the command that it uses.
COMMANDS = {
    "regress": "regression",
    "correlate": "correlation",
    "gof": "chisquare",
    "independence": "chisquare",
    "binomial": "chisquare",
    "variance": "chisquare",
    "solve": "solving",
    "derive": "deriving",
    "pvalue": "distributions",
    "critical": "distributions",
    "table": "distributions",
    "practice": "practising",
}


def function_of(command: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(import_module(f"symreg.api.{COMMANDS[command]}"), command)
    return function
