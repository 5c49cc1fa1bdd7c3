"""The sentences and the table that open the report. Each is worded from the figures of this run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from kindof.report import published as paper
from kindof.report.golds import Column, Kind, listed, nearest_to_the_paper, of_kind
from kindof.report.model_checks import TaskOrNouns
from kindof.report.ranker_claims import DISTANCE_IS_BEST, about_findings
from kindof.report.verdicts import DIFFERS, HOLDS, MIN_NOUNS, TOO_LITTLE, UNTESTED, Claim, Estimate, lead
from kindof.report.vote_claims import about_votes

HEADLINE_RANKERS = ("default", "boosted", "combined")
"""The first of these that has been scored on a gold stands for kindof."""


class OpenScore(NamedTuple):
    """A ranker under the open protocol, beside the best simple ranker on the same words."""

    gold: Column
    ranker: str
    figures: Mapping[str, Any]
    simple: str | None
    gain: Estimate | None

    @property
    def top(self) -> Estimate:
        return Estimate.of(self.figures, "top")

    @property
    def simple_top(self) -> float | None:
        return None if self.gain is None else self.top.value - self.gain.value

    @property
    def one_person(self) -> Estimate | None:
        figures = self.gold.result["open"]["one_person"]
        return Estimate.of(figures, "top") if figures else None


def open_scores(golds: list[Column]) -> Iterator[OpenScore]:
    """kindof's ranker and any other systems, on each gold in which no list of candidates was offered."""
    for gold in of_kind(golds, Kind.FREE, Kind.OWN, Kind.PUBLIC):
        if not (found := gold.result["open"]):
            continue
        scored = [name for name, figures in found["rankers"].items() if figures["top"] is not None]
        ours = [name for name in HEADLINE_RANKERS if name in scored][:1]
        for name in [*ours, *(each for each in gold.result["predictions"] if each in scored)]:
            gain = lead(found["comparisons"], "top", name, found["best_simple"])
            yield OpenScore(gold, name, found["rankers"][name], found["best_simple"], gain)


def findings(golds: list[Column], task_or_nouns: TaskOrNouns | None, utility: Iterable[Claim]) -> Iterator[str]:
    yield from _free_answers(golds)
    yield from _the_papers_task(golds)
    yield from _agreement(golds)
    yield from _association(golds, task_or_nouns)
    yield f"Corter and Gluck's claims, on their own stimuli: {tally(utility)}."


def tally(claims: Iterable[Claim]) -> str:
    """As in "3 hold, 1 differs and 2 have too little data"."""
    words = {
        HOLDS: ("holds", "hold"),
        DIFFERS: ("differs", "differ"),
        TOO_LITTLE: ("has too little data", "have too little data"),
        UNTESTED: (UNTESTED, UNTESTED),
    }
    counts = Counter(each.verdict for each in claims)
    return listed(
        f"{counts[verdict]} {one if counts[verdict] == 1 else many}"
        for verdict, (one, many) in words.items()
        if counts[verdict]
    )


def _free_answers(golds: list[Column]) -> Iterator[str]:
    """Of the first gold of people's free answers, and of each of the user's own."""
    ours = [each for each in open_scores(golds) if each.ranker in HEADLINE_RANKERS]
    free = [each for each in ours if each.gold.kind == Kind.FREE]
    for score in [*free[:1], *(each for each in ours if each.gold.kind == Kind.OWN)]:
        unseen = " that it was not fitted on" if "fitted_words" in score.figures else ""
        sentence = (
            f"On {score.gold.title}, the {score.ranker} ranker's first answer is the one given most for "
            f"{score.top.text(unit='%')} of the {score.figures['words']:,} words{unseen}."
        )
        if score.gain:
            sentence += (
                f" The best simple ranker, {score.simple}, gets {score.simple_top:.1f}% of them: "
                f"a difference of {score.gain.text('+.1f')}."
            )
        if score.one_person:
            sentence += f" One respondent matches the others {score.one_person.value:.1f}% of the time."
        yield sentence


def _the_papers_task(golds: list[Column]) -> Iterator[str]:
    if not (gold := nearest_to_the_paper(golds)):
        yield f"No gold standard like the 2005 paper's has {MIN_NOUNS} nouns here, so its task is not judged."
        return
    rankers = gold.result["rankers"]
    sentence = f"The nearest thing here to the 2005 paper's data is {gold.title}, with {gold.nouns:,} nouns."
    if "SD" in rankers:
        ours, published = Estimate.of(rankers["SD"], "em").text(unit="%"), paper.TABLE_3["SD"][1]
        sentence += f" There the nearest ancestor (SD) is the favourite for {ours} of nouns; published: {published}%."
    claims = about_findings(gold.result)
    verdict = next(each.verdict for each in claims if each.claim == DISTANCE_IS_BEST)
    if verdict == HOLDS:
        sentence += " As in the paper, none of its other five functions orders the candidates as well."
    elif verdict == DIFFERS:
        sentence += " Unlike in the paper, another of its six functions orders the candidates better."
    yield f"{sentence} Of the paper's findings about rankers, {tally(claims)}."


def _agreement(golds: list[Column]) -> Iterator[str]:
    for gold in of_kind(golds, Kind.CHOICES):
        yield f"The claims about how far people agree, on {gold.name}: {tally(about_votes(gold.agreement))}."


def _association(golds: list[Column], task_or_nouns: TaskOrNouns | None) -> Iterator[str]:
    leads = {
        gold.name: lead(gold.result["comparisons"], "em", "LR", "SD")
        for gold in of_kind(golds, Kind.FREE)
        if gold.nouns >= MIN_NOUNS
    }
    if ahead := [f"{gain.text(unit=' points')} on {name}" for name, gain in leads.items() if gain and gain.low > 0]:
        sentence = (
            f"On people's free answers, association (LR) finds the favourite more often than distance (SD), by "
            f"{listed(ahead)}. The paper found the reverse."
        )
        yield f"{sentence} {explanation(task_or_nouns)}" if task_or_nouns else sentence


def explanation(task_or_nouns: TaskOrNouns) -> str:
    effects = task_or_nouns.effects("LR", "em")
    nouns, task = effects["nouns"], effects["task"]
    if nouns.low > task.high:
        conclusion = "put this down mostly to the nouns"
    elif task.low > nouns.high:
        conclusion = "put this down mostly to the task"
    else:
        conclusion = "cannot tell whether the nouns or the task matter more"
    return (
        f"Model-labelled answers {conclusion}: LR's lead in EM changes by {nouns.text('+.1f')} from the sample's "
        f"nouns to cao's, and by {task.text('+.1f')} from forced choice to free answers."
    )
