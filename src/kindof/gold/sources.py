"""Where a gold standard comes from: one that ships, one that was fetched, a file or a DataFrame."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike
from kindof.gold import genus, model_labels, semeval
from kindof.gold.human import MIN_VOTES, READERS, SETS
from kindof.gold.sample import default_sample, sample_answers
from kindof.gold.table import Layout, answers_in, clean, read_answers, read_gold
from kindof.gold.votes import Gold, is_test_word, resolve
from kindof.lexicon.taxonomy import Taxonomy

SHIPPED = {
    "quoted": (
        "The few answers that Ciaramita et al. quote: participants' votes where they print them, one vote where "
        "they only name the favourite, and four examples of the authors' own. Too few, and too chosen, to rank rankers."
    ),
}
"""What each gold standard is that lies beside this file, as NAME.csv."""
ABOUT = {
    "definitions": genus.ABOUT,
    model_labels.NAME: model_labels.ABOUT,
    **SHIPPED,
    **{name: f"{SETS[name].about} {SETS[name].citation}." for name in READERS},
}
"""Every gold standard that has a name."""
LANGUAGES = {"jdm": "fr", "semeval-1c-training": "es", "semeval-1c-test": "es"}
"""The languages of those that are not English."""


@dataclass(frozen=True)
class GoldStandard:
    """A table of answers, and what a reader of its results should know."""

    name: str
    answers: pd.DataFrame
    """As `kindof.gold.table.clean` gives them."""
    named: bool = False
    """Whether `name` is one of `ABOUT`, and not just the stem of a file."""
    notes: tuple[str, ...] = ()
    """What was left out or changed in reading it."""
    development: pd.DataFrame | None = None
    """Answers of the same kind for other nouns, if it has any. Learners are fitted on these."""

    def is_named(self, name: str) -> bool:
        """Whether it is that one of kindof's, and not a user's file that is called the same."""
        return self.named and self.name == name

    @property
    def about(self) -> str:
        return ABOUT[self.name] if self.named else ""

    @property
    def model_labelled(self) -> bool:
        """Whether a language model gave the answers, and not people."""
        return self.is_named(model_labels.NAME)

    @property
    def language(self) -> str | None:
        """The code of its language; None for a user's own."""
        return LANGUAGES.get(self.name, "en") if self.named else None

    @property
    def title(self) -> str:
        return titled(self.name, self.model_labelled)

    @property
    def min_votes(self) -> float:
        """The votes that a noun's winner needs, under the ancestor protocol."""
        return MIN_VOTES.get(self.name, 0) if self.named else 0

    @property
    def is_rated(self) -> bool:
        """Whether it grades pairs, and has no votes."""
        return bool(self.answers["rating"].notna().any())

    @property
    def is_semeval(self) -> bool:
        return bool((self.answers["task"] == semeval.TASK).all())

    def test_words(self) -> "GoldStandard":
        words = self.answers["word"]
        answers = self.answers[words.isin([word for word in words.unique() if is_test_word(word)])]
        if answers.empty:
            raise KindofError(f"{self.name} has no test words")
        return replace(self, answers=answers)


def titled(name: str, model_labelled: bool) -> str:
    """What a gold is called wherever it is shown."""
    return f"{name} (model-labelled)" if model_labelled else name


def open_gold(
    gold: PathLike | pd.DataFrame,
    taxonomy: Taxonomy,
    layout: Layout | None = None,
    *,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> GoldStandard:
    """The gold standard in a DataFrame or a file, or the one with that name."""
    if isinstance(gold, pd.DataFrame):
        answers, notes = answers_in(gold, layout or Layout())
        return GoldStandard("table", answers, notes=tuple(notes))
    if gold == model_labels.NAME:
        if not (standard := model_choice(taxonomy, default_sample(taxonomy))):
            raise KindofError(f"{gold} was labelled for WordNet 3.0, and covers none of {taxonomy.edition}'s sample")
        return standard
    if isinstance(gold, str) and gold in ABOUT:
        answers = sample_answers(taxonomy, "test") if gold == "definitions" else named_answers(gold)
        return GoldStandard(gold, answers, named=True)
    if gold == "-" or Path(gold).suffix or Path(gold).exists():
        answers, notes = read_answers(gold, layout or Layout(), sheet=sheet, encoding=encoding)
        return GoldStandard(gold_name(gold), answers, notes=tuple(notes))
    raise KindofError(f"{gold} is neither a file nor a gold standard; those with names are {', '.join(ABOUT)}")


def model_choice(taxonomy: Taxonomy, sample: pd.DataFrame) -> GoldStandard | None:
    """The model's choices for as many of a sample's nouns as were labelled; None if no test noun was."""
    answers = {part: model_labels.sample_choices(taxonomy, sample, part) for part in ("test", "development")}
    if answers["test"] is None:
        return None
    covered = {part: 0 if each is None else each["word"].nunique() for part, each in answers.items()}
    sizes = [f"{size:,} of the {(sample['sample'] == part).sum():,} {part} nouns" for part, size in covered.items()]
    note = f"It covers {' and '.join(sizes)} of this sample."
    if covered["test"] < model_labels.FAIR_SHARE * (sample["sample"] == "test").sum():
        note += " They are not a fair part of it: supersenses with few nouns to draw from, such as plant, recur most."
    return GoldStandard(model_labels.NAME, answers["test"], True, (note,), answers["development"])


def gold_name(path: PathLike) -> str:
    """What the gold standard in a file is called."""
    return (semeval.pair_of(path) and semeval.stem(path)) or Path(path).stem


def named_answers(name: str, folder: Path | None = None) -> pd.DataFrame:
    """The answers of a gold that ships as a file, or of a set that was fetched into `folder`."""
    if name in SHIPPED:
        return read_gold(Path(__file__).with_name(f"{name}.csv"))
    return clean(READERS[name](SETS[name].require(folder)), name=name)


def named_gold(name: str, taxonomy: Taxonomy) -> Gold:
    return resolve(open_gold(name, taxonomy).answers, taxonomy, MIN_VOTES.get(name, 0))
