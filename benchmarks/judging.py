"""The blind check of guesses in the model card.

    python benchmarks/judging.py sample PRODUCTS.csv > items.txt    # for a judge, with judging-prompt.md
    python benchmarks/judging.py score PRODUCTS.csv verdicts.txt

PRODUCTS.csv has product titles under `name`. The names and modern words need the raw sources. `sample` prints a
line with a checksum on stderr; add it to the verdicts, which hold only for those very answers.
"""

import random
import sys
import zlib
from pathlib import Path

import pandas as pd
from _shared import RAW, mean, table

import kindof
from kindof.build import wordlists
from kindof.lexicon.editions import builtin_taxonomy

SIZE, NEXT_WORDS = 200, 3000
VERDICTS = ("fine", "vague", "wrong", "absurd", "unknown")


def inputs(products: Path) -> pd.DataFrame:
    """Titles from the odd rows, as we looked only at even ones; and names and words that no list of ours holds.

    Half of those are the next by the lexicon's own rule, and half are from a list that a model was asked to write.
    """
    draw = random.Random(4)
    titles = draw.sample(pd.read_csv(products)["name"].tolist()[1::2], SIZE)
    wordlists.SIZES["rarest-outside"] += NEXT_WORDS
    raw = RAW / "nltk_data/corpora/wordnet", RAW / "dictd/freedict-eng-fin.dict.dz"
    next_words = wordlists.word_lists(builtin_taxonomy(), *raw)["rarest-outside"][-NEXT_WORDS:]
    words = []
    for listed in next_words, Path(__file__).with_name("judging-names.txt").read_text(encoding="utf-8").splitlines():
        outside = [answer.input for answer in kindof.rank(listed) if answer.source != "known"]
        print(f"{len(outside)} of {len(listed)} are outside the lexicon", file=sys.stderr)
        words += draw.sample(outside, SIZE // 2)
    rows = pd.DataFrame({"set": ["Product titles"] * SIZE + ["Names and modern words"] * SIZE, "text": titles + words})
    return rows.join(kindof.rank(rows["text"])[["answer", "probability"]]).sample(frac=1, random_state=0)


def items(rows: pd.DataFrame) -> str:
    answered = rows.dropna()[["text", "answer"]]
    return "".join(f"{number}. {text} -> {answer}\n" for number, text, answer in answered.itertuples())


def checksum(rows: pd.DataFrame) -> str:
    return str(zlib.crc32(items(rows).encode()))


def score(rows: pd.DataFrame, verdicts: Path) -> None:
    given = dict(line.split(": ") for line in verdicts.read_text().splitlines())
    if given.get("checksum") != checksum(rows):
        sys.exit("These verdicts are for other answers. Have the sample judged again.")
    rows = rows.assign(verdict=[given.get(str(number), "").strip() for number in rows.index])
    found = []
    for name, part in rows.groupby("set"):
        judged = part[part["verdict"].isin(VERDICTS[:-1])]
        is_bad = 100 * judged["verdict"].isin(["wrong", "absurd"])
        sure = is_bad[judged["probability"] >= 0.2]
        counts = [part["answer"].isna().sum(), *((part["verdict"] == verdict).sum() for verdict in VERDICTS)]
        found.append([name, *counts, mean(is_bad), f"{sure.mean():.1f} of {len(sure)}"])
    table("Judged blind", ["", "No answer", *VERDICTS, "Wrong or absurd, %", "At a probability of 0.2 or more"], found)


if __name__ == "__main__":
    sample = inputs(Path(sys.argv[2]))
    if sys.argv[1] == "score":
        score(sample, Path(sys.argv[3]))
    else:
        print(items(sample), end="")
        print(f"checksum: {checksum(sample)}", file=sys.stderr)
