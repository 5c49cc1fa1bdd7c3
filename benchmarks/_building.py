"""The evidence that the shipped rankers were fitted on, for the ablations. Gathering it takes about five minutes."""

from functools import cache

from _shared import DATA

from kindof.build.evidence import Evidence
from kindof.build.examples import load_split
from kindof.build.labels import read_lexicon
from kindof.build.layout import Layout
from kindof.build.lm import LanguageModels
from kindof.build.naming.meanings import Meanings
from kindof.build.shipping import Builder
from kindof.lexicon.editions import builtin_taxonomy
from kindof.rankers.default.encoder import shipped_encoder


@cache
def builder() -> Builder:
    taxonomy = builtin_taxonomy()
    layout = Layout(taxonomy)
    evidence = Evidence(layout, LanguageModels(layout, DATA / "lm.kindof"))
    meanings = Meanings(taxonomy, read_lexicon(DATA / "labels"), shipped_encoder())
    return Builder(evidence, meanings, load_split(taxonomy, DATA / "model_labelled.csv").training)
