"""The public sets of human data: where each is, whose it is, and how to read it. None of their rows is in kindof."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kindof.core.errors import KindofError
from kindof.core.files import home


@dataclass(frozen=True)
class HumanSet:
    name: str
    about: str
    citation: str
    terms: str
    path: str
    """Repository, commit and file on GitHub."""
    sha256: str

    @property
    def url(self) -> str:
        return f"https://raw.githubusercontent.com/{self.path}"

    def file(self, folder: Path | None = None) -> Path:
        return (folder or fetched_folder()) / f"{self.name}{Path(self.path).suffix}"

    def require(self, folder: Path | None = None) -> Path:
        if not self.file(folder).exists():
            raise KindofError(f"{self.name} has not been fetched; run: kindof fetch {self.name}")
        return self.file(folder)


_UNSTATED = "The authors state no terms; do not redistribute."
SETS = {
    each.name: each
    for each in [
        HumanSet(
            "cao",
            "Crowd workers' free completions of 'a W is a kind of ...'.",
            "Cao, Yamada, Teufel & Tokunaga 2025, arXiv:2412.01131",
            _UNSTATED,
            "hancules/ProbeResponses/f919aef35cfa4627daa7484e0c2af5852a34e509/human_responses.json",
            "5b2648503c235ec3788484275cc340a854be1587cc3e1cc94cb90f561f5bbe9b",
        ),
        HumanSet(
            "mcrae",
            "The categories among the features that 30 people listed for each concrete noun.",
            "McRae, Cree, Seidenberg & McNorgan 2005, doi:10.3758/BF03192726",
            "Non-commercial research only, with citation.",
            "danoneata/probing-norms/fd30c589ce14ae43ed844d8611c4bbc6468daccb"
            "/data/norms/mcrae/CONCS_FEATS_concstats_brm.txt",
            "fe796831232b164635c258095749320665c18c40186778e8d8baf4b0c4cdba23",
        ),
        HumanSet(
            "wcl",
            "The genus words of Wikipedia definitions, as the set's authors marked them.",
            "Navigli & Velardi 2010, Word-Class Lattices data set 1.2",
            _UNSTATED,
            "uplink007/FinalProject/fd219467704da28a8cb70051dce23b3aa3245f9c"
            "/data/wcl_datasets_v1.2/wikipedia/wiki_good.txt",
            "2649c4ffb0f7c3f1cbb4505ce1df12580e43fec6fc657b3dd216580d8e1cad74",
        ),
        HumanSet(
            "henry",
            "Synsets that three annotators agreed were at, above or below the basic level.",
            "Niamh Henry, 'Learning the basic level from text', after Hollink, Bilgin & van Ossenbruggen 2020",
            _UNSTATED,
            "DanferWang/Basic_Level_work/183b054ab015895f560753e039bfa0effbe62dc3"
            "/reproduce_Niamh_BL/EX2_NewFeatures/GS_All_Agreed.csv",
            "9a5c0ece3668f7205a1e342f8bd1d977105164b041b2a78efd0d06cb9ad896c7",
        ),
        HumanSet(
            "imagenet",
            "One person's sorting of the 1,000 ImageNet classes into 67 groups.",
            "Noam Eshed 2020, novelty-detection",
            "MIT licence.",
            "noameshed/novelty-detection/66a5d885e3fb10e0f9382cef2d77b8d5c6e516d4/imagenet_categories_synset.csv",
            "971273742406149cacb7870339be5da571ac1fc80d251d3c1e3298b777807bb5",
        ),
    ]
}
MAIN_SETS = ("cao", "mcrae", "wcl")
MIN_VOTES = {"cao": 2}


def fetched_folder() -> Path:
    """In a checkout this is data/fetched, so that DVC sees a new set arrive."""
    in_checkout = Path(__file__).parents[3] / "data" / "fetched"
    return in_checkout if in_checkout.is_dir() and not os.environ.get("KINDOF_HOME") else home() / "fetched"


def read_cao(path: Path) -> pd.DataFrame:
    prompts = ["[DET] [W] is a kind of [V]", "[DET] [W] is a type of [V]", "[DET] [W] is [DET] [V]"]
    rows = [
        (word, answer, f"prompt {prompt} list {at}")
        for word, relations in json.loads(path.read_bytes()).items()
        for prompt, text in enumerate(prompts)
        for at, answers in enumerate(relations.get("hyp", {}).get(text, []))
        for answer in dict.fromkeys(answer.strip().lower() for answer in answers)
    ]
    return pd.DataFrame(rows, columns=["word", "answer", "participant"])


def read_mcrae_norms(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", keep_default_na=False)


def read_mcrae(path: Path) -> pd.DataFrame:
    norms = read_mcrae_norms(path)
    rows = norms[(norms["BR_Label"] == "taxonomic") & ~norms["WB_Label"].isin(["subordinate", "individual"])]
    answers = rows["Feature"].str.replace("_", " ").str.replace(r"^(is )?(an? )?((type|kind) of )?", "", regex=True)
    return pd.DataFrame({"word": rows["Concept"].str.replace("_", " "), "answer": answers, "votes": rows["Prod_Freq"]})


def read_wcl(path: Path) -> pd.DataFrame:
    """Besides the answers, `context` has each definition with the word put back in."""
    rows, sentence = [], ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            sentence = line[1:].strip()
            continue
        word = line.partition(":")[0]
        for span in re.findall(r"<HYPER>(.*?)</HYPER>", line):
            answer = " ".join(token.rpartition("_")[2] for token in span.split())
            rows.append((word, answer, sentence.replace("TARGET", word)))
    return pd.DataFrame(rows, columns=["word", "answer", "context"])


def read_imagenet(path: Path) -> pd.DataFrame:
    classes = pd.read_csv(path, keep_default_na=False)
    word = classes["words"].str.split(",").str[0]
    return pd.DataFrame({"word": word, "answer": classes["categories"], "sense": classes["synset"]})


READERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "cao": read_cao,
    "mcrae": read_mcrae,
    "wcl": read_wcl,
    "imagenet": read_imagenet,
}
