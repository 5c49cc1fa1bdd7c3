"""The claims of Ciaramita et al. that need no gold standard: those about their data, and their worked examples."""

from collections.abc import Iterator, Mapping
from math import sqrt
from typing import Any

from kindof.evaluation.agreement import ALPHA, exact_p, kappa, simulated_p
from kindof.report import published as paper
from kindof.report.verdicts import TOLERANCE, Claim, exactly

ROUNDING = 0.0005
"""The paper gives P(H0) to three places."""


def near(claim: str, published: float, ours: float, style: str = ",g") -> Claim:
    holds = abs(ours - published) <= TOLERANCE * abs(published)
    return Claim(claim, format(published, style), format(ours, style), exactly(holds))


def table_2(trials: int, seed: int) -> list[dict[str, Any]]:
    """The significance test, run again on the published k and top count."""
    return [
        {
            "word": word,
            "k": k,
            "favourite": favourite,
            "share": round(top / paper.PARTICIPANTS, 3),
            "p_published": p,
            "p_simulated": simulated_p(k, paper.PARTICIPANTS, top, trials, seed),
            "p_exact": float(f"{exact_p(k, paper.PARTICIPANTS, top):.4g}"),
        }
        for word, (k, favourite, top, p) in paper.TABLE_2.items()
    ]


def about_the_data(sample: Mapping[str, Any], candidates: float | None) -> Iterator[Claim]:
    """`sample` is the account of how the nouns were drawn, and `candidates` their mean number of candidates."""
    yield near("Leaf synsets", paper.LEAVES, sample["leaves"])
    yield near("Synsets that are leaves, %", paper.LEAF_SHARE, 100 * sample["leaves"] / sample["synsets"], ".0f")
    yield near("Brown's nouns in the wordnet, all of them", paper.BROWN_NOUNS, sample["brown_nouns"])
    yield near("The same, if only those whose first sense is a leaf count", paper.BROWN_NOUNS, sample["brown_leaves"])
    common = 100 * sample["brown_common"] / sample["brown_leaves"]
    yield near("Common nouns among those leaves, %", paper.COMMON_SHARE, common, ".0f")
    part, cells = sample["parts"]["common"], len(paper.TABLE_1)
    same = sum(part["quota"].get(name) == size for name, size in paper.TABLE_1.items())
    published, ours = f"{cells} cells, at N = {paper.COMMON_NOUNS}", f"{same} cells, at N = {part['n']}"
    yield Claim("The formula gives Table 1", published, ours, exactly(same == cells))
    if candidates is not None:
        yield near("Candidates for each noun of the sample", paper.CANDIDATES, candidates, ".1f")


def about_the_examples(table: list[dict[str, Any]]) -> Iterator[Claim]:
    """`table` is from `table_2`."""
    for row in table:
        p, exact = row["p_published"], row["p_exact"]
        noise = 3 * sqrt(exact * (1 - exact) / paper.TRIALS) + ROUNDING
        holds = abs(p - exact) <= noise and (p < ALPHA) == (exact < ALPHA)
        yield Claim(f"P(H0) for {row['word']}", f"{p:g}", f"{exact:.3g}", exactly(holds))
    yield near("Kappa when 11 of 12 agree", paper.KAPPA_ELEVEN, kappa([11, 1]) or 0, ".4f")
    tabloid = kappa(paper.TABLOID_VOTES, uniform=True) or 0
    yield near("Kappa for tabloid, with P(E) = 1/k and k = 9", paper.KAPPA_TABLOID, tabloid, ".3g")
