import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import mutual_info_score

import kindof
from kindof.categories import measures
from kindof.report.corter_gluck import BASIC, LEVELS, claims

# Murphy and Smith, then Hoffmann and Ziessler's three; each is top, middle, bottom.
EXPECTED = {
    "cue_validity": [(9, 4.5, 2.25), *[(5, 2.5, 1.25)] * 3],
    "category_validity": [(4, 4, 4), *[(3, 3, 3)] * 3],
    "collocation": [(3.5, 3.25, 2.125), (2.5, 2, 1.25), (2, 2, 1.25), (1.5, 1.25, 1.25)],
    "cu_category": [(0.3125, 0.469, 0.297), (0.375, 0.375, 0.25), (0.125, 0.375, 0.25), (0, 0.125, 0.25)],
    "cu_partition": [(0.625, 0.625, 0.339), (0.75, 0.5, 0.286), (0.25, 0.5, 0.286), (0, 0.167, 0.286)],
    "cu_category_bits": [(1.5, 1.5, 0.875), (1, 1, 0.625), (0.5, 1, 0.625), (0, 0.5, 0.625)],
    "cu_partition_bits": [(3, 2.434, 1.131), (2, 1.434, 0.725), (1, 1.434, 0.725), (0, 0.623, 0.725)],
}


@pytest.fixture(scope="module")
def results(root):
    return {name: kindof.utility(root / f"data/stimuli/{name}.csv", LEVELS) for name in BASIC}


@pytest.fixture
def tools(root):
    return pd.read_csv(root / "data/stimuli/murphy-smith.csv")


@pytest.mark.parametrize("measure", EXPECTED)
def test_the_four_hierarchies(results, measure):
    found = [[result.levels[level][measure] for level in LEVELS] for result in results.values()]
    assert np.array(found) == pytest.approx(np.array(EXPECTED[measure]), abs=0.0006)


def test_which_claims_do_not_hold(results):
    assert [claim.claim for claim in claims(results) if claim.verdict == "differs"] == [
        "M&S: order by CU(c,F), entropy form",
        "M&S: order by CU(C,F), entropy form",
        "M&S: people's whole order is that of CU(c,F)",
        "H&Z 1; 2; 3: collocation picks",
    ]


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("xyz"), st.integers(1, 3)), min_size=1))
def test_the_entropy_form_is_mutual_information_and_weights_are_repeats(rows):
    table = pd.DataFrame(rows, columns=["level", "value", "weight"])
    repeated = table.loc[table.index.repeat(table["weight"])]
    found = kindof.utility(table, ["level"], weight="weight").levels["level"]["cu_partition_bits"]
    assert found == pytest.approx(mutual_info_score(repeated["level"], repeated["value"]) / np.log(2), abs=1e-8)


@given(st.integers(0, 1000))
def test_the_sparse_form_equals_the_dense_one(seed):
    rng = np.random.default_rng(seed)
    members, has = (rng.random(shape) < 0.5 for shape in [(4, 6), (6, 3)])
    values = np.hstack([has, ~has]).astype(float)
    census = measures.Census(members @ values, values.sum(axis=0), np.tile(np.arange(3), 2))
    found = measures.cu_partition_binary(sparse.csr_array(members * 1.0), sparse.csr_array(has * 1.0))
    assert found == pytest.approx(measures.cu_partition(census), abs=1e-9)


def test_a_context_population(tools):
    assert (
        kindof.utility(tools, LEVELS, within="Cutter").levels
        == kindof.utility(tools.query("top == 'cutter'"), LEVELS).levels
    )


def test_a_missing_cell_leaves_the_item_out_of_that_attribute(tools):
    gappy = tools.assign(head=tools["head"].where(tools.index != 0))
    parts = kindof.utility(tools.drop(columns="head"), LEVELS), kindof.utility(tools[1:], LEVELS, attributes=["head"])
    expected = sum(part.levels["middle"]["cu_category"] for part in parts)
    assert kindof.utility(gappy, LEVELS).levels["middle"]["cu_category"] == pytest.approx(expected)


