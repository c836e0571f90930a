"""Line numbers in the margins of manuscripts, bills, transcripts and pleadings."""

from itertools import pairwise

from longgraph.reading.pdf.words import Word


class LineNumbers:
    """Drops strips of numbers that count upwards beside the text, page after page."""

    def __init__(self) -> None:
        self._last: Word | None = None

    def remove(self, words: list[Word]) -> list[Word]:
        strips: list[list[Word]] = []
        numbers = [word for word in words if word.text.isdecimal() and len(word.text) < 6]
        for word in sorted(numbers, key=lambda word: word.left):
            if strips and word.left < strips[-1][0].right + 0.3 * word.size:
                strips[-1].append(word)
            else:
                strips.append([word])
        dropped: set[int] = set()
        for strip in strips:
            strip.sort(key=lambda word: word.base)
            if counted := strip if _counts_lines(strip, words) else self._carried_on(strip):
                dropped.update(map(id, counted))
                self._last = counted[-1]
        return [word for word in words if id(word) not in dropped]

    def _carried_on(self, strip: list[Word]) -> list[Word]:
        """On a page with a wide table or few lines, only the count so far gives them away."""
        counted = []
        last = self._last
        for word in strip:
            if last and abs(word.right - last.right) < word.size and _follows(last, word):
                counted.append(word)
                last = word
        return counted


def _follows(a: Word, b: Word) -> bool:
    return int(b.text) - int(a.text) in (1, 5)


def _counts_lines(strip: list[Word], words: list[Word]) -> bool:
    steps = [(a, b) for a, b in pairwise(strip) if _follows(a, b)]
    if len(steps) < max(4, 0.7 * (len(strip) - 1)):
        return False
    left, right = min(word.left for word in strip), max(word.right for word in strip)
    top, bottom = steps[0][0].base, steps[-1][1].base
    # The numbers of lists and tables have text above, between or below them.
    crossing = [w for w in words if w.left < right and w.right > left and not w.text.isdecimal()]
    between = any(top < word.base < bottom for word in crossing)
    if len(crossing) > (len(strip) / 8 if between else min(len(strip) / 4, 5)):
        return False
    within = [word for word in words if top <= word.base <= bottom]
    if sum(word.text[0].isalpha() for word in within) < 0.4 * len(within):
        return False
    # Between two columns, only a long count is sure not to be a column of a table.
    outermost = all(w.right > left for w in within) or all(w.left < right for w in within)
    return outermost or len(strip) > 20
