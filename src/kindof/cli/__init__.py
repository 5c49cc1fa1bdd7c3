"""The `kindof` command. Each subcommand's module is imported only when it runs, and imports its library late."""

from importlib import import_module
from typing import Any

import click

from kindof.core.command import as_command
from kindof.core.files import unwinding_on_signals
from kindof.core.version import __version__

# Each is the function of that name, in the module of that name.
_COMMANDS = ("rank", "explain", "label", "group", "evaluate", "fit", "fetch", "utility", "cluster", "count", "study")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"kindof.cli.{cmd_name}"), cmd_name) if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        with as_command():
            return super().invoke(ctx)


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
    click.get_current_context().with_resource(unwinding_on_signals())
