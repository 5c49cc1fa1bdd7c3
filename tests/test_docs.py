import doctest
import re
import shlex

import pytest

import kindof


def blocks(path, language):
    return re.findall(rf"```{language}\n(.*?)```", path.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/answers.md", "docs/categories.md"])
def test_examples_show_what_really_happens(root, cli, page, tmp_path):
    (tmp_path / "data").symlink_to(root / "data")
    python = doctest.DocTestParser().get_doctest("\n".join(blocks(root / page, "pycon")), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(python)
    assert (failed, tried > 0) == (0, True)
    for example in "".join(blocks(root / page, "console")).split("$ kindof ")[1:]:
        command, _, shown = example.partition("\n")
        assert cli(*shlex.split(command)).stdout.split() == shown.split()


def test_the_extractor_guide(root, tmp_path):
    for at, source in enumerate(blocks(root / "docs/extractors.md", "python")):
        (tmp_path / f"example{at}.py").write_text(source)
    assert {"vowels", "together", "in_gloss", "IC", "depth"} <= set(
        kindof.evaluate("quoted", features=[tmp_path, root / "features"])["rankers"]
    )


def test_links_lead_somewhere(root):
    pages = [*root.glob("*.md"), *root.glob("docs/*.md"), *root.glob("eval/gold/*.md")]
    links = [
        page.parent / link
        for page in pages
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
