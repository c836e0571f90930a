"""Filling in the files of `templates/`."""

from importlib.metadata import distribution
from typing import Any

import jinja2

from longgraph.views.terminal import safe

_VIS_NETWORK = "pyvis/lib/vis-9.1.2/vis-network.min.js"


def render(template: str, **values: Any) -> bytes:
    """Return a page. Every value is escaped, so a document's text stays text."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("longgraph.views.pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    page = environment.get_template(template).render(values, vis_network=_vis_network)
    return safe(page.replace("\r\n", "\n")).encode()


def _vis_network() -> str:
    # Importing pyvis would import IPython.
    script = distribution("pyvis").locate_file(_VIS_NETWORK).read_text(encoding="utf-8")
    return script.partition("//# sourceMappingURL")[0]
