"""The `kindof` command. Each subcommand's module is imported only when it runs, and imports its library late."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from kindof.core.errors import KindofError
from kindof.core.files import unwinding_on_signals
from kindof.core.terminal import printable
from kindof.core.version import __version__

# Each is the function of that name, in the module of that name.
_COMMANDS = ("rank", "explain", "label", "group", "evaluate", "fit", "fetch", "utility", "cluster", "count", "study")
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At Python's own 700, much of a large input's time goes on searching rows and answers for cycles, in vain."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"kindof.cli.{cmd_name}"), cmd_name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except (KindofError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error
        return result


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, prog_name="kindof")
def main() -> None:
    """What kind of thing is this? The category that people would name, from WordNet, offline.

    \b
    Examples:
      kindof rank rattler "golden retriever" chair
      kindof explain rattler
      kindof label products.csv --column name -o labelled.csv

    \b
    Shell completion (for zsh or fish, put that name in place of bash):
      eval "$(_KINDOF_COMPLETE=bash_source kindof)"
    """
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # Spares the last search, through everything that was imported.
    context = click.get_current_context()
    if context.invoked_subcommand != "rank":  # That writes no file, and its start is counted in milliseconds.
        context.with_resource(unwinding_on_signals())
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
