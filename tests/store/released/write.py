"""Write this release's index of corpus/. Run it once for each release, and commit the result."""

import lzma
from pathlib import Path

import longgraph

here = Path(__file__).parent
with longgraph.Index(here / f"{longgraph.__version__}.hsgm") as index:
    index.update(here / "corpus")
Path(f"{index.path}.xz").write_bytes(lzma.compress(index.path.read_bytes()))
index.path.unlink()
