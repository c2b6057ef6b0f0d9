"""The command line. Each command is made from the signature of its Python function."""

import inspect
import os
import sys
from pathlib import Path
from typing import Any

import click

from symreg.api import COMMANDS, function_of
from symreg.api.options import Option, options_of, spelled
from symreg.api.printable import Printable
from symreg.core.errors import InputError
from symreg.reading.sources import Content
from symreg.render.formats import FORMATS
from symreg.render.linear import harmless

_OUTPUT = [
    click.Option(
        ["--format"], type=click.Choice([*FORMATS, "json"]), help="The format to print; text by default."
    ),
    click.Option(["-o", "--output"], metavar="FILE", help="Save to a file, in the format of its extension."),
]


def _parameter(name: str, option: Option, default: object) -> click.Parameter:
    shown = f" [default: {default}]" if default else ""
    return click.Option(
        [spelled(name), name],
        help=option.help + shown,
        is_flag=option.kind == "flag",
        multiple=option.kind == "repeated",
        metavar=None if option.kind == "flag" else "|".join(option.choices) or option.metavar,
    )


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
            paths = [word for word in words if os.path.exists(word) or not set(word) & set("~=")]
            if paths:
                words.remove(paths[0])
                placed[name] = Content(sys.stdin.buffer.read()) if paths[0] == "-" else Path(paths[0])
        elif words:
            placed[name] = words.pop(0)
    if words:
        raise InputError(f'Cannot place {words[0]!r}. Put a list or a model in quotes, as in --x "1 2 3".')
    return placed


def _show(result: Printable, format: str | None, output: str | None) -> None:
    if output:
        result.save(output, format)
    else:
        click.echo(result.render(format or "text"), nl=False)


def _command(name: str) -> click.Command:
    function = function_of(name)
    options = options_of(function)
    arguments = {key: option for key, (option, _) in options.items() if option.kind.startswith("argument")}

    def run(words: tuple[str, ...], format: str | None, output: str | None, **given: Any) -> None:
        chosen = {key: value for key, value in given.items() if value not in (None, False, ())}
        result = function(**_place(list(words), arguments), **chosen)
        _show(result, format, output)
        sys.exit(int(result.has_error))

    usage = " ".join(f"[{'|'.join(option.choices) or option.metavar}]" for option in arguments.values())
    description, _, example = (inspect.getdoc(function) or "").partition("\n\nExample")
    return click.Command(
        name,
        callback=run,
        params=[
            click.Argument(["words"], nargs=-1, metavar=usage),
            *(_parameter(key, *declared) for key, declared in options.items() if key not in arguments),
            *_OUTPUT,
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


def main() -> None:
    try:
        symreg(prog_name="symreg")
    except InputError as error:
        click.echo(f"Error: {harmless(str(error))}", err=True)
        sys.exit(2)
