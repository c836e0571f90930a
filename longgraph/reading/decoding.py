"""Bytes to text."""

import re

from longgraph.errors import DocumentError


def decode(data: bytes, source: str = "the input") -> str:
    """Return the text of a file in any encoding, without a BOM and with line ends read as \\n."""
    import chardet

    # Terminal colours and bells do not make a text binary.
    sample = re.sub(rb"\x1b(?=[\[\]\\c])|[\x07\x08]", b" ", data)
    # By default chardet stops early, and calls a long file ASCII when its first accent comes late.
    encoding = chardet.detect(sample, max_bytes=max(len(data), 1), prefer_superset=True)["encoding"]
    if encoding is None:
        raise DocumentError(source, "the file holds binary data, not text.")
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")
