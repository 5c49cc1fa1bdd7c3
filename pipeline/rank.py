"""Have each extractor alone, the fitted rankers and the systems in eval/predictions score pairs and answer words."""

from dataclasses import replace

from _golds import standards, users_files, write_scores
from _stage import DEVELOPMENT, FETCHED, WORK, param, read, read_gold, registry, run, watched

from kindof.evaluation.experiment import score_rankers
from kindof.features.paper import SIX
from kindof.gold.tallies import require_words, tally
from kindof.rankers.fitted import Learner
from kindof.rankers.predictions import read_predictions
from kindof.rankers.registry import Registry


def paper_learners(plugins: Registry) -> list[Learner]:
    """Eq. 3 and boosting as the paper fitted them, on its six functions alone; none if one of those is switched off."""
    six = [each.name for each in SIX]
    if not {each.name for each in plugins.extractors} >= set(six):
        return []
    return [replace(plugins.learners[name], name=f"{name}_six", only=six) for name in ("combined", "boosted")]


def main() -> None:
    steps, rounds = param("rank.steps", int, 1), param("rank.rounds", int, 1)
    plugins = registry(steps=steps, rounds=rounds, development=read_gold(DEVELOPMENT))
    wordnet, ablate = plugins.resources.taxonomy, param("rank.ablate", bool)
    systems = [read_predictions(file, wordnet) for file in users_files("eval/predictions")]
    chosen = [watched("rank.rankers", each) for each in param("rank.rankers", list)]
    on_the_six = paper_learners(plugins)
    for standard in standards():
        name = standard.name
        words = require_words(tally(standard.answers, wordnet), name)
        features = read(WORK / "features" / name / "features.parquet")
        rankers = chosen + [each for each in systems if each.knows_any(words.words["bare"].tolist())]
        scores = score_rankers(
            standard, read_gold(name), words, features, plugins, rankers, on_the_six, ablate=ablate, fetched=FETCHED
        )
        write_scores(scores, name)


run(main)
