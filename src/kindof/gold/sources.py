"""The gold standards that have names: two that ship, and those that are fetched."""

from pathlib import Path

import pandas as pd

from kindof.gold import genus
from kindof.gold.human import MIN_VOTES, READERS, SETS
from kindof.gold.table import clean, read_gold
from kindof.gold.votes import Gold, resolve
from kindof.lexicon.taxonomy import Taxonomy

ABOUT = {
    "definitions": genus.ABOUT,
    "quoted": (
        "The few answers that Ciaramita et al. quote: participants' votes where they print them, one vote where "
        "they only name the favourite, and four examples of the authors' own. Too few, and too chosen, to rank rankers."
    ),
    **{name: f"{SETS[name].about} {SETS[name].citation}." for name in READERS},
}


def named_answers(name: str, folder: Path | None = None) -> pd.DataFrame:
    """The answers of `quoted` or of a fetched set."""
    if name == "quoted":
        return read_gold(Path(__file__).with_name("quoted.csv"))
    return clean(READERS[name](SETS[name].require(folder)), name=name)


def named_gold(name: str, taxonomy: Taxonomy) -> Gold:
    return resolve(named_answers(name), taxonomy, MIN_VOTES.get(name, 0))
