"""`--help` as plain, compact text. Typer's own shows Python's types, as in `--json <bool>`."""

from typing import Any

import typer
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from longgraph.views.plain import READING_WIDTH

_NAME_COLUMN = 26


class Command(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        names = (
            _argument_name(param) if param.required else f"[{_argument_name(param)}]"
            for param in self.params
            if isinstance(param, TyperArgument)
        )
        return ["[OPTIONS]", *names]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        params = self.get_params(ctx)
        sections = {
            "Arguments": [
                (_argument_name(p), p.help or "") for p in params if isinstance(p, TyperArgument)
            ],
            "Options": [
                _option_row(p, ctx) for p in params if isinstance(p, TyperOption) and not p.hidden
            ],
        }
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows, _NAME_COLUMN)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        # A wrapped example could not be pasted.
        formatter.write(f"\n{self.epilog}\n")


class Group(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        # Typer would cut a long description short instead of wrapping it.
        rows = [(name, command.get_short_help_str(999)) for name, command in self.commands.items()]
        with formatter.section("Commands"):
            formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        formatter.write(f"\n{self.epilog}\n")


class App(typer.Typer):
    """A group of commands. It and each of them needs an `epilog` that gives an example."""

    def __init__(self, cls: type[Group] = Group, **settings: Any) -> None:
        super().__init__(
            cls=cls,
            no_args_is_help=True,
            rich_markup_mode=None,
            context_settings={
                "help_option_names": ["-h", "--help"],
                "max_content_width": READING_WIDTH,
            },
            **settings,
        )

    def command(self, name: str | None = None, **settings: Any) -> Any:
        return super().command(name, cls=Command, **settings)


def _argument_name(argument: TyperArgument) -> str:
    return argument.metavar or argument.name.upper() + "..." * (argument.nargs != 1)


def _option_row(option: TyperOption, ctx: Any) -> tuple[str, str]:
    names, text = ", ".join(sorted(option.opts, key=len)), option.help or ""
    if option.is_flag:
        return names, text
    choices = "|".join(item.value for item in option.shell_complete(ctx, ""))
    value = option.metavar or choices or ("N" if option.min is not None else option.name.upper())
    default = option.show_default if isinstance(option.show_default, str) else option.default
    return f"{names} {value}", text if default is None else f"{text} Default: {default}."
