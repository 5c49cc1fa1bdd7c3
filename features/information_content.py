import numpy as np

from kindof import feature


@feature(name="IC")
def information_content(pairs, resources):
    """Resnik's -log P(candidate), from Brown counts: a narrow category says more than a broad one."""
    counts = resources.synset_counts
    return -np.log2(counts[pairs["candidate"]] / counts.max()).round(9)
