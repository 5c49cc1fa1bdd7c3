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
from kindof.gold.semeval import read_semeval


@dataclass(frozen=True)
class Original:
    """One file of a set, as its authors published it."""

    path: str
    """Repository, commit and file on GitHub."""
    sha256: str
    saved_as: str

    @property
    def url(self) -> str:
        return f"https://raw.githubusercontent.com/{self.path}"


@dataclass(frozen=True)
class HumanSet:
    name: str
    about: str
    citation: str
    terms: str
    originals: tuple[Original, ...]

    def file(self, folder: Path | None = None) -> Path:
        """Where its first file is, or would be. Any other lies beside that."""
        folders = [folder] if folder else [fetched_folder(), users_folder()]
        files = [each / self.originals[0].saved_as for each in folders]
        return next((file for file in files if file.exists()), files[0])

    def require(self, folder: Path | None = None) -> Path:
        file = self.file(folder)
        if not all(file.with_name(each.saved_as).exists() for each in self.originals):
            raise KindofError(f"{self.name} has not been fetched; run: kindof fetch {self.name}")
        return file


def _one_file(name: str, about: str, citation: str, terms: str, path: str, sha256: str) -> HumanSet:
    return HumanSet(name, about, citation, terms, (Original(path, sha256, name + Path(path).suffix),))


def _semeval(subtask: str, part: str, terms_sha256: str, hypernyms_sha256: str) -> HumanSet:
    """`subtask` is as the files have it, such as "1A.english", and `part` is "training" or "test"."""
    code, subject = subtask.split(".")
    name = f"semeval-{code.lower()}-{part}"
    folder = "y3ro/meemi/8677e9b36d08891960e3a97b0559ec857fd75202/experiments/hypernym_discovery/SemEval2018-Task9"
    return HumanSet(
        name,
        f"The {part} terms of SemEval-2018 Task 9, {code} ({subject.capitalize()}). Their hypernyms were drawn from "
        "taxonomies, WordNet among them, and then validated by people, which favours a system that uses WordNet.",
        "Camacho-Collados et al. 2018, SemEval-2018 Task 9: Hypernym Discovery",
        _UNSTATED,
        tuple(
            Original(f"{folder}/{part}/{kind}/{subtask}.{part}.{kind}.txt", sha256, f"{name}.{kind}.txt")
            for kind, sha256 in (("data", terms_sha256), ("gold", hypernyms_sha256))
        ),
    )


