"""Filling in the files of `templates/`."""

from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import jinja2

from longgraph.views.plain import safe

_VIS_NETWORK = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def render(template: str, **values: Any) -> bytes:
    """Return a page. Every value is escaped, so a document's text stays text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("longgraph.views.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(template).render(values, vis_network=_vis_network).encode()


def _printable(value: object) -> object:
    # Markup, a subclass of str, is our own script or JSON.
    return safe(value) if type(value) is str else value


def _vis_network() -> str:
    # Importing pyvis would import IPython.
    script = Path(str(distribution("pyvis").locate_file(_VIS_NETWORK))).read_text(encoding="utf-8")
    return script.partition("//# sourceMappingURL")[0]
