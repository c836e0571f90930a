"""Line numbers in the margins of manuscripts, bills, transcripts and pleadings."""

from itertools import pairwise

from longgraph.reading.pdf.words import Word


def without_line_numbers(words: list[Word]) -> list[Word]:
    """Drop each strip of numbers that count upwards beside the text."""
    if sum(word.text[0].isalpha() for word in words) < 0.3 * len(words):
        return words
    numbers = [w for w in words if w.text.isdecimal() and len(w.text) < 6]
    strips: list[list[Word]] = []
    for word in sorted(numbers, key=lambda word: word.left):
        if strips and word.left < strips[-1][0].right + 0.3 * word.size:
            strips[-1].append(word)
        else:
            strips.append([word])
    dropped = {id(word) for strip in strips for word in _counting(strip, words)}
    return [word for word in words if id(word) not in dropped] if dropped else words


def _counting(strip: list[Word], words: list[Word]) -> list[Word]:
    strip.sort(key=lambda word: word.base)
    steps = [(a, b) for a, b in pairwise(strip) if int(b.text) - int(a.text) in (1, 5)]
    if len(steps) < max(2, 0.7 * (len(strip) - 1)):
        return []
    left, right = min(word.left for word in strip), max(word.right for word in strip)
    top, bottom = steps[0][0].base, steps[-1][1].base
    # The numbers of lists and tables have text above, between or below them.
    crossing = [w for w in words if w.left < right and w.right > left and not w.text.isdecimal()]
    if any(top < word.base < bottom for word in crossing) and len(crossing) > len(strip) / 8:
        return []
    if len(crossing) > min(len(strip) / 4, 5):
        return []
    beside = sum(word.right <= left for word in words if top <= word.base <= bottom)
    within = sum(top <= word.base <= bottom for word in words)
    # Between two columns, only a long count is sure not to be a column of a table.
    return strip if len(strip) > 20 or beside in (0, within - len(strip)) else []
