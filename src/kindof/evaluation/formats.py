"""An evaluation as terminal tables, JSON, Markdown, LaTeX or a DataFrame."""

import json
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd
from tabulate import tabulate

from kindof.core.errors import KindofError
from kindof.core.terminal import printable
from kindof.evaluation.sections import Score, Section, general_notes, sections

FORMATS = ("text", "json", "markdown", "latex")
SKIPPED_SHOWN = 10
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
          "<": r"\textless{}", ">": r"\textgreater{}", **{c: f"\\{c}" for c in "&%$#_{}"}}  # fmt: skip


class Evaluation(dict[str, Any]):
    """The figures of `kindof evaluate --format json`, as a dict that prints as tables."""

    def __str__(self) -> str:
        return self.format()

    __repr__ = __str__

    def to_frame(self) -> pd.DataFrame:
        """A row for each ranker, with its figures under every protocol. Those of SemEval begin `semeval_`."""
        rows: dict[str, dict[str, Any]] = {}
        for prefix, part in ("", self["open"]), ("", self["ratings"]), ("semeval_", self["semeval"]), ("", self):
            for name, figures in part["rankers"].items() if part else ():
                plain = {prefix + key: value for key, value in figures.items() if not isinstance(value, dict)}
                rows.setdefault(name, {}).update(plain)
        return pd.DataFrame.from_dict(rows, orient="index")

    def format(self, style: str = "text", *, details: bool = False) -> str:
        """`details` adds each ranker's worst misses and every answer that was not scored."""
        if style not in FORMATS:
            raise KindofError(f"unknown format {style!r}; choose among {', '.join(FORMATS)}")
        if style == "json":
            return json.dumps(self, indent=1)
        tables, notes = sections(self), general_notes(self)
        if style == "latex":
            tables[0].notes.extend(notes)
            return "\n\n".join(map(_latex_table, tables))
        parts = [*tables, *self._lists(details), Section("", [], [], notes)]
        return "\n\n".join(_plain_table(part, style) for part in parts)

    def _lists(self, details: bool) -> Iterator[Section]:
        if details:
            for title, part in ("open", self["open"]), ("ancestor", self):
                misses = [
                    [ranker, miss["word"], " / ".join(miss["picked"]), " / ".join(miss["wanted"])]
                    for ranker, each in (part["misses"].items() if part else ())
                    for miss in each
                ]
                if misses:
                    yield Section(f"Worst misses, {title} protocol", ["Ranker", "Word", "Picked", "Wanted"], misses, [])
        if skipped := self["skipped"]["answers"]:
            shown, heading = skipped, "Not scored under the ancestor protocol"
            if not details and len(skipped) > SKIPPED_SHOWN:
                shown = skipped[:SKIPPED_SHOWN]
                heading += f" (the first {len(shown)} of {len(skipped):,}; --details lists all)"
            yield Section(
                heading, ["Line", "Word", "Answer", "Votes", "Reason"], [[*row.values()] for row in shown], []
            )


def _plain_table(section: Section, style: str) -> str:
    """As text or as Markdown."""
    escape, layout, bullet = (printable, "simple", "") if style == "text" else (_markdown, "github", "- ")

    def cell(value: Any) -> str:
        return escape(" ".join(value).strip() if isinstance(value, Score) else str(value))

    rows = [list(map(cell, row)) for row in section.rows]
    table = tabulate(rows, section.headers, layout, disable_numparse=True) if rows else ""
    notes = "\n".join(bullet + escape(note) for note in section.notes)
    return "\n\n".join(part for part in (escape(section.heading), table, notes) if part)


def _latex_table(section: Section) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, Score):
            return value.text + (f"$^{{{value.beats}}}$" if value.beats else "")
        return _latex(str(value))

    body = tabulate([list(map(cell, row)) for row in section.rows], section.headers, "latex_raw", disable_numparse=True)
    caption = _latex(" ".join([section.heading, *section.notes]))
    return f"\\begin{{table}}\n\\centering\\small\n{body}\n\\caption{{{caption}}}\n\\end{{table}}"


def _latex(text: str) -> str:
    return printable(text).translate(str.maketrans(_LATEX))


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>&]|\](?=[(\[:]))", r"\\\1", printable(text))
