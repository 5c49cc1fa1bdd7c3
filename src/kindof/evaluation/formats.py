"""An evaluation as a terminal table, JSON, Markdown, LaTeX or a DataFrame."""

import json
import re
from string import ascii_lowercase
from typing import Any

import pandas as pd
from tabulate import tabulate

from kindof.core.errors import KindofError
from kindof.core.terminal import printable
from kindof.evaluation.agreement import ALPHA

FORMATS = ("text", "json", "markdown", "latex")
HEADERS = ["", "Ranker", "Nouns", "RankLoss", "RA", "EM", "Bare-word EM"]
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}",
          "<": r"\textless{}", ">": r"\textgreater{}", **{c: f"\\{c}" for c in "&%$#_{}"}}  # fmt: skip


class Evaluation(dict[str, Any]):
    """The figures of `kindof evaluate --format json`, as a dict that prints as a table."""

    def __str__(self) -> str:
        return self.format()

    __repr__ = __str__

    def to_frame(self) -> pd.DataFrame:
        """A row for each ranker."""
        return pd.DataFrame.from_dict(self["rankers"], orient="index")

    def format(self, style: str = "text", *, details: bool = False) -> str:
        """`details` adds each ranker's worst misses and every answer that was not scored."""
        if style not in FORMATS:
            raise KindofError(f"unknown format {style!r}; choose among {', '.join(FORMATS)}")
        if style == "json":
            return json.dumps(self, indent=1)
        if style == "latex":
            return self._latex()
        escape = printable if style == "text" else _markdown
        layout = "simple" if style == "text" else "github"

        def table(rows: list[list[Any]], headers: list[str]) -> str:
            return tabulate(
                [[escape(str(cell)) for cell in row] for row in rows], headers, layout, disable_numparse=True
            )

        rows = [
            [f"{cell[0]} {cell[1]}".strip() if isinstance(cell, tuple) else cell for cell in row] for row in self.rows()
        ]
        notes = "\n".join(escape(note) if style == "text" else f"- {escape(note)}" for note in self.notes())
        parts = [escape(self.heading()), table(rows, HEADERS), notes]
        if details:
            misses = [
                [ranker, miss["word"], " / ".join(miss["picked"]), " / ".join(miss["wanted"])]
                for ranker, each in self["misses"].items()
                for miss in each
            ]
            parts += ["Worst misses", table(misses, ["Ranker", "Word", "Picked", "Wanted"])]
        if skipped := [list(row.values()) for row in self["skipped"]["answers"]]:
            shown = skipped if details else skipped[:10]
            more = f" (the first {len(shown)} of {len(skipped):,}; --details lists all)" if shown != skipped else ""
            parts += [f"Not scored{more}", table(shown, ["Line", "Word", "Answer", "Votes", "Reason"])]
        return "\n\n".join(parts)

    def heading(self) -> str:
        skipped = self["skipped"]
        return (
            f"{self['gold']}: {self['nouns']:,} nouns and {self['votes']:,} votes scored; "
            f"{skipped['nouns']:,} nouns and {skipped['votes']:,} votes not."
        )

    def rows(self) -> list[list[Any]]:
        """The table's cells. A score is (its text, the letters of the rankers that it significantly beats)."""
        letters = {name: ascii_lowercase[at % 26] + "'" * (at // 26) for at, name in enumerate(self["rankers"])}
        beaten = {
            (row["metric"], *((row["a"], row["b"]) if row["difference"] > 0 else (row["b"], row["a"])))
            for row in self["comparisons"]
            if row["p"] < ALPHA
        }

        def score(name: str, figures: dict[str, Any], metric: str) -> tuple[str, str]:
            marks = "".join(letter for other, letter in letters.items() if (metric, name, other) in beaten)
            return "{:.1f} [{:.1f}, {:.1f}]".format(figures[metric], *figures[f"{metric}_interval"]), marks

        rows: list[list[Any]] = [
            [
                letters.get(name, ""),
                name,
                each["nouns"],
                each["rank_loss"],
                *(score(name, each, m) for m in ("ra", "em", "bare_em")),
            ]
            for name, each in {**self["rankers"], "random": self["random"]}.items()
        ]
        rows += [["", name, "", "", "n/a", "n/a", "n/a"] for name in self["not_applicable"]]
        if self["ceiling"]:
            rows.append(["", "one person", "", "", "", score("", self["ceiling"], "em"), ""])
        return rows

    def notes(self) -> list[str]:
        notes = [self["about"]] if self.get("about") else []
        notes.append(
            "Brackets hold 95% bootstrap intervals. A score's letters are the rankers that it beats "
            f"(Wilcoxon signed-rank with Holm's correction, p < {ALPHA})."
        )
        by_source: dict[str, list[str]] = {}
        for name, source in self["fitted_on"].items():
            by_source.setdefault(source, []).append(name)
        notes += [f"{', '.join(names)}: fitted on {source}." for source, names in by_source.items()]
        notes += [f"{name} is not applicable: it {reason}." for name, reason in self["not_applicable"].items()]
        notes += [
            f"{name} is scored only on the words that it was not fitted on; --test-words puts all on a par."
            for name, figures in self["rankers"].items()
            if figures["nouns"] < self["nouns"]
        ]
        if ceiling := self["ceiling"]:
            share = ceiling["with_candidate_share"]
            notes.append(
                f"One person is scored against the rest, on the {share:.0f}% of answer lists that hold a candidate."
            )
        if (coverage := self["coverage"])["never_counted"]:
            never, pairs = coverage["never_counted"], coverage["pairs"]
            notes.append(f"{never:,} of {pairs:,} pairs were never counted; PMI and LR give them 0.")
        if share := self.get("agreement", {}).get("clear_favourite"):
            notes.append(f"{share:.1%} of the nouns have a clear favourite (p < {ALPHA}).")
        return [*notes, self["signature"]]

    def _latex(self) -> str:
        def cell(value: Any) -> str:
            if isinstance(value, tuple):
                return value[0] + (f"$^{{{value[1]}}}$" if value[1] else "")
            return _latex(str(value))

        body = tabulate([list(map(cell, row)) for row in self.rows()], HEADERS, "latex_raw", disable_numparse=True)
        caption = _latex(" ".join([self.heading(), *self.notes()]))
        return f"\\begin{{table}}\n\\centering\\small\n{body}\n\\caption{{{caption}}}\n\\end{{table}}"


def _latex(text: str) -> str:
    return printable(text).translate(str.maketrans(_LATEX))


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>&]|\](?=[(\[:]))", r"\\\1", printable(text))
