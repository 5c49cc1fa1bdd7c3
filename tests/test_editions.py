import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from wordnets import TINY, tiny_edition, without_instances, write_lmf, write_princeton, write_windows

import kindof
from kindof.core import store
from kindof.gold.sample import Design, sample_answers
from kindof.lexicon.editions import open_wordnet
from kindof.lexicon.lookup import find
from kindof.lexicon.taxonomy import Taxonomy


def described(taxonomy):
    return {
        name: (
            sorted(taxonomy.names[each] for each in taxonomy.ancestors[at]),
            [(taxonomy.lemmas[each], taxonomy.key(each)) for each in taxonomy.members(at)],
            taxonomy.glosses[at],
            taxonomy.supersenses[taxonomy.supersense[at]],
            taxonomy.proper[at],
        )
        for at, name in enumerate(taxonomy.names)
    }


@pytest.fixture
def lmf(tmp_path):
    return write_lmf(tiny_edition(), tmp_path / "tiny.xml")


@pytest.mark.parametrize(
    "write",
    [
        write_princeton,
        write_windows,
        lambda edition, path: write_windows(edition, path, str.upper) / "DICT",
        write_lmf,
        lambda edition, path: write_lmf(edition, path, keys_in_ids=False),
        lambda edition, path: write_princeton(without_instances(edition), path),
    ],
)
def test_every_format_gives_the_same_taxonomy(tiny, tmp_path, write):
    taxonomy = open_wordnet(write(tiny_edition(), tmp_path / "source"))
    assert described(taxonomy) == described(tiny)
    assert taxonomy.lemmas[find(taxonomy, "field mice").members[0]] == "field mouse"


def test_a_wordnet_is_compiled_once_until_it_changes(cli, lmf):
    assert "Compiling" in cli("rank", "rattler", "--wordnet", lmf).stderr
    assert "Compiling" not in cli("rank", "rattler", "--wordnet", lmf).stderr
    write_lmf(tiny_edition([*TINY, ("zorb", "animal", "pet", "new")]), lmf)
    assert kindof.rank("zorb", wordnet=lmf).sense == "zorb.n.01"


def test_a_database_without_its_index_is_refused(cli, tmp_path):
    (write_windows(tiny_edition(), tmp_path / "wn") / "dict" / "noun.idx").unlink()
    assert "neither index.noun nor noun.idx" in cli("rank", "dog", "--wordnet", "wn", status=1).stderr


@pytest.mark.parametrize("kind", ["taxonomy", "superordinate"])
@pytest.mark.parametrize(
    "damage",
    [lambda content: content[:-100], lambda content: b"", lambda content: content[:-400] + bytes(400)],
    ids=["truncated", "emptied", "zeroed"],
)
def test_a_damaged_cache_is_rebuilt(cli, lmf, tmp_path, monkeypatch, kind, damage):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path / "home"))
    command = "rank", "glorp", "--wordnet", lmf
    expected = cli(*command).stdout
    assert cli(*command).stderr.count("damaged") == 0
    [cached] = (tmp_path / "home" / "compiled").glob(f"{kind}-*.kindof")
    whole = cached.read_bytes()
    cached.unlink()  # This process has the file mapped, so it is not changed in place.
    cached.write_bytes(damage(whole))
    again = subprocess.run([sys.executable, "-m", "kindof", *command], capture_output=True, text=True)
    assert (again.stdout, "damaged" in again.stderr) == (expected, True)
    assert cached.read_bytes() == whole


def test_one_word_computes_no_checksum(cli, lmf, monkeypatch):
    for _ in range(2):  # The first run compiles, and the second checks what was cached.
        cli("rank", "glorp", "--wordnet", lmf)
    monkeypatch.setattr(store.Store, "verify", lambda file: pytest.fail(f"all of {file.path} was read"))
    assert "snake" in cli("rank", "glorp", "--wordnet", lmf).stdout
    assert "snake" in cli("rank", "rattler").stdout


