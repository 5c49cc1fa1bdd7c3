"""What built-in extractors need and some languages lack. Each gives a reason in words that follow "it", or None."""

from kindof.counts.frequencies import WordFrequencies
from kindof.counts.resources import Resources


def frequencies(resources: Resources) -> str | None:
    counts = resources.counts
    if isinstance(counts, WordFrequencies) and counts.source is None:
        return "needs word frequencies, and there are none for this language; make some with kindof count"
    return None


def cooccurrences(resources: Resources) -> str | None:
    if isinstance(resources.counts, WordFrequencies):
        return "needs counts of words that occur together, and the built-in ones are English; see kindof count"
    return None


def english_glosses(resources: Resources) -> str | None:
    return None if resources.taxonomy.is_english else "reads English glosses"
