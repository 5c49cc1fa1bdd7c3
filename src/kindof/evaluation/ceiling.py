"""How well one person predicts the rest."""

from typing import Any

from kindof.core.arrays import expand, group_max, starts_of
from kindof.evaluation.inference import pooled_mean
from kindof.gold.votes import Gold


def human_ceiling(gold: Gold, resamples: int = 1000, seed: int = 0) -> dict[str, Any] | None:
    """A respondent's first answer that is a candidate, against the winners among the other respondents."""
    ballots = gold.ballots[(gold.ballots["participant"] != "") & (gold.ballots["votes"] > 0)]
    ballots = ballots.assign(list=ballots.groupby(["item", "participant"], sort=False).ngroup())
    ballots = ballots[ballots.groupby("item")["list"].transform("nunique") > 1]
    valid = ballots[ballots["row"] >= 0]
    first = valid.drop_duplicates("list")
    if first.empty:
        return None
    sense, size = gold.pairs["noun"].to_numpy(), len(gold.pairs)
    picked = first["row"].to_numpy()
    person, row = expand(starts_of(sense, 0), sense[picked])
    own = valid["votes"].groupby(valid["list"] * size + valid["row"]).sum()
    own_votes = own.reindex(first["list"].to_numpy()[person] * size + row, fill_value=0).to_numpy()
    others = (gold.votes["votes"].to_numpy()[row] - own_votes).round(9)
    right = ((others == group_max(others, person)) & (others > 0))[row == picked[person]]
    em, interval = pooled_mean(100.0 * right, first["item"].to_numpy(), resamples, seed)
    return {
        "em": em,
        "em_interval": interval,
        "respondents": int(ballots["list"].nunique()),
        "with_candidate": len(first),
        "with_candidate_share": round(100 * len(first) / ballots["list"].nunique(), 2),
    }
