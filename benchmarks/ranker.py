"""Every figure of the model card. Needs the human sets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from _shared import DATA, IMAGES, table

import kindof
from kindof.answers.answerer import Answerer
from kindof.build import steering
from kindof.build.evidence import GROUPS, Evidence
from kindof.build.examples import MODEL_LABELLED, load_split, without, words_of
from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels
from kindof.build.ranker import Ranker, Settings
from kindof.core import pictures
from kindof.evaluation.inference import interval
from kindof.evaluation.metrics import Judge
from kindof.evaluation.scores import Lineup, score_gold
from kindof.gold.human import MAIN_SETS
from kindof.gold.votes import Gold
from kindof.lexicon.lookup import answer_words

answerer = Answerer()
taxonomy, arrays = answerer.taxonomy, answerer.taxonomy.arrays
split = load_split(taxonomy, DATA / "model_labelled.csv")


def mean(values: Any) -> str:
    return "{:.1f} [{:.1f}, {:.1f}]".format(np.mean(values), *interval(values))


def shipped(gold: Gold) -> pd.DataFrame:
    """A row for each noun that the shipped ranker was not fitted on."""
    judge, pairs = Judge(gold), gold.pairs
    scores = score_gold(Lineup([answerer.ranker]), gold, pairs[[]], taxonomy)
    figures = judge(scores.table["default"].to_numpy(), scores.bare["default"].to_numpy())
    nouns = gold.nouns.loc[figures.index]
    said = gold.ballots.groupby(["item", "answer"], as_index=False)["votes"].sum()
    favourites = (
        said[said["votes"] == said.groupby("item")["votes"].transform("max")].groupby("item")["answer"].agg(list)
    )
    answers = kindof.rank(nouns["word"].str.replace(r" ?\(.*", "", regex=True))
    exact = [
        100 * any(taxonomy.words.find(word.lower()) in answer_words(taxonomy, each) for each in favourites[item])
        for item, word in answers["answer"].items()
    ]
    return figures.join(judge(-pairs["distance"].to_numpy()).add_prefix("sd_")).assign(
        p=scores.table["default"][gold.chosen].groupby(gold.votes["item"]).max(),
        bare_p=answers["probability"],
        exact=exact,
        supersense=arrays.supersense_names[arrays.member_synset[nouns["member"]]],
    )


def scores(test: pd.DataFrame) -> None:
    parts = {"Pooled": test, **{name: test.loc[name] for name in MAIN_SETS}}
    parts |= {name: shipped(split.whole[name]) for name in ("imagenet", "quoted")}
    rows = [
        [
            name,
            len(each),
            *(mean(each[m]) for m in ("ra", "em", "bare_em", "exact")),
            "{:.1f} / {:.1f} / {:.1f}".format(*each[["sd_ra", "sd_em", "sd_bare_em"]].mean()),
        ]
        for name, each in parts.items()
    ]
    table("Test words", ["", "Nouns", "RA", "EM", "Bare-word EM", "Exact word", "SD: RA / EM / bare"], rows)
    kind = test["supersense"].where(test.groupby("supersense")["em"].transform("size") >= 15, "the rest")
    groups = sorted(test.groupby(kind), key=lambda each: (each[0] == "the rest", -len(each[1])))
    rows = [
        [name, len(each), f"{each['ra'].mean():.1f}", mean(each["em"]), f"{each['bare_em'].mean():.1f}"]
        for name, each in groups
    ]
    table("By supersense", ["", "Nouns", "RA", "EM", "Bare-word EM"], rows)


def calibration(test: pd.DataFrame) -> None:
    figure, axes = pictures.panels(1, 2, (7.5, 3.7), sharey=True)
    for each, title, p, right in zip(
        axes, ("Given the sense", "Bare word"), ("p", "bare_p"), ("em", "bare_em"), strict=True
    ):
        bins = test.assign(p=test[p], right=test[right] / 100).groupby((test[p] * 10).astype(int).clip(upper=9))
        means, sizes = bins[["p", "right"]].mean(), bins.size()
        error = np.average((means["p"] - means["right"]).abs(), weights=sizes)
        print(f"Calibration error, {title.lower()}: {error:.3f}")
        each.plot([0, 1], [0, 1], color=pictures.GREY, linewidth=1)
        each.scatter(means["p"], means["right"], 10 + sizes, color=pictures.BLUE, zorder=3)
        each.set(title=f"{title}: error {error:.3f}", xlabel="Probability given to the answer")
    axes[0].set_ylabel("Share that were people's favourite")
    pictures.save(figure, IMAGES / "reliability.png")


def refitted(evidence: Evidence, training: Mapping[str, Gold], golds: Iterable[Gold], settings: Settings) -> list[Any]:
    ranker = Ranker(evidence, training, settings)
    found = pd.concat(
        Judge(gold)(ranker.raw_scores(gold.pairs.drop_duplicates("noun")["member"].to_numpy())) for gold in golds
    )
    return [len(found), mean(found["ra"]), mean(found["em"])]


def ablation(evidence: Evidence) -> None:
    groups, full = list(GROUPS), Settings()
    chosen = {f"Up to {name}": groups[: at + 1] for at, name in enumerate(groups)}
    chosen |= {f"All but {name}": [each for each in groups if each != name] for name in groups[:-1]}
    variants = {name: (split.training, replace(full, groups=each)) for name, each in chosen.items()}
    variants["No model-labelled nouns"] = {name: split.training[name] for name in MAIN_SETS}, full
    variants["Only model-labelled nouns"] = {MODEL_LABELLED: split.training[MODEL_LABELLED]}, full
    rows = [
        [name, *refitted(evidence, golds, split.test.values(), each)[1:]] for name, (golds, each) in variants.items()
    ]
    table("Ablation, on the pooled test words", ["", "RA", "EM"], rows)


def transfer(evidence: Evidence) -> None:
    rows = []
    for name in *MAIN_SETS, "imagenet":
        gold = split.whole[name]
        training = {other: without(each, words_of([gold])) for other, each in split.training.items() if other != name}
        rows.append([name, *refitted(evidence, training, [gold], Settings())])
    table("Fitted without the set and its words; scored on all of it", ["", "Nouns", "RA", "EM"], rows)


def context() -> None:
    def right(usage: steering.Usage, text: str | None) -> float:
        return 100 * usage.right[usage.members.index(answerer.read(usage.word, text).member)]

    plain, masked = (list(steering.wcl_usages(split.test["wcl"], masked=each)) for each in (False, True))
    bare = np.array([right(each, None) for each in plain])
    found = {
        "First sense": np.array([100 * each.right[0] for each in plain]),
        "No context": bare,
        "The sentence, without the answer": np.array([right(each, each.context) for each in masked]),
        "The sentence": np.array([right(each, each.context) for each in plain]),
    }
    rows = [[name, mean(each), mean(each - bare)] for name, each in found.items()]
    table(f"Right sense, of {len(plain)} ambiguous test words of wcl", ["", "%", "Gain over no context"], rows)


if __name__ == "__main__":
    pooled = pd.concat({name: shipped(gold) for name, gold in split.test.items()})
    scores(pooled)
    calibration(pooled)
    context()
    layout = Layout(taxonomy)
    everything = Evidence(layout, LanguageModels(layout, DATA / "lm.kindof"))
    ablation(everything)
    transfer(everything)
