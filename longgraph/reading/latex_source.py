"""What TeX does before typesetting: drop comments, include files, expand macros, number labels."""

import re
from pathlib import Path

from longgraph.reading.decoding import decode
from longgraph.reading.source import Source, check_length, check_size

_COMMENT = re.compile(
    r"(\\begin\{(verbatim|lstlisting|minted)\}.*?\\end\{\2\}|\\(?:url|href)\{[^{}\n]*\}|\\.)"
    r"|%[^\n]*(?:\n[ \t]*+(?!\n))?",
    re.DOTALL,
)
_DISABLED = re.compile(
    r"\\iffalse\b.*?\\(?:fi|else)\b|\\begin\{comment\}.*?\\end\{comment\}", re.DOTALL
)
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}]+)\}")
_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)\}"
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)\*?\s*\{?\\([A-Za-z]+)\}?"
    rf"\s*(?:\[(\d)\])?\s*{_GROUP}"
)
_MACRO = re.compile(r"\\([A-Za-z]+|.)")
_ARGUMENT = re.compile(rf"\s*{_GROUP}")
_NUMBERED = re.compile(
    r"\\(?P<level>chapter|(?:sub){0,2}section)\s*[\[{]|\\begin\{(?P<float>figure|table|equation|align)"
    r"|\\label\{(?P<label>[^{}]*)\}"
)
_REFERENCE = re.compile(r"\\(ref|eqref|autoref|[cC]ref)\*?\{([^{}]*)\}")
_LEVELS = ("chapter", "section", "subsection", "subsubsection")
_EXPANSIONS = 4


def prepare(source: Source) -> tuple[str, list[str]]:
    """Return the source ready to parse, and a warning for each file that was not included."""
    warnings: list[str] = []
    itself = {(source.folder / Path(source.name).name).resolve()} if source.folder else set()
    text = _include(decode(source.data, source.name), source, itself, warnings)
    return _number(_expand(text, source.name)), warnings


def _include(text: str, source: Source, seen: set[Path], warnings: list[str]) -> str:
    def included(match: re.Match[str]) -> str:
        path = _find(match[1].strip(), source.folder)
        if source.folder is None:
            warnings.append(f"left out {match[0]}: it can be read only as a document of its own.")
        elif path is None:
            warnings.append(f"left out {match[0]}: no such file in the document's folder.")
        if path is None or path in seen:
            return ""
        seen.add(path)
        check_size(source.name, path.stat().st_size)
        return _include(decode(path.read_bytes(), str(path)), source, seen, warnings)

    check_length(source.name, len(text))
    return _INPUT.sub(included, _DISABLED.sub("", _COMMENT.sub(lambda match: match[1] or "", text)))


def _find(name: str, folder: Path | None) -> Path | None:
    if folder is None or "\0" in name or len(name) > 200:
        return None
    paths = ((folder / f"{name}{suffix}").resolve() for suffix in (".tex", ""))
    return next((p for p in paths if p.is_relative_to(folder.resolve()) and p.is_file()), None)


def _expand(text: str, name: str) -> str:
    # A macro that redefines the structure, or reaches into TeX's internals, only changes the look.
    macros = {
        match[1]: (int(match[2] or 0), match[3])
        for match in _DEFINITION.finditer(text)
        if "@" not in match[3] and f"\\{match[1]}" not in re.findall(r"\\[A-Za-z]+", match[3])
        if match[1] not in (*_LEVELS, "paragraph", "title", "abstract", "caption", "footnote")
    }
    text = _DEFINITION.sub("", text)
    for _ in range(_EXPANSIONS if macros else 0):
        pieces, done, length = [], 0, 0
        for use in _MACRO.finditer(text):
            if use[1] in macros and use.start() >= done:
                count, body = macros[use[1]]
                pieces.append(text[done : use.start()])
                done = use.end()
                for number in range(1, count + 1):
                    argument = _ARGUMENT.match(text, done)
                    body = body.replace(f"#{number}", argument[1] if argument else "")
                    done = argument.end() if argument else done
                pieces.append(body + "{}")
                length += len(body)
                check_length(name, length)
        text = "".join([*pieces, text[done:]])
    return text


def _number(text: str) -> str:
    """Replace cross-references by the numbers that the standard classes would give them."""
    levels = [0] * len(_LEVELS)
    floats = {"Figure": 0, "Table": 0, "Equation": 0}
    labels: dict[str, tuple[str, str]] = {}
    current = ("Section", "?")
    for match in _NUMBERED.finditer(text):
        if match["level"]:
            depth = _LEVELS.index(match["level"])
            levels[depth:] = [levels[depth] + 1] + [0] * (len(levels) - depth - 1)
            current = ("Section", ".".join(str(number) for number in levels if number))
        elif match["float"]:
            name = match["float"].title().replace("Align", "Equation")
            if name != "Equation" or not text.startswith("*", match.end()):
                floats[name] += 1
                current = (name, str(floats[name]))
        else:
            labels[match["label"]] = current

    def resolved(match: re.Match[str]) -> str:
        name, number = labels.get(match[2].split(",")[0], ("", "?"))
        return {"ref": number, "eqref": f"({number})"}.get(match[1], f"{name} {number}")

    return _REFERENCE.sub(resolved, text)
