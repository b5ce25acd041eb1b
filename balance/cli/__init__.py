"""The `balance` command. Nothing heavy is imported until a command runs, so that `--help` is quick."""

import os
import sys
from contextlib import suppress

import typer

from balance.cli.commands import app
from balance.cli.printing import complain

_MISTAKE, _FAILURE, _INTERRUPTED = 2, 1, 130


def main() -> None:
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit code."""
    from balance_sim.errors import InputError

    for stream in (sys.stdout, sys.stderr):
        # A Korean card name must not stop a run whose output goes to a Western code page.
        with suppress(AttributeError):
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        code = app(arguments or ["--help"], "balance", standalone_mode=False)
    except InputError as error:
        return complain(str(error), _MISTAKE)
    except typer.TyperException as error:
        return complain(error.format_message(), _MISTAKE)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _FAILURE
    except OSError as error:
        return complain(f"{error}.", _FAILURE)
    return complain("Stopped.", code) if code == _INTERRUPTED else code or 0
