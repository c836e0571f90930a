"""Scanned pages, read by RapidOCR into the same words that a text page gives."""

import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import pypdfium2

from longgraph.errors import DocumentError
from longgraph.reading.characters import printable
from longgraph.reading.pdf.words import Font, Word, even_sizes, upright

# The longer side of the rendered page: about 180 dots an inch for A4, and RapidOCR's own limit.
_PIXELS = 2000
_FONT = Font("scan")


@cache
def _engine() -> Any:
    import rapidocr

    # Given no path, RapidOCR downloads a model whenever its own copy fails a checksum.
    folder = Path(rapidocr.__file__).parent / "models"
    settings = {"Global.log_level": "critical"}
    for stage in ("Det", "Cls", "Rec"):
        models = sorted(folder.glob(f"*_{stage.lower()}_*.onnx"))
        if not models:
            raise ImportError(f"RapidOCR has no {stage} model")
        settings[f"{stage}.model_path"] = str(models[-1])
    return rapidocr.RapidOCR(params=settings)


def recognize(page: pypdfium2.PdfPage, source: str) -> list[Word]:
    try:
        engine = _engine()
    except ImportError as error:
        reason = "--ocr needs the ocr extra. In longgraph's checkout, run: pip install '.[ocr]'"
        raise DocumentError(source, reason) from error
    bitmap = page.render(scale=_PIXELS / max(page.get_size()))
    result = engine(bitmap.to_numpy().copy())
    if not result.txts:
        return []
    to_page: Callable[[int, int], tuple[float, float]] = bitmap.get_posconv(page).to_page
    turn = page.get_rotation() // 90
    lines = [
        (
            [upright(*to_page(round(x), round(y)), turn) for x, y in corners.tolist()],
            printable(text),
        )
        for corners, text in zip(result.boxes, result.txts, strict=True)
    ]
    words = []
    for (top_left, top_right, foot_right, foot_left), text in lines:
        left, right = (top_left[0] + foot_left[0]) / 2, (top_right[0] + foot_right[0]) / 2
        height = (math.dist(top_left, foot_left) + math.dist(top_right, foot_right)) / 2
        base = (foot_left[1] + foot_right[1]) / 2 - 0.25 * height
        step = (right - left) / max(len(text), 1)
        # A box's height varies with its letters' tails; the width of many letters is steadier.
        size = min(2.1 * step, height) if len(text) > 5 else 0.8 * height
        for word in re.finditer(r"\S+", text):
            start, end = left + step * word.start(), left + step * word.end()
            words.append(Word(word[0], start, end, base, max(round(size, 1), 1), _FONT, turn))
    even_sizes(words)
    return words
