"""The basic level on `henry`, beside its baselines. Needs the human sets."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from _shared import DATA, table
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import LeaveOneGroupOut, StratifiedKFold

import kindof
from kindof.build import basic
from kindof.build.evidence import Evidence
from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.spelling import fold
from kindof.rankers.default.names import shipped_names
from kindof.rankers.default.table import open_table

taxonomy = builtin_taxonomy()


def basic_level() -> None:
    layout = Layout(taxonomy)
    evidence = Evidence(layout, LanguageModels(layout, DATA / "lm.kindof"))
    features, above = basic.synset_features(evidence), open_table(taxonomy, "superordinate")
    henry = basic.read_henry(taxonomy)
    extra = basic.model_labelled_levels(taxonomy, DATA / "model_labelled.csv", henry["synset"].to_numpy())
    y = (henry["level"] == basic.BASIC).to_numpy()
    earlier = henry.drop(columns=["synset", "level", "vote_x"], errors="ignore").select_dtypes("number")
    earlier = earlier.replace([np.inf, -np.inf], np.nan).fillna(0).to_numpy()

    # Where a labeller gave the everyday name, it outweighs any fit, so the shipped answer is every fold's.
    names, members = shipped_names(), taxonomy.arrays.first_member[henry["synset"]].tolist()
    entries = [names.entry(taxonomy.words[taxonomy.member_word[member]]) for member in members]
    everyday = {fold(line.partition(": ")[0]) for line in (DATA / "labels/everyday.txt").read_text().splitlines()}
    labelled = np.array([
        taxonomy.words[taxonomy.member_word[member]] in everyday and names.meanings[entry][0] == member
        for member, entry in zip(members, entries, strict=True)
    ])  # fmt: skip
    senses = [taxonomy.names[synset] for synset in henry["synset"]]
    own_by_label = np.array([answer.synset for answer in kindof.rank(senses, level="basic")]) == senses

    def ours(model: basic.Levels, more: pd.DataFrame) -> Callable[[Any, Any], Any]:
        def predict(train: Any, test: Any) -> Any:
            fitted = model.fit(features, henry.iloc[train], more)
            return fitted.predict(features.iloc[henry["synset"].iloc[test]])[:, basic.BASIC] > 0.5

        return predict

    def named(train: Any, test: Any) -> Any:
        """What the command does: a synset that is not higher is basic if it is its own everyday name."""
        levels = basic.Levels().fit(features, henry.iloc[train], extra).predict(features)
        rows, synsets = basic.everyday_names(evidence, levels, above), henry["synset"].to_numpy()[test]
        best = rows.loc[rows.groupby("member")["probability"].idxmax()].set_index("member")["candidate"]
        own = best[taxonomy.arrays.first_member[synsets]].to_numpy() == synsets
        own = np.where(labelled[test], own_by_label[test], own)
        return own & (levels[synsets, basic.BASIC] > levels[synsets, basic.HIGHER])

    def forest(odds: float) -> Callable[[Any, Any], Any]:
        def predict(train: Any, test: Any) -> Any:
            p = RandomForestClassifier(300, random_state=0).fit(earlier[train], y[train]).predict_proba(earlier[test])
            return odds * p[:, 1] > p[:, 0]

        return predict

    models = {
        "The classifiers alone": ours(basic.Levels(), extra),
        "The same, without model-labelled nouns": ours(basic.Levels(), extra[:0]),
        "The same, at even odds": ours(basic.Levels(basic_odds=1), extra),
        "kindof, by the name that it gives": named,
        "Earlier features, random forest": forest(1),
        "The same, at doubled odds": forest(2),
    }
    folds = list(StratifiedKFold(10, shuffle=True, random_state=0).split(y, y))
    domains, rows = list(LeaveOneGroupOut().split(y, y, henry["domain"])), []
    for name, predict in models.items():
        tenfold, unseen = ([cohen_kappa_score(y[b], predict(a, b)) for a, b in each] for each in (folds, domains))
        rows.append([name, *(f"{each:.3f}" for each in (np.mean(tenfold), np.mean(unseen), *unseen))])
    table("Cohen's kappa on henry", ["", "Ten folds", "Unseen domain", *sorted(set(henry["domain"]))], rows)


if __name__ == "__main__":
    basic_level()
