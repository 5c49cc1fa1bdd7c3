"""The claims of Ciaramita et al. about their rankers, each judged on one gold standard's result."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product
from math import sqrt
from typing import Any

import numpy as np

from kindof.report import published as paper
from kindof.report.verdicts import (
    COEFFICIENT,
    HOLDS,
    POINTS,
    TOO_LITTLE,
    UNTESTED,
    Claim,
    Estimate,
    all_positive,
    given_enough,
    lead,
    matches,
)

Result = Mapping[str, Any]
LITTLE_GAIN = 5
"""A gain in EM is little if it is from none up to this many points. Its interval may reach as far again."""
Z_95 = 1.96
DISTANCE_IS_BEST = "Distance is the best of the six, by RA"
NOT_RUN = "a ranker was not run"


def about_findings(result: Result) -> list[Claim]:
    """What the paper concludes. Every gold gets the same claims, in the same order."""
    return given_enough([*_orders(result), *_gains(result), *_analyses(result)], result["nouns"])


def about_table_3(result: Result) -> list[Claim]:
    claims = [
        _percentage(f"{measure.upper()} of {name}", figures[at], result["rankers"].get(name, {}), measure)
        for at, measure in enumerate(("ra", "em"))
        for name, figures in paper.TABLE_3.items()
    ]
    return given_enough(claims, result["nouns"])


def _has_the_six(result: Result) -> bool:
    return all(name in result["rankers"] for name in paper.SIX)


def _orders(result: Result) -> Iterator[Claim]:
    def claim(text: str, published: str, ours: str, better_and_worse: Iterable[tuple[str, str]]) -> Claim:
        if not _has_the_six(result):
            return Claim(text, published, NOT_RUN, UNTESTED)
        leads = [lead(result["comparisons"], "ra", *pair) for pair in better_and_worse]
        return Claim(text, published, ours, all_positive([each for each in leads if each]))

    order = sorted(paper.SIX, key=lambda name: result["rankers"].get(name, {}).get("ra", 0))
    yield claim(DISTANCE_IS_BEST, "SD", order[-1], product(["SD"], paper.SIX[:-1]))
    yield claim("Length is the worst, by RA", "L", order[0], product(paper.SIX[1:], ["L"]))
    weaker = ("L", "H", "FR")
    beaten = [name for name in weaker if order.index(name) < min(order.index("LR"), order.index("PMI"))]
    ours = ", ".join(beaten) or "none"
    yield claim("LR and PMI both beat, by RA", ", ".join(weaker), ours, product(["LR", "PMI"], weaker))
    yield claim("The order of the six, by RA", " < ".join(paper.SIX), " < ".join(order), pairwise(paper.SIX[::-1]))


def _gains(result: Result) -> Iterator[Claim]:
    for text, name, published in [
        ("Eq. 3 is comparable to SD: its gain in EM", paper.EQUATION_3, f"small ({paper.EQUATION_3_GAIN:+.1f})"),
        ("Boosting does little better than SD: its gain in EM", paper.BOOSTING, "slight"),
    ]:
        if gain := lead(result["comparisons"], "em", name, "SD"):
            yield Claim(text, published, gain.text("+.1f"), matches(gain, 0, LITTLE_GAIN, LITTLE_GAIN))
        else:
            yield Claim(text, published, NOT_RUN, UNTESTED)


def _analyses(result: Result) -> Iterator[Claim]:
    analyses, nouns = result["analyses"], result["nouns"]
    of_the_six = analyses if _has_the_six(result) else {}
    yield _percentage("The favourite is within two levels, %", paper.WITHIN_TWO_LEVELS, analyses, "within_two_levels")
    yield _percentage("At least one of the six is right, %", paper.ORACLE, of_the_six, "oracle")
    for pair, rho in paper.CORRELATIONS.items():
        text = f"ρ between the successes of {pair.replace('-', ' and ')}"
        yield _correlation(text, rho, analyses.get("correlations", {}).get(pair), nouns)
    text = "ρ between disagreement among the six and a general favourite"
    yield _correlation(text, paper.ENTROPY_GENERALISATION, of_the_six.get("entropy_generalisation"), nouns)


def _percentage(text: str, published: float, figures: Result, key: str) -> Claim:
    if figures.get(key) is None:
        return Claim(text, f"{published:.1f}", NOT_RUN, UNTESTED)
    ours = Estimate.of(figures, key)
    return Claim(text, f"{published:.1f}", ours.text(), matches(ours, published, published, POINTS))


def _correlation(text: str, published: float, rho: float | None, nouns: int) -> Claim:
    """With Fisher's interval. A positive correlation does not hold unless zero is ruled out."""
    if nouns <= 3:
        return Claim(text, f"{published:.2f}", "undefined", TOO_LITTLE)
    if rho is None or abs(rho) == 1:
        return Claim(text, f"{published:.2f}", "undefined", UNTESTED)
    ours = Estimate(rho, *np.tanh(np.arctanh(rho) + np.array([-Z_95, Z_95]) / sqrt(nouns - 3)))
    verdict = matches(ours, published, published, COEFFICIENT)
    if verdict == HOLDS and ours.low <= 0:
        verdict = TOO_LITTLE
    return Claim(text, f"{published:.2f}", ours.text(".2f"), verdict)
