"""`kindof.fit`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, is_stream
from kindof.evaluation.fitting import Fit, cross_validation
from kindof.gold.cells import SEPARATORS
from kindof.gold.sources import GoldStandard, open_gold
from kindof.gold.table import Layout
from kindof.gold.tallies import OpenGold, require_words, tally
from kindof.gold.votes import is_test_word
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.base import Query
from kindof.rankers.default.ranker import DefaultRanker
from kindof.rankers.model.clues import Reader
from kindof.rankers.model.examples import as_votes, examples_of
from kindof.rankers.model.file import check_output, write_model
from kindof.rankers.model.learning import learn
from kindof.rankers.model.ranker import refusal

MIN_WORDS, MAX_WORDS = 2, 100_000
SHOWN_REFUSALS = 3


def fit(
    gold: PathLike | pd.DataFrame,
    output: PathLike,
    *,
    training_words: bool = False,
    columns: Mapping[str, str] | None = None,
    shape: str | None = None,
    prompt: str | None = None,
    ignore: str | Iterable[str] = (),
    separators: str = SEPARATORS,
    wordnet: PathLike | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Fit:
    """Fit a ranker on a gold standard, and save it as the file `output`. That, or the result, then serves as `ranker=`.

    With `training_words`, the test words are left out, so that `evaluate(test_words=True)` can score it on the same
    gold. The other arguments are those of `evaluate`.
    """
    if is_stream(output):
        raise KindofError("a model is saved as a file; name one to write")
    output = os.fspath(output)
    check_output(output)
    taxonomy = open_wordnet(wordnet)
    layout = Layout(columns or {}, shape, prompt, [ignore] if isinstance(ignore, str) else list(ignore), separators)
    standard = open_gold(gold, taxonomy, layout, sheet=sheet, encoding=encoding)
    if standard.language not in (None, taxonomy.language):
        raise KindofError(f"{standard.name} is in the language {standard.language}; give a --wordnet of that language")
    words, notes = _words_to_learn(standard, taxonomy, training_words=training_words)

    reader = Reader(DefaultRanker(taxonomy))
    if (count := len(set(map(reader.word_key, words.words["bare"])))) < MIN_WORDS:
        raise KindofError(" ".join([f"fit needs {MIN_WORDS} or more words, and {standard.name} has {count}.", *notes]))
    examples, items = examples_of(words, reader)
    lesson = learn(examples, reader)
    fitted_on = f"{len(items):,} {'training ' if training_words else ''}words of {standard.name}"
    figures = {
        "gold": standard.name,
        "words": len(items),
        "names": len(examples.names),
        "rounds": lesson.scorer.trees.num_trees() if lesson.scorer.trees else 0,
        "cross_validated": cross_validation(lesson, words, items, semeval=standard.is_semeval),
    }
    write_model(output, lesson.memory, lesson.scorer, {"fitted_on": fitted_on, **figures})
    about = {"model": output, "wordnet": taxonomy.edition, **figures, "reading": [*standard.notes, *notes]}
    return Fit(Path(output).absolute(), about)


def _words_to_learn(standard: GoldStandard, taxonomy: Taxonomy, *, training_words: bool) -> tuple[OpenGold, list[str]]:
    """The gold less what cannot be learnt from, and notes that say what that was."""
    answers, notes = standard.answers, []
    if standard.development is not None:
        answers = standard.development
        notes.append("It is fitted on this gold's development sample.")
    if standard.model_labelled:
        notes.append("These answers are a language model's, and not people's.")
    if standard.is_rated:
        answers = as_votes(answers, taxonomy)
        notes.append("Pairs rated above the middle of the ratings' range are taken as answers, the higher the better.")
    if training_words:
        answers = answers[~answers["word"].isin(list(filter(is_test_word, answers["word"].unique())))]
    gold = require_words(tally(answers, taxonomy), standard.name)
    if len(gold.words) > MAX_WORDS:
        raise KindofError(f"{standard.name} has {len(gold.words):,} words, and fit takes at most {MAX_WORDS:,}")

    queries = map(Query, gold.words["bare"], gold.words["sense"])
    refused = {item: why for item, query in enumerate(queries) if (why := refusal(query, taxonomy))}
    if refused:
        shown = [f"{gold.words['word'][item][:40]!r} ({why})" for item, why in list(refused.items())[:SHOWN_REFUSALS]]
        notes.append(f"Left out {len(refused):,} of the words, which can have no answer, such as {'; '.join(shown)}.")
        gold = tally(gold.ballots[~gold.ballots["item"].isin(refused)][answers.columns], taxonomy)
    return gold, notes
