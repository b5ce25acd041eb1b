"""Counts the games that a limit cut short, in all that a study played."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from balance.scenarios.batch import Batch, Played
from balance_reports import measure

if TYPE_CHECKING:
    from balance_reports.measure.stalling import StallingEvidence
    from balance_reports.stats.estimates import Sample

_MOST_GAMES = 500


def whole_games(main: Batch) -> list[Batch]:
    """Rows of trials do not say how a game ended, so some of the same games are played plainly."""
    if not main.on_trial or not main.scenario.game.has_round_limit:
        return []
    return [
        replace(
            main,
            name="endings",
            games=min(main.games, _MOST_GAMES),
            tables=("games",),
            on_trial=(),
            trials_a_game=1,
        )
    ]


def stalling_evidence(played: Played, summed: Mapping[str, Sample]) -> StallingEvidence:
    """The first is what the study was asked about. `summed` has the stalled games of batches without rows."""
    found = dict(summed) | {
        batch.name: measure.stalling.stalled(rows, batch.scenario.game.measures)
        for batch, rows in played.items()
        if "games" in rows.files
    }
    first = next(iter(found), None)
    return measure.stalling.StallingEvidence(
        scenarios={
            name: each for name, each in found.items() if name == first or measure.stalling.is_often(each)
        }
    )
