import sys
import sysconfig
import zipfile

import pytest
from checkouts import run

pytestmark = pytest.mark.slow
PIP = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
UV = [
    sys.executable,
    "-m",
    "uv",
    "pip",
    "install",
    "--offline",
    "--no-deps",
    "--no-build-isolation",
    "--link-mode=hardlink",
    "--python",
    sys.executable,
]


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(repository, sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder)
    return next(folder.iterdir())


def test_the_wheel_is_small_and_holds_only_the_package(wheel):
    assert wheel.stat().st_size < 60_000_000
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"kindof"}
        assert any(name.endswith("NOTICE.md") for name in archive.namelist())


@pytest.mark.parametrize("installer", [PIP, UV], ids=["pip", "uv"])
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_works_elsewhere_and_offline(wheel, repository, tmp_path, installer, source):
    package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    run(tmp_path, *installer, "--target", "site", package, UV_CACHE_DIR=str(tmp_path / "cache"))
    (tmp_path / "gold.csv").write_text("word,answer\nrattler,snake\n")
    (tmp_path / "offline.py").write_text(
        "import sys\n"
        "sys.addaudithook(lambda event, _: event in ('socket.connect', 'socket.getaddrinfo') and sys.exit('network'))\n"
        "from kindof.__main__ import run\n"
        "run()\n"
    )

    def kindof(*arguments):
        # -S keeps out the checkout's editable install; its libraries are named instead.
        paths = f"{tmp_path / 'site'}:{sysconfig.get_path('purelib')}"
        return run(
            tmp_path,
            sys.executable,
            "-S",
            "offline.py",
            *arguments,
            PYTHONPATH=paths,
            HOME=str(tmp_path),
            NLTK_DATA="none",
        )

    assert (tmp_path / "site/bin/kindof").exists()
    assert "rattler\tsnake" in kindof("rank", "rattler")
    assert kindof("rank", "Leather jacket size XL").split("\t")[1] in ("jacket", "clothing", "coat")
    assert "crane.n.04" in kindof("rank", "crane", "--context", "the crane lifted the beam")
    assert "rattler,snake,snake,snake.n.01" in kindof("label", "gold.csv", "--column", "word")
    assert "1 noun and 1 vote scored" in kindof("evaluate", "gold.csv")
