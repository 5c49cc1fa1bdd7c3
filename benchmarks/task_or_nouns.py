"""Is it the task or the nouns that make association beat distance on free answers? Needs `cao`."""

from _shared import table

from kindof.counts.resources import open_resources
from kindof.gold.sources import named_answers
from kindof.report.model_checks import CHOICE, TaskOrNouns, against_quoted
from kindof.report.verdicts import difference_of_means, mean

LEADS = [("LR", "em"), ("PMI", "em"), ("LR", "ra"), ("PMI", "ra")]
HEADERS = [f"{measure.upper()}, {ranker} less SD" for ranker, measure in LEADS]


def cells(study: TaskOrNouns, every_noun: bool) -> list[list[object]]:
    rows = []
    for nouns, tasks in study.figures.items():
        for task in tasks:
            leads = [study.leads(nouns, task, *each, every_noun=every_noun) for each in LEADS]
            rows.append([nouns, task, len(leads[0]), *(mean(each).text("+.1f") for each in leads)])
    return rows


def by_evidence(study: TaskOrNouns) -> list[list[object]]:
    """LR's lead in EM under forced choice, for nouns that the counts say more and less about."""
    seen = {nouns: tasks[CHOICE]["counts", "together"] for nouns, tasks in study.figures.items()}
    rows = []
    for title, least, most in ("0", 0, 0), ("1 or 2", 1, 2), ("3 or more", 3, float("inf")):
        sample, cao = (
            study.leads(nouns, CHOICE, "LR", "em", every_noun=True)[seen[nouns].between(least, most)] for nouns in seen
        )
        each_set = [f"{mean(leads).text('+.1f')} on {len(leads)}" if len(leads) else "none" for leads in (sample, cao)]
        difference = difference_of_means(cao, sample).text("+.1f") if len(cao) and len(sample) else ""
        rows.append([title, *each_set, difference])
    return rows


if __name__ == "__main__":
    resources = open_resources()
    study = TaskOrNouns(named_answers("cao"), resources)
    table("On the nouns that both tasks can score", ["Nouns", "Answers", "Size", *HEADERS], cells(study, False))
    effects = [study.effects(*each) for each in LEADS]
    changes = [[name, *(each[name].text("+.1f") for each in effects)] for name in effects[0]]
    table("What moves the lead", ["Change", *HEADERS], changes)
    table("On all the nouns that each task can score", ["Nouns", "Answers", "Size", *HEADERS], cells(study, True))
    headers = ["Candidates that occur with the noun", "Sample", "cao", "Difference"]
    table("EM, LR less SD, in the model-labelled choices", headers, by_evidence(study))
    quoted = against_quoted(resources.taxonomy)
    rows = [[each["word"], " / ".join(each["people"]), " / ".join(each["model"])] for each in quoted]
    title = f"The model's favourite is the quoted one for {sum(each['same'] for each in quoted):g} of {len(quoted)}"
    table(title, ["Noun", "Quoted", "Model-labelled"], rows)
