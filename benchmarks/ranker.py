"""The default ranker under the ancestor protocol. Needs the human sets.

With the argument `quick`, the ablation is left out.
"""

import sys
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
from _building import builder
from _shared import DATA, mean, table

from kindof.answers.answerer import Answerer
from kindof.build.evidence import GROUPS
from kindof.build.examples import MODEL_LABELLED, load_split
from kindof.build.ranker import Ranker, Settings
from kindof.evaluation.metrics import Judge
from kindof.evaluation.scores import Lineup, score_gold
from kindof.gold.human import MAIN_SETS
from kindof.gold.votes import Gold

answerer = Answerer()
taxonomy = answerer.taxonomy
split = load_split(taxonomy, DATA / "model_labelled.csv")


def shipped(gold: Gold) -> pd.DataFrame:
    """A row for each noun that the shipped ranker was not fitted on."""
    judge, pairs = Judge(gold), gold.pairs
    scores = score_gold(Lineup([answerer.ranker]), gold, pairs[[]], taxonomy)
    figures = judge(scores.table["default"].to_numpy(), scores.bare["default"].to_numpy())
    return figures.join(judge(-pairs["distance"].to_numpy()).add_prefix("sd_"))


def scores(test: pd.DataFrame) -> None:
    parts = {"Pooled": test, **{name: test.loc[name] for name in MAIN_SETS}}
    parts |= {name: shipped(split.whole[name]) for name in ("imagenet", "quoted")}
    rows = [
        [
            name,
            len(each),
            *(mean(each[measure]) for measure in ("ra", "em", "bare_em")),
            "{:.1f} / {:.1f} / {:.1f}".format(*each[["sd_ra", "sd_em", "sd_bare_em"]].mean()),
        ]
        for name, each in parts.items()
    ]
    table("Test words", ["", "Nouns", "RA", "EM", "Bare-word EM", "SD: RA / EM / bare"], rows)


def refitted(training: Mapping[str, Gold], settings: Settings) -> list[str]:
    ranker = Ranker(builder().evidence, builder().labels, training, settings)
    found = pd.concat(
        Judge(gold)(ranker.raw_scores(gold.pairs.drop_duplicates("noun")["member"].to_numpy()))
        for gold in split.test.values()
    )
    return [mean(found["ra"]), mean(found["em"])]


def ablation() -> None:
    groups, full = list(GROUPS), Settings()
    chosen = {f"Up to {name}": groups[: at + 1] for at, name in enumerate(groups)}
    variants = {name: (split.training, replace(full, groups=each)) for name, each in chosen.items()}
    variants["Fitted on no human answers"] = {MODEL_LABELLED: split.training[MODEL_LABELLED]}, full
    rows = [[name, *refitted(golds, settings)] for name, (golds, settings) in variants.items()]
    table("Ablation, on the pooled test words", ["", "RA", "EM"], rows)


if __name__ == "__main__":
    pooled = pd.concat({name: shipped(gold) for name, gold in split.test.items()})
    scores(pooled)
    if sys.argv[1:] != ["quick"]:
        ablation()
