import pytest
from hypothesis import given
from hypothesis import strategies as st

from kindof.gold.folding import fold_answer


@pytest.mark.parametrize(
    ("plain", "forms"),
    [
        ("snake", ["Snake", "A snake.", "snakes", "the SNAKES!", '"snake"', "a kind of snake", "is a type of a snake"]),
        ("hand tool", ["hand-tool", "Hand_Tools", "a  hand – tool", "sort of hand tool"]),
        ("mouse", ["mice"]),
        ("piece of furniture", ["pieces of furniture"]),
        ("smartphone", ["smartphones"]),
        ("smartwatch", ["smartwatches"]),
        ("cryptocurrency", ["cryptocurrencies"]),
        ("glass", ["glasses"]),
        ("remain", ["remains"]),
    ],
)
def test_forms_of_one_answer_fold_alike(taxonomy, plain, forms):
    assert {fold_answer(form, taxonomy) for form in [plain, *forms]} == {plain}


@pytest.mark.parametrize("answer", ["gas", "bus", "type", "a", "antelope", "theory", "serpent", "vitamin a"])
def test_what_only_looks_like_a_plural_or_a_lead_in_stays(taxonomy, answer):
    assert fold_answer(answer, taxonomy) == answer


@pytest.mark.parametrize(("singular", "plural"), [("virus", "viruses"), ("lens", "lenses"), ("crisis", "crises")])
def test_a_singular_that_ends_in_s_meets_its_plural(taxonomy, singular, plural):
    assert fold_answer(singular, taxonomy) == fold_answer(plural, taxonomy)


@given(st.text(max_size=30))
def test_any_text_folds_to_single_spaced_words(taxonomy, text):
    folded = fold_answer(text, taxonomy)
    assert folded == " ".join(folded.split())
    assert "-" not in folded
