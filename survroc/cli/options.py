"""Kinds of option, and groups of them that reach a command as one argument."""

from collections.abc import Callable, Mapping, Sequence
from functools import wraps

import click

Command = Callable[..., None]


def single(flags: str, help: str, kind: object = str, metavar: str | None = None) -> click.Option:
    """Return an option with one value. Given twice it raises, where click would keep the last."""

    def only(ctx: click.Context, option: click.Parameter, values: tuple[object, ...]) -> object:
        if any(value != values[0] for value in values):
            raise ValueError(f"{option.opts[-1]} takes one value, but has {len(values)}. Keep one.")
        return values[0] if values else None

    return click.Option(
        flags.split(), type=kind, metavar=metavar, help=help, multiple=True, callback=only
    )


def choice(flag: str, help: str, choices: Sequence[str]) -> click.Option:
    """Return an option whose value is one of some words."""
    return single(flag, help, click.Choice(list(choices)))


def column(flag: str, help: str) -> click.Option:
    """Return an option that names a column."""
    return single(flag, help, metavar="COLUMN")


def repeated(flag: str, help: str, metavar: str = "COLUMN") -> click.Option:
    """Return an option that may be given several times; its value is a list."""
    return click.Option(
        [flag],
        metavar=metavar,
        help=f"{help} May be repeated.",
        multiple=True,
        callback=lambda ctx, option, values: list(values) or None,
    )


def numbers(flag: str, help: str) -> click.Option:
    """Return an option for a list of numbers: 1,3,5, or the option repeated, or both."""

    def parse(ctx: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> object:
        parts = " ".join(texts).replace(",", " ").split()
        try:
            values = [int(part) if part.isdecimal() else float(part) for part in parts]
        except ValueError:
            raise ValueError(
                f"{flag} {' '.join(texts)} is not a list of numbers, such as 1,3,5."
            ) from None
        return values if texts else None

    return click.Option([flag], metavar="N,N,...", help=help, multiple=True, callback=parse)


def flag(name: str, help: str) -> click.Option:
    """Return an option without a value."""
    return click.Option([name], is_flag=True, help=help, callback=lambda ctx, _, on: on or None)


def number_or_word(text: str) -> float | str:
    """Parse a cutoff, or leave the name of a rule or a category."""
    try:
        return float(text)
    except ValueError:
        return text


def command(**groups: Sequence[click.Option]) -> Callable[[Command], click.Command]:
    """Make a command of a function that takes FILE, and a dict for each group of options.

    A dict holds only the options that were given, so the library's own defaults apply.
    """

    def decorate(function: Command) -> click.Command:
        @wraps(function)
        def run(file: str, **values: object) -> None:
            given = {name: _given(options, values) for name, options in groups.items()}
            function(file, **given)

        options = [option for group in groups.values() for option in group]
        return click.command(params=[click.Argument(["file"]), *options])(run)

    return decorate


def _given(options: Sequence[click.Option], values: Mapping[str, object]) -> dict[str, object]:
    names = (str(option.name) for option in options)
    return {name: values[name] for name in names if values[name] is not None}


def require(needed: str, *dependents: str) -> None:
    """Raise if an option was given that would do nothing without another."""
    values = click.get_current_context().params
    for name in dependents:
        if values[name] is not None and values[needed] is None:
            raise ValueError(f"`{name}` has no effect without `{needed}`. Add it.")


def exclude(option: str, *others: str) -> None:
    """Raise if an option was given with one that it would silence."""
    values = click.get_current_context().params
    for name in others:
        if values[option] is not None and values[name] is not None:
            raise ValueError(f"`{name}` has no effect with `{option}`. Leave one of them out.")
