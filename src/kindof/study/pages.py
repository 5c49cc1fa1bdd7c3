"""The participants' pages.

Every address carries the participant's id, so a page never passes to whoever uses the browser next. All are relative,
so the study also runs under a proxy's sub-path.
"""

import hmac
import json
import secrets
from contextlib import suppress
from functools import partial
from typing import Any

from flask import g, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue as Reply
from werkzeug.exceptions import HTTPException

from kindof.core.terminal import note
from kindof.study import links, participants, trials
from kindof.study.database import Study
from kindof.study.participants import DAY, Participant
from kindof.study.texts import RefusedError, Texts

HOME = "./"
COOKIE_DAYS = 90
LARGEST_NUMBER = 2**53
# These are not printable, but Persian and the Indic scripts spell with them.
_JOINERS = "\u200c\u200d"


class Pages:
    """`https` keeps the cookie off plain connections. `allow_anonymous` admits people without an id to any study."""

    def __init__(self, study: Study, *, https: bool, allow_anonymous: bool) -> None:
        self.study, self.settings = study, study.settings
        self._https, self._allow_anonymous = https, allow_anonymous
        self._texts = Texts(self.settings.texts)
        self._cookie = f"kindof-{self._sign('cookie')[:8]}"  # Cookies ignore ports, so each study has its own.

    # Arriving.

    def home(self) -> Reply:
        name = self._name()
        who = participants.named(self.study, name)
        if who is None:
            self._check_newcomer(name)
            return self._entrance("consent.html", name, visit=secrets.token_hex(16), **self._anonymous_here())
        if who.browser != self._browser():
            participants.check_resume_key(self.study, who, _resume_key())
        elif who.seated:
            return self._go("trial", who.name)
        return self._entrance("welcome.html", who.name, who=who, resume_key=_resume_key())

    def consent(self) -> Reply:
        self._check_form()
        name = self._name()
        if participants.named(self.study, name) is None:
            self._check_id(name)
        # Derived from the page rather than random, so that a request sent twice enrols once.
        name = name or participants.anonymous_name(self._sign(self._token(), request.form.get("visit", "")))
        who = participants.enrol(self.study, self._browser(), name)
        if self._is_seated(who) and not who.done:
            return self._go("instructions", who.name)
        # An anonymous page that has been used already may now be in front of somebody else.
        return self._go(HOME, self._name())

    def carry_on(self) -> Reply:
        self._check_form()
        who = participants.named(self.study, self._name())
        if who is None:
            raise RefusedError(404, "unknown_id")
        participants.carry_on(self.study, who, self._browser(), _resume_key())
        return self._go("trial" if who.done else "instructions", who.name)

    def _check_newcomer(self, name: str) -> None:
        self._check_id(name)
        if participants.is_full(self.study):
            raise RefusedError(403, "full")

    def _check_id(self, name: str) -> None:
        """Refuse an id, or the lack of one, under which nobody may enrol."""
        if participants.is_anonymous(name):
            raise RefusedError(404, "unknown_id")
        if not name and not self._allow_anonymous and participants.uses_ids(self.study):
            raise RefusedError(403, "link_needed")

    def find(self) -> Reply:
        """Take an anonymous participant who has typed their id to their own link."""
        typed = request.args.get("typed", "").strip().lower()
        for who in participants.in_browser(self.study, self._browser()):
            if not who.from_link and typed in (who.name, who.name.partition("-")[2]):
                return self._go(HOME, who.name)
        raise RefusedError(404, "unknown_id")

    def _anonymous_here(self) -> dict[str, Any]:
        """For the ways back of those who have no link of their own: the one seated, and whether others are waiting."""
        anonymous = [who for who in participants.in_browser(self.study, self._browser()) if not who.from_link]
        return {
            "last": next((who for who in anonymous if who.seated), None),
            "others_began": any(not who.seated and not who.finished for who in anonymous),
        }

    # Taking part.

    def instructions(self) -> Reply:
        if not (who := self._seated()):
            return self._go(HOME, self._name())
        return self._page("instructions.html", who.name, who=who)

    def trial(self) -> Reply:
        if not (who := self._seated()):
            return self._go(HOME, self._name())
        going_back = links.BACK in request.args and who.can_go_back
        if who.finished and not going_back:
            return self._page("finished.html", who.name, who=who, onward=links.completion_link(self.settings, who.name))
        trial = trials.view(self.study, who.id, who.done if going_back else who.done + 1)
        noun, shown = self.study.nouns[trial["noun"]], json.loads(trial["shown"])
        return self._page("trial.html", who.name, who=who, trial=trial, noun=noun, shown=shown)

    def answer(self) -> Reply:
        self._check_form()
        if not (who := self._seated()):
            raise RefusedError(403, "not_seated")
        position, revision = _number("position"), _number("revision")
        if position is None or revision is None:
            raise RefusedError(400, "no_answer")
        trials.answer(self.study, who.id, position, revision, self._given_answer(), _number("elapsed"))
        return self._go("trial", who.name)

    def _given_answer(self) -> str:
        if "unknown" in request.form:
            return trials.DONT_KNOW
        text = request.form.get("answer", "")
        if self.settings.task == "free":
            visible = "".join(each if each.isprintable() or each in _JOINERS else " " for each in text)
            text = " ".join(visible.split())
        if not text:
            raise RefusedError(400, "no_answer")
        return text

    def hand_over(self) -> Reply:
        """On a shared computer, make way for the next person."""
        self._check_form()
        if self._seated():
            participants.hand_over(self.study, self._browser())
        return self._go(HOME, "")

    # Refusals and errors.

    def problem(self, error: Exception) -> Reply:
        if isinstance(error, RefusedError):
            status, text = error.status, error.text
        elif isinstance(error, HTTPException):
            status = error.code or 500
            text = "no_page" if status == 404 else "failed"
        else:
            note(f"Cannot use the database: {error}")
            status, text = 503, "not_stored"
        name = ""
        with suppress(RefusedError):
            name = links.id_in(request.args, self.settings)
        if text in ("full", "link_needed"):
            return self._page("closed.html", name, text=text, **self._anonymous_here()), status
        if text == "other_browser":
            return self._page("closed.html", name, text=text), status
        # A link back that lacked the id would enrol the same person again, and a made-up id leads nowhere.
        way_back = links.link(HOME, self.settings, "" if text == "unknown_id" else name)
        can_return = text not in ("bad_id", "old_link")
        return self._page("problem.html", name, text=text, status=status, way_back=can_return and way_back), status

    # Who is asking.

    def _name(self) -> str:
        """The id in the address or, failing that, in the form."""
        return links.id_in(request.args, self.settings) or links.id_in(request.form, self.settings)

    def _token(self) -> str:
        """The value of this browser's cookie: a new one if it has none."""
        return request.cookies.get(self._cookie) or g.setdefault("new_token", secrets.token_urlsafe(24))

    def _browser(self) -> str:
        return participants.hashed(self._token())

    def _is_seated(self, who: Participant) -> bool:
        return who.browser == self._browser() and who.seated

    def _seated(self) -> Participant | None:
        """The participant whose page this is, if they are the one who is using this browser."""
        if name := self._name():
            who = participants.named(self.study, name)
        else:  # Without an id, a page has a certain owner only in a browser that nobody has shared.
            here = participants.in_browser(self.study, self._browser())
            who = here[0] if len(here) == 1 else None
        return who if who and self._is_seated(who) else None

    def _sign(self, *parts: str) -> str:
        return hmac.new(self.settings.secret.encode(), json.dumps(parts).encode(), "sha256").hexdigest()

    def _check_form(self) -> None:
        """Refuse a form that this study did not give to this browser."""
        if not is_same_secret(request.form.get("form_key", ""), self._sign("form", self._token())):
            raise RefusedError(403, "cookie_needed")

    # Replies.

    def _go(self, page: str, name: str) -> Reply:
        return redirect(links.link(page, self.settings, name), 303)

    def _page(self, template: str, name: str, **values: Any) -> str:
        """A page for the participant `name`, whose id all its links and forms carry."""
        return render_template(
            template,
            settings=self.settings,
            texts=self._texts,
            name=name,
            link=partial(links.link, settings=self.settings, name=name),
            form_key=self._sign("form", self._token()),
            **values,
        )

    def _entrance(self, template: str, name: str, **values: Any) -> Reply:
        """A page that also gives the browser its cookie, or renews it."""
        reply = make_response(self._page(template, name, **values))
        reply.set_cookie(
            self._cookie, self._token(), max_age=COOKIE_DAYS * DAY, httponly=True, samesite="Lax", secure=self._https
        )
        return reply


def is_same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _resume_key() -> str:
    return request.args.get(links.RESUME, "")


def _number(field: str) -> int | None:
    value = request.form.get(field, type=int)
    return value if value is not None and 0 <= value < LARGEST_NUMBER else None
