import doctest
import re
import shlex

import pytest
from checkouts import follow

import kindof


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


def words_and_decimals(text):
    decimal = r"\b\d\.\d+\b"
    return re.sub(decimal, "#", text).split(), [float(each) for each in re.findall(decimal, text)]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/answers.md",
        "docs/categories.md",
        "docs/sorting.md",
        "docs/grouping.md",
        "docs/utility.md",
        "docs/fitting.md",
        "docs/api.md",
    ],
)
def test_examples_show_what_really_happens(root, cli, page, tmp_path):
    (tmp_path / "data").symlink_to(root / "data")
    python = doctest.DocTestParser().get_doctest("\n".join(blocks(root / page, "pycon")), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(python)
    commands = "".join(blocks(root / page, "console")).split("$ kindof ")[1:]
    assert (failed, tried + len(commands) > 0) == (0, True)
    for example in commands:
        command, _, shown = example.partition("\n")
        words, decimals = words_and_decimals(shown)
        # The encoder's 8-bit arithmetic differs a little between processors, and between releases of its runtime.
        assert words_and_decimals(cli(*shlex.split(command)).stdout) == (words, pytest.approx(decimals, abs=0.03))


def test_the_guides_plug_ins_work_outside_the_pipeline(root, tmp_path):
    follow(root / "docs/extractors.md", tmp_path, skip="dvc ")
    rankers = kindof.evaluate("quoted", features=[tmp_path / "features", root / "features"])["rankers"]
    assert {"vowels", "everyday", "forest", "synonyms", "together", "in_gloss", "IC", "depth"} <= set(rankers)
    assert (tmp_path / "features/forest.py").read_text().endswith((root / "features/examples/forest.py").read_text())


def test_the_references_leave_nothing_out(root):
    api, architecture = ((root / "docs" / name).read_text(encoding="utf-8") for name in ("api.md", "architecture.md"))
    assert [name for name in kindof.__all__ if not re.search(rf"`(@|kindof\.)?{name}\b", api)] == []
    packages = [file.parent.name for file in root.glob("src/kindof/*/__init__.py")]
    assert [name for name in packages if f"`{name}`" not in architecture] == []


def test_links_lead_somewhere(root):
    pages = [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("eval/gold/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
