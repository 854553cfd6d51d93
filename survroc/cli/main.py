"""The `survroc` command: its subcommands, and how warnings and errors reach the user."""

import errno
import io
import sys
import warnings

import click

from survroc import __version__
from survroc.cli.binary import binary
from survroc.cli.report import report
from survroc.cli.respelling import respell
from survroc.cli.roc import roc
from survroc.cli.screen import screen
from survroc.input.errors import InputError

_REMEDIES: dict[int | None, str] = {
    errno.ENOENT: "Check the path.",
    errno.ENOTDIR: "Check the path.",
    errno.EACCES: "Close the file if it is open elsewhere, or choose another.",
    errno.ENOSPC: "Free some space, or write to another disk.",
    errno.EDQUOT: "Free some space, or write to another disk.",
}


class _Commands(click.Group):
    """Gives each warning one line, and an error one line and the exit status 2."""

    def invoke(self, ctx: click.Context) -> object:
        def say(kind: str, message: object) -> None:
            command = self.commands[ctx.invoked_subcommand or "roc"]
            click.echo(f"{kind}: {respell(str(message), command)}", err=True)

        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say("Warning", message)
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise
            except OSError as error:
                cause = f"{error.filename or 'A file'}: {error.strerror or error}."
                say("Error", f"{cause} {_REMEDIES.get(error.errno, '')}".strip())
            except MemoryError:
                say("Error", "There is not enough memory. Keep only the columns that you need.")
            except InputError as error:
                say("Error", error.on_command_line)
            except ValueError as error:
                say("Error", error)
        ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="survroc")
def cli() -> None:
    """ROC analysis of censored survival data.

    \b
    Example:
      survroc roc risk.txt --time futime --event fustat --score riskScore \\
          --time-unit days -o roc.pdf
    """


cli.add_command(roc)
cli.add_command(report)
cli.add_command(binary)
cli.add_command(screen)


def main() -> None:
    """Run the command, writing UTF-8 whatever the locale."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="survroc")
