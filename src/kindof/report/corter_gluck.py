"""The experiments that Corter and Gluck model, and each claim that they make about them."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from kindof.categories.levels import Utility
from kindof.report.verdicts import UNTESTED, Claim, exactly

LEVELS = ("top", "middle", "bottom")
# The level at which people were fastest.
BASIC = {
    "murphy-smith": "middle",
    "hoffmann-ziessler-1": "top",
    "hoffmann-ziessler-2": "middle",
    "hoffmann-ziessler-3": "bottom",
}
MURPHY_SMITH_MS = {"top": 879, "middle": 678, "bottom": 723}


def order(result: Utility, measure: str) -> str:
    """The levels, best first, as in 'top = middle > bottom'."""
    ranked = sorted(LEVELS, key=lambda level: -round(result.levels[level][measure], 8))
    return " > ".join(
        " = ".join(tied) for _, tied in groupby(ranked, lambda level: round(result.levels[level][measure], 8))
    )


def claims(results: Mapping[str, Utility]) -> Iterator[Claim]:
    def same(claim: str, published: str, ours: str) -> Claim:
        return Claim(claim, published, ours, exactly(published == ours))

    def picks(measure: str) -> str:
        return "; ".join(" = ".join(results[f"hoffmann-ziessler-{at}"].best(measure)) for at in (1, 2, 3))

    tools, flat = results["murphy-smith"], " = ".join(LEVELS)
    yield same("M&S: cue validity picks", "top", " = ".join(tools.best("cue_validity")))
    yield same("M&S: collocation picks", "top", " = ".join(tools.best("collocation")))
    yield same("M&S: category validity is constant", flat, order(tools, "category_validity"))
    for suffix, form in ("", "guessing game"), ("_bits", "entropy form"):
        yield same(f"M&S: order by CU(c,F), {form}", "middle > top > bottom", order(tools, f"cu_category{suffix}"))
        yield same(f"M&S: order by CU(C,F), {form}", "top = middle > bottom", order(tools, f"cu_partition{suffix}"))
    by_speed = sorted(LEVELS, key=MURPHY_SMITH_MS.__getitem__)
    yield same("M&S: CU(c,F) picks people's fastest level", by_speed[0], " = ".join(tools.best("cu_category")))
    times = ", ".join(str(MURPHY_SMITH_MS[level]) for level in by_speed)
    holds = order(tools, "cu_category") == " > ".join(by_speed)
    yield Claim(
        "M&S: people's whole order is that of CU(c,F)",
        "middle > top > bottom",
        f"{' > '.join(by_speed)} ({times} ms)",
        exactly(holds),
    )
    yield same("H&Z 1; 2; 3: cue validity picks", "top; top; top", picks("cue_validity"))
    yield same("H&Z 1; 2; 3: collocation picks", "top; top; top", picks("collocation"))
    yield same("H&Z 1; 2; 3: category validity is constant", "; ".join([flat] * 3), picks("category_validity"))
    yield same(
        "H&Z 1; 2; 3: CU(c,F) picks people's level, but for one tie",
        "top = middle; middle; bottom",
        picks("cu_category"),
    )
    people = "; ".join(level for name, level in BASIC.items() if name != "murphy-smith")
    yield same("H&Z 1; 2; 3: CU(C,F) picks people's level", people, picks("cu_partition"))
    yield Claim(
        "H&Z: CU predicts the whole order of reaction times", "in all three", "the times were not found", UNTESTED
    )
