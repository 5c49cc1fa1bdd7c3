"""Drawing and saving pictures. The same figures give the same bytes."""

from __future__ import annotations

import base64
import io
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from kindof.core.errors import KindofError
from kindof.core.files import PathLike, require_replaceable, writing

BLUE, ORANGE, GREY = "#2b6cb0", "#c05621", "#8a94a3"
_METADATA: dict[str, Any] = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}, "png": {}}
_SIGNATURES = {"svg": b'<g id="figure_1">', "pdf": b"/Producer (Matplotlib", "png": b"Software\0Matplotlib"}
"""What shows that a file is a plot, rather than someone's photograph or paper."""
_LARGEST_PLOT = 100_000_000


def picture_format(path: PathLike) -> str:
    """The format that the name `path` asks for. It may not be the name of anything but an earlier plot."""
    if (kind := Path(path).suffix.lower().lstrip(".")) not in _METADATA:
        raise KindofError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    require_replaceable(path, "a plot", lambda file: _is_plot(file, kind))
    return kind


def _is_plot(file: Path, kind: str) -> bool:
    if file.stat().st_size > _LARGEST_PLOT:
        return False
    content = file.read_bytes()
    # A paper that includes a plot names its own producer too.
    return _SIGNATURES[kind] in content and content.count(b"/Producer") <= 1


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
    with writing(path) as file:
        file.write(content)


def panels(rows: int, columns: int, size: tuple[float, float], **shared: Any) -> tuple[Figure, list[Any]]:
    figure = Figure(size, layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def literal(text: str) -> str:
    """Users' text for a label, where dollar signs would otherwise begin a formula."""
    return text.replace("$", r"\$")
