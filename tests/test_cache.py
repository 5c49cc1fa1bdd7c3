"""Plug-ins' files and parameters, and the cache of what extractors computed."""

import numpy as np
import pytest

import kindof
from kindof.candidates.pairs import make_pairs
from kindof.counts.resources import Resources
from kindof.features.cache import extract_cached
from kindof.features.registry import BUILT_IN, load_plugins
from kindof.lexicon.lookup import find

SOURCE = '''
from pathlib import Path

import _helper
from kindof import feature

HERE = Path(__file__).parent


def called(name):
    with open(HERE / "calls.log", "a") as log:
        print(name, file=log)


@feature(files=["norms/weight.txt"])
def slow(pairs, resources, scale=1):
    """Paid for by the call."""
    called("slow")
    return pairs["distance"] * scale * _helper.FACTOR * int((HERE / "norms/weight.txt").read_text())


@feature
def other(pairs, resources):
    called("other")
    return pairs["distance"] + 100
'''


class Lab:
    """A folder of plug-ins, and the extractors that each run of them really calls."""

    def __init__(self, folder, taxonomy):
        self.folder, self.resources = folder, Resources(taxonomy)
        (folder / "norms").mkdir(parents=True)
        for name, text in {"mine.py": SOURCE, "_helper.py": "FACTOR = 1", "norms/weight.txt": "1"}.items():
            (folder / name).write_text(text)

    def edit(self, name, old, new):
        assert old in (self.folder / name).read_text()
        (self.folder / name).write_text((self.folder / name).read_text().replace(old, new))

    def run(self, word="rattlesnake", **params):
        log, taxonomy = self.folder / "calls.log", self.resources.taxonomy
        log.write_text("")
        extractors = load_plugins([self.folder], params={"slow": params})[len(BUILT_IN) :]
        pairs = make_pairs(taxonomy, np.array(find(taxonomy, word).members))
        self.first = extract_cached(extractors, pairs, self.resources).iloc[0].to_dict()
        return log.read_text().split()


@pytest.fixture
def lab(tmp_path, taxonomy, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path / "home"))
    lab = Lab(tmp_path / "features", taxonomy)
    assert lab.run() == ["slow", "other"]
    return lab


@pytest.mark.parametrize(
    ("file", "old", "new", "called", "slow"),
    [
        ("mine.py", "Paid for", "Charged", [], 1),
        ("mine.py", "HERE =", "# A comment.\nHERE  =", [], 1),
        ("mine.py", "+ 100", "+ 200", ["other"], 1),
        (
            "mine.py",
            "@feature\n",
            "import math\n@feature\ndef new(p, r):\n    return p.noun * math.e\n@feature\n",
            [],
            1,
        ),
        ("mine.py", "* scale", "* scale * 5", ["slow"], 5),
        ("mine.py", "scale=1", "scale=4", ["slow"], 4),
        ("mine.py", "print(name,", "print(name, '',", ["slow", "other"], 1),
        ("norms/weight.txt", "1", "2", ["slow"], 2),
        ("_helper.py", "1", "3", ["slow"], 3),
    ],
)
def test_an_edit_reruns_only_the_extractors_that_it_bears_on(lab, file, old, new, called, slow):
    lab.edit(file, old, new)
    assert (lab.run(), lab.first["slow"]) == (called, slow)


def test_parameters_and_pairs_are_part_of_the_key(lab):
    assert (lab.run(scale=7), lab.first["slow"]) == (["slow"], 7)
    assert lab.run("violin") == ["slow", "other"]
    assert (lab.run(), lab.first["slow"]) == ([], 1)


@pytest.mark.parametrize("read_on_import", [False, True])
def test_a_file_that_was_not_declared_brings_no_stale_result(lab, read_on_import):
    lab.edit("mine.py", '(files=["norms/weight.txt"])', "")
    if read_on_import:
        lab.edit("mine.py", ' * int((HERE / "norms/weight.txt").read_text())', "")
        lab.edit("_helper.py", "1", f"int(open({str(lab.folder / 'norms/weight.txt')!r}).read())")
    lab.run()
    assert lab.run() == []
    lab.edit("norms/weight.txt", "1", "9")
    assert ("slow" in lab.run(), lab.first["slow"]) == (True, 9)


def test_a_damaged_cache_is_made_again_and_can_be_declined(lab, tmp_path):
    for file in (tmp_path / "home/features").iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert (lab.run(), lab.run()) == (["slow", "other"], [])
    lab.edit("mine.py", "@feature\n", "@feature(cache=False)\n")
    assert (lab.run(), lab.run()) == (["other"], ["other"])


def test_an_extractor_made_in_a_running_program_is_not_cached():
    def em(sign):
        mine = kindof.feature(name="mine")(lambda pairs, _: sign * pairs["distance"])
        return kindof.evaluate("quoted", features=mine)["rankers"]["mine"]["em"]

    assert em(-1) > em(1)


def test_an_extractor_that_raises_is_called_once(lab):
    lab.edit("mine.py", "* scale", "* scale * nothing")
    (lab.folder / "calls.log").write_text("")
    with pytest.raises(kindof.KindofError, match=r"'slow' raised NameError.*mine.py, line 19"):
        kindof.evaluate("quoted", features=lab.folder)
    assert (lab.folder / "calls.log").read_text().split() == ["slow"]


def test_a_wrong_parameter_or_a_missing_file_is_named(lab, cli):
    def error(*options):
        return cli("evaluate", "quoted", "--features", lab.folder, *options, status=1).stderr

    assert "no parameter 'size'; its parameters are scale" in error("--param", "slow.size=2")
    assert "no extractor 'fast'" in error("--param", "fast.scale=2")
    assert "NAME.KEY=VALUE" in error("--param", "scale=2")
    (lab.folder / "norms/weight.txt").unlink()
    assert "declares a file that does not exist" in error()
