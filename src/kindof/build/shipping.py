"""From the labels, the encoder and people's answers to the snapshots that known words are answered from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from kindof.build import basic
from kindof.build.evidence import Evidence
from kindof.build.examples import MODEL_LABELLED, words_of
from kindof.build.naming.ancestors import LabelEvidence, label_evidence
from kindof.build.naming.ancestry import Ancestry, ancestry, with_broad_names
from kindof.build.naming.entries import Entries
from kindof.build.naming.everyday import everyday_rows
from kindof.build.naming.evidence import NameEvidence
from kindof.build.naming.meanings import Meanings
from kindof.build.naming.packing import write_names
from kindof.build.naming.people import People
from kindof.build.naming.ranker import Inherited, Named
from kindof.build.naming.synsets import NameSynsets
from kindof.build.ranker import Ranker, sense_weights
from kindof.core.arrays import Floats
from kindof.gold.human import SETS
from kindof.gold.votes import Gold
from kindof.rankers.default.packing import write_table
from kindof.rankers.default.ranker import TRAINING_SETS
from kindof.rankers.default.table import AnswerTable


@dataclass
class Builder:
    """Each `write_` method makes one snapshot, and shares its evidence with the others."""

    evidence: Evidence
    meanings: Meanings
    golds: Mapping[str, Gold]
    """What the ranker of ancestors is fitted on."""

    @cached_property
    def names(self) -> NameEvidence:
        return NameEvidence(self.meanings, self.evidence)

    @cached_property
    def inherited(self) -> Floats:
        return Inherited(self.names).p

    @cached_property
    def synsets(self) -> NameSynsets:
        return NameSynsets(self.names)

    @cached_property
    def labels(self) -> LabelEvidence:
        return label_evidence(self.evidence.layout, self.names, self.inherited, self.synsets)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.evidence, self.labels, self.golds)

    @cached_property
    def ancestry(self) -> Ancestry:
        return ancestry(self.names, self.ranker)

    def _sources(self, *sets: str) -> dict[str, dict[str, str]]:
        credits = {name: f"{SETS[name].citation}. {SETS[name].terms}" for name in (*TRAINING_SETS, *sets)}
        return {"sources": self.evidence.models.file.meta["sources"] | credits}

    def write_superordinate(self, path: Path) -> AnswerTable:
        """The scores of every noun's ancestors."""
        layout, ranker, given = self.evidence.layout, self.ranker, self.ranker.given_sense
        rows = layout.pairs[["member", "candidate"]].assign(probability=given, say=ranker.says())
        people = [gold for name, gold in self.golds.items() if name != MODEL_LABELLED]
        fitted = np.isin(np.arange(len(layout.taxonomy.words)), words_of(people))
        write_table(path, layout.taxonomy, rows, sense_weights(layout, ranker.senses(given)), fitted, self._sources())
        return AnswerTable(path, layout.taxonomy)

    def write_basic(self, above: AnswerTable, henry: pd.DataFrame, extra: pd.DataFrame, path: Path) -> AnswerTable:
        """The basic level among every noun's ancestors. `henry` and `extra` have a `level` for each `synset`."""
        features = basic.synset_features(self.evidence)
        levels = basic.Levels().fit(features, henry, extra).predict(features)
        rows = basic.everyday_names(self.evidence, levels, above)
        fitted = above.store.array("fitted") > 0
        write_table(path, above.taxonomy, rows, above.sense_weights(), fitted, self._sources("henry"))
        return AnswerTable(path, above.taxonomy)

    def write_names(self, tables: Mapping[str, AnswerTable], answers: Mapping[str, pd.DataFrame], path: Path) -> None:
        """The open answers. `tables` has the other two snapshots by level, and `answers` each set's training words."""
        entries = Entries(self.meanings, tables["superordinate"].sense_weights())
        people = People(Named(self.names, self.inherited), self.inherited, self.ancestry, entries, answers)
        rows = self.names.rows.assign(synset=self.synsets.of(self.names.meaning, self.names.name), p=people.chances)
        rows = with_broad_names(rows, self.meanings, self.synsets)
        levels = {"superordinate": rows, "basic": everyday_rows(self.meanings, self.synsets, tables["basic"])}
        fitted = np.isin(np.arange(len(entries.keys)), people.table["entry"])
        meta = self._sources("henry") | {"label_chances": people.label_chances}
        write_names(path, self.meanings, entries, self.synsets, levels, fitted, meta)
