"""Drawing and saving pictures. The same figures give the same bytes."""

from __future__ import annotations

import base64
import io
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, replacing

BLUE, ORANGE, GREY = "#2b6cb0", "#c05621", "#8a94a3"
_METADATA: dict[str, Any] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}


def picture_format(path: PathLike) -> str:
    if (kind := Path(path).suffix.lower().lstrip(".")) not in _METADATA:
        raise KindofError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def render(figure: Figure, kind: str) -> bytes:
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.hashsalt": "kindof"}):
        figure.savefig(buffer, format=kind, dpi=130, metadata=_METADATA[kind])
    return buffer.getvalue()


def embedded(figure: Figure) -> str:
    """As the `src` of an image in a page that loads nothing."""
    return f"data:image/svg+xml;base64,{base64.b64encode(render(figure, 'svg')).decode()}"


def save(figure: Figure, path: PathLike) -> None:
    content = render(figure, picture_format(path))
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def panels(rows: int, columns: int, size: tuple[float, float], **shared: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(size, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def literal(text: str) -> str:
    return text.replace("$", r"\$")
