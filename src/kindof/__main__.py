"""Where the `kindof` command starts."""

import sys

from kindof.core.command import as_command


def run() -> None:
    """`rank` with no option has nothing to parse, so it does without click, whose import takes a third of its time."""
    words = sys.argv[2:]
    if sys.argv[1:2] == ["rank"] and words and not any(map(_is_option, words)):
        from kindof.answers.answerer import Answerer
        from kindof.answers.printing import print_answers

        with as_command():
            print_answers(Answerer(), words)
    else:
        from kindof.cli import main

        main(prog_name="kindof")


def _is_option(argument: str) -> bool:
    return argument.startswith("-") and argument != "-"


if __name__ == "__main__":
    run()
