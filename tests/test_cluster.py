import io
import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import kindof
from kindof.categories import search
from kindof.report.corter_gluck import LEVELS


@pytest.fixture
def tools(root):
    return pd.read_csv(root / "data/stimuli/murphy-smith.csv")


def random_table(seed, rows=7, missing=0.0):
    random = np.random.default_rng(seed)
    cells = np.where(random.random((rows, 4)) < missing, "?", random.choice(list("abc"), (rows, 4)))
    return pd.DataFrame(cells, columns=list("pqrs")).assign(w=random.choice([0.1, 0.7, 3.3], rows))


def planted(rows, classes, seed=0):
    """Each class has its own value of every attribute, and shows it in about three quarters of its cells."""
    random = np.random.default_rng(seed)
    truth = random.integers(classes, size=rows)
    cells = np.where(random.random((rows, 12)) < 0.3, random.integers(classes, size=(rows, 12)), truth[:, None])
    return pd.DataFrame(cells).add_prefix("a"), truth


def partitions(size, most):
    """Every way of putting `size` items into at most `most` clusters."""
    found = [[0]]
    for _ in range(size - 1):
        found = [[*each, cluster] for each in found for cluster in range(min(max(each) + 2, most))]
    return found


def utility_of(columns, weights, clusters):
    """The sum of the clusters' CU(c,F), straight from the paper's equation."""
    total = 0
    for column in columns:
        both, by_cluster, by_value = Counter(), Counter(), Counter()
        for value, weight, cluster in zip(column, weights, clusters, strict=True):
            if value != "?":
                both[cluster, value] += weight
                by_cluster[cluster] += weight
                by_value[value] += weight
        everything = by_value.total()
        for cluster, size in by_cluster.items():
            gains = [(both[cluster, value] / size) ** 2 - (n / everything) ** 2 for value, n in by_value.items()]
            total += size / everything * sum(gains)
    return total


def top_level(result):
    return result.attrs["clustering"]["levels"]["cluster"]


@pytest.mark.parametrize("missing", [0, 0.25])
@pytest.mark.parametrize("groups", [2, 3, 4])
@pytest.mark.parametrize("seed", range(4))
def test_no_partition_has_greater_utility(seed, groups, missing):
    table = random_table(seed, missing=missing)
    given = table[list("pqrs")].T.to_numpy().tolist(), table["w"].tolist()
    result = kindof.cluster(table, groups, weight="w", attributes=list("pqrs"))
    best = max(utility_of(*given, each) for each in partitions(len(table), groups))
    assert sorted(set(result["cluster"])) == list(range(1, groups + 1))
    assert utility_of(*given, result["cluster"]) == pytest.approx(best)
    assert top_level(result)["utility"] == pytest.approx(best)


@pytest.mark.parametrize("seed", range(4))
def test_the_number_picked_has_the_greatest_mean_utility(seed):
    table = random_table(seed, rows=6, missing=0.1)
    given = table[list("pqrs")].T.to_numpy().tolist(), table["w"].tolist()
    level = top_level(kindof.cluster(table, weight="w", attributes=list("pqrs")))
    best = max(utility_of(*given, each) / len(set(each)) for each in partitions(6, 6))
    assert level["utility"] / len(level["clusters"]) == pytest.approx(best)


def test_murphy_and_smiths_basic_level_is_found(tools):
    assert adjusted_rand_score(kindof.cluster(tools, ignore=LEVELS)["cluster"], tools["middle"]) == 1


def test_a_table_larger_than_the_sample(monkeypatch):
    monkeypatch.setattr(search, "SAMPLE", 150)
    table, truth = planted(1500, classes=5)
    result = kindof.cluster(table)
    assert adjusted_rand_score(result["cluster"], truth) > 0.98
    assert top_level(result)["utility"] >= utility_of(table.T.to_numpy(), [1] * 1500, truth) - 1e-9
    shuffled = kindof.cluster(table.sample(frac=1, random_state=0))
    assert shuffled["cluster"].sort_index().equals(result["cluster"])


@settings(max_examples=5, deadline=None)
@given(st.integers(0, 1000))
def test_the_order_of_rows_and_columns_changes_nothing(seed):
    table = random_table(seed, rows=40, missing=0.2)
    shuffled = table.sample(frac=1, random_state=seed).iloc[:, ::-1]
    one, other = (kindof.cluster(each, 5, weight="w") for each in (table, shuffled))
    assert other["cluster"].sort_index().equals(one["cluster"])
    assert top_level(other) == top_level(one)


def test_weights_are_repeats():
    table = random_table(0, rows=20).assign(w=[1, 2, 5, 1] * 5)
    repeated = kindof.cluster(table.loc[table.index.repeat(table["w"])], 3, ignore="w")
    weighted = kindof.cluster(table, 3, weight="w")
    assert repeated["cluster"].groupby(level=0).first().equals(weighted["cluster"])


def test_rows_that_say_nothing():
    rows = [["a", "x", 1], ["A ", "x", 1], ["b", "y", 1], ["b", "z", 0], ["?", "N/A", 1], [None, None, None]]
    result = kindof.cluster(pd.DataFrame(rows, columns=["p", "q", "w"], index=[9] * 6), 2, weight="w")
    assert result["cluster"].tolist() == [1, 1, 2, 2, 1, pd.NA]
    assert (result.attrs["clustering"]["unknown"], result.attrs["clustering"]["missing"]) == (1, 2)


