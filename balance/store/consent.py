"""A run may hold Python, which has all the rights of whoever opens it. So it never runs unannounced."""

import logging
import sys

from balance.base.inputs import INPUTS
from balance.base.known_code import is_known, remember
from balance.store.folder import RunFolder
from balance_sim.errors import InputError, shortened
from balance_sim.tables.text import read_text


def allow_code(folder: RunFolder, *, trust: bool, with_strategies: bool = True) -> None:
    """Ask at a terminal, and otherwise say so, unless this user has run all of that code before."""
    manifest = folder.manifest
    held = [(each.file, each.code) for each in manifest.sources]
    if with_strategies:
        held += [(f"{each.name}.py", each.code) for each in manifest.strategies if each.code]
        held += [(f"{name}.py", code) for each in manifest.strategies for name, code in each.modules.items()]
        copies = (
            path
            for path in (folder.path / INPUTS).rglob("*")
            if path.suffix.lower() == ".py" and path.is_file()
        )
        held += [(path.name, read_text(path)) for path in copies]
    new = {code: shortened(name) for name, code in held if not is_known(code)}
    if not new:
        return
    notice = (
        f"{folder.path} holds Python that you have not run before: {', '.join(dict.fromkeys(new.values()))}."
    )
    if not trust and not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        logging.getLogger("balance").warning("%s Running it. To read it, see its run.json.", notice)
        return
    if not trust:
        print(
            f"{notice}\nIt can do all that you can on this machine. Run it? [y/N] ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            raise InputError(
                "Nothing was run. The code is in the run's run.json, and --trust runs it without asking."
            )
    for code in new:
        remember(code)
