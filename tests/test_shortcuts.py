"""Each quick way to an answer gives what the general way does."""

import json
import random
import subprocess
import sys

import pytest

import kindof
from kindof.answers.answerer import Answerer
from kindof.answers.lines import json_lines
from kindof.counts.resources import open_resources
from kindof.features.base import feature
from kindof.features.paper import PMI, SD, H
from kindof.lexicon.editions import builtin_taxonomy
from kindof.rankers.ancestors import FeatureRanker
from kindof.rankers.base import Query

WORDS = [
    *random.Random(0).sample(builtin_taxonomy().words.all, 200),
    "Dogs",
    "café",
    'a "5%" smoked dip',
    "",
    "zymurgy",
]


@pytest.mark.parametrize("level", ["superordinate", "basic"])
@pytest.mark.parametrize("top", [None, 2])
def test_json_is_the_answers_dict_letter_for_letter(level, top):
    answers = Answerer(level).answer(WORDS)
    assert "".join(json_lines(answers, top)).splitlines() == [json.dumps(each.to_dict(top)) for each in answers]


def test_bare_texts_are_ranked_as_queries_are():
    ranker = Answerer().ranker
    assert ranker.rank_bare(WORDS) == ranker.rank([Query(word) for word in WORDS])


@pytest.mark.parametrize("extractor", [H, PMI, SD])
def test_scores_that_are_kept_equal_those_of_a_users_copy(extractor):
    resources, queries = open_resources(), [Query(word) for word in WORDS[-12:]]
    copy = feature(name="copy")(extractor.function)
    assert FeatureRanker(extractor, resources).rank(queries) == FeatureRanker(copy, resources).rank(queries)


def test_contexts_of_many_lengths_return_to_their_own_words():
    sentences = [f"{start}{' again' * times}" for times in range(12) for start in ("lift steel by", "a wading bird,")]
    contexts = [f"{sentence} crane" for sentence in sentences]
    together = [each.sense for each in kindof.rank(["crane"] * len(contexts), context=contexts)]
    assert together == [kindof.rank("crane", context=context).sense for context in contexts]
    assert len(set(together)) > 1


@pytest.mark.parametrize("words", [["crane"], ["Dogs", "#REF!", "oat latte 12 oz"], ["oak", "-"], ["--top", "0"]])
def test_the_installed_command_prints_what_clicks_does(cli, words):
    command = [sys.executable, "-m", "kindof", "rank", *words]
    started = subprocess.run(command, input="tulip\n\n", capture_output=True, text=True)
    parsed = cli("rank", *words, status=started.returncode, stdin="tulip\n\n")
    assert started.stdout == parsed.stdout
    assert started.stderr.splitlines()[-1:] == parsed.stderr.splitlines()[-1:]
