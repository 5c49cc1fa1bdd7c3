"""`kindof fit` on SemEval-2018 Task 9 and on golds of votes, through the commands that users run.

    python benchmarks/semeval.py [1a] [2a] [1c] [cao] [mcrae] [small]

Each set must have been fetched. 1c needs omw-es:1.4, installed for wn. Without arguments: 1a and 2a.
`small` fits on a few dozen training words of each gold, and scores on the other training words.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import pandas as pd
from _shared import table

import kindof
from kindof.evaluation.open_measures import open_measures
from kindof.gold.sources import named_answers
from kindof.gold.tallies import answer_keys, tally
from kindof.gold.votes import is_test_word
from kindof.lexicon.editions import builtin_taxonomy

SEMEVAL = {"1a": [], "2a": [], "1c": ["--wordnet", "omw-es:1.4"]}
VOTES = ("cao", "mcrae")
SMALL_GOLDS, SMALL_SIZES, SMALL_DRAWS, SMALL_SCORED = ("mcrae", "semeval-1a-training"), (24, 48, 96), 4, 150


def run(*arguments: Any) -> tuple[Any, float]:
    """A command's JSON, and its seconds."""
    command, start = [sys.executable, "-m", "kindof", *map(str, arguments), "--format", "json"], time.perf_counter()
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed), time.perf_counter() - start


def shown(figures: dict[str, Any], measure: str) -> str:
    return "{:.1f} [{:.1f}, {:.1f}]".format(figures[measure], *figures[f"{measure}_interval"])


def semeval(task: str, model: Path) -> None:
    fitted, seconds = run("fit", f"semeval-{task}-training", "-o", model, *SEMEVAL[task])
    result, _ = run("evaluate", f"semeval-{task}-test", "--ranker", model, *SEMEVAL[task])
    rows = []
    for name in "fitted", "default":
        test, held_out = result["semeval"]["rankers"][name], fitted["cross_validated"][name]
        unseen = test.get("unseen_terms", test)
        rows.append([
            name,
            f"{held_out['semeval_mrr']:.1f}",
            shown(test, "mrr"),
            f"{test['map']:.1f}",
            f"{test['p1']:.1f}",
            f"{unseen['mrr']:.1f} of {unseen['terms']}",
            result["open"]["rankers"][name]["calibration_error"],
        ])  # fmt: skip
    headers = ["Ranker", "Cross-validated MRR", "Test MRR", "MAP", "P@1", "MRR, unseen terms", "Calibration error"]
    table(f"SemEval {task}: {fitted['words']:,} words fitted in {seconds:.0f} s", headers, rows)


def votes(gold: str, model: Path) -> None:
    fitted, seconds = run("fit", gold, "--training-words", "-o", model)
    result, _ = run("evaluate", gold, "--test-words", "--ranker", model)
    rows = []
    for name in "fitted", "default":
        test, held_out = result["open"]["rankers"][name], fitted["cross_validated"][name]
        ancestors = f"{result['rankers'][name]['em']:.1f}"
        rows.append([name, f"{held_out['top']:.1f}", shown(test, "top"), test["calibration_error"], ancestors])
    headers = ["Ranker", "Cross-validated Top", "Test Top", "Calibration error", "Exact match, ancestors"]
    table(f"{gold}: {fitted['words']} words fitted in {seconds:.0f} s, {test['words']} test words", headers, rows)


def top(answers: pd.DataFrame, ranker: Any) -> float:
    gold = tally(answers, builtin_taxonomy())
    said = kindof.rank(gold.words["bare"], ranker=ranker)["answer"].dropna()
    keys = answer_keys(said, builtin_taxonomy()).rename("key").rename_axis("item").reset_index()
    return float(open_measures(keys, gold)["top"].mean())


def small(model: Path) -> None:
    rows = []
    for gold in SMALL_GOLDS:
        answers = named_answers(gold)
        words = pd.Series([word for word in answers["word"].unique() if not is_test_word(word)])
        scored = words.sample(SMALL_SCORED, random_state=0)
        held_out = answers[answers["word"].isin(scored)]
        for size in SMALL_SIZES:
            tops = []
            for draw in range(SMALL_DRAWS):
                chosen = answers[answers["word"].isin(words.drop(scored.index).sample(size, random_state=draw))]
                tops.append(top(held_out, kindof.fit(chosen[["word", "answer", "votes"]], model)))
            rows.append([gold, size, f"{top(held_out, 'default'):.1f}", ", ".join(f"{each:.1f}" for each in tops)])
    table(f"Top on {SMALL_SCORED} other words", ["Gold", "Words fitted on", "Default", "Fitted, each draw"], rows)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "fitted.kindof")
        for name in sys.argv[1:] or ["1a", "2a"]:
            if name in SEMEVAL:
                semeval(name, model)
            elif name in VOTES:
                votes(name, model)
            elif name == "small":
                small(model)
            else:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
