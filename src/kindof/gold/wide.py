"""Tables with a column for each participant or each word, Qualtrics exports among them, as a row for each answer."""

import re

import pandas as pd

from kindof.core.errors import KindofError
from kindof.gold.cells import holds_numbers, texts
from kindof.tables.reader import find_column, text

QUALTRICS_ID = "ResponseId"
SHOWN_AT_EACH_END = 10
_QUALTRICS_TRIALS = ("survey preview", "survey test", "spam", "survey preview spam", "1", "2", "8", "9")
"""The values of `Status`, as text and as codes, that mark a response as no real respondent's."""
_QUESTIONS = [
    r"(?:what|which) (?:kind|type|sort) of thing (?:is|are) (?:an? |the )?(?P<word>[^?]+)",
    r"(?:^|[.:] )(?:an? |the )?(?P<word>[^.:]+?) (?:is|are) (?:an? )?(?:kind|type|sort)s? of\b",
]


def from_participant_columns(frame: pd.DataFrame, about_word: list[int], name: str) -> pd.DataFrame:
    """`frame` has a row for each word. Every column but those at the positions `about_word` is one person's."""
    people = {at: text(frame.columns[at]) or f"column {at + 1}" for at in range(frame.shape[1]) if at not in about_word}
    _require_answers(frame, list(people), name)
    words = frame.iloc[:, about_word]
    return _stack([words.assign(answer=texts(frame.iloc[:, at]), participant=who) for at, who in people.items()], name)


def from_word_columns(
    frame: pd.DataFrame, participant: int | None, prompt: str | None, name: str
) -> tuple[pd.DataFrame, list[str]]:
    """`frame` has a row for each person, who is named in the column at `participant`. Also gives the unused headers.

    A header is a word, or a question about one. If any is a question, those that are not are left out.
    """
    headers = {at: text(header) for at, header in enumerate(frame.columns) if at != participant}
    words = {at: word for at, header in headers.items() if (word := word_asked_about(header, prompt))}
    if prompt and not words:
        raise KindofError(f"{name}: no column's header matches the prompt {prompt!r}")
    words = words or {at: header for at, header in headers.items() if header}
    _require_answers(frame, list(words), name)
    people = [f"row {line}" for line in frame.index] if participant is None else texts(frame.iloc[:, participant])
    columns = [
        pd.DataFrame({"word": word, "answer": texts(frame.iloc[:, at]), "participant": people})
        for at, word in words.items()
    ]
    return _stack(columns, name), [header for at, header in headers.items() if header and at not in words]


def word_asked_about(question: str, prompt: str | None) -> str | None:
    """The word in "A rattler is a kind of ___", or in a question that follows `prompt`, as in "Classify: {word}"."""
    patterns = _QUESTIONS
    if prompt is not None:
        before, marker, after = " ".join(prompt.split()).partition("{word}")
        if not marker:
            raise KindofError(f"the prompt must have {{word}} where the word stands; it is {prompt!r}")
        opening = re.sub(r"(?i)\ban?\\ $", "an? ", re.escape(before))
        patterns = [f"^{opening}(?P<word>.+?){re.escape(after) or '$'}"]
    for pattern in patterns:
        if found := re.search(pattern, " ".join(question.split()), re.IGNORECASE):
            return found["word"].strip("\"'“”‘’* ")
    return None


def from_qualtrics(frame: pd.DataFrame, prompt: str | None, name: str) -> tuple[pd.DataFrame, list[str]]:
    """Under its column codes an export has a row of questions and, except in xlsx, a row of ids. Also gives notes."""
    questions = [text(cell) for cell in frame.iloc[0]]
    participant = find_column(list(frame.columns), QUALTRICS_ID, name)
    if participant is None:
        raise KindofError(f"{name} has no column {QUALTRICS_ID!r}, as a Qualtrics export does")
    if not any(word_asked_about(question, prompt) for question in questions):
        raise KindofError(
            f"{name} is a Qualtrics export, but no question in it reads {prompt or 'A {word} is a kind of'!r}; "
            f"give its wording with --prompt, as in --prompt 'What is a {{word}}?'. The last is {questions[-1]!r}"
        )
    responses = frame.iloc[1:]
    if any("ImportId" in text(cell) for cell in responses.head(1).to_numpy().ravel()):
        responses = responses.iloc[1:]
    notes = []
    if (status := find_column(list(frame.columns), "Status", name)) is not None:
        trial = texts(responses.iloc[:, status]).str.lower().isin(_QUALTRICS_TRIALS)
        if trial.any():
            notes.append(f"Responses left out, which Qualtrics marks as previews, tests or spam: {trial.sum():,}.")
        responses = responses[~trial]
    answers, unused = from_word_columns(responses.set_axis(questions, axis=1), participant, prompt, name)
    if others := [
        each for code, each in zip(frame.columns, questions, strict=True) if each in unused and code[:1] == "Q"
    ]:
        notes.append(f"Questions left out, since they ask about no word (see --prompt): {'; '.join(others)}.")
    return answers, notes


def taken_as(what: str, headers: pd.Series) -> str:
    """A note that names the columns which were read, so that one of remarks is seen among them."""
    names = headers.unique().tolist()
    ends = [*names[:SHOWN_AT_EACH_END], "...", *names[-SHOWN_AT_EACH_END:]]
    shown = ends if len(names) > len(ends) else names
    return f"Columns read as {what} ({len(names):,}; see --ignore-column): {', '.join(shown)}."


def _require_answers(frame: pd.DataFrame, positions: list[int], name: str) -> None:
    for at in positions:
        if holds_numbers(frame.iloc[:, at], dates=True):
            header = text(frame.columns[at])
            raise KindofError(
                f"{name}: the column {header!r} holds numbers or dates, not answers; give --ignore-column {header!r}"
            )


def _stack(columns: list[pd.DataFrame], name: str) -> pd.DataFrame:
    """One table, in the order of the file's lines. An empty cell is a question that was not asked."""
    if not columns:
        raise KindofError(f"{name} has no columns of answers")
    answers = pd.concat(columns).sort_index(kind="stable")
    return answers[answers["answer"] != ""]
