"""The seven claims of Ciaramita et al. that only people's forced choices can test."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from kindof.evaluation.agreement import ALPHA, exact_p, kappa
from kindof.report import published as paper
from kindof.report.verdicts import (
    COEFFICIENT,
    POINTS,
    SEED,
    TOO_LITTLE,
    UNTESTED,
    Claim,
    Estimate,
    all_positive,
    difference_of_means,
    given_enough,
    matches,
    mean,
)

MIN_VOTES = 10
"""With fewer for each noun, its share and its P(H0) are not on a par with those of the paper's twelve."""
MIN_GROUP = 10
MIN_FOR_FAVOURITES = 270
"""The share of favourites that are different falls as nouns are added, so it needs about the paper's number."""
P_MARGIN = 0.03
PUBLISHED = {
    "Nouns with a clear favourite, %": f"{paper.CLEAR_FAVOURITE:.1f}",
    f"Favourites with at least {paper.STRONG_SHARE} of the votes, %": f"about {paper.STRONG_FAVOURITES}",
    "Mean P(H0)": f"{paper.MEAN_P}",
    "Mean kappa, with P(E) = 1/k": f"{paper.MEAN_KAPPA}",
    "People agree less on abstract nouns: mean P(H0)": f"{paper.ABSTRACT_P}, above the rest",
    "People agree more on proper nouns: mean P(H0)": f"below the common nouns' {paper.COMMON_P}",
    f"Different favourites among {paper.NOUNS} nouns": f"{paper.DIFFERENT_FAVOURITES}",
}
Finding = tuple[str, str]
"""Our figure, and the verdict."""


def without_votes() -> list[Claim]:
    return [Claim(claim, published, "needs votes", UNTESTED) for claim, published in PUBLISHED.items()]


def about_votes(agreement: Mapping[str, Any]) -> list[Claim]:
    """`agreement` is that of a gold of forced choices, with each noun's supersense."""
    nouns = _on_a_par(agreement["by_noun"])
    enough_votes = nouns["n"].median() >= MIN_VOTES

    def level(figures: pd.Series, published: float, margin: float, style: str, comparable: bool) -> Finding:
        if figures.empty:
            return "undefined", TOO_LITTLE
        ours = mean(figures)
        return ours.text(style), matches(ours, published, published, margin) if comparable else TOO_LITTLE

    abstract = nouns["supersense"].isin(paper.ABSTRACT)
    findings = [
        level(100 * (nouns["p"] < ALPHA), paper.CLEAR_FAVOURITE, POINTS, ".1f", enough_votes),
        level(100 * (nouns["share"] >= paper.STRONG_SHARE), paper.STRONG_FAVOURITES, POINTS, ".1f", enough_votes),
        level(nouns["p"], paper.MEAN_P, P_MARGIN, ".3f", enough_votes),
        level(nouns["kappa"].dropna(), paper.MEAN_KAPPA, COEFFICIENT, ".2f", comparable=True),
        _agree_less(nouns["p"][abstract], "abstract", nouns["p"][~abstract], "others"),
        _agree_less(nouns["p"][~nouns["proper"]], "common", nouns["p"][nouns["proper"]], "proper"),
        _different_favourites(nouns["favourite"]),
    ]
    claims = [Claim(*claim, *finding) for claim, finding in zip(PUBLISHED.items(), findings, strict=True)]
    return given_enough(claims, len(nouns))


def _on_a_par(by_noun: list[dict[str, Any]]) -> pd.DataFrame:
    """A row for each noun, from no more votes than the paper had: with more, any favourite becomes significant."""
    generator, rows = np.random.default_rng(SEED), []
    for noun in by_noun:
        n = min(noun["n"], paper.PARTICIPANTS)
        votes = generator.multivariate_hypergeometric(list(noun["votes"].values()), n).tolist()
        unchosen = [0] * (noun["k"] - len(votes))
        rows.append({
            "supersense": noun["supersense"],
            "proper": noun["proper"],
            "n": n,
            "favourite": list(noun["votes"])[votes.index(max(votes))],
            "share": max(votes) / n,
            "p": exact_p(noun["k"], n, max(votes)),
            "kappa": kappa(votes + unchosen, uniform=True),
        })  # fmt: skip
    return pd.DataFrame(rows)


def _agree_less(first: pd.Series, first_name: str, second: pd.Series, second_name: str) -> Finding:
    """Whether the first group of nouns has the higher P(H0)."""
    if min(len(first), len(second)) < MIN_GROUP:
        return f"only {len(first)} {first_name} and {len(second)} {second_name}", TOO_LITTLE
    gap = difference_of_means(first, second)
    ours = f"{first_name} {first.mean():.3f}, {second_name} {second.mean():.3f}: {gap.text('+.3f')}"
    return ours, all_positive([gap])


def _different_favourites(favourites: pd.Series) -> Finding:
    if len(favourites) < MIN_FOR_FAVOURITES:
        return f"{favourites.nunique()} among {len(favourites)}", TOO_LITTLE
    drawn = favourites.sample(min(len(favourites), paper.NOUNS), random_state=SEED)
    # Nouns with the same favourite share its credit, so the credits add up to the number of different ones.
    credit = 1 / drawn.map(drawn.value_counts())
    ours = Estimate(*(paper.NOUNS * each for each in mean(credit)))
    published = paper.DIFFERENT_FAVOURITES
    return ours.text(".0f"), matches(ours, published, published, paper.NOUNS * POINTS / 100)
