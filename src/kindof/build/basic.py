"""The basic level: whether each synset lies below it, at it or above it, and so each noun's everyday name."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from kindof.build.evidence import Evidence, mean_by
from kindof.candidates.pairs import basic_pairs
from kindof.core.arrays import Floats, Ints, group_max, group_sum
from kindof.features.utility import wordnet_utility
from kindof.gold.human import SETS
from kindof.lexicon.lookup import answer_words, find
from kindof.lexicon.taxonomy import Taxonomy
from kindof.rankers.default.table import AnswerTable

LOWER, BASIC, HIGHER = 0, 1, 2


def synset_features(evidence: Evidence) -> pd.DataFrame:
    """A row for each synset. Nothing here comes from anyone's labels."""
    layout, arrays, lemmas, pairs = evidence.layout, evidence.arrays, evidence.lemmas, evidence.pairs
    size, synset, sense = len(layout.taxonomy), arrays.member_synset, layout.pairs["sense"].to_numpy()

    def by(values: Any, key: Ints, how: str, default: float) -> Floats:
        return (
            pd.Series(np.asarray(values, dtype=float))
            .groupby(key)
            .agg(how)
            .reindex(range(size))
            .fillna(default)
            .to_numpy()
        )

    best = lemmas.iloc[lemmas["familiar"].groupby(synset).idxmax()].reset_index(drop=True)
    label = lemmas.iloc[arrays.first_member[:-1]].reset_index(drop=True)
    is_head, share, nearest = pairs["wordnet_is_head"], pairs["causal_share"], layout.pairs["distance"].to_numpy() == 1
    named = np.bincount(layout.candidate, pairs["gloss_early"] > 0, size)
    below = np.bincount(layout.candidate, minlength=size) + 2
    own = pd.DataFrame({
        "familiar": best["familiar"],
        "zipf": best["zipf"],
        "tagged": np.log1p(np.bincount(synset, arrays.member_tagged)),
        "label_parts": label["parts"],
        "shortest": by(lemmas["letters"], synset, "min", 0),
        "size": np.log1p(arrays.descendants),
        "heads_below": np.bincount(layout.candidate, is_head, size) / below,
        "named_below": named / below,
        "said_below": np.bincount(layout.candidate, share, size) / below,
        "has_head_above": by(is_head, sense, "max", 0),
    })  # fmt: skip
    child, parent = arrays.parents.nonzero()
    children = {
        f"children_{name}": by(own[name].to_numpy()[child], parent, "mean", 0) for name in ("familiar", "label_parts")
    }
    first_parent = np.append(arrays.ancestor_ids, 0)[arrays.ancestor_starts[:-1]]
    said = layout.candidate[pd.Series(share).groupby(layout.member).idxmax()]
    said_for = sense[np.unique(layout.member, return_index=True)[1]]
    return pd.concat([
        own,
        own.iloc[first_parent].reset_index(drop=True).add_prefix("parent_"),
        own.iloc[said].groupby(said_for).mean().reindex(range(size)).fillna(0).add_prefix("kind_"),
        pd.DataFrame({
            **children,
            "label_familiar": label["familiar"],
            "label_share": label["share"],
            "fewest_parts": by(lemmas["parts"], synset, "min", 0),
            "capital": label["capital"],
            "proper": arrays.proper,
            "living": np.isin(arrays.supersense_names, ["animal", "plant"]),
            "like_henry": np.isin(arrays.supersense_names, ["artifact", "food"]),
            "children": np.log1p(arrays.children),
            "parts": np.log1p(np.diff(layout.taxonomy.store.array("parts.starts"))),
            "gloss_length": np.log1p([len(gloss) for gloss in layout.taxonomy.glosses]),
            "utility": np.log(wordnet_utility(layout.taxonomy).clip(min=1e-9)),
            "over_parent": own["familiar"] - own["familiar"].to_numpy()[first_parent],
            "over_siblings": own["familiar"] - mean_by(own["familiar"].to_numpy(), first_parent),
            "most_familiar_below": by(own["familiar"].to_numpy()[sense], layout.candidate, "max", 0),
            "heads_above": by(own["heads_below"].to_numpy()[layout.candidate], sense, "max", 0),
            "said_parent": by(share[nearest], sense[nearest], "max", 0),
            "said_ancestors": by(pairs["causal_noun_total"], sense, "mean", 0),
            "like_above": by(pairs["encoder_word_label"], sense, "max", 0),
        }),
    ], axis=1).astype(np.float32)  # fmt: skip


def read_henry(taxonomy: Taxonomy) -> pd.DataFrame:
    """With `synset`, `level` and `domain` added."""
    table = pd.read_csv(SETS["henry"].require(), index_col=0)
    synsets = [
        taxonomy.member_synset[find(taxonomy, re.sub(r"^Synset\(.|.\)$", "", name)).members[0]]
        for name in table["Synsets"]
    ]
    levels = table["MV"].map({"l": LOWER, "b": BASIC, "h": HIGHER})
    return pd.concat([table, pd.DataFrame({"synset": synsets, "level": levels, "domain": table["domain_x"]})], axis=1)


