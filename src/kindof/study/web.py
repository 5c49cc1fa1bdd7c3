"""The study as a web application: the participants' pages, and the researcher's."""

import threading

from flask import Flask, Response, abort, render_template, request
from werkzeug.exceptions import HTTPException

from kindof.core import pictures
from kindof.evaluation import plots
from kindof.study import analysis, participants
from kindof.study.database import StorageError, Study
from kindof.study.pages import Pages, is_same_secret
from kindof.study.results import Exclusions
from kindof.study.texts import RefusedError, Texts, paragraphs

MAX_REQUEST = 16_384
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_drawing = threading.Lock()


def make_app(study: Study, *, https: bool = False, allow_anonymous: bool = False) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST
    app.add_template_filter(paragraphs)
    app.add_template_test(participants.is_anonymous, "anonymous")
    pages = Pages(study, https=https, allow_anonymous=allow_anonymous)
    app.get("/")(pages.home)
    app.get("/find")(pages.find)
    app.post("/consent")(pages.consent)
    app.post("/carry-on")(pages.carry_on)
    app.get("/instructions")(pages.instructions)
    app.get("/trial")(pages.trial)
    app.post("/answer")(pages.answer)
    app.post("/hand-over")(pages.hand_over)
    for kind in (RefusedError, HTTPException, StorageError):
        app.register_error_handler(kind, pages.problem)

    @app.get("/results-<secret>")
    def results(secret: str) -> str:
        if not is_same_secret(secret, study.settings.secret):
            abort(404)
        return _results_page(study, needs_id=not allow_anonymous and participants.uses_ids(study))

    @app.after_request
    def secure(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


def _results_page(study: Study, needs_id: bool) -> str:
    exclusions = Exclusions(request.args.get("max_failed", type=int), "finished_only" in request.args)
    found = analysis.summary(study, exclusions)
    picture = None
    if found["agreement"].get("nouns"):
        with _drawing:
            picture = pictures.embedded(plots.vote_histograms(found["agreement"]))
    return render_template(
        "results.html",
        settings=study.settings,
        texts=Texts({}),  # This page is in English, whatever the participants read.
        exclusions=exclusions,
        needs_id=needs_id,
        people=found["participants"],
        headlines=analysis.headlines(found),
        nouns=analysis.noun_table(found),
        explanations=analysis.explanations(found),
        picture=picture,
    )
