"""The slow tests share one clone and run in order, as a researcher would work in it."""

import csv
import json
import os
import re
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from checkouts import follow, run
from studies import WORDS, serving

STAGES = ["sample", "gold", "candidates", "features", "rank", "evaluate", "agreement", "utility", "report"]
RESULTS = ["metrics.json", "report.html"]


class Clone:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {
            "PYTHONPATH": str(folder / "src"),
            "DVC_SITE_CACHE_DIR": str(folder.parent / "site"),
            "XDG_DATA_HOME": str(folder.parent / "home"),
        }

    def run(self, *command, status=0):
        return run(self.folder, *command, status=status, **self.environment)

    def repro(self, *options):
        """The stages that ran, but for the one that always does."""
        return set(re.findall(r"Running stage '(\S+)'", self.run("dvc", "repro", *options))) - {"prepare"}

    def experiments(self):
        """The rows of `dvc exp show`, by name."""
        return {row["Experiment"]: row for row in csv.DictReader(self.run("dvc", "exp", "show", "--csv").splitlines())}

    def read(self, name):
        return (self.folder / "eval/results" / name).read_text(encoding="utf-8")

    def edit(self, old, new, file="params.yaml"):
        path = self.folder / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


@pytest.fixture(scope="module")
def clone(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("work") / "clone"
    run(repository, "git", "clone", "--quiet", "--config", "core.autocrlf=true", ".", folder)
    run(folder, "git", "config", "user.name", "test")
    run(folder, "git", "config", "user.email", "test@example.invalid")
    clone = Clone(folder)
    clone.first_run = clone.repro()
    clone.first_results = list(map(clone.read, RESULTS))
    return clone


@pytest.mark.slow
def test_a_fresh_clone_computes_everything_once_and_stays_clean(clone):
    """dvc.lock holds the hash of every output, so a clean tree also means the same bytes as when it was committed."""
    assert clone.first_run == set(STAGES)
    assert clone.run("git", "status", "--porcelain") == "", "dvc.lock is out of date; run dvc repro and commit it"
    assert clone.repro() == set()


@pytest.mark.slow
def test_the_report_and_dvcs_own_commands(clone):
    report = clone.read("report.html")
    assert all(each in report for each in ["flatters SD", "kindof fetch", ">holds<", ">differs<", ">cannot be tested<"])
    assert all(each in report for each in [">too little data<", "13.9 million words", "model_choice (model-labelled)"])
    assert "a ranker was not run" not in report
    assert not re.search(r'(src|href)="(?!data:|#)|<script', report)
    metrics = clone.run("dvc", "metrics", "show")
    assert "boosted" in metrics
    assert max(map(len, metrics.splitlines())) <= 80
    assert "index.html" in clone.run("dvc", "plots", "show")
    assert "candidates" in clone.run("dvc", "dag", "--md")


@pytest.mark.slow
def test_a_comment_reruns_nothing_and_code_reruns_the_stages_that_use_it(clone):
    lock = (clone.folder / "dvc.lock").read_text()
    clone.edit('"""The six', '# A comment.\n"""Those six', "src/kindof/features/paper.py")
    assert (clone.repro(), (clone.folder / "dvc.lock").read_text()) == (set(), lock)
    clone.edit("\nBASIC = ", "\nUNUSED = 1\nBASIC = ", "src/kindof/report/corter_gluck.py")
    ran = clone.repro()
    assert "utility" in ran
    assert not ran & {"sample", "features", "rank"}


@pytest.mark.slow
def test_no_snapshot_is_stale_and_one_that_becomes_so_is_noticed(clone):
    assert "stale" not in clone.run("python", "pipeline/prepare.py")
    stages = yaml.safe_load((clone.folder / "data/dvc.yaml").read_text())["stages"]
    file = clone.folder / "data" / next(path for path in stages["answers"]["deps"] if path.endswith(".csv"))
    before = file.read_bytes()
    file.write_bytes(before + b"\n")
    warnings = clone.run("python", "pipeline/prepare.py")
    file.write_bytes(before)
    assert f"the snapshot answers is stale, since {file.name} changed" in warnings


@pytest.mark.slow
def test_a_parameter_reruns_only_what_depends_on_it(clone):
    clone.edit("trials: 10000", "trials: 500")
    assert clone.repro() == {"agreement", "report"}
    clone.edit("trials: 500", "trials: 10000")
    clone.repro("--no-run-cache")
    assert list(map(clone.read, RESULTS)) == clone.first_results


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stage", "old", "new", "message"),
    [
        ("sample", "common: 250", "common: 99999", "sample.common is 99999"),
        ("sample", "common: 250", "common: many", "sample.common must be a whole number"),
        ("rank", "[combined,", "[best,", "unknown ranker 'best'"),
    ],
)
def test_a_bad_parameter_gets_one_line(clone, stage, old, new, message):
    clone.edit(old, new)
    [line] = clone.run("python", f"pipeline/{stage}.py", status=1).splitlines()
    clone.edit(new, old)
    assert message in line


@pytest.mark.parametrize("name", ["gold.sets", "gold.layout", "features.params", "rank.ablate", "evaluate.show"])
def test_an_optional_parameter_has_its_shipped_value_when_left_out(name, tmp_path, monkeypatch):
    root = Path(__file__).parents[1]
    param = runpy.run_path(str(root / "pipeline/_stage.py"))["param"]
    params = yaml.safe_load((root / "params.yaml").read_text())
    section, key = name.split(".")
    shipped = params[section].pop(key)
    (tmp_path / "params.yaml").write_text(yaml.safe_dump(params))
    monkeypatch.chdir(tmp_path)
    assert param(name, type(shipped)) == shipped


