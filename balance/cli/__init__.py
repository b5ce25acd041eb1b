"""The `balance` command. Nothing heavy is imported until a command runs, so that `--help` is quick."""

import errno
import gc
import logging
import os
import sys
from contextlib import nullcontext, redirect_stdout, suppress
from itertools import pairwise

import typer

from balance.base.flags import Flag
from balance.base.threads import any_abandoned
from balance.base.values import thread_count
from balance.cli.commands import build_app
from balance.cli.printing import FAILURE, INTERRUPTED, MISTAKE, NEAREST_ASCII, complain
from balance.runs.studies import STUDIES
from balance_reports.page.drawing_process import drawing_pool
from balance_sim.core.errors import InputError, collected

# Imports create a million objects and no garbage, so the collector should seldom run.
_GC_THRESHOLD = 200_000


def main() -> None:
    arguments = sys.argv[1:]
    gc.set_threshold(_GC_THRESHOLD)
    with drawing_pool(thread_count(None)) if _makes_a_report(arguments) else nullcontext():
        code = run(arguments)
    gc.freeze()  # Otherwise the exit would search every imported object for cycles.
    if code == INTERRUPTED or any_abandoned():
        # A normal exit would wait for threads that are stuck in compiled code. Those threads write nothing.
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)


def _makes_a_report(arguments: list[str]) -> bool:
    is_reporting_command = bool(arguments) and arguments[0] in (*STUDIES, "resume", "report")
    return is_reporting_command and {"--help", "-h", "--dry-run"}.isdisjoint(arguments)


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        # A Korean card name must not stop a run whose output goes to a Western code page.
        with suppress(AttributeError):
            stream.reconfigure(errors=NEAREST_ASCII)  # type: ignore[union-attr]
    # Matplotlib complains if there is no home folder, but works without one.
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    try:
        # The shell asks for completions with no arguments, and may want those of any command.
        asked = None if "_BALANCE_COMPLETE" in os.environ else next(iter(arguments), "")
        app = build_app(asked, _users_options(arguments))
        code = app(arguments or ["--help"], "balance", standalone_mode=False)
    except InputError as error:
        return complain(str(error), MISTAKE)
    except typer.TyperException as error:
        return complain(error.format_message(), MISTAKE)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    except OSError as error:
        return complain(_cause(error), FAILURE, error)
    except MemoryError as error:
        return complain("The memory is full. Try fewer --threads.", FAILURE, error)
    return code or 0


def _users_options(arguments: list[str]) -> tuple[Flag, ...]:
    """The options of a user's game, which must be known before the rest of the command can be parsed."""
    words = [
        part
        for argument in arguments
        for part in (argument.split("=", 1) if argument.startswith("--game=") else [argument])
    ]
    named = [value for flag, value in pairwise(words) if flag == "--game"]
    if not named or arguments[0] not in STUDIES or STUDIES[arguments[0]].game:
        return ()
    from balance.scenarios.registry import game_named, is_registered  # slow to import

    # The study reads the game again and gives the same notices, so these are dropped.
    with collected(), redirect_stdout(sys.stderr):
        return () if is_registered(named[-1]) else game_named(named[-1]).options


def _cause(error: OSError) -> str:
    if error.errno == errno.ENOSPC:
        return "The disk is full. Make some room."
    if not error.strerror:
        return str(error)
    return f"{error.strerror}: {error.filename}." if error.filename else f"{error.strerror}."
