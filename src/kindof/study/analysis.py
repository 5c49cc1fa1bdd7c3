"""A study's votes and the agreement between its participants, for `analyse` and the researcher's page."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from kindof.core.errors import KindofError
from kindof.core.terminal import note
from kindof.evaluation.agreement import analyse
from kindof.gold.folding import fold_answer
from kindof.lexicon.editions import open_wordnet
from kindof.study.database import Study
from kindof.study.results import NOBODY, Exclusions, responses
from kindof.study.trials import DONT_KNOW

_NO_CHOICES = "the test needs one choice from the candidates, and these are free answers"
_ABOUT_CHOICES = (
    "k is the number of a noun's candidates. Its favourite is clear if people who chose at random would give some "
    "candidate as many votes less than 5% of the time; p is that chance.",
    "Kappa, 1/k is the figure to read for agreement: 1 if everyone chose alike, and about 0 if they chose at random.",
    "Kappa, votes is the paper's. It takes chance agreement, P(E), from the noun's own votes, so n votes always give "
    "-1/(n - 1), such as -0.09 for 12, however well they agree. It is undefined when all agree. Its being negative "
    "does not mean that people disagree.",
)
_ABOUT_FREE_ANSWERS = (
    'Answers that differ only in case, number, hyphens or a lead-in such as "a kind of" are counted together, under '
    "the shortest. The export has each as it was typed.",
)


def summary(study: Study, exclusions: Exclusions = NOBODY) -> dict[str, Any]:
    """Progress and each noun's votes; with the pipeline's agreement figures if the answers were choices."""
    people, rows = responses(study, exclusions)
    votes: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in rows:
        votes[row["word"], row["sense"]][row["answer"]] += 1
    choice = study.settings.task == "choice"
    folding = None if choice else _folding(study)
    nouns = []
    for noun in study.nouns.values():
        given = votes[noun.word, noun.sense]
        dont_know = given.pop(DONT_KNOW, 0)
        counted = _merged(given, folding) if folding else given
        nouns.append({
            "word": noun.word,
            "sense": noun.sense,
            "parent": noun.candidates[0][0],
            "dont_know": dont_know,
            "votes": dict(counted.most_common()),
        })  # fmt: skip
    return {
        "task": study.settings.task,
        "participants": people,
        "responses": len(rows),
        "agreement": _add_agreement(study, nouns) if choice else {"not_applicable": _NO_CHOICES},
        "nouns": nouns,
    }


def _folding(study: Study) -> Callable[[str], str]:
    """What gives the form in which free answers are compared. It needs the study's wordnet, which may have gone."""
    try:
        return cache(partial(fold_answer, taxonomy=open_wordnet(study.settings.wordnet_source)))
    except KindofError as error:
        note(f"Without the study's wordnet, only answers that differ in case are counted together: {error}")
        return str.casefold


def _merged(votes: Counter[str], folding: Callable[[str], str]) -> Counter[str]:
    """The votes for answers that fold alike, added up under the shortest of them."""
    shortest: dict[str, str] = {}
    merged: Counter[str] = Counter()
    for answer in sorted(votes, key=len):
        merged[shortest.setdefault(folding(answer) or answer, answer.lower())] += votes[answer]
    return merged


def _add_agreement(study: Study, nouns: list[dict[str, Any]]) -> dict[str, Any]:
    """Add its figures to each noun that has votes, and return those for the whole study."""
    agreement = analyse(
        (noun.word, {label: tally["votes"].get(label, 0) for label, _ in noun.candidates})
        for noun, tally in zip(study.nouns.values(), nouns, strict=True)
    )
    with_votes = [noun for noun in nouns if noun["votes"]]
    for noun, figures in zip(with_votes, agreement.pop("by_noun"), strict=True):
        noun.update(figures, votes=noun["votes"])
    return agreement


def headlines(found: dict[str, Any]) -> list[tuple[str, str]]:
    """The name and the value of each main figure in a `summary`."""
    people, agreement = found["participants"], found["agreement"]
    lines = [("Participants", f"{len(people)} started, {sum(each['finished'] for each in people)} finished")]
    if failed := [each for each in people if each["failed_checks"]]:
        counted = sum(not each["excluded"] for each in failed)
        lines.append(("Failed an attention check", f"{len(failed)}, with {counted} still counted"))
    if excluded := sum(each["excluded"] for each in people):
        lines.append(("Excluded", str(excluded)))
    lines.append(("Responses", f"{found['responses']:,}"))
    if "not_applicable" in agreement:
        return [*lines, ("Agreement", f"Not computed: {agreement['not_applicable']}")]
    clear = f"{_figure(agreement['clear_favourite'], '.1%')} of {agreement['nouns']}"
    return [
        *lines,
        ("Nouns with a clear favourite (p < .05)", clear),
        ("Mean kappa, P(E) = 1/k", _figure(agreement["kappa_uniform"])),
        ("Mean kappa, P(E) from the votes", _figure(agreement["kappa"])),
    ]


def explanations(found: dict[str, Any]) -> tuple[str, ...]:
    """How to read the figures of a `summary`."""
    return _ABOUT_CHOICES if found["task"] == "choice" else _ABOUT_FREE_ANSWERS


def noun_table(found: dict[str, Any]) -> list[dict[str, str]]:
    """A row for each noun of a `summary`, by column heading. Senses of one word are told apart."""
    senses = Counter(noun["word"].casefold() for noun in found["nouns"])
    rows = []
    for noun in found["nouns"]:
        is_ambiguous = senses[noun["word"].casefold()] > 1
        row = {
            "Noun": f"{noun['word']} ({noun['parent']}, {noun['sense']})" if is_ambiguous else noun["word"],
            "Votes": ", ".join(f"{answer} {votes}" for answer, votes in noun["votes"].items()),
            "Don't know": str(noun["dont_know"]),
        }
        if found["task"] == "choice":
            row |= {
                "k": _figure(noun.get("k"), "d"),
                "Kappa, 1/k": _figure(noun.get("kappa_uniform")),
                "Kappa, votes": _figure(noun.get("kappa")),
                "p, simulated": _figure(noun.get("p_simulated"), ".2g"),
                "p, exact": _figure(noun.get("p_exact"), ".2g"),
                "Clear": {True: "yes", False: "no", None: "-"}[noun.get("significant")],
            }
        rows.append(row)
    return rows


def _figure(value: float | None, style: str = ".2f") -> str:
    return "-" if value is None else format(value, style)
