"""The `report` command, which builds a run's report again without playing."""

from pathlib import Path

from balance.runs.publish import publish
from balance.runs.result import Result
from balance.runs.store.consent import allow_code
from balance.runs.store.copies import GAME_COPY, keep_game_files
from balance.runs.store.description import DESCRIPTION
from balance.runs.store.folder import RunFolder


def report(run: str | Path, *, png: bool = False, open: bool = False, trust: bool = False) -> Result:
    """Build a finished run's report again, without playing, and return its `Result`.

    Args:
        run: The run's folder, its name, or "last".
        png: Write each chart as PNG too.
        open: Open the report in the browser.
        trust: Run the Python that is stored in the run without asking.

    Example:
        balance.report("last", png=True).findings
    """
    folder = RunFolder.open(run).finished()
    # A run from before format 6 does not describe a user's game, so its report has to execute the game.
    needs_game = folder.manifest.source and DESCRIPTION not in folder.manifest.evidence
    if trust or needs_game:
        allow_code(folder, trust=trust, with_strategies=trust)
    if needs_game and not (folder.path / GAME_COPY).exists():
        keep_game_files(folder)
    return publish(folder, png=png, show=open)
