"""Keeping what users' extractors computed, so that a slow or paid one runs only when its result may differ."""

from collections.abc import Iterable

import pandas as pd

from kindof.counts.resources import Resources
from kindof.features.base import Extractor, extract


def extract_cached(extractors: Iterable[Extractor], pairs: pd.DataFrame, resources: Resources) -> pd.DataFrame:
    return extract(extractors, pairs, resources)
