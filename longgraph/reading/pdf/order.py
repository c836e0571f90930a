"""Reading order, by cutting a page along its white space."""

from collections.abc import Callable
from dataclasses import dataclass

from longgraph.reading.pdf.lines import Line

_MAX_DEPTH = 20


@dataclass(slots=True, eq=False)
class Stack:
    """Evenly spaced lines of one size, each below the last."""

    lines: list[Line]
    drawn: int
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, lines: list[Line], drawn: int) -> "Stack":
        left, right = min(line.left for line in lines), max(line.right for line in lines)
        return cls(lines, drawn, left, right, lines[0].base - 0.7 * lines[0].size, lines[-1].base)


def reading_order(stacks: list[Stack], right_to_left: bool, depth: int = 0) -> list[Stack]:
    """Read columns before rows. Where nothing can be cut, trust the order of drawing."""
    if len(stacks) < 2:
        return stacks
    pieces = _columns(stacks)[:: -1 if right_to_left else 1]
    if len(pieces) == 1:
        pieces = _regions(stacks)
    if len(pieces) == 1 or depth == _MAX_DEPTH:
        return sorted(stacks, key=lambda stack: stack.drawn)
    return [stack for piece in pieces for stack in reading_order(piece, right_to_left, depth + 1)]


def _split(
    stacks: list[Stack], extent: Callable[[Stack], tuple[float, float]]
) -> list[list[Stack]]:
    pieces: list[list[Stack]] = []
    reach = 0.0
    for stack in sorted(stacks, key=extent):
        start, end = extent(stack)
        if not pieces or start > reach:
            pieces.append([])
            reach = end
        pieces[-1].append(stack)
        reach = max(reach, end)
    return pieces


def _columns(stacks: list[Stack]) -> list[list[Stack]]:
    columns = _split(stacks, lambda stack: (stack.left, stack.right))
    if len(columns) == 2:
        # A date at the right and a greeting at the left, lower down, are not two columns.
        first, second = columns
        if max(stack.bottom for stack in second) < min(stack.top for stack in first):
            return [stacks]
    return columns


def _regions(stacks: list[Stack]) -> list[list[Stack]]:
    """Cut into bands, but not where the same columns run on: their gaps can line up by chance."""
    regions: list[list[Stack]] = []
    bands = _split(stacks, lambda stack: (stack.top, stack.bottom))
    for index, band in enumerate(bands):
        if regions and len(_columns(regions[-1] + band)) > 1 and len(_columns(regions[-1])) > 1:
            below = [stack for later in bands[index : index + 2] for stack in later]
            heads_next = len(band) == 1 and len(band[0].lines) == 1 and len(below) > 1
            if not heads_next or len(_columns(regions[-1] + below)) > 1:
                regions[-1] += band
                continue
        # The right column may start higher, when a picture heads the left one.
        if regions and len(columns := _columns(regions[-1] + band)) > 1 and len(_columns(band)) > 1:
            if len(columns) >= len(_columns(band)):
                band = regions.pop() + band
                while regions and len(_columns(regions[-1] + band)) >= len(columns):
                    band = regions.pop() + band
        regions.append(band)
    return regions
