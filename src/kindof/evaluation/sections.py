"""An evaluation's figures as tables with headings and notes, in no particular format."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from kindof.core.terminal import counted
from kindof.evaluation.agreement import ALPHA
from kindof.gold.sources import titled

Result = Mapping[str, Any]
ANCESTOR_HEADERS = ["", "Ranker", "Nouns", "RankLoss", "Ties", "RA", "EM", "Bare-word EM"]
_TITLES = {"top": "Top", "any": "Any", "mrr": "MRR", "ra": "RA", "em": "EM"}


class Score(NamedTuple):
    text: str
    beats: str
    """The letters of the rankers that it is significantly better than."""


class Section(NamedTuple):
    heading: str
    headers: list[str]
    rows: list[list[Any]]
    notes: list[str]


def sections(result: Result) -> list[Section]:
    """Those that apply to this gold, the headline first."""
    makers = [
        ("ratings", ratings_section),
        ("open", open_section),
        ("semeval", semeval_section),
        ("rankers", ancestor_section),
        ("ablation", ablation_section),
    ]
    return [make(result) for key, make in makers if result.get(key)]


class _Cells:
    """Makes the cells of one table. A ranker has the same letter in every table."""

    def __init__(self, result: Result, comparisons: Sequence[Result]) -> None:
        names = [*result["asked"], *(["commonest"] if result.get("semeval") else [])]
        self.letters = {name: ascii_lowercase[at % 26] + "'" * (at // 26) for at, name in enumerate(names)}
        self._beaten = set()
        for row in comparisons:
            if row["p"] < ALPHA:
                better, worse = (row["a"], row["b"]) if row["difference"] > 0 else (row["b"], row["a"])
                self._beaten.add((row["metric"], better, worse))

    def score(self, name: str, figures: Result, measure: str, digits: int = 1) -> Score:
        if figures.get(measure) is None:
            return Score("n/a" if measure in figures else "", "")
        low, high = figures[f"{measure}_interval"]
        beats = "".join(letter for other, letter in self.letters.items() if (measure, name, other) in self._beaten)
        return Score(f"{figures[measure]:.{digits}f} [{low:.{digits}f}, {high:.{digits}f}]", beats)

    def row(self, name: str, figures: Result, counts: Sequence[str], measures: Sequence[str]) -> list[Any]:
        scores = [self.score(name, figures, measure) for measure in measures]
        return [self.letters.get(name, ""), name, *(figures.get(count, "") for count in counts), *scores]


def open_section(result: Result) -> Section:
    found, parts = result["open"], []
    for name, figures in found["rankers"].items():
        parts.append((name, figures))
        parts += [(f"{name}, {source}", each) for source, each in figures.get("by_source", {}).items()]
        if "fitted_words" in figures:
            parts += [(f"{name}, fitted words", figures["fitted_words"]), (f"{name}, all words", figures["all_words"])]
    if found["one_person"]:
        parts.append(("one person", found["one_person"]))
    cells = _Cells(result, found["comparisons"])
    rows = [cells.row(name, figures, ["words"], ["top", "any", "mrr"]) for name, figures in parts]
    notes = [
        "Top: the first answer is one that was given most. Any: it was given at all. No answer is a miss.",
        *_against_the_best_simple(found, "top"),
    ]
    for name, figures in found["rankers"].items():
        if fitted := figures.get("fitted_words"):
            notes.append(f"{name} was fitted on {fitted['words']:,} of these words, which its own row leaves out.")
        if name in result["predictions"] and figures["answered"] < figures["words"]:
            notes.append(f"{name} has answers for only {figures['answered']:,} of the words.")
        if "calibration_error" in figures:
            notes.append(f"The calibration error of {name} is {figures['calibration_error']:.3f}.")
    if found["unanswered"]:
        notes.append(f"Words left out, since the gold has no answer for them: {found['unanswered']:,}.")
    if not result["nouns"]:
        notes.append("The ancestor protocol scores nothing: no word is a noun with an ancestor among its answers.")
    words, votes = counted(found["words"], "word"), counted(found["votes"], "vote")
    heading = f"{_title(result)}, open protocol: {words} and {votes}."
    return Section(heading, ["", "Ranker", "Words", "Top", "Any", "MRR"], rows, notes)


def _against_the_best_simple(found: Result, measure: str) -> list[str]:
    for row in found["comparisons"]:
        if (row["metric"], row["a"], row["b"]) == (measure, found["best_simple"], "default"):
            gain = f"default's {_TITLES[measure]} is {0.0 - row['difference']:+.1f} ({_p(row)})"
            return [f"Against {row['a']}, the best simple ranker, {gain} on the same words."]
    return []


def _title(result: Result) -> str:
    return titled(result["gold"], result["model_labelled"])


def _p(test: Result) -> str:
    return "p < 0.001" if test["p"] < 0.001 else f"p = {test['p']:.3f}"


def semeval_section(result: Result) -> Section:
    found = result["semeval"]
    cells, rows = _Cells(result, found["comparisons"]), []
    notes = ["Answers are compared in lower case only, and a term with n hypernyms has n of them looked at."]
    for name, figures in found["rankers"].items():
        rows.append(cells.row(name, figures, ["terms"], ["map", "mrr", "p1", "p5"]))
        if unseen := figures.get("unseen_terms"):
            rows.append(cells.row(f"{name}, unseen terms", unseen, ["terms"], ["map", "mrr", "p1", "p5"]))
            fitted = figures["terms"] - unseen["terms"]
            notes.append(f"Every term counts, as in the task, though {name} was fitted on answers for {fitted:,}.")
    if "commonest" in found["rankers"]:
        notes.append("commonest gives every term the commonest hypernyms of the training set.")
    heading = f"{_title(result)}, the measures of SemEval-2018 Task 9: {found['terms']:,} terms."
    return Section(heading, ["", "Ranker", "Terms", "MAP", "MRR", "P@1", "P@5"], rows, notes)


def ratings_section(result: Result) -> Section:
    found = result["ratings"]
    cells = _Cells(result, found["comparisons"])
    rows, notes = [], ["Every pair counts. One that is none of a ranker's answers ranks below all that are."]
    for name, figures in found["rankers"].items():
        parts = {name: figures, f"{name}, unseen words": figures.get("unseen_words")}
        rows += [
            [cells.letters.get(title, ""), title, part["scored"], cells.score(title, part, "spearman", digits=3)]
            for title, part in parts.items()
            if part
        ]
        if "fitted_words" in figures:
            notes.append(f"{name} was fitted on answers, though no ratings, for {figures['fitted_words']:,} words.")
    heading = f"{_title(result)}, graded ratings: {found['pairs']:,} pairs, of {found['words']:,} words."
    return Section(heading, ["", "Ranker", "Pairs scored", "Spearman"], rows, notes)


def ancestor_section(result: Result) -> Section:
    cells, skipped, notes = _Cells(result, result["comparisons"]), result["skipped"], []
    parts = {**result["rankers"], "random": result["random"], "one person": result["ceiling"]}
    rows = [
        cells.row(name, figures, ["nouns", "rank_loss", "ties"], ["ra", "em", "bare_em"])
        for name, figures in parts.items()
        if figures
    ]
    if (lost := result["lost_favourite"])["nouns"]:
        examples = ", ".join(f"{each['word']} ({each['answer']})" for each in lost["examples"][:3])
        notes.append(
            f"{lost['nouns']:,} of these nouns lost their favourite answer, which is not an ancestor, as in {examples}."
        )
    notes += _against_the_best_simple(result, "em")
    notes += [
        f"{name} is scored only on the words that it was not fitted on; --test-words puts all on a par."
        for name, figures in result["rankers"].items()
        if figures["nouns"] < result["nouns"]
    ]
    if ceiling := result["ceiling"]:
        share = ceiling["with_candidate_share"]
        notes.append(
            f"One person is scored against the rest, on the {share:.0f}% of answer lists that hold a candidate."
        )
    if (coverage := result["coverage"])["never_counted"]:
        never, pairs = coverage["never_counted"], coverage["pairs"]
        notes.append(f"{never:,} of {pairs:,} pairs were never counted; PMI and LR give them 0.")
    if share := result.get("agreement", {}).get("clear_favourite"):
        notes.append(f"{share:.1%} of the nouns have a clear favourite (p < {ALPHA}).")
    scored, left = (
        f"{counted(part['nouns'], 'noun')} and {counted(part['votes'], 'vote')}" for part in (result, skipped)
    )
    heading = f"{_title(result)}, ancestor protocol: {scored} scored; {left} not."
    return Section(heading, ANCESTOR_HEADERS, rows, notes)


def ablation_section(result: Result) -> Section:
    measures = [measure for measure in _TITLES if measure in result["ablation"][0]]

    def change(test: Result) -> str:
        return f"{test['value']:.1f} ({test['difference']:+.1f}, {_p(test)})"

    rows = [[row["ranker"], row["without"], *(change(row[each]) for each in measures)] for row in result["ablation"]]
    return Section(
        f"{_title(result)}, ablation: each fitted ranker, fitted again without one extractor.",
        ["Ranker", "Without", *(_TITLES[measure] for measure in measures)],
        rows,
        ["In brackets are the change from the whole ranker, and its paired test, corrected over the column."],
    )


def general_notes(result: Result) -> list[str]:
    """What holds for every table. The signature comes last."""
    notes = [result["about"]] if result.get("about") else []
    if result.get("model_labelled"):
        notes.append("This gold is model-labelled: a language model gave its answers, and no person did.")
    test = "a paired bootstrap" if result.get("ratings") else "Wilcoxon signed-rank"
    notes += [
        *result.get("reading", ()),
        f"Square brackets hold 95% bootstrap intervals. A score's letters are the rankers that it beats "
        f"({test} with Holm's correction, p < {ALPHA}).",
    ]
    by_source: dict[str, list[str]] = {}
    for name, source in result["fitted_on"].items():
        by_source.setdefault(source, []).append(name)
    notes += [f"{', '.join(names)}: fitted on {source}." for source, names in by_source.items()]
    notes += [f"{name} is not applicable: it {reason}." for name, reason in result["not_applicable"].items()]
    return [*notes, result["signature"]]
