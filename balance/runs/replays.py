"""Plays a run's games again, and checks that this version still plays them as they were played.

That is decided by the games and the rules' version, and never by which code plays them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from balance.base.progress import Progress
from balance.runs.engine.fingerprint import engine_build
from balance.runs.engine.games import Engine, OnCompile
from balance.runs.engine.jobs import frames
from balance.runs.store.folder import RunFolder
from balance.runs.store.manifest import StoredScenario
from balance.runs.store.rows import read_rows
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.rows import StoredRows
from balance_sim.core.chance import Stream, game_stream
from balance_sim.core.errors import InputError
from balance_sim.core.passages import Passage


@dataclass(frozen=True)
class SameMoves:
    """The job of playing a scenario's first games again, and comparing their checksum."""

    stored: StoredScenario
    scenario: Scenario

    def __call__(self, on_compile: OnCompile) -> bool:
        if self.stored.rules_version != self.scenario.game.rules.version:
            return False
        engine = Engine(self.scenario, on_compile)
        return engine.checksum(self.stored.seed, self.stored.checked_games) == self.stored.check


@dataclass(frozen=True)
class SameRows:
    """The job of playing some stored games again, and comparing their rows.

    A change to a rare card, or to what a row counts, may leave the first games' moves alone.
    """

    stored: StoredScenario
    scenario: Scenario
    rows: StoredRows
    games: range

    def __call__(self, on_compile: OnCompile) -> bool:
        results = Engine(self.scenario, on_compile).play(self.stored.seed, self.games.start, len(self.games))
        played = frames(self.scenario, results, self.games.start, self.rows.files)
        return all(self.rows.agree_with(table, frame, self.games) for table, frame in played.items())


def played_otherwise(folder: RunFolder, doing: str) -> InputError:
    return InputError(
        f"This version cannot {doing}: the rules, the strategies or the stored scenario have changed since "
        f"version {folder.manifest.version} made {folder.path}. The pages that it stored, under "
        "'replays', still tell their games."
    )


@dataclass(frozen=True)
class PlayedGame:
    scenario: Scenario
    seed: int
    number: int
    moves: Sequence[int]
    result: Any  # This is the record that the verb `result` fills.
    run_name: str = ""  # This is the name that the user gave the run, and never its folder's.
    variant: Sequence[str] = ()  # These say how the game's scenario differs from the run's first.

    @staticmethod
    def of(scenario: Scenario, engine: Engine, seed: int, number: int) -> PlayedGame:
        results, moves = engine.traced(seed, number, 1)
        return PlayedGame(scenario, seed, number, moves.tolist(), results[0])

    @property
    def strategies(self) -> list[str]:
        scenario = self.scenario
        entrants = self.result["entrants"] if scenario.is_mixed else range(scenario.players)
        return [scenario.seats[entrant].name for entrant in entrants[: scenario.players]]

    @property
    def stream(self) -> Stream:
        return game_stream(np.uint64(self.seed), self.number)

    def passages(self) -> list[Passage]:
        narrator = self.scenario.game.rules.narrator(self.scenario.setup, False)
        narrator.play(self.stream, self.moves)
        return narrator.passages


def stored_game(folder: RunFolder, stored: StoredScenario, number: int, progress: Progress) -> PlayedGame:
    """Play a run's game again, checking it against its row so that no other game is shown in its place."""
    scenario, games = folder.scenario_of(stored), range(number, number + 1)
    is_same = SameMoves(stored, scenario)(progress.compiling)
    if is_same and "games" in stored.tables:
        is_same = SameRows(stored, scenario, read_rows(folder, stored.name, games=games), games)(
            progress.compiling
        )
    elif is_same and folder.manifest.build != engine_build():
        progress.say(
            "Another version played this run, and kept no rows to check this game against. "
            f"Its first {stored.checked_games} still go the same way."
        )
    engine = Engine(scenario)
    game = PlayedGame.of(scenario, engine, stored.seed, number)
    own = [f"'{name}'" for name in dict.fromkeys(seat.name for seat in scenario.seats if seat.code)]
    if own and not (is_same and engine.moves(stored.seed, number) == game.moves):
        raise InputError(
            f"Game {number:,} does not go as it did in the run. The strategy {' or '.join(own)} remembers "
            "something between moves, or has luck of its own: its choice must follow from its arguments "
            "alone."
        )
    if not is_same:
        raise played_otherwise(folder, f"tell game {number:,} as it was played")
    variant = [] if stored == folder.stored() else folder.differences(stored.name)
    return replace(game, run_name=folder.manifest.name, variant=variant)