def test_telling_values():
    table = pd.DataFrame({"coat": ["Fur"] * 3 + ["Scales"], "home": ["land", "land", "sea", "sea"], "alive": "yes"})
    large, small = top_level(kindof.cluster(table, 2, attributes="coat,alive"))["clusters"]
    assert large["telling"] == [{"attribute": "coat", "value": "Fur", "inside": 1, "around": 0.75}]
    assert (large["items"], large["utility"], small["share"]) == (3, 0.75 * (1 - 0.625), 0.25)
    assert [each["value"] for each in top_level(kindof.cluster(table, 3))["clusters"][0]["telling"]] == ["land", "Fur"]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.parquet"])
def test_utility_reads_nested_levels_back(cli, tools, name):
    tools.to_csv("tools.csv", index=False)
    cli("cluster", "tools.csv", "--ignore", "top,middle,bottom", "--groups", 2, "--depth", 3, "-o", name)
    options = "--levels", "cluster,cluster_2,cluster_3", "--ignore", "top,middle,bottom", "--format", "json"
    read = json.loads(cli("utility", name, *options).stdout)
    direct = kindof.cluster(tools, 2, depth=3, ignore=LEVELS)
    for column, level in direct.attrs["clustering"]["levels"].items():
        shares = {str(each["number"]): each["share"] for each in level["clusters"]}
        found = {number: part["share"] for number, part in read["shares"][column]["categories"].items()}
        assert found == pytest.approx(shares)
        assert read["shares"][column]["utility"] == pytest.approx(level["utility"])
    assert direct["cluster"].max() < direct["cluster_2"].min() <= direct["cluster_2"].max() < direct["cluster_3"].min()
    assert direct["cluster_2"].nunique() > 2


def test_a_cluster_of_equal_items_is_not_split():
    result = kindof.cluster(pd.DataFrame({"p": list("aab"), "q": list("xxy")}), depth=2)
    assert result[["cluster", "cluster_2"]].to_numpy().tolist() == [[1, 3], [1, 3], [2, 4]]


@pytest.mark.parametrize("header", ["Class", "type", "label", "old_cluster"])
def test_a_class_is_never_taken_by_guess(tools, header):
    table = tools.drop(columns=list(LEVELS)).assign(**{header: tools["top"]})
    with pytest.raises(kindof.KindofError, match=f"'{header}' may hold classes.*--ignore {header}.*--include"):
        kindof.cluster(table)
    assert kindof.cluster(table, 2, ignore=header).attrs["clustering"]["ignored"] == [header]
    assert header in kindof.cluster(table, 2, include=header).attrs["clustering"]["attributes"]


def test_names_are_left_out_and_reported(cli, tools):
    plain = tools.drop(columns=list(LEVELS))
    result = cli("cluster", "-", "--groups", 4, stdin=plain.assign(Name=list("abcdefghijklmnop")).to_csv())
    assert "Not used: column 1, Name." in result.stderr
    assert pd.read_csv(io.StringIO(result.stdout))["cluster"].tolist() == kindof.cluster(plain, 4)["cluster"].tolist()
    assert (
        "--item tool"
        in cli("cluster", "-", stdin=plain.assign(tool=list("abcdefghijklmnop")).to_csv(), status=1).stderr
    )


def test_a_file_without_a_header(cli):
    rows = "y,n,one\ny,n,two\nn,y,one\ny,n,two\nn,y,two\n"
    assert "--no-header" in cli("cluster", "-", stdin=rows, status=1).stderr
    lines = cli("cluster", "-", "--no-header", "--ignore", 3, stdin=rows).stdout.split()
    assert lines[-5:] == ["y,n,one,1", "y,n,two,1", "n,y,one,2", "y,n,two,1", "n,y,two,2"]


def test_a_title_and_empty_rows_stay(cli):
    text = "Animals\n\ncoat;legs\nfur;4\n\nfur;4\nscales;0\n"
    assert cli("cluster", "-", stdin=text).stdout == "Animals\n\ncoat;legs;cluster\nfur;4;1\n\nfur;4;1\nscales;0;2\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": 3}, "only 2 different kinds"),
        ({"groups": 0}, "from 1 to 500"),
        ({"groups": 1.5}, "whole number"),
        ({"depth": 7}, "from 1 to 6"),
        ({"ignore": "p,w,a_cluster"}, "no attributes"),
        ({"ignore": "p", "include": "p"}, "both taken"),
        ({"weight": "w"}, "some weight"),
        ({"prefix": "a_"}, "already has a column 'a_cluster'"),
    ],
)
def test_what_cannot_be_done(options, message):
    with pytest.raises(kindof.KindofError, match=message):
        kindof.cluster(pd.DataFrame({"p": list("aab"), "w": 0, "a_cluster": None}), **options)


def test_a_row_for_each_item_and_feature_is_refused_but_a_short_table_is_not():
    listed = pd.DataFrame([(f"a{at}", f"f{(at + step) % 7}") for at in range(12) for step in range(3)], columns=[*"pq"])
    with pytest.raises(kindof.KindofError, match="a row for each pair"):
        kindof.cluster(listed)
    assert kindof.cluster(listed[:9], 2)["cluster"].nunique() == 2