def test_an_edition_whose_proper_nouns_were_moved_out_names_the_one_that_has_them(cli, tmp_path):
    common = [*(row for row in TINY if "@" not in row[2]), ("Druid", "person", "entity", "a priest")]
    lmf = write_lmf(replace(tiny_edition(common), name="oewn:2025"), tmp_path / "oewn.xml")
    assert not any(open_wordnet(lmf).proper)
    assert "use oewn:2025+" in cli("evaluate", "definitions", "--wordnet", lmf, status=1).stderr
    assert "snake" in cli("rank", "rattler", "--wordnet", lmf).stdout


def test_without_proper_nouns_the_development_sample_can_still_be_drawn(taxonomy):
    moved_out = Taxonomy(taxonomy.store.path)
    moved_out.edition, moved_out.arrays.proper[:] = "oewn:2025", False
    assert sample_answers(moved_out, "development")["word"].nunique() == Design.development


def test_the_edition_with_a_plus_keeps_its_proper_nouns(tmp_path):
    lmf = write_lmf(replace(tiny_edition(), name="oewn:2025+"), tmp_path / "oewn.xml")
    assert sum(open_wordnet(lmf).proper) == 1
    assert kindof.rank("snake.n.01@oewn:2025+", wordnet=lmf).answer == "animal"


def test_scores_carry_over_and_new_nouns_say_what_they_used(lmf):
    known, new, other_root = kindof.rank(["rattler", "glorp", "plan"], wordnet=lmf)
    assert (known.answer, known.note, known.to_dict()["wordnet"]) == ("snake", None, "tiny:1")
    assert (new.answer, "nearest relatives" in new.note) == ("snake", True)
    assert other_root.answer == "idea"
    assert kindof.rank("glorp", wordnet=lmf, level="basic").answer == "snake"


def test_ids_are_never_mixed(lmf):
    [stored] = kindof.label(["rattler"], wordnet=lmf)["kind_synset"]
    assert stored == "snake.n.01@tiny:1"
    assert kindof.rank(stored, wordnet=lmf).answer == "animal"
    assert "tiny:1" in kindof.rank(stored).error
    assert kindof.rank("01754876", wordnet=lmf).error
    assert kindof.rank("n01754876", wordnet=lmf).sense == "rattlesnake.n.01"


def test_with_several_roots_and_too_few_groups_the_rest_are_unknown(lmf):
    assert kindof.group(["rattler", "glorp", "plan"], groups=1, wordnet=lmf)["group"].tolist() == [
        "snake",
        "snake",
        "(unknown)",
    ]


def test_a_small_wordnet_can_be_evaluated(cli, lmf):
    result = json.loads(
        cli("evaluate", "-", "--wordnet", lmf, "--format", "json", stdin="word,answer\nglorp,snake\n").stdout
    )
    assert (result["wordnet"], result["rankers"]["SD"]["em"], result["coverage"]["never_counted"]) == ("tiny:1", 100, 3)


@pytest.mark.parametrize("write", [write_princeton, write_lmf])
def test_a_cycle_is_named(tmp_path, write):
    rows = [("egg", "food", "hen", "laid"), ("hen", "animal", "egg", "hatched")]
    with pytest.raises(kindof.KindofError, match=r"egg\.n\.01 -> hen\.n\.01 -> egg\.n\.01"):
        open_wordnet(write(tiny_edition(rows), tmp_path / "source"))


def test_what_is_not_a_wordnet(cli, tmp_path, lmf):
    lmf.write_bytes(lmf.read_bytes()[:900])
    assert "WN-LMF" in cli("rank", "dog", "--wordnet", lmf, status=1).stderr
    assert "no such file" in cli("rank", "dog", "--wordnet", "./nowhere", status=1).stderr


def test_a_lexicon_installed_for_wn(lmf, tmp_path):
    def python(*arguments):
        return subprocess.run(
            [sys.executable, *arguments], env=os.environ | {"HOME": str(tmp_path)}, capture_output=True, text=True
        )

    assert "python -m wn download tiny:1" in python("-m", "kindof", "rank", "glorp", "--wordnet", "tiny:1").stderr
    assert python("-c", f"import wn; wn.add({str(lmf)!r}, progress_handler=None)").returncode == 0
    assert (
        python("-m", "kindof", "rank", "field mice", "--wordnet", "tiny:1").stdout.split("\t")[3]
        == "field_mouse.n.01@tiny:1\n"
    )
