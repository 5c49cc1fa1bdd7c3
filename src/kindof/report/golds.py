"""A run's gold standards as the report presents them: whose answers each holds, and which are missing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from kindof.gold.human import MAIN_SETS
from kindof.gold.model_labels import FAIR_SHARE
from kindof.report.verdicts import MIN_NOUNS


class Kind(IntEnum):
    """In the order of the report's columns, people's first."""

    CHOICES = 1
    OWN = 2
    FREE = 3
    PUBLIC = 4
    QUOTED = 5
    MODEL = 6
    RULE = 7


FREE_ANSWERS = ("cao", "mcrae", "jdm")
_SOURCES = {
    Kind.CHOICES: "people's choices",
    Kind.OWN: "your file",
    Kind.FREE: "people's free answers",
    Kind.PUBLIC: "checked by people",
    Kind.QUOTED: "people, as quoted",
    Kind.MODEL: "model-labelled",
    Kind.RULE: "extracted by rule",
}
_OWN_SOURCES = {"wcl": "people's definitions", "imagenet": "one person's groups"}


@dataclass(frozen=True)
class Column:
    name: str
    result: Mapping[str, Any]
    agreement: Mapping[str, Any]

    @property
    def kind(self) -> Kind:
        if self.result["model_labelled"]:
            return Kind.MODEL
        if not self.result["about"]:
            return Kind.OWN if "not_applicable" in self.agreement else Kind.CHOICES
        if self.name in FREE_ANSWERS:
            return Kind.FREE
        return {"quoted": Kind.QUOTED, "definitions": Kind.RULE}.get(self.name, Kind.PUBLIC)

    @property
    def source(self) -> str:
        """Whose answers these are, in a few words."""
        return _OWN_SOURCES.get(self.name, _SOURCES[self.kind])

    @property
    def title(self) -> str:
        return f"{self.name} ({self.source})"

    @property
    def nouns(self) -> int:
        """Those that the ancestor protocol scores."""
        return int(self.result["nouns"])


def columns(metrics: Mapping[str, Any], agreement: Mapping[str, Any]) -> list[Column]:
    """`metrics` and `agreement` each have every gold's figures, by its name."""
    found = [Column(name, result, agreement[name]) for name, result in metrics.items()]
    return sorted(found, key=lambda each: each.kind)


def of_kind(golds: Iterable[Column], *kinds: Kind) -> list[Column]:
    return [each for each in golds if each.kind in kinds]


def nearest_to_the_paper(golds: list[Column]) -> Column | None:
    """The gold whose task is most like the paper's, among those with enough nouns."""
    sample_size = max((each.nouns for each in of_kind(golds, Kind.RULE)), default=0)
    whole = [each for each in of_kind(golds, Kind.MODEL) if each.nouns >= FAIR_SHARE * sample_size]
    usable = [each for each in [*of_kind(golds, Kind.CHOICES, Kind.RULE), *whole] if each.nouns >= MIN_NOUNS]
    return min(usable, key=lambda each: (each.kind, -each.nouns), default=None)


def listed(names: Iterable[str]) -> str:
    """As in "cao, mcrae and wcl"."""
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def human_data(golds: list[Column]) -> list[str]:
    """Sentences on which people's answers this run has, and how to get those that it lacks. `Code` is in backticks."""
    sentences = ["The 2005 paper's votes were never published, but for the few that it quotes."]
    if choices := of_kind(golds, Kind.CHOICES):
        sizes = listed(f"{each.name} ({each.nouns:,} nouns)" for each in choices)
        sentences.append(f"New forced choices are scored here: {sizes}.")
    else:
        sentences.append("No gold here can take their place; `kindof study` collects new forced choices.")
    for own in of_kind(golds, Kind.OWN):
        reason = own.agreement["not_applicable"]
        sentences.append(f"Your file {own.name} is scored, but cannot show how far people agree: {reason}.")
    public = [each.name for each in of_kind(golds, Kind.FREE, Kind.PUBLIC)]
    if public:
        sentences.append(f"Public sets that are scored: {listed(public)}.")
    if missing := [name for name in MAIN_SETS if name not in public]:
        sentences.append(
            f"Public sets of people's answers that are not scored: {listed(missing)}. To add them, run "
            "`kindof fetch`, see that `gold.sets` in params.yaml lists them, and run `dvc repro`."
        )
    return sentences
