"""Reading order, by cutting a page along its white space."""

from collections.abc import Callable
from dataclasses import dataclass

from longgraph.reading.pdf.lines import Line
from longgraph.reading.sections import role

_MAX_DEPTH = 20


@dataclass(slots=True, eq=False)
class Stack:
    """Evenly spaced lines of one size, each below the last. `drawn` spans their turns."""

    lines: list[Line]
    drawn: range
    left: float
    right: float
    top: float
    bottom: float

    @classmethod
    def of(cls, lines: list[Line], drawn: range) -> "Stack":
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
        return sorted(stacks, key=lambda stack: stack.drawn.start)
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
    for band, following in zip(bands, [*bands[1:], []], strict=True):
        if regions and _runs_on(regions[-1], band, following):
            regions[-1] += band
            continue
        # One column may start higher, when a picture heads the other.
        count = len(_columns(band))
        while count > 1 and regions and len(_columns(regions[-1])) == 1:
            if len(_columns(regions[-1] + band)) < count:
                break
            band = regions.pop() + band
        regions.append(band)
    return regions


def _runs_on(region: list[Stack], band: list[Stack], following: list[Stack]) -> bool:
    columns = _columns(region)
    if len(columns) == 1 or len(_columns(region + band)) == 1:
        return False
    if len(band) == len(band[0].lines) == 1:
        # A heading with nothing beside it may open what lies below all the columns.
        closing = (
            role(band[0].lines[0].text) == "references" and band[0] in _columns(region + band)[0]
        )
        if closing or len(_columns(region + band + following)) == 1:
            return False
    # Columns that were drawn to their ends, in order, before anything below them, are complete.
    first, last = (
        max(column, key=lambda stack: len(stack.lines)) for column in (columns[0], columns[-1])
    )
    below = min(band, key=lambda stack: stack.left)
    space = min(stack.top for stack in band) - max(stack.bottom for stack in region)
    return not (
        first.drawn.stop <= last.drawn.start < below.drawn.start
        and below.left < first.right
        and min(len(first.lines), len(last.lines)) > 2
        and space > 2 * first.lines[0].size
    )
