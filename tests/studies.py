"""Running a study for the tests. Its participants are simulated."""

import html
import re
import subprocess
import sys
from contextlib import contextmanager

WORDS = ["rattler", "oak", "hammer", "Chopin.n.03", "Lisbon", "violin"]


@contextmanager
def serving(path, port=0):
    """The real command, on loopback. Gives the process, the participants' address and the researcher's."""
    command = [sys.executable, "-m", "kindof", "study", "serve", str(path), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, *(re.search(r"http://\S+", server.stdout.readline())[0] for _ in range(2))
        finally:
            server.kill()


def fields(page):
    return {
        name: html.unescape(value) for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    }


def offered(page):
    return [html.unescape(value) for value in re.findall(r'type="radio" name="answer" value="([^"]*)"', page)]
