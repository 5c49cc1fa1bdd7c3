"""The study's pages. Links are relative, so it also runs under a proxy's sub-path."""

import hmac
import json
import secrets
import threading
import time
from typing import Any

from flask import Flask, Response, abort, make_response, redirect, render_template, request
from werkzeug.exceptions import HTTPException

from kindof.core import pictures
from kindof.core.terminal import note, printable
from kindof.evaluation import plots
from kindof.study import results, sessions
from kindof.study.database import StorageError, Study
from kindof.study.sessions import Participant, RefusedError

MAX_REQUEST = 16_384
MAX_ID = 128
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Pages:
    def __init__(self, study: Study, https: bool) -> None:
        self.study, self.settings, self._https = study, study.settings, https
        self._cookie = f"kindof-{self._sign('cookie')[:8]}"  # Cookies ignore ports, so each study has its own.
        self._drawing = threading.Lock()

    def _sign(self, *parts: str) -> str:
        return hmac.new(self.settings.secret.encode(), json.dumps(parts).encode(), "sha256").hexdigest()

    def _token(self) -> str:
        return request.cookies.get(self._cookie, "")

    def _with_token(self, page: Any, token: str) -> Response:
        response = make_response(page)
        response.set_cookie(self._cookie, token, max_age=90 * 86400, httponly=True, samesite="Lax", secure=self._https)
        return response

    def _page(self, template: str, token: str | None = None, **values: Any) -> str:
        form_key = self._sign("form", token or self._token())
        return render_template(
            template, title=self.settings.title, task=self.settings.task, form_key=form_key, **values
        )

    def _check_form(self) -> None:
        if not self._token() or not _same(request.form.get("form_key", ""), self._sign("form", self._token())):
            raise RefusedError(
                403, "Nothing was saved. This study needs its cookie: allow cookies, and open your link again."
            )

    def _participant(self) -> Participant:
        if not (who := sessions.participant(self.study, self._token())):
            raise RefusedError(403, "Please start from the link that you were given.")
        return who

    def home(self) -> Any:
        name = _checked_id(request.args.get(self.settings.id_parameter, ""))
        who = sessions.participant(self.study, self._token())
        if who and name in ("", who.name):
            return redirect("trial", 303)
        token = self._token() or secrets.token_urlsafe(24)
        return self._with_token(self._page("consent.html", token, consent=self.settings.consent, name=name), token)

    def consent(self) -> Any:
        self._check_form()
        name = _checked_id(request.form.get("participant", ""))
        who = sessions.participant(self.study, self._token())
        if who and name in ("", who.name):
            return redirect("trial", 303)
        # Derived rather than random, so that a request sent twice enrols once.
        token = self._sign("participant", self._token(), name)
        sessions.enrol(self.study, token, name)
        return self._with_token(redirect("instructions", 303), token)

    def instructions(self) -> Any:
        return self._page("instructions.html", who=self._participant())

    def trial(self) -> Any:
        who = self._participant()
        position = who.done if "back" in request.args and who.done else who.done + 1
        if position > who.total:
            return self._page("finished.html", who=who, code=self.settings.completion_code)
        trial = sessions.trial(self.study, who, position)
        noun, shown = self.study.nouns[trial["noun"]], json.loads(trial["shown"])
        return self._page("trial.html", who=who, trial=trial, noun=noun, shown=shown, now=int(time.time() * 1000))

    def answer(self) -> Any:
        self._check_form()
        who, form = self._participant(), request.form
        text = "" if "unknown" in form else " ".join(printable(form.get("answer", "")).split())
        position, revision = _number("position"), _number("revision")
        if position is None or revision is None or not (text or "unknown" in form):
            raise RefusedError(400, "No answer was given, so nothing was saved.")
        elapsed, shown_at = _number("elapsed"), _number("shown_at")
        if elapsed is None and shown_at is not None:  # Without JavaScript, the server's clock has to do.
            elapsed = max(int(time.time() * 1000) - shown_at, 0)
        sessions.answer(self.study, who, position, revision, text, elapsed)
        return redirect("trial", 303)

    def hand_over(self) -> Any:
        """On a lab's computer, make way for the next person."""
        self._check_form()
        who = self._participant()
        if who.done < who.total:
            raise RefusedError(409, "This participant has not finished.")
        return self._with_token(redirect("./", 303), secrets.token_urlsafe(24))

    def results(self, secret: str) -> Any:
        if not _same(secret, self.settings.secret):
            abort(404)
        found, picture = results.summary(self.study, request.args.get("max_failed", type=int)), None
        if found["agreement"].get("nouns"):
            with self._drawing:
                picture = pictures.embedded(plots.vote_histograms(found["agreement"]))
        tables: dict[str, Any] = {
            "headlines": results.headlines(found),
            "headers": results.NOUN_HEADERS,
            "rows": results.noun_rows(found),
        }
        return self._page("results.html", people=found["participants"], picture=picture, **tables)

    def problem(self, error: Exception) -> Any:
        if isinstance(error, RefusedError):
            status, message = error.status, error.message
        elif isinstance(error, HTTPException):
            status, message = error.code or 500, f"{error.name}."
        else:
            note(f"Cannot use the database: {error}")
            status = 503
            message = "That was not saved: the study cannot store it just now. Try again soon, or tell the researcher."
        return self._page("problem.html", message=message), status


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _number(field: str) -> int | None:
    value = request.form.get(field, type=int)
    return value if value is not None and 0 <= value < 2**53 else None


def _checked_id(name: str) -> str:
    if len(name) > MAX_ID or not name.isprintable():
        raise RefusedError(400, "The participant id in this link is not valid.")
    return name.strip()


def make_app(study: Study, *, https: bool = False) -> Flask:
    app, pages = Flask(__name__), Pages(study, https)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.get("/")(pages.home)
    app.post("/consent")(pages.consent)
    app.get("/instructions")(pages.instructions)
    app.get("/trial")(pages.trial)
    app.post("/answer")(pages.answer)
    app.post("/hand-over")(pages.hand_over)
    app.get("/results-<secret>")(pages.results)
    for kind in (RefusedError, HTTPException, StorageError):
        app.register_error_handler(kind, pages.problem)

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app
