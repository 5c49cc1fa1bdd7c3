"""Fitting the names to people's answers, and making a probability the chance of giving their favourite."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from kindof.build.choice import Choice
from kindof.build.naming.ancestry import OTHER_SHARE, Ancestry
from kindof.build.naming.entries import Entries
from kindof.build.naming.ranker import Named
from kindof.core.arrays import Floats, Ints, group_max, group_sum, softmax
from kindof.gold.folding import fold_answer
from kindof.gold.votes import word_hash
from kindof.lexicon.spelling import fold

FOLDS = 5
# `wcl` has the genus phrases of written definitions, which are not what people say when asked.
SET_WEIGHTS = {"wcl": 0.15}


class People:
    def __init__(
        self, named: Named, inherited: Floats, ancestry: Ancestry, entries: Entries, answers: Mapping[str, pd.DataFrame]
    ) -> None:
        """`answers` has each set's `word`, `answer` and `votes`, for training words only."""
        self.named, self._inherited, self._ancestry, self._entries = named, inherited, ancestry, entries
        self._taxonomy = named.evidence.meanings.taxonomy
        self.table = self._rows(pd.concat(answers, names=["set"]).reset_index("set"))
        """A row for each name of each meaning of each word, with its `votes` as a share of the word's favourite's."""

    def _folded(self, texts: pd.Series) -> pd.Series:
        return texts.map({text: fold_answer(text, self._taxonomy) for text in texts.unique()})

    def _rows(self, answers: pd.DataFrame) -> pd.DataFrame:
        votes = answers.assign(answer=self._folded(answers["answer"]))
        votes = votes.groupby(["set", "word", "answer"], as_index=False)[["votes"]].sum()
        votes["votes"] /= votes.groupby(["set", "word"])["votes"].transform("max")
        words = votes[["set", "word"]].drop_duplicates(ignore_index=True)
        words = words.assign(
            item=words.index,
            entry=[self._entries.forms.get(fold(word), -1) for word in words["word"]],
            fold=[word_hash(word) // 3 % FOLDS for word in words["word"]],
            weight=words["set"].map(SET_WEIGHTS).fillna(1),
        )
        meanings = words.merge(self._entries.meanings)
        meanings["first"] = ~meanings.duplicated("item")
        owner, row = self.named.rows_of(meanings["meaning"].to_numpy())
        rows = meanings.iloc[owner].assign(group=owner, row=row, labelled=self.named.labelled[row])
        evidence = self.named.evidence
        rows["answer"] = self._folded(pd.Series(evidence.meanings.vocabulary.keys[evidence.name[row]])).to_numpy()
        rows["offer"] = rows.groupby(["item", "answer"], sort=False).ngroup()
        return rows.merge(votes, how="left").fillna({"votes": 0})

    def _fit(self, table: pd.DataFrame) -> Choice:
        rows = table[table["first"] & table["labelled"]]
        return self.named.fit(*(rows[name].to_numpy() for name in ("row", "item", "votes", "weight")))

    def _predict(self, table: pd.DataFrame, model: Choice, by_ancestors: Floats) -> Floats:
        found, labelled = self._inherited[table["row"]], table["labelled"].to_numpy()
        rows, groups = table["row"].to_numpy()[labelled], table["group"].to_numpy()[labelled]
        found[labelled] = self.named.of(model, rows, groups)
        share = self._ancestry.share[table["row"]]
        return (1 - share) * found + share * by_ancestors[table["row"]]

    def predict(self, table: pd.DataFrame) -> Floats:
        """P(name | meaning) for rows like those of `table`, from the fit to all the words."""
        return self._predict(table, self._fit(self.table), self._ancestry.p)

    @cached_property
    def held_out(self) -> Floats:
        """P(name | meaning) for each row of `table`, from a fit without that row's word."""
        found = np.zeros(len(self.table))
        for held in range(FOLDS):
            inside = (self.table["fold"] == held).to_numpy()
            found[inside] = self._predict(self.table[inside], self._fit(self.table[~inside]), self._ancestry.held_out)
        return found

    def _chances(self, p: Floats, rows: Ints, group: Ints, settings: Floats) -> Floats:
        """Each meaning's probabilities, made sharper or flatter, less the chance that the favourite is none of them."""
        leans_on_ancestors = self._ancestry.share[rows] == OTHER_SHARE
        power, reach = settings.reshape(-1, 2)[np.where(self.named.labelled[rows], leans_on_ancestors, 2)].T
        return reach * softmax(power * np.log(p + 1e-9), group)

    def first_answers(self, settings: Floats, p: Floats) -> pd.DataFrame:
        """For each word: the row of its best answer under `p`, with its chance `p` and whether it is a `hit`."""
        table = self.table
        chances = self._chances(p, table["row"].to_numpy(), table["group"].to_numpy(), settings)
        pooled = group_sum(chances * table["prior"].to_numpy(), table["offer"].to_numpy())
        is_best = pooled == group_max(pooled, table["item"].to_numpy())
        best = table[is_best]
        return best.assign(p=pooled[is_best], hit=best["votes"] == 1).drop_duplicates("item")

    @cached_property
    def calibration(self) -> Floats:
        """Three powers, each with a reach: for labelled meanings, those that lean on ancestors, and the unlabelled."""
        unchanged = np.ones(6)

        def surprise(settings: Floats) -> float:
            best = self.first_answers(settings, self.held_out)
            p = best["p"].to_numpy().clip(1e-6, 1 - 1e-6)
            # Written definitions count only where spoken answers have nothing to tell: for unlabelled meanings.
            weight = best["weight"].mask(best["labelled"] & best["set"].isin(SET_WEIGHTS), 0)
            misfit = -weight.to_numpy() @ np.log(np.where(best["hit"], p, 1 - p))
            return float(misfit + 2 * ((settings - unchanged) ** 2).sum())

        bounds, options = [(0.5, 3), (0.1, 1)] * 3, {"xtol": 0.01, "ftol": 1e-4}
        return minimize(surprise, unchanged, method="Powell", bounds=bounds, options=options).x.round(3)

    @cached_property
    def chances(self) -> Floats:
        """For every row of the evidence: the chance that the name is people's favourite for that meaning."""
        labelled, meaning = self.named.labelled, self.named.evidence.meaning
        everything = pd.DataFrame({"row": np.arange(len(meaning)), "group": meaning, "labelled": labelled})
        return self._chances(self.predict(everything), everything["row"].to_numpy(), meaning, self.calibration)

    @cached_property
    def label_chances(self) -> list[float]:
        """How often a label's first, second and third names are people's favourite."""
        rows = self.table[self.table["first"] & self.table["labelled"]]
        shares = self.named.evidence.own_share[rows["row"]]
        hits = rows["weight"] * (rows["votes"] == 1)
        by_place = hits.groupby(shares).sum() / rows.drop_duplicates("item")["weight"].sum()
        return by_place[by_place.index > 0].sort_index(ascending=False).round(3).tolist()
