"""The library's messages, in the words of the command line."""

import re

import click

# Arguments whose option has another name.
_OPTIONS = {"rule": "cutoff", "value": "cutoff", "threshold": "cutoff", "covariates": "covariate"}


def respell(message: str, command: click.Command) -> str:
    """Turn each `name=value` of a library message into the command's option."""
    known = {
        option
        for parameter in command.params
        for option in parameter.opts + parameter.secondary_opts
    }

    def option(match: re.Match[str]) -> str:
        argument, value = match.groups()
        name = _OPTIONS.get(argument, argument).replace("_", "-")
        if f"--{name}" not in known:
            return match[0]
        if value in (None, "True"):
            return f"--{name}"
        return f"--{name} " + re.sub(r"^'([\w.,-]+)'$", r"\1", value)

    return " ".join(re.sub(r"`(\w+)(?:=([^`]+))?`", option, message).splitlines())
