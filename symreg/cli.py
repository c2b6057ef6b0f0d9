"""The command line. Each command is made from the signature of its Python function."""

import atexit
import gc
import inspect
import os
import signal
import sys
from functools import cache
from pathlib import Path
from typing import Any

import click

from symreg.api import COMMANDS, function_of
from symreg.api.options import Option, options_of, spelled
from symreg.api.printable import Printable
from symreg.core.errors import InputError
from symreg.reading.sources import Content, content_from, content_of
from symreg.render.formats import FORMATS
from symreg.render.linear import harmless

_OUTPUT = [
    click.Option(
        ["--format"],
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The format to print; text by default.",
    ),
    click.Option(["-o", "--output"], metavar="FILE", help="Save to a file, in the format of its extension."),
]
_PLOT = click.Option(["--plot"], metavar="FILE", help="Save the plots alone, as .png, .svg or .pdf.")
_INTERRUPTED = 130  # as a shell reports Ctrl-C


def _only_one(_: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> str | None:
    """click would silently keep the last."""
    if len(values) > 1:
        raise InputError(
            f"{parameter.opts[0]} is given more than once. Give it once, with any list in one pair of quotes."
        )
    return values[0] if values else None


def _parameter(name: str, option: Option, default: object) -> click.Parameter:
    shown = f" [default: {default}]" if default else ""
    return click.Option(
        [spelled(name), name],
        help=option.help + shown,
        is_flag=option.kind == "flag" or None,  # False would make a value optional, and so refuse -3
        multiple=option.kind != "flag",
        callback=_only_one if option.kind == "value" else None,
        metavar=None if option.kind == "flag" else "|".join(option.choices) or option.metavar,
    )


def _source(word: str) -> object:
    if word == "-":
        return content_from(sys.stdin.buffer)
    return content_of(word) if "\n" in word else Path(word)


def _place(words: list[str], arguments: dict[str, Option]) -> dict[str, Any]:
    """Gives each bare word to its argument. FILE and MODEL may come in either order."""
    for word in words:
        if word.startswith("--") or (word[:1] == "-" and word[1:2].isalpha()):
            context = click.get_current_context()
            known = [name for parameter in context.command.params for name in parameter.opts]
            raise click.NoSuchOption(word.partition("=")[0], possibilities=known, ctx=context)
    placed: dict[str, Any] = {}
    for name, option in sorted(arguments.items(), key=lambda item: not item[1].file):
        if option.kind == "arguments":
            placed[name], words = words, []
        elif option.file:
            paths = [
                word for word in words if os.path.exists(word) or "\n" in word or not set(word) & set("~=")
            ]
            if paths:
                words.remove(paths[0])
                placed[name] = _source(paths[0])
        elif words:
            placed[name] = words.pop(0)
    if words:
        raise InputError(f'Cannot place {words[0]!r}. Put a list or a model in quotes, as in --x "1 2 3".')
    return placed


def _protect_inputs(given: dict[str, Any], outputs: list[str]) -> None:
    targets = [Path(output).expanduser() for output in outputs]
    if len({os.path.realpath(target) for target in targets}) < len(targets):
        raise InputError("-o and --plot name the same file. Give each its own.")
    sources = [value.expanduser() for value in given.values() if isinstance(value, Path)]
    if given.get("check", "").startswith("@"):
        sources.append(Path(given["check"][1:].strip()).expanduser())
    read = [os.stat(source) for source in sources if os.path.isfile(source)]
    if any(isinstance(value, Content) for value in given.values()):
        read.append(os.fstat(sys.stdin.fileno()))  # a file may stand behind standard input
    for target in targets:
        if os.path.isfile(target) and any(os.path.samestat(target.stat(), each) for each in read):
            raise InputError(f"{target} is the input, and saving would overwrite it. Choose another name.")


def _deliver(result: Printable, format: str | None, output: str | None, plot: str | None) -> None:
    if plot:
        result.save_plots(plot)
    if output:
        result.save(output, format)
    else:
        result.show(format or "text")


@cache  # --help builds every command
def _tune_for_a_short_run() -> None:
    """Collecting cycles among imported modules, and starting BLAS threads, would only cost time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def _command(name: str) -> click.Command:
    _tune_for_a_short_run()
    function = function_of(name)
    options = options_of(function)
    arguments = {key: option for key, (option, _) in options.items() if option.kind.startswith("argument")}

    def run(
        words: tuple[str, ...], format: str | None, output: str | None, plot: str | None = None, **given: Any
    ) -> int:
        if hasattr(signal, "SIGPIPE"):
            # On a closed pipe click would exit with 1, which means a marked error.
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        chosen = {key: value for key, value in given.items() if value not in (None, False, ())}
        chosen |= _place(list(words), arguments)
        _protect_inputs(chosen, [path for path in (output, plot) if path])
        result = function(**chosen)
        _deliver(result, format, output, plot)
        return int(result.has_error)

    usage = " ".join(f"[{'|'.join(option.choices) or option.metavar}]" for option in arguments.values())
    description, _, example = (inspect.getdoc(function) or "").partition("\n\nExample")
    return click.Command(
        name,
        callback=run,
        params=[
            click.Argument(["words"], nargs=-1, metavar=usage),
            *(_parameter(key, *declared) for key, declared in options.items() if key not in arguments),
            *_OUTPUT,
            *([] if name in ("table", "derive") else [_PLOT]),
        ],
        help="\n\n".join(
            [description, *(f"{option.metavar}: {option.help}" for option in arguments.values())]
        ),
        epilog=f"\b\nExample{example}",
        context_settings={"ignore_unknown_options": True},  # so that -2.5 can be a statistic
    )


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else self.commands.get(cmd_name)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="symreg-steps")
def symreg() -> None:
    """Exact worked solutions, and marking, for regression and chi-square tests."""


@symreg.command(epilog="Example: symreg serve --port 8000")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port. [default: 8000]"
)
def serve(port: int) -> None:
    """Serve the web page, to this machine only."""
    from symreg.web import server

    server.serve(port)


@symreg.command(epilog="Example: symreg benchmark peers")
@click.argument("part", type=click.Choice(["peers", "breadth", "accuracy"]), default="peers")
@click.option("--scale", type=click.FloatRange(0.001, 10), default=1, help="Multiplies the large sizes.")
@click.option(
    "--rounds", type=click.IntRange(1, 100), default=5, help="The fastest of these counts. [default: 5]"
)
@click.option("--only", default="", metavar="WORD", help="For breadth: only the rows that hold this word.")
@click.option(
    "--nist", type=click.Path(True, False, path_type=Path), help="For accuracy: the folder of NIST's sets."
)
def benchmark(part: str, scale: float, rounds: int, only: str, nist: Path | None) -> None:
    """Measure speed and accuracy beside other tools. The default, peers, takes some minutes."""
    try:
        from symreg.benchmark import accuracy, breadth, peers
    except ModuleNotFoundError as error:
        raise InputError(f'This needs {error.name}. In the checkout, run: pip install ".[bench]"') from None
    if part == "peers":
        peers.compare(scale, rounds)
    elif part == "breadth":
        breadth.measure(scale, rounds, only)
    elif nist and (nist / "linear" / "certified.json").is_file():
        accuracy.compare(nist)
    else:
        raise InputError("Give --nist a folder of NIST's sets, laid out as docs/performance.md says.")


def main() -> None:
    """Exit status: 0 done, 1 the marking found an error, 2 bad input."""
    try:
        sys.exit(symreg(prog_name="symreg", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        _refuse(f"{error.format_message()} See {error.ctx.command_path if error.ctx else 'symreg'} --help.")
    except InputError as error:
        _refuse(str(error))
    except (click.Abort, KeyboardInterrupt):
        sys.exit(_INTERRUPTED)


def _refuse(message: str) -> None:
    click.echo(f"Error: {harmless(message)}", err=True)
    sys.exit(2)
