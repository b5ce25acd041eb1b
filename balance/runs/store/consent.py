"""Asks for the user's consent before any Python that a run holds is allowed to run."""

import sys

from balance.base.known_code import INPUTS, UntrustedCodeError, is_known, remember
from balance.runs.store.folder import RunFolder
from balance_sim.core.errors import shortened
from balance_sim.packs.tables.text import read_text


def allow_code(folder: RunFolder, *, trust: bool, with_strategies: bool = True) -> None:
    """Ask at a terminal, and otherwise refuse, unless this user has run all of that code before."""
    held = [(source.file, source.code) for source in folder.manifest.sources]
    if with_strategies:
        held += _strategies_and_copies(folder)
    unknown = {code: shortened(file) for file, code in held if not is_known(code)}
    if unknown and not trust:
        files = ", ".join(dict.fromkeys(unknown.values()))
        warning = (
            f"{shortened(str(folder.path), 200)} holds Python that you have not run before: {files}.\n"
            "It can do all that you can on this machine."
        )
        if not _user_agrees(f"{warning} Run it? [y/N] "):
            raise UntrustedCodeError(
                f"{warning} Nothing was run.\nThe code is in the run's run.json and under {INPUTS}/. "
                "If you trust it, add --trust, or trust=True in Python."
            )
    for code in unknown:
        remember(code)


def _strategies_and_copies(folder: RunFolder) -> list[tuple[str, str]]:
    held = []
    for strategy in folder.manifest.strategies:
        modules = {strategy.name: strategy.code} if strategy.code else {}
        held += [(f"{name}.py", code) for name, code in (*modules.items(), *strategy.modules.items())]
    copies = (path for path in (folder.path / INPUTS).rglob("*") if path.suffix.lower() == ".py")
    return held + [(path.name, read_text(path)) for path in copies if path.is_file()]


def _user_agrees(question: str) -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
