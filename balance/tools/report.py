"""`report`: builds a run's report again, without playing."""

from pathlib import Path

from balance.runs.publish import publish
from balance.runs.result import Result
from balance.runs.store.consent import allow_code
from balance.runs.store.folder import GAME_COPY, RunFolder


def report(run: str | Path, *, png: bool = False, open: bool = False, trust: bool = False) -> Result:
    """Build a run's report again, without playing."""
    folder = RunFolder.open(run).finished()
    needs_game = folder.manifest.source and not folder.is_described
    if trust or needs_game:
        allow_code(folder, trust=trust, with_strategies=trust)
    if needs_game and not (folder.path / GAME_COPY).exists():
        folder.keep_game_files()
    return publish(folder, png=png, show=open)
