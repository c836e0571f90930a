"""`longgraph info`."""

from longgraph.cli.options import DeviceOption, EngineOption, JsonOption
from longgraph.views.plain import print_json


def info(
    as_json: JsonOption = False, device: DeviceOption = "auto", engine: EngineOption = "auto"
) -> None:
    """Show versions, device, engine, cache and models, for a bug report. Downloads nothing."""
    from longgraph.encoding.runtime import choose_runtime
    from longgraph.views.installation import inspect_installation, print_installation

    installation = inspect_installation(choose_runtime(device, engine))
    if as_json:
        print_json(installation)
    else:
        print_installation(installation)
