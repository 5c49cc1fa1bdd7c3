import pytest

WORDS = "rosé\r\n\r\nrattler\r\n"


def test_words_in_another_encoding_are_refused(cli):
    result = cli("rank", "-", stdin=WORDS.encode("cp1252"), status=1)
    assert (result.stdout, "--encoding cp1252" in result.stderr) == ("", True)
    assert "not utf-8 text" in cli("rank", "-", stdin="dog\n".encode("utf-16-le"), status=1).stderr


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (WORDS.encode("cp1252"), ["--encoding", "cp1252"]),
        (WORDS.encode("utf-16"), []),
        (WORDS.encode("utf-8-sig"), []),
        (WORDS.replace("\n", "").encode(), []),
        (WORDS.strip().encode(), []),
    ],
)
def test_words_as_people_save_them(cli, content, options):
    found = cli("rank", "-", *options, stdin=content).stdout
    assert [line.split("\t")[0] for line in found.splitlines()] == ["rosé", "", "rattler"]
    assert found == cli("rank", "-", stdin="rosé\n\nrattler\n").stdout
