"""The study in Chromium, as participants and researchers meet it. All servers are on loopback."""

import os
import re
import socket
import ssl
import subprocess
import threading
import time
from contextlib import contextmanager
from urllib.parse import urljoin

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright
from studies import WORDS, Person, create, exported, installed, progress, rows, serving
from werkzeug.serving import make_server

from kindof.study.web import make_app

pytestmark = pytest.mark.slow
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
PATIENCE_MS = 30_000
# The guide's proxy, but on loopback, with a certificate of its own making that nothing else is told to trust.
CADDYFILE = """{{
    admin off
    skip_install_trust
    auto_https disable_redirects
    servers {{
        protocols h1 h2
    }}
}}
https://127.0.0.1:{port} {{
    bind 127.0.0.1
    tls internal
    reverse_proxy {study}
}}
"""


@pytest.fixture(scope="module")
def chromium():
    program = installed("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def browser(chromium):
    """Opens a link in a browser that has no cookies."""

    def open_link(link, **options):
        page = chromium.new_context(**options).new_page()
        page.goto(link)
        return page

    yield open_link
    for context in chromium.contexts:
        context.close()


@pytest.fixture
def run(cli):
    """Makes a study and serves it from this process, which is quicker than the command. Gives it and its address."""
    servers = []

    def start(*options, **words):
        study = create(cli, *options, **words)
        server = make_server("127.0.0.1", 0, make_app(study), threaded=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return study, f"http://127.0.0.1:{server.port}/"

    yield start
    for server in servers:
        server.shutdown()


def press(page, name, role="button"):
    """By keyboard, which need not wait for a new page to take clicks."""
    with page.expect_navigation():
        page.get_by_role(role, name=name).press("Enter")


def begin(page):
    press(page, "I agree")
    press(page, "Start")
    return page


def answer(page, times=1, key="1"):
    for _ in range(times):
        page.keyboard.press(key)
        press(page, "Next")


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def targets(page):
    """Where each link and form of a page leads."""
    return page.evaluate("[...document.links].map(a => a.href).concat([...document.forms].map(form => form.action))")


def test_a_second_browser_cannot_enrol_again_but_can_be_given_a_way_to_resume(cli, run, browser):
    study, address = run("--completion-code", "DONE", words=WORDS[:3])
    link = f"{address}?PROLIFIC_PID=X"
    first, second = browser(link), browser(link, **PHONE)
    answer(begin(first), 2)
    assert {target.partition("?")[2][:13] for target in targets(first)} == {"participant=X"}
    press(second, "I agree")
    shows(second, "You began in another browser")
    assert (second.url, targets(second)) == (f"{address}?participant=X", [])
    second.goto(address)
    shows(second, "Please open your own link")
    assert targets(second) == []

    before = rows(study)
    resume = cli("study", "resume", "s.db", "X", "--address", address).stdout.strip()
    browser(resume)  # A mail program's preview does not use it up.
    second.goto(resume)
    press(second, "carry on")
    shows(second, "Question 3 of 3")
    answer(first)
    shows(first, "not saved")
    assert targets(first) == [f"{address}?participant=X"]
    answer(second)
    shows(second, "Your completion code is DONE")
    shows(browser(resume), "This link has been used")
    assert (progress(study), rows(study)[:2]) == ({"X": 3}, [row | {"finished": 1} for row in before])


@pytest.mark.parametrize("options", [{}, PHONE, {"java_script_enabled": False}], ids=["mouse", "touch", "no script"])
def test_a_double_click_is_one_answer(run, browser, options):
    study, address = run("--free-answers")  # Every question has its buttons in the same place.
    page = begin(browser(address, **options))
    click = page.touchscreen.tap if options is PHONE else page.mouse.click
    for done, gap in enumerate([0, 0.2, 0.3], 1):
        page.wait_for_load_state()
        time.sleep(0.7)
        box = page.get_by_role("button", name="I don't know").bounding_box()
        click(box["x"] + 20, box["y"] + 20)
        time.sleep(gap)
        click(box["x"] + 20, box["y"] + 20)
        time.sleep(0.3)
        shows(page, f"Question {done + 1} of")
        assert len(rows(study)) == done


def test_people_with_ids_share_a_computer(run, browser):
    study, address = run(words=WORDS[:4])
    page = begin(browser(f"{address}?participant=A"))
    answer(page, 3)
    first_three = rows(study)
    other_tab = page.context.new_page()
    other_tab.goto(f"{address}?participant=B")
    answer(begin(other_tab))
    answer(page)  # A's tab was left open.
    shows(page, "not saved")
    assert progress(study) == {"A": 3, "B": 1}

    page.goto(f"{address}trial?participant=A&back=1")  # From the browser's history.
    shows(page, "This is the link of participant A")
    page.goto(f"{address}?participant=A")
    press(page, "carry on")
    page.goto(f"{address}trial?participant=A&back=1")
    shows(page, "Question 4 of 4")
    answer(page)
    press(page, "Hand this computer")
    page.go_back()
    shows(page, "This is the link of participant A")

    page.goto(f"{address}?participant=B")
    press(page, "carry on")
    answer(page)
    assert progress(study) == {"A": 4, "B": 2}
    assert rows(study)[:3] == [row | {"finished": 1} for row in first_three]


def test_anonymous_people_share_a_computer(run, browser):
    study, address = run(words=WORDS[:3])
    page = browser(address)
    press(page, "I agree")
    first = re.search(r"anonymous-\w+", page.inner_text("main"))[0]
    press(page, "Start")
    answer(page)
    page.goto(address)
    press(page, "carry on")
    answer(page)

    page.goto(address)
    answer(begin(page), 3)
    press(page, "Hand this computer")
    shows(page, "I agree")
    expect(page.get_by_role("button", name="carry on")).to_have_count(0)
    page.get_by_label("enter your participant id").fill(first.upper())
    press(page, "Find me")
    press(page, "carry on")
    shows(page, "Question 3 of 3")
    assert (progress(study)[first], list(progress(study).values())) == (2, [2, 3])


def test_a_prolific_link_keeps_its_id_by_default_and_leads_back(cli, run, browser, loopback):
    with loopback(lambda _: (200, b"Submitted")) as platform:
        _, address = run("--completion-url", platform + "complete?cc=1&who={id}", words=WORDS[:1])
        page = begin(browser(f"{address}?PROLIFIC_PID=5f%263&STUDY_ID=s&SESSION_ID=t"))
        answer(page)
        page.wait_for_url(f"{platform}complete?cc=1&who=5f%263")
    assert [row["participant"] for row in exported(cli)] == ["5f&3"]


def test_the_first_response_keeps_its_time_and_reloads_are_flagged(run, browser):
    study, address = run()
    page = begin(browser(address))
    time.sleep(1)
    answer(page)
    [first] = rows(study)
    time.sleep(1)
    page.reload()
    answer(page)
    second = rows(study)[1]
    press(page, "Back to my last answer", "link")
    answer(page, key="2")
    changed = rows(study)[1]
    assert (first["response_ms"] >= 1000, first["reloads"]) == (True, 0)
    assert (second["response_ms"] >= 1000, second["reloads"]) == (True, 1)
    assert (changed["response_ms"], changed["reloads"], changed["changes"]) == (second["response_ms"], 1, 1)


def test_the_researcher_leaves_out_who_failed_a_check(run, browser):
    study, address = run("--checks", 1)
    for name in "careful", "also careful", "careless":
        Person(study, name).finish(careful=name != "careless")
    page = browser(f"{address}results-{study.settings.secret}", **PHONE)
    shows(page, "1, with 1 still counted")
    shows(page, "n votes always give -1/(n - 1)")
    page.get_by_label("Leave out who failed").select_option(label="any check")
    press(page, "Apply")
    shows(page, "careless (excluded)")
    expect(page.get_by_role("row", name="Responses")).to_contain_text("12")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


@contextmanager
def tls_proxy(folder, study_address):
    """Caddy in front of a study. Gives its address once it answers with a certificate that its own root vouches for."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "Caddyfile").write_text(CADDYFILE.format(port=port, study=study_address.rstrip("/")))
    own_files = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    address, deadline = f"https://127.0.0.1:{port}/", time.monotonic() + PATIENCE_MS / 1000
    with subprocess.Popen([installed("caddy"), "run"], cwd=folder, env=os.environ | own_files) as caddy:
        try:
            while not answers(address, folder / "caddy/pki/authorities/local/root.crt"):
                assert caddy.poll() is None and time.monotonic() < deadline, "Caddy did not start"
                time.sleep(0.1)
            yield address
        finally:
            caddy.kill()


def answers(address, root_certificate):
    try:
        return httpx.get(
            address, verify=ssl.create_default_context(cafile=root_certificate), trust_env=False
        ).is_success
    except (OSError, httpx.TransportError):
        return False


def test_a_whole_study_through_a_tls_proxy(cli, browser, tmp_path):
    study = create(cli, "--checks", 1, "--completion-code", "DONE", words=WORDS[:3])
    with serving(study.path, options=["--https"]) as (_, plain, secret), tls_proxy(tmp_path, plain) as address:
        requested, chosen = [], set()
        for name, options in ("desk", {}), ("phone", PHONE):
            page = browser(f"{address}?participant={name}", ignore_https_errors=True, **options)
            page.on("request", lambda request: requested.append(request.url))
            page.get_by_role("button", name="I agree").click()
            page.get_by_role("button", name="Start").click()
            for position in range(1, 5):
                shows(page, f"Question {position} of 4")
                page.wait_for_load_state()
                if check := re.search("“(.*)”", page.inner_text("legend")):
                    label = check[1]
                else:
                    label = page.get_by_role("radio").first.input_value()
                    chosen.add((name, page.inner_text("h1"), label, "0", "1"))
                page.locator(f'input[value="{label}"]').check()
                page.get_by_role("button", name="Next").click()
            shows(page, "Your completion code is DONE")
            assert [(each["secure"], each["httpOnly"]) for each in page.context.cookies()] == [(True, True)]
        page.goto(urljoin(address, secret.removeprefix(plain)))
        shows(page, "2 started, 2 finished")
    assert requested and all(url.startswith(address) for url in requested)
    columns = ("participant", "word", "answer", "failed_checks", "finished")
    assert {tuple(row[column] for column in columns) for row in exported(cli)} == chosen
