"""Running a study for the tests. Its participants are simulated."""

import csv
import html
import io
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

import pytest

from kindof.study import results
from kindof.study.database import Study
from kindof.study.web import make_app

WORDS = ["rattler", "oak", "hammer", "Chopin.n.03", "Lisbon", "violin"]


def create(cli, *options, words=WORDS):
    """Make s.db in the folder that the `cli` fixture works in."""
    Path("words.txt").write_text("\n".join(words) + "\n\n", encoding="utf-8")
    cli("study", "create", "s.db", "--words", "words.txt", *options)
    return Study(Path("s.db").resolve())


def rows(study):
    return results.responses(study)[1]


def progress(study):
    return {each["name"]: each["done"] for each in results.responses(study)[0]}


def exported(cli, *options):
    return list(csv.DictReader(io.StringIO(cli("study", "export", "s.db", *options).stdout)))


def installed(name):
    """The path of a program that a test needs. Without it the test is skipped, except under CI."""
    program = shutil.which(name)
    if not program and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert program, f"{name} is not installed"
    return program


@contextmanager
def serving(path, port=0, options=()):
    """The real command, on loopback. Gives the process, the participants' address and the researcher's."""
    command = [sys.executable, "-m", "kindof", "study", "serve", str(path), "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, *(re.search(r"http://[^\s?]+", server.stdout.readline())[0] for _ in range(2))
        finally:
            server.kill()


def fields(page):
    """The hidden fields of a page. Where its forms differ, those of the last."""
    return {
        name: html.unescape(value) for name, value in re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page)
    }


def offered(page):
    return [html.unescape(value) for value in re.findall(r'type="radio" name="answer" value="([^"]*)"', page)]


def asked_for(page):
    """The answer that an attention check asks for, or None on any other page."""
    found = re.search("“<bdi>(.*)</bdi>”", page)
    return found and html.unescape(found[1])


def followed(client, reply):
    """Where a reply's redirects lead. Flask's client cannot follow one to "./"."""
    while reply.location:
        reply = client.get(urljoin("/", reply.location))
    return reply


class Person:
    """Someone who opens their link and agrees, without a real browser. Two with one `client` share a computer."""

    def __init__(self, study, name="", client=None):
        self.client = client or make_app(study).test_client()
        self.consent = fields(self.client.get("/", query_string={"participant": name}).text)
        self.joined = self.client.post("/consent", data=self.consent)
        self.query = self.joined.headers.get("Location", "").partition("?")[2]

    def page(self, more=""):
        return followed(self.client, self.client.get(f"/trial?{self.query}{more}")).text

    def form(self, more="", **values):
        page = self.page(more)
        return fields(page) | {"answer": min(offered(page), default="thing")} | values

    def send(self, form):
        return self.client.post(f"/answer?{self.query}", data=form).status_code

    def finish(self, careful=False, **values):
        """Answer every question that is left. Only a careful person reads the attention checks."""
        while "position" in (form := fields(page := self.page())):
            form["answer"] = min(offered(page), default="thing")
            if not (wanted := asked_for(page)):
                form |= values
            elif careful:
                form["answer"] = wanted
            else:
                form["answer"] = next((label for label in offered(page) if label != wanted), "whatever")
            assert self.send(form) == 303
