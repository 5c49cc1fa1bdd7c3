"""Each claim of Ciaramita et al., with our figure and a verdict computed from it."""

from collections.abc import Iterator, Mapping
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from kindof.evaluation.agreement import ALPHA, exact_p, kappa, simulated_p
from kindof.report import published as paper

HOLDS, DIFFERS, UNTESTED = "holds", "differs", "cannot be tested"


class Claim(NamedTuple):
    claim: str
    published: str
    ours: str
    verdict: str


def verdict(holds: Any) -> str:
    return HOLDS if holds else DIFFERS


def near(claim: str, published: float, ours: float, style: str = ",g") -> Claim:
    """Within 5% of the published figure."""
    return Claim(
        claim, format(published, style), format(ours, style), verdict(abs(ours - published) <= 0.05 * abs(published))
    )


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


def about_the_data(sample: Mapping[str, Any], candidates: float) -> Iterator[Claim]:
    quota = sample["parts"]["common"]["quota"]
    same = sum(quota.get(name) == size for name, size in paper.TABLE_1.items())
    yield near("Leaf synsets", paper.LEAVES, sample["leaves"])
    yield near(
        "Share of synsets that are leaves, %", paper.LEAF_SHARE, 100 * sample["leaves"] / sample["synsets"], ".0f"
    )
    yield near(
        "Brown's nouns in WordNet (ours: those whose first sense is a leaf)", paper.BROWN_NOUNS, sample["brown_leaves"]
    )
    yield near(
        "Share of them that are common nouns, %",
        paper.COMMON_SHARE,
        100 * sample["brown_common"] / sample["brown_leaves"],
        ".0f",
    )
    ours = f"{same} of {len(paper.TABLE_1)} cells, at N = {sample['parts']['common']['n']}"
    yield Claim("The formula gives Table 1", "25 cells, at N = 250", ours, verdict(quota == paper.TABLE_1))
    yield near("Candidates for each noun", paper.CANDIDATES, candidates, ".1f")


def about_agreement(table: list[dict[str, Any]]) -> Iterator[Claim]:
    for row in table:
        p, exact = row["p_published"], row["p_exact"]
        noise = 3 * sqrt(exact * (1 - exact) / 10_000) + 0.0005  # Theirs is simulated, and rounded.
        holds = abs(p - exact) <= noise and (p < ALPHA) == (exact < ALPHA)
        yield Claim(f"P(H0) for {row['word']}", f"{p:g}", f"{exact:.3g}", verdict(holds))
    yield near("Kappa when 11 of 12 agree", paper.KAPPA_ELEVEN, kappa([11, 1]) or 0, ".4f")
    yield near(
        "Kappa for tabloid, with P(E) = 1/k and k = 9",
        paper.KAPPA_TABLOID,
        kappa(paper.TABLOID_VOTES, uniform=True) or 0,
        ".3g",
    )


def about_choices(agreement: Mapping[str, Any] | None) -> Iterator[Claim]:
    """What only people's choices can test. Without any, the verdict says so."""
    figures = {
        "Share of nouns with a clear favourite": (paper.CLEAR_FAVOURITE, lambda found: found["clear_favourite"]),
        "Mean kappa, with P(E) = 1/k": (paper.MEAN_KAPPA, lambda found: found["kappa_uniform"]),
        "Mean P(H0)": (paper.MEAN_P, lambda found: found["p_exact"]),
        "Share of favourites with at least 0.6 of the votes": (
            paper.STRONG_FAVOURITES,
            lambda found: np.mean([noun["share"] >= 0.6 for noun in found["by_noun"]]),
        ),
    }
    for claim, (published, ours) in figures.items():
        yield (
            near(claim, published, ours(agreement), ".3g")
            if agreement
            else Claim(claim, f"{published:g}", "needs votes", UNTESTED)
        )
    if not agreement:
        yield Claim("People agree least on abstract nouns", "mean P(H0) 0.11", "needs votes", UNTESTED)
        yield Claim("People agree most on proper nouns", "mean P(H0) 0.038 without them", "needs votes", UNTESTED)
        yield Claim("Different favourites among 301 nouns", "249", "needs votes", UNTESTED)


def about_rankers(result: Mapping[str, Any]) -> Iterator[Claim]:
    """A figure holds if the published one is inside our 95% interval."""
    rankers, analyses = result["rankers"], result["analyses"]

    def inside(claim: str, published: float, figures: Mapping[str, Any], key: str) -> Claim:
        low, high = figures[f"{key}_interval"]
        return Claim(
            claim, f"{published:.1f}", f"{figures[key]:.1f} [{low:.1f}, {high:.1f}]", verdict(low <= published <= high)
        )

    if all(name in rankers for name in paper.SIX):
        order = sorted(paper.SIX, key=lambda name: rankers[name]["ra"])
        yield Claim("Distance is the best of the six, by RA", "SD", order[-1], verdict(order[-1] == "SD"))
        yield Claim("Length is the worst, by RA", "L", order[0], verdict(order[0] == "L"))
        yield Claim("Their order by RA", " < ".join(paper.SIX), " < ".join(order), verdict(tuple(order) == paper.SIX))
        two = sorted(("LR", "PMI"), key=lambda name: rankers[name]["ra"])[0]
        beaten = [name for name in ("L", "H", "FR") if rankers[name]["ra"] < rankers[two]["ra"]]
        yield Claim("LR and PMI both beat", "L, H, FR", ", ".join(beaten) or "none", verdict(len(beaten) == 3))
        yield inside("Some one of the six is right, %", paper.ORACLE, analyses, "oracle")
    for row in result["comparisons"]:
        if (row["metric"], row["a"]) == ("em", "SD") and row["b"] in ("combined", "boosted"):
            gain, published = -row["difference"], "+2.5" if row["b"] == "combined" else "slight"
            ours = f"{gain + 0:+.1f} (p = {row['p']:.2g})"
            yield Claim(f"{row['b']} gains little EM over SD", published, ours, verdict(gain < 5 or row["p"] >= ALPHA))
    for name in filter(rankers.__contains__, paper.TABLE_3):
        for metric, published_score in zip(("ra", "em"), paper.TABLE_3[name], strict=True):
            yield inside(f"{metric.upper()} of {name}", published_score, rankers[name], metric)
    yield inside("The favourite is within two levels, %", paper.WITHIN_TWO_LEVELS, analyses, "within_two_levels")
    for pair, rho in paper.CORRELATIONS.items():
        yield _correlation(
            f"Successes of {pair.replace('-', ' and ')} correlate",
            rho,
            analyses.get("correlations", {}).get(pair),
            result["nouns"],
        )
    rho_found = analyses.get("entropy_generalisation")
    yield _correlation(
        "The six disagree more where the answer is general", paper.ENTROPY_GENERALISATION, rho_found, result["nouns"]
    )


def _correlation(claim: str, published: float, ours: float | None, nouns: int) -> Claim:
    if ours is None or nouns < 4 or abs(ours) == 1:
        return Claim(claim, f"{published:.2f}", "undefined", UNTESTED)
    low, high = np.tanh(np.arctanh(ours) + np.array([-1.96, 1.96]) / sqrt(nouns - 3))
    return Claim(claim, f"{published:.2f}", f"{ours:.2f} [{low:.2f}, {high:.2f}]", verdict(low <= published <= high))