def test_shares_are_what_each_attribute_and_category_gives_alone(tools):
    tools = tools[3:].assign(top=tools["top"].str.title())
    shares = kindof.utility(tools, LEVELS).shares["top"]
    for attribute, part in shares.attributes.items():
        alone = 2 * kindof.utility(tools, LEVELS, attributes=[attribute]).levels["top"]["cu_category"]
        assert (part.utility, part.share) == pytest.approx((alone, alone / shares.utility))

    def score(items):
        return sum((items[each].value_counts(normalize=True) ** 2).sum() for each in shares.attributes)

    expected = {name: len(items) / len(tools) * (score(items) - score(tools)) for name, items in tools.groupby("top")}
    assert {name: part.utility for name, part in shares.categories.items()} == pytest.approx(expected)
    assert sum(part.share for part in shares.categories.values()) == pytest.approx(1)


def test_levels_that_do_not_nest(tools):
    tools = tools.assign(item=[f"tool {at}" for at in tools.index])
    tools.loc[0, "top"] = "cutter"
    with pytest.raises(kindof.KindofError, match=r"do not nest\. The item 'tool 0'"):
        kindof.utility(tools, LEVELS)


@pytest.mark.parametrize("name", ["tools.csv", "tools.xlsx", "tools.parquet"])
def test_row_numbers_and_names_are_no_attributes(tools, tmp_path, name):
    named = tools.assign(id=range(100, 116), Name=[f"t{at}" for at in tools.index]).sample(frac=1, random_state=0)
    {"csv": named.to_csv, "xlsx": named.to_excel, "parquet": named.to_parquet}[name.split(".")[1]](tmp_path / name)
    result = kindof.utility(tmp_path / name, LEVELS)
    assert result.levels["middle"]["cu_category"] == 0.46875
    assert (len(result.ignored), {"id", "Name"} < set(result.ignored)) == (3, True)


@pytest.mark.parametrize(
    ("column", "values", "option"),
    [
        ("tool", [f"t{at}" for at in range(16)], "--item tool"),
        ("tool", [f"t{at}" for at in [0, *range(15)]], "--item tool"),
        ("kg", [0.5, 1.2, 41, 250.5] * 4, "--ignore kg"),
        ("kg", ["0,5", "1,2", "41", "250,5"] * 4, "--ignore kg"),
        ("count", [1, 2] * 8, "--weight count"),
        ("name", ["long", "long", "short", "short"] * 4, "--ignore name"),
    ],
)
def test_a_column_of_open_meaning_is_named_with_its_option(tools, column, values, option):
    table = tools.assign(**{column: values})
    with pytest.raises(kindof.KindofError, match=f"'{column}'.*{option}"):
        kindof.utility(table, LEVELS)
    assert kindof.utility(table, LEVELS, ignore=[column]).levels == kindof.utility(tools, LEVELS).levels
    assert kindof.utility(table, LEVELS, attributes=["size", column]).attributes == ["size", column]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("item,type,feature", []),
        ("concept,type,feature", []),
        ("animal,type,has", []),
        ("animal,type,has", ["--item", "animal"]),
    ],
)
def test_a_row_for_each_item_and_feature_is_refused(cli, header, options):
    rows = "dog,mammal,fur dog,mammal,tail cow,mammal,fur cow,mammal,horns hen,bird,wings hen,bird,tail"
    result = cli("utility", "-", "--levels", "type", *options, stdin="\n".join([header, *rows.split()]), status=1)
    assert "a row for each item and a column for each attribute" in result.stderr


@pytest.mark.parametrize("name", ["weights.parquet", "weights.xlsx"])
def test_a_typed_weight_is_never_thousands(tools, tmp_path, name):
    table = tools.assign(w=[1.125, 2] * 8)
    (table.to_parquet if name.endswith("parquet") else table.to_excel)(tmp_path / name, index=False)
    eighths = kindof.utility(tools.assign(w=[9, 16] * 8), LEVELS, weight="w")
    assert kindof.utility(tmp_path / name, LEVELS, weight="w") == eighths


def test_the_command_reports_a_tie_and_draws(cli, root, tmp_path):
    arguments = "utility", root / "data/stimuli/hoffmann-ziessler-1.csv", "--levels", "bottom, top,middle"
    assert "top = middle (a tie)" in cli(*arguments, "-o", "plot.png").stdout
    assert json.loads(cli(*arguments, "--format", "json").stdout)["levels"]["top"]["cu_partition"] == 0.75
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
