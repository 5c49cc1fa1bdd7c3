"""The participant's id, in the links that lead into a study, through it and out of it."""

import re
from collections.abc import Mapping
from urllib.parse import quote, urlencode, urlsplit

from kindof.core.errors import KindofError
from kindof.study.database import Settings
from kindof.study.texts import RefusedError

MAX_ID = 128
USUAL_ID_PARAMETERS = (
    "participant",
    "PROLIFIC_PID",
    "workerId",  # Mechanical Turk
    "participantId",  # CloudResearch Connect
    "participant_id",
    "survey_code",  # Sona
    "sona_id",
    "pid",
    "id",
)
RESUME, BACK = "resume", "back"
"""The study's own parameters: the key of a link that changes browser, and a return to the last answer."""
# What a platform was meant to replace with the id: {{%PROLIFIC_PID%}}, ${workerId} or %SURVEY_CODE%.
_UNFILLED = re.compile(r"\{\{.*\}\}|\$\{.*\}|%\w+%")


def id_in(query: Mapping[str, str], settings: Settings) -> str:
    """The id in a link's query, or '' if it has none. The study's own parameter comes first, and case is ignored."""
    given = {parameter.lower(): value.strip() for parameter, value in query.items()}
    values = (given.get(parameter.lower()) for parameter in (settings.id_parameter, *USUAL_ID_PARAMETERS))
    name = next(filter(None, values), "")
    if len(name) > MAX_ID or not name.isprintable() or _UNFILLED.fullmatch(name):
        raise RefusedError(400, "bad_id")
    return name


def link(page: str, settings: Settings, name: str, **more: str) -> str:
    """The address of a page for the participant `name`. Whatever is empty is left out of its query."""
    query = {parameter: value for parameter, value in {settings.id_parameter: name, **more}.items() if value}
    return f"{page}?{urlencode(query)}" if query else page


def completion_link(settings: Settings, name: str) -> str | None:
    return settings.completion_url and settings.completion_url.replace("{id}", quote(name, safe=""))


def check_address(address: str, option: str) -> None:
    try:
        parts = urlsplit(address)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"\s", address):
        raise KindofError(f"{option} must be a whole address without spaces, such as https://example.org/")


def check_id_parameter(parameter: str) -> None:
    if not re.fullmatch(r"[\w.\[\]-]+", parameter):
        raise KindofError("--id-parameter is the name alone, such as PROLIFIC_PID for links with ?PROLIFIC_PID=...")
    if parameter.lower() in (RESUME, BACK):
        raise KindofError(f"--id-parameter cannot be {parameter!r}, which the study's own links use")
