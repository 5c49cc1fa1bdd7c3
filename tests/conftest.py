import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from checkouts import commit_copy
from click.testing import CliRunner
from hypothesis import settings
from wordnets import tiny_edition

from kindof.cli import main
from kindof.lexicon.compiler import compile_taxonomy
from kindof.lexicon.editions import builtin_taxonomy
from kindof.lexicon.taxonomy import Taxonomy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KINDOF_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("KINDOF_INFINIGRAM_URL", "no address")
        yield


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def taxonomy():
    return builtin_taxonomy()


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    path = tmp_path_factory.mktemp("tiny") / "tiny.kindof"
    compile_taxonomy(tiny_edition(), path)
    return Taxonomy(path)


@pytest.fixture(scope="session")
def human_data():
    if not os.environ.get("KINDOF_TEST_DATA"):
        pytest.skip("KINDOF_TEST_DATA does not name a folder of the human data sets")
    return Path(os.environ["KINDOF_TEST_DATA"])


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in an empty folder, and checks its exit status. An exception is never caught."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0, stdin=None):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def loopback():
    """A server on this machine. `reply(body)` gives (status, content), and optionally a length to claim."""

    @contextmanager
    def serve(reply):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, content, *claimed = reply(self.rfile.read(int(self.headers.get("Content-Length", 0))))
                self.send_response(status)
                self.send_header("Content-Length", str(claimed[0] if claimed else len(content)))
                self.end_headers()
                self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()

    return serve


@pytest.fixture(scope="session")
def repository(root, tmp_path_factory):
    return commit_copy(root, tmp_path_factory.mktemp("repository"))
