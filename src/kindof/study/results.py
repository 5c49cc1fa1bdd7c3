"""A study's responses, and their analysis."""

import json
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from kindof.evaluation.agreement import analyse
from kindof.lexicon.spelling import fold, trim
from kindof.study.database import Study

COLUMNS = (
    "word", "answer", "participant", "sense", "answer_synset", "wordnet", "task", "dont_know", "position",
    "order_shown", "response_ms", "changes", "answered_at", "failed_checks", "finished",
)  # fmt: skip


def responses(
    study: Study, max_failed: int | None = None, finished_only: bool = False
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Every participant's progress, and a row for each response of those who are not excluded."""
    with study.transaction() as db:
        trials = db.execute(
            "SELECT name, trials.* FROM trials JOIN participants ON participant = id ORDER BY id, position"
        ).fetchall()
    people: dict[str, dict[str, Any]] = {}
    for trial in trials:
        person = people.setdefault(trial["name"], {"name": trial["name"], "done": 0, "total": 0, "failed_checks": 0})
        person["total"] += 1
        if trial["answer"] is not None:
            person["done"] += 1
            person["failed_checks"] += trial["expected"] is not None and _plain(trial["answer"]) != _plain(
                trial["expected"]
            )
    for person in people.values():
        person["finished"] = person["done"] == person["total"]
        failed = max_failed is not None and person["failed_checks"] > max_failed
        person["excluded"] = failed or (finished_only and not person["finished"])
    answered = (trial for trial in trials if trial["answer"] is not None and trial["expected"] is None)
    return list(people.values()), [
        _row(study, each, people[each["name"]]) for each in answered if not people[each["name"]]["excluded"]
    ]


def _plain(answer: str) -> str:
    return trim(fold(answer)) or answer


def _row(study: Study, trial: Any, person: dict[str, Any]) -> dict[str, Any]:
    noun, settings = study.nouns[trial["noun"]], study.settings
    values = (
        noun.word,
        trial["answer"],
        person["name"],
        noun.sense,
        dict(noun.candidates).get(trial["answer"], "") if settings.task == "choice" else "",
        settings.wordnet,
        settings.task,
        int(not trial["answer"]),
        trial["position"],
        "|".join(json.loads(trial["shown"])),
        trial["response_ms"],
        trial["revision"] - 1,
        datetime.fromtimestamp(trial["answered_at"], UTC).isoformat(timespec="seconds"),
        person["failed_checks"],
        int(person["finished"]),
    )
    return dict(zip(COLUMNS, values, strict=True))


def summary(study: Study, max_failed: int | None = None, finished_only: bool = False) -> dict[str, Any]:
    """Progress and each noun's votes; with the pipeline's agreement figures if the answers were choices."""
    people, rows = responses(study, max_failed, finished_only)
    choice = study.settings.task == "choice"
    votes: dict[tuple[str, str], Counter[str]] = {(noun.word, noun.sense): Counter() for noun in study.nouns.values()}
    for row in rows:
        votes[row["word"], row["sense"]][row["answer"] if choice else _plain(row["answer"])] += 1
    nouns = [
        {"word": word, "sense": sense, "dont_know": given.pop("", 0), "votes": dict(given.most_common())}
        for (word, sense), given in votes.items()
    ]
    agreement: dict[str, Any] = {
        "not_applicable": "the test needs one choice from the candidates, and these are free answers"
    }
    if choice:
        agreement = analyse(
            (noun.word, {label: votes[noun.word, noun.sense][label] for label, _ in noun.candidates})
            for noun in study.nouns.values()
        )
        for noun, figures in zip((each for each in nouns if each["votes"]), agreement.pop("by_noun"), strict=True):
            noun.update(figures | noun)
    return {
        "task": study.settings.task,
        "participants": people,
        "responses": len(rows),
        "agreement": agreement,
        "nouns": nouns,
    }


def headlines(found: dict[str, Any]) -> list[tuple[str, str]]:
    people, agreement = found["participants"], found["agreement"]
    lines = [("Participants", f"{len(people)} started, {sum(each['finished'] for each in people)} finished")]
    if excluded := sum(each["excluded"] for each in people):
        lines.append(("Excluded", str(excluded)))
    lines.append(("Responses", f"{found['responses']:,}"))
    if "not_applicable" in agreement:
        return [*lines, ("Agreement", f"Not computed: {agreement['not_applicable']}")]
    return [
        *lines,
        (
            "Nouns with a clear favourite (p < .05)",
            f"{figure(agreement['clear_favourite'], '.1%')} of {agreement['nouns']}",
        ),
        ("Mean kappa, P(E) from the votes", figure(agreement["kappa"])),
        ("Mean kappa, P(E) = 1/k", figure(agreement["kappa_uniform"])),
    ]


NOUN_HEADERS = ("Noun", "Votes", "Don't know", "k", "Kappa", "Kappa, 1/k", "p, simulated", "p, exact", "Clear")


def noun_rows(found: dict[str, Any]) -> list[list[str]]:
    rows = [
        [
            noun["word"],
            ", ".join(f"{answer} {votes}" for answer, votes in noun["votes"].items()),
            str(noun["dont_know"]),
            figure(noun.get("k"), "d"),
            *(figure(noun.get(key)) for key in ("kappa", "kappa_uniform")),
            *(figure(noun.get(key), ".2g") for key in ("p_simulated", "p_exact")),
            {True: "yes", False: "no", None: "-"}[noun.get("significant")],
        ]
        for noun in found["nouns"]
    ]
    return rows if found["task"] == "choice" else [row[:3] for row in rows]


def figure(value: float | None, style: str = ".2f") -> str:
    return "-" if value is None else format(value, style)
