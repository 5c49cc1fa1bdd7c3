"""Draw the test and development samples."""

from dataclasses import fields
from pathlib import Path

from _stage import WORK, param, run, taxonomy, write

from kindof.gold.sample import Design, draw


def main() -> None:
    least = {"common": 1, "development": 10}
    design = Design(
        **{f.name: param(f"sample.{f.name}", type(f.default), least.get(f.name, 0)) for f in fields(Design)}
    )
    lines = Path("data/exclude.txt").read_text(encoding="utf-8-sig").splitlines()
    sample, facts = draw(taxonomy(), design, [line.partition("#")[0] for line in lines])
    write(facts, WORK / "sample.json")
    sample.to_csv(WORK / "sample.csv", index=False, lineterminator="\n")
    for name, part in facts["parts"].items():
        for supersense, short in part["short"].items():
            print(f"{name}: {supersense} is {short} short, and was filled from the other supersenses")


run(main)