def model_labelled_levels(taxonomy: Taxonomy, path: Path, barred: Ints) -> pd.DataFrame:
    """The levels implied by each noun's model-labelled everyday name, unless a `barred` synset is in its line."""
    rows, outside = [], set(barred.tolist())
    for word, sense, answer, name in pd.read_csv(path, keep_default_na=False).itertuples(index=False):
        synset = taxonomy.member_synset[find(taxonomy, sense).members[0]]
        line = [synset, *taxonomy.ancestors[synset]]
        if outside.isdisjoint(line):
            named = {
                taxonomy.member_synset[at] for each in answer_words(taxonomy, name) for at in taxonomy.senses[each]
            }
            at = synset if name == word else next(each for each in line[1:] if each in named)
            rows += [(each, LOWER) for each in line if at in taxonomy.ancestors[each]]
            rows.append((at, HIGHER if at == synset and taxonomy.arrays.descendants[at] > 100 and answer else BASIC))
            rows += [(each, HIGHER) for each in taxonomy.parents[at]]
    table = pd.DataFrame(rows, columns=["synset", "level"])
    # A parent is only a guess at being higher, so it yields to any direct label.
    order = np.argsort(table["level"].map({BASIC: 0, LOWER: 1, HIGHER: 2}), kind="stable")
    return table.iloc[order].drop_duplicates("synset")


@dataclass
class Levels:
    """The mean of three classifiers."""

    model_weight: float = 0.1
    """Of a model-labelled artifact or food. For other kinds of thing there are no human labels, and the weight is 1."""
    basic_odds: float = 2.0
    """A factor on the odds of the basic level, since it is the small class: one synset in five of `henry`."""

    def fit(self, features: pd.DataFrame, human: pd.DataFrame, model_labelled: pd.DataFrame) -> "Levels":
        rows = pd.concat([human[["synset", "level"]], model_labelled])
        x, y = features.to_numpy()[rows["synset"].to_numpy(int)], rows["level"].to_numpy(int)
        like_henry = features["like_henry"].to_numpy()[model_labelled["synset"].to_numpy(int)] > 0
        weight = np.append(np.ones(len(human)), np.where(like_henry, self.model_weight, 1))
        linear = make_pipeline(StandardScaler(), LogisticRegression(C=0.2, max_iter=500))
        forest = ExtraTreesClassifier(150, min_samples_leaf=2, max_features=0.3, random_state=0)
        boosted = HistGradientBoostingClassifier(
            max_iter=60, max_depth=3, max_features=0.3, early_stopping=False, random_state=0
        )
        linear.fit(x, y, logisticregression__sample_weight=weight)
        self._models = [linear, forest.fit(x, y, weight), boosted.fit(x, y, weight)]
        return self

    def predict(self, features: pd.DataFrame) -> Floats:
        """P(lower), P(basic) and P(higher) for each row."""
        p = np.mean([model.predict_proba(features.to_numpy()) for model in self._models], axis=0)
        p[:, BASIC] *= self.basic_odds
        return p / p.sum(axis=1, keepdims=True)


def everyday_names(evidence: Evidence, levels: Floats, above: AnswerTable) -> pd.DataFrame:
    """For each member, where a walk up from it stops: all before the stop is lower, and nothing after it is basic.

    Where there are several parents, it turns towards the likelier superordinates.
    """
    given, says = above.probabilities(), above.store.array("says")
    layout, arrays, lemmas = evidence.layout, evidence.arrays, evidence.lemmas
    size, sense = len(layout.taxonomy), layout.pairs["sense"].to_numpy()
    child, parent = arrays.parents.nonzero()
    liking = sparse.csr_array((given, (sense, layout.candidate)), shape=(size, size))
    towards = liking[child, parent] + liking[child].multiply(arrays.above[parent]).sum(axis=1) + 1e-6
    step = sparse.csr_array((towards**2 / group_sum(towards**2, child), (child, parent)), shape=(size, size))
    lower = np.where(evidence.manners.barred, 1, levels[:, LOWER]) * (arrays.depth > 0)
    not_basic = np.where(evidence.manners.barred, 1, 1 - levels[:, BASIC].clip(max=0.98))
    onward, stop = lower / not_basic, (1 - lower) / not_basic
    reach = visiting = sparse.eye_array(size, format="csr")
    while visiting.nnz:
        visiting = visiting @ sparse.diags_array(onward) @ step
        reach = reach + visiting

    rows = basic_pairs(layout.taxonomy)
    member, candidate, own = rows["member"].to_numpy(), rows["candidate"].to_numpy(), rows["distance"].to_numpy() == 0
    p = reach[rows["sense"].to_numpy(), candidate] * stop[candidate] + 1e-9
    # A word names its own synset unless a synonym is ten times as familiar: Canis familiaris is a dog.
    fame = lemmas["familiar"].to_numpy() - 100 * evidence.manners.rude - 0.3 * (lemmas["place"].to_numpy() > 0)
    best = lemmas["place"].to_numpy()[pd.Series(fame).groupby(arrays.member_synset).idxmax()][arrays.member_synset]
    say = np.zeros(len(rows))
    say[own], say[~own] = np.where(fame + 1 > group_max(fame, arrays.member_synset), lemmas["place"], best), says
    rows = rows.assign(probability=p / group_sum(p, member), say=say)
    return rows[rows["probability"] > 0.01]