_UNSTATED = "The authors state no terms; do not redistribute."
SETS = {
    each.name: each
    for each in [
        _one_file(
            "cao",
            "Crowd workers' free completions of 'a W is a kind of ...'.",
            "Cao, Yamada, Teufel & Tokunaga 2025, arXiv:2412.01131",
            _UNSTATED,
            "hancules/ProbeResponses/f919aef35cfa4627daa7484e0c2af5852a34e509/human_responses.json",
            "5b2648503c235ec3788484275cc340a854be1587cc3e1cc94cb90f561f5bbe9b",
        ),
        _one_file(
            "mcrae",
            "The categories among the features that 30 people listed for each concrete noun.",
            "McRae, Cree, Seidenberg & McNorgan 2005, doi:10.3758/BF03192726",
            "Non-commercial research only, with citation.",
            "danoneata/probing-norms/fd30c589ce14ae43ed844d8611c4bbc6468daccb"
            "/data/norms/mcrae/CONCS_FEATS_concstats_brm.txt",
            "fe796831232b164635c258095749320665c18c40186778e8d8baf4b0c4cdba23",
        ),
        _one_file(
            "wcl",
            "The genus words of Wikipedia definitions, as the set's authors marked them.",
            "Navigli & Velardi 2010, Word-Class Lattices data set 1.2",
            _UNSTATED,
            "uplink007/FinalProject/fd219467704da28a8cb70051dce23b3aa3245f9c"
            "/data/wcl_datasets_v1.2/wikipedia/wiki_good.txt",
            "2649c4ffb0f7c3f1cbb4505ce1df12580e43fec6fc657b3dd216580d8e1cad74",
        ),
        _one_file(
            "henry",
            "Synsets that three annotators agreed were at, above or below the basic level.",
            "Niamh Henry, 'Learning the basic level from text', after Hollink, Bilgin & van Ossenbruggen 2020",
            _UNSTATED,
            "DanferWang/Basic_Level_work/183b054ab015895f560753e039bfa0effbe62dc3"
            "/reproduce_Niamh_BL/EX2_NewFeatures/GS_All_Agreed.csv",
            "9a5c0ece3668f7205a1e342f8bd1d977105164b041b2a78efd0d06cb9ad896c7",
        ),
        _one_file(
            "imagenet",
            "One person's sorting of the 1,000 ImageNet classes into 67 groups.",
            "Noam Eshed 2020, novelty-detection",
            "MIT licence.",
            "noameshed/novelty-detection/66a5d885e3fb10e0f9382cef2d77b8d5c6e516d4/imagenet_categories_synset.csv",
            "971273742406149cacb7870339be5da571ac1fc80d251d3c1e3298b777807bb5",
        ),
        _one_file(
            "jdm",
            "The generic terms that players of JeuxDeMots gave for French words, with their weights.",
            "Lafourcade's JeuxDeMots, as copied in Richard Moot's JDMprolog",
            "LGPL 2.1 on this copy.",
            "RichardMoot/JDMprolog/64a188ead16a5028ba77cffd6bd25d99f6eac0c8/isa.pl",
            "d40dab9fa0a0cb86b71dce951605b0baf61d266e0eb957b235954295980e8d23",
        ),
        _semeval(
            "1A.english",
            "training",
            "57ee7b7cc63fabf804a06021726b341e3f6aaf812ae9d74ef7ecc36e250dbf7a",
            "f964514e7478e0c4bf369ea4c951e47bd2aee24a78fba2d06b76adb81e2ead83",
        ),
        _semeval(
            "1A.english",
            "test",
            "39c5608ab45a2048f5aefa562b7960fc08aa189810b073fa2a3df9f2fa1586b3",
            "3f646955a78aa198b4dbac933ae2104e44af787730209825ce168f06fdc67fd7",
        ),
        _semeval(
            "2A.medical",
            "training",
            "2e2a09632c1a9c333db7b000622fe1c45688e61f34ec50066d07ee1e96ae1e16",
            "b04db02e8ca1bc85c976d9ad6c21c75470ecc3d8f1a4225dcb3be3f3d102d1aa",
        ),
        _semeval(
            "2A.medical",
            "test",
            "be28bf2cebbbfb57ee62e15165d1d9a52eed731296fa1407e6e0d0daff75a144",
            "e50940bacc826571a79ae06ea2de6b50ca3441842f954cbdb8d26b17b173b464",
        ),
        _semeval(
            "1C.spanish",
            "training",
            "569e4568e0272030f5a2ea81fb0049b800ec25cd950481dbf0d3243921016d05",
            "66ded62408fd9a01b253bc2acb1c4038fa5c634b68de13b89d80314d03202715",
        ),
        _semeval(
            "1C.spanish",
            "test",
            "efb22c3d09feea794f74490eeb04bf9b5221b25cead2777cef8e772edaf6fea0",
            "387676874f3d8fa9293e8558907aec4549d5ce3d5112feca7cd4dfbaf6f58478",
        ),
    ]
}
MAIN_SETS = ("cao", "mcrae", "wcl")
MIN_VOTES = {"cao": 2}
JDM_LEAST_TOP_WEIGHT = 50


def sets_called(name: str) -> list[HumanSet]:
    """The set of that name, or all those whose names go on from it, as "semeval-1a-test" does from "semeval"."""
    found = [each for each in SETS.values() if f"{each.name}-".startswith(f"{name.lower()}-")]
    if not found:
        raise KindofError(f"there is no set {name!r}; choose among {', '.join(SETS)}")
    return found


def users_folder() -> Path:
    return home() / "fetched"


def checkout_folder() -> Path | None:
    """data/fetched, in the checkout that holds the working directory or else this code. The pipeline looks there."""
    for folder in Path.cwd(), *Path.cwd().parents, *Path(__file__).parents:
        if (folder / "dvc.yaml").is_file() and (folder / "data" / "fetched").is_dir():
            return folder / "data" / "fetched"
    return None


def fetched_folder() -> Path:
    """Where `kindof fetch` saves."""
    return users_folder() if os.environ.get("KINDOF_HOME") else checkout_folder() or users_folder()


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


def read_jdm(path: Path) -> pd.DataFrame:
    """The words with several answers and one clear favourite. A term with > or : is one of the game's own codes."""
    quoted = r"'((?:[^'\\]|\\.)*)'"
    facts = re.findall(rf"^isa\(\d+, \d+, {quoted}, {quoted}, (-?\d+)\)", path.read_text(encoding="utf-8"), re.M)
    rows = pd.DataFrame(facts, columns=["word", "answer", "votes"]).astype({"votes": int})
    for column in "word", "answer":
        rows[column] = rows[column].str.replace(r"\\(.)", r"\1", regex=True)
    rows = rows[~(rows["word"] + rows["answer"]).str.contains("[>:]") & (rows["votes"] >= 1)]
    weights = rows.groupby("word")["votes"]
    top = weights.transform("max")
    favourites = (rows["votes"] == top).groupby(rows["word"]).transform("sum")
    return rows[(weights.transform("size") > 1) & (favourites == 1) & (top >= JDM_LEAST_TOP_WEIGHT)]


READERS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "cao": read_cao,
    "mcrae": read_mcrae,
    "wcl": read_wcl,
    "imagenet": read_imagenet,
    "jdm": read_jdm,
    **{name: read_semeval for name in SETS if name.startswith("semeval")},
}
