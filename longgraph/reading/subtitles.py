"""SRT and WebVTT. Cues cut sentences anywhere, so they are joined into speakers' turns."""

import html
import re
from collections.abc import Iterator

from longgraph.document import Document
from longgraph.errors import DocumentError
from longgraph.reading import cues
from longgraph.reading.assemble import Part, build_document
from longgraph.reading.decoding import decode
from longgraph.reading.hyphens import Mender
from longgraph.reading.source import Source, check_length

_TIME = r"((?:\d{1,3}:)?\d{1,2}:\d{1,2})(?:[.,]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*{_TIME} *--> *{_TIME}.*$", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>]+)>")
_STYLING = re.compile(r"</?(?:[biucv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")
_SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[♪♫ ]+")
_NEW_SPEAKER = re.compile(r"(?:-|>>) *")
_PAUSE_SECONDS = 2
_PARAGRAPH = 700


def read(source: Source) -> Document:
    text = decode(source.data, source.name)
    check_length(source.name, len(text))
    if not _TIMING.search(text):
        raise DocumentError(source.name, "the file holds no text with subtitle times.")
    join = Mender(()).join
    return build_document(source.name, (Part("body", join(lines)) for lines in _turns(text)))


def _seconds(time: str) -> int:
    return sum(int(field) * 60**place for place, field in enumerate(reversed(time.split(":"))))


def _lines(text: str) -> Iterator[tuple[str, bool]]:
    """Yield each spoken line, and whether a pause comes before it."""
    pieces = _TIMING.split(text.rstrip())
    ended = 0
    for start, end, rest in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        # After an empty line come comments and the next cue's name or number.
        spoken = re.sub(r"\n\d+\n$", "", re.split(r"\n[ \t]*\n", rest.lstrip())[0])
        paused, ended = _seconds(start) - ended > _PAUSE_SECONDS, _seconds(end)
        for line in [] if spoken.strip().isdigit() else spoken.split("\n"):
            yield line, paused
            paused = False


def _turns(text: str) -> Iterator[list[str]]:
    turn: list[str] = []
    length = 0
    speaker = previous = None
    for raw, paused in _lines(text):
        line = html.unescape(_STYLING.sub("", raw)).strip()
        # Automatic captions roll, showing each line in two cues.
        if not line or line == previous or _SOUND.fullmatch(line):
            continue
        previous = line
        voice, dash = _VOICE.search(raw), _NEW_SPEAKER.match(line)
        line = line[dash.end() :] if dash else line
        if changed := voice is not None and voice[1] != speaker:
            speaker = voice[1] if voice else None
            line = f"{speaker}: {line}"
        rests = turn and cues.ends_sentence(turn[-1]) and (paused or length > _PARAGRAPH)
        if turn and (changed or dash or rests or (paused and length > _PARAGRAPH)):
            yield turn
            turn, length = [], 0
        turn.append(line)
        length += len(line)
    yield turn