@pytest.mark.slow
def test_the_guide_to_plug_ins(clone):
    """Its files are never added to git, so the queued runs have them only if `prepare` brings them."""
    printed = follow(clone.folder / "docs/extractors.md", clone.folder, **clone.environment)
    assert {"everyday", "forest"} <= set(printed["dvc metrics show"].split())
    swept = {row.get("features.params.everyday.bonus"): row for row in clone.experiments().values()}
    result = json.loads(clone.read("metrics.json"))["definitions"]
    nearest = round(result["open"]["rankers"]["SD"]["top"], 2)
    assert float(swept["0"]["everyday"]) == nearest != float(swept["9"]["everyday"])
    [table] = [text for line, text in printed.items() if line.startswith("dvc exp show")]
    assert max(map(len, table.splitlines())) <= 120

    clone.edit("animal", "snake", "features/lists/everyday.txt")
    assert '"features": "modified"' in clone.run("dvc", "status", "--json", "features")
    clone.edit('files=["lists/', 'files=["../eval/', "features/everyday.py")
    assert "where DVC does not see it change" in clone.run("python", "pipeline/features.py", status=1)
    clone.run("git", "clean", "--force", "-d", "features")


@pytest.fixture
def chromium():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def take_part(context, link, by_keyboard):
    page, requested = context.new_page(), []
    context.on("request", lambda request: requested.append(request.url))
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    page.get_by_role("button", name="Start").click()
    for position in range(1, len(WORDS) + 1):
        page.get_by_text(f"Question {position} of").wait_for()
        if position == 3:
            page.close()
            page = context.new_page()
            page.goto(link)
            page.get_by_role("link", name="Back to my last answer").click()
            assert page.get_by_role("radio", checked=True).count() == 1
            page.get_by_role("button", name="Next").click()
            page.get_by_text("Question 3 of").wait_for()
        page.wait_for_load_state()
        question = "Who is this?" if page.locator("h1").inner_text() == "Chopin" else "What kind of thing is this?"
        labels = (
            page.get_by_role("group", name=question)
            .get_by_role("radio")
            .evaluate_all("all => all.map(each => each.value)")
        )
        choice = next(
            at
            for at, label in enumerate(labels)
            if label in ("snake", "tree", "wood", "tool", "composer", "city", "musical instrument")
        )
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if by_keyboard:
            page.keyboard.type(str(choice + 1))
            page.keyboard.press("Enter")
        else:
            page.get_by_role("radio").nth(choice).tap()
            page.get_by_role("button", name="Next").tap()
    assert page.locator("#code").inner_text() == "DONE"
    assert {url.split("/")[2] for url in requested} == {link.split("/")[2]}


@pytest.mark.slow
def test_a_study_in_a_browser_and_a_new_extractor_reach_the_report(clone, chromium, tmp_path):
    (tmp_path / "words.txt").write_text("\n".join(WORDS))
    clone.run(
        "kindof",
        "study",
        "create",
        tmp_path / "s.db",
        "--words",
        tmp_path / "words.txt",
        "--completion-code",
        "DONE",
        "--yes",
    )
    with serving(tmp_path / "s.db") as (_, address, _):
        for at in range(4):
            phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
            take_part(chromium.new_context(**(phone if at % 2 else {})), f"{address}?participant=p{at}", not at % 2)
    clone.run("kindof", "study", "export", tmp_path / "s.db", "-o", "eval/gold/lab.csv")
    (clone.folder / "features/mine.py").write_text(
        "import kindof\n@kindof.feature\ndef mine(pairs, _):\n    return pairs.distance\n"
    )
    (clone.folder / "eval/predictions/llm.csv").write_text("word,answer\nrattler,a snake\n")
    assert clone.repro() == set(STAGES) - {"sample", "utility"}
    metrics, report = json.loads(clone.read("metrics.json")), clone.read("report.html")
    assert (metrics["lab"]["votes"], metrics["lab"]["ceiling"]["em"]) == (24, 100)
    assert metrics["lab"]["open"]["rankers"]["llm"]["top"] == pytest.approx(100 / 6, abs=0.01)
    assert "llm_place" in clone.read("tidy.csv").partition("\n")[0]
    assert all("mine" in result["rankers"] and "mine" in result["weights"] for result in metrics.values())
    before = json.loads(clone.first_results[0])
    assert all(metrics[gold]["rankers"]["combined_six"] == before[gold]["rankers"]["combined_six"] for gold in before)
    assert all(each in report for each in ["Table 2 for lab", "Figure 2 for lab", "lab (6 nouns)", "100.0% of 6 nouns"])


@pytest.mark.slow
def test_a_temporary_experiment_sees_the_fetched_sets_and_commits_none(clone, human_data):
    clone.run("kindof", "fetch", "mcrae", "--from", human_data)
    clone.run("dvc", "exp", "run", "--temp", "--name", "seeded", "-S", "sample.seed=2", "-S", "evaluate.show=mcrae")
    row = clone.experiments()["seeded"]
    assert (row["Top_on"], float(row["boosted"]) > 50) == ("mcrae", True)
    assert "data/fetched/mcrae" not in clone.run("git", "ls-tree", "-r", "--name-only", row["rev"])
    clone.run("dvc", "exp", "apply", "seeded")
    metrics, before = json.loads(clone.read("metrics.json")), json.loads(clone.first_results[0])
    assert metrics["definitions"]["signature"] != before["definitions"]["signature"]
