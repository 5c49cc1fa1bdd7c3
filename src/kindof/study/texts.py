"""The fixed texts that participants read: the English of `texts.toml`, or a lab's own version of that file."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from pathlib import Path

from jinja2.utils import urlize
from markupsafe import Markup, escape

from kindof.core.errors import KindofError

ENGLISH_FILE = Path(__file__).with_name("texts.toml")
NARROWEST_WRAP, WIDEST_WRAP = 55, 120
"""The widths at which people wrap text. A shorter line, as in an address, or a longer one was ended on purpose."""
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
_LIST_ITEM = re.compile(r"([-*•–]|\(?\d{1,2}[.)]|\(?[a-z]\))\s")


class RefusedError(Exception):
    """A request that the study turns down. `text` is the name of the text that tells the participant why."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status, self.text = status, text


@cache
def english() -> dict[str, str]:
    return tomllib.loads(ENGLISH_FILE.read_text(encoding="utf-8"))


def parse_texts(content: str, file: str) -> dict[str, str]:
    """The texts in a lab's file, checked. Only a file that is itself in English may leave some out."""
    try:
        texts = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise KindofError(
            f'{file}: {error}. Each text is written name = "text", between straight quotation marks; '
            "'kindof study texts' writes a file to start from"
        ) from None
    problems = [problem for name, text in texts.items() if (problem := _problem(name, text))]
    if problems:
        raise KindofError(f"{file}: {first_few(problems, '; ')}")
    if "language" not in texts:
        raise KindofError(f'{file} does not give its language; add a line such as language = "fr"')
    missing = [name for name in english() if name not in texts]
    if missing and texts["language"].lower().partition("-")[0] != "en":
        raise KindofError(f"{file} lacks {first_few(missing, ', ')}; 'kindof study texts' shows them in English")
    return texts


def first_few(items: list[str], separator: str, most: int = 10) -> str:
    """A list for an error message, cut short if it is long."""
    if len(items) > most:
        items = [*items[:most], f"and {len(items) - most} more"]
    return separator.join(items)


def _problem(name: str, text: object) -> str | None:
    if name not in english():
        near = get_close_matches(name.lower(), english(), 1)
        return f"there is no text called {name!r}" + (f" (did you mean {near[0]!r}?)" if near else "")
    if not isinstance(text, str):
        return f"{name} must be text between quotation marks"
    if not text.strip():
        return f"{name} is empty"
    if name == "language" and not _LANGUAGE_TAG.fullmatch(text):
        return f"language is {text[:40]!r}, and must be a tag such as fr or pt-BR"
    if name == "direction" and text not in ("ltr", "rtl"):
        return f"direction is {text[:40]!r}, and must be ltr or rtl"
    wanted, found = set(_PLACEHOLDER.findall(english()[name])), set(_PLACEHOLDER.findall(text))
    if found != wanted:
        return f"{name} must have {_in_braces(wanted)}, but has {_in_braces(found)}"
    return None


def _in_braces(names: Iterable[str]) -> str:
    return " and ".join(f"{{{name}}}" for name in sorted(names)) or "nothing in braces"


class Texts:
    """A study's texts as HTML, in which whatever the lab or a participant wrote stays text."""

    def __init__(self, replaced: Mapping[str, str]) -> None:
        self._texts = {**english(), **replaced}

    def __contains__(self, name: str) -> bool:
        return name in self._texts

    def line(self, name: str, **values: object) -> Markup:
        """A short text, with `values` in place of its placeholders."""
        return _filled(escape(self._texts[name]), values)

    def prose(self, name: str, **values: object) -> Markup:
        """A text that may have paragraphs and links."""
        return _filled(paragraphs(self._texts[name]), values)


def _filled(html: Markup, values: Mapping[str, object]) -> Markup:
    """Each value is isolated, so that a Latin id keeps its order in a sentence that runs from right to left."""
    return Markup(_PLACEHOLDER.sub(lambda found: Markup("<bdi>{}</bdi>").format(values[found[1]]), html))


def paragraphs(text: str) -> Markup:
    """Plain text as HTML: empty lines part paragraphs, wrapped lines flow together, and addresses become links."""
    html = []
    for paragraph in re.split(r"\n\s*\n", text.strip()):
        lines = [line.strip() for line in paragraph.splitlines()]
        ends = [" " if _is_wrapped(line, following) else "<br>" for line, following in pairwise(lines)]
        linked = [urlize(line, rel="noopener", target="_blank") for line in lines]
        html.append("".join(line + end for line, end in zip(linked, [*ends, ""], strict=False)))
    return Markup("".join(f"<p>{paragraph}</p>" for paragraph in html))


def _is_wrapped(line: str, following: str) -> bool:
    if _LIST_ITEM.match(following):
        return False
    next_word = following.partition(" ")[0]
    return following[:1].islower() or (len(line) <= WIDEST_WRAP and len(f"{line} {next_word}") >= NARROWEST_WRAP)
