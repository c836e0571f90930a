"""Reading order, by cutting a page along its white space."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from longgraph.reading.cues import ends_sentence, is_prose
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


def reading_order(stacks: list[Stack], right_to_left: bool) -> list[Stack]:
    """Follow the page's white space, unless more sentences stay whole in the order of drawing."""
    drawn = sorted(stacks, key=lambda stack: stack.drawn.start)
    cut = _cut(drawn, right_to_left, 0)
    drawn_by_rows = sum(len(stack.drawn) - 1.3 * len(stack.lines) for stack in stacks) > 0
    return cut if drawn_by_rows else min(cut, drawn, key=_broken_sentences)


def _broken_sentences(stacks: list[Stack]) -> int:
    prose = [
        stack
        for stack in stacks
        if (len(stack.lines) > 1 and is_prose(stack.lines[0].text, 5))
        or ends_sentence(stack.lines[-1].text)
    ]
    sizes = Counter(line.size for stack in prose for line in stack.lines).most_common(1)
    prose = [stack for stack in prose if stack.lines[0].size == sizes[0][0]]
    return sum(
        ends_sentence(a.lines[-1].text) == b.lines[0].text[0].islower() for a, b in pairwise(prose)
    )


def _cut(stacks: list[Stack], right_to_left: bool, depth: int) -> list[Stack]:
    """Read columns before rows. Where nothing can be cut, trust the order of drawing."""
    if len(stacks) < 2:
        return stacks
    columns = _columns(stacks)[:: -1 if right_to_left else 1]
    pieces = _regions(stacks) if len(columns) == 1 else _storeys(stacks) or columns
    if len(pieces) == 1 or depth == _MAX_DEPTH:
        return sorted(stacks, key=lambda stack: stack.drawn.start)
    return [stack for piece in pieces for stack in _cut(piece, right_to_left, depth + 1)]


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
            if len(_columns(regions[-1] + band)) != count:
                break
            band = regions.pop() + band
        regions.append(band)
    return regions


def _runs_on(region: list[Stack], band: list[Stack], following: list[Stack]) -> bool:
    if len(_columns(region)) == 1 or len(_columns(region + band)) == 1:
        return False
    # A heading with nothing beside it belongs to what follows.
    return len(band) > 1 or len(band[0].lines) > 1 or len(_columns(region + band + following)) > 1


def _storeys(stacks: list[Stack]) -> list[list[Stack]]:
    """Find where columns end together and others begin below, as above a list of references."""
    above: list[Stack] = []
    for band in _split(stacks, lambda stack: (stack.top, stack.bottom)):
        opening = min(band, key=lambda stack: stack.left)
        space = band[0].top - max((stack.bottom for stack in above), default=band[0].top)
        if space > 2 * opening.lines[0].size and len(columns := _columns(above)) > 1:
            first, last = (max(columns[end], key=lambda s: len(s.lines)) for end in (0, -1))
            in_turn = first.drawn.stop <= last.drawn.start < opening.drawn.start
            if (
                (in_turn or role(opening.lines[0].text) == "references")
                and opening.left < first.right
                and min(len(first.lines), len(last.lines)) > 2
            ):
                return [above, [stack for stack in stacks if stack not in above]]
        above += band
    return []
