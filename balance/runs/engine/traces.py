"""Plays games with a trace of every move, and makes tables of what was done and of how each game stood.

`takings` has a row for each time that a seat took a piece: `game`, `seat`, `round`, `piece` and `is_forced`.

`moves` has a row for each decision: `game`, `seat`, `round` and `kind`, which may be empty.

`standings` follows each game twice: by its rounds, and by tenths of its moves. A row has `game`, `is_round`,
the `stage` that has just ended, the `moves` so far, and each seat's `score_N` and `chance_N`, with an average
seat's `part_N`. Stage 0 is the start, and a game's last row is its end. A higher score is better, and a
chance that no network gave is NaN.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance.runs.engine.games import Engine, OnCompile, Trace
from balance.scenarios.batch import MOVES, STANDINGS, TAKINGS
from balance.scenarios.scenario import Scenario
from balance_sim.core.play import MAX_PARTS, Standing, TracedMove
from balance_sim.core.records import new_records
from balance_sim.ruleset import Columns, Labels, MoveKinds

_ROOM = 50_000  # A trace has room for this many moves, unless one game needs more.
_FILLED = 0.8  # A call plays enough games to fill about this share of the room.
_TENTHS = 10
_MIN_LAPS = 5  # If the turn goes round this often, a tenth of a game ends when it has come round.
_NO_KINDS = MoveKinds(0, 0, {})

Arrays = dict[str, NDArray[Any]]


class TracingEngine(Engine):
    def __init__(self, scenario: Scenario, on_compile: OnCompile = lambda: None) -> None:
        super().__init__(scenario, on_compile)
        self._ids = [row.id for _, row in scenario.game.rules.pieces_in(scenario.pack)]
        self._kinds = scenario.game.rules.move_kinds or _NO_KINDS
        self._parts = min(MAX_PARTS, sum(figure.is_part for figure in scenario.game.figures))

    def tables(
        self, seed: int, numbers: Sequence[int], wanted: Collection[str]
    ) -> tuple[NDArray[Any], dict[str, Columns]]:
        """The results of the games that have those numbers, and the wanted tables of their moves."""
        makers = {TAKINGS: self._takings, MOVES: self._moves, STANDINGS: self._standings}
        results, parts = [], {table: list[Arrays]() for table in makers if table in wanted}
        for first_game, played, trace in self._traces(seed, numbers, STANDINGS in wanted):
            results.append(played)
            for table, own in parts.items():
                own.append(makers[table](first_game, trace))
        joined = {
            table: {name: np.concatenate([part[name] for part in own]) for name in own[0]}
            for table, own in parts.items()
        }
        names = {"piece": self._ids or [""], "kind": [*self._kinds.names.values(), ""]}
        return np.concatenate(results), {
            table: {name: Labels(own, names[name]) if name in names else own for name, own in columns.items()}
            for table, columns in joined.items()
        }

    def _traces(
        self, seed: int, numbers: Sequence[int], with_standings: bool
    ) -> Iterator[tuple[int, NDArray[Any], Trace]]:
        """Yield the number of a game, and the results and the trace of a few whole games from that one on."""
        scratch, trace = self.scratch(), _new_trace(_ROOM, with_standings)
        done, moves = 0, 0
        while done < len(numbers):
            first, room = numbers[done], len(trace.moves)
            games = min(len(numbers) - done, max(1, min(8 * done, int(_FILLED * room * done / (moves + 1)))))
            games = games if numbers[done + games - 1] == first + games - 1 else 1
            if with_standings:
                self._game.roster.ask_for_chances(scratch.state)
            results, made = self.run(seed, first, games, trace, scratch)
            if made > room:  # The last game in the trace may be cut short, so it is played again.
                rows = trace.traced_moves["row"]
                results, made = results[: rows[-1]], int(np.searchsorted(rows, rows[-1]))
            if len(results):
                yield first, results, Trace(*(noted[:made] for noted in trace))
                done, moves = done + len(results), moves + made
            else:
                trace = _new_trace(4 * room, with_standings)

    def _takings(self, first_game: int, trace: Trace) -> Arrays:
        takes = trace.traced_moves["piece"] >= 0
        own = {name: trace.traced_moves[name][takes] for name in ("piece", "is_forced")}
        return _who_and_when(first_game, trace, takes) | own

    def _moves(self, first_game: int, trace: Trace) -> Arrays:
        is_chosen, kinds = ~trace.traced_moves["is_forced"], self._kinds
        values = pl.Series(trace.moves[is_chosen] >> kinds.shift & kinds.mask)
        places = {kind: place for place, kind in enumerate(kinds.names)}
        kind = values.replace_strict(places, default=len(places), return_dtype=pl.Int64).to_numpy()
        return _who_and_when(first_game, trace, is_chosen) | {"kind": kind}

    def _standings(self, first_game: int, trace: Trace) -> Arrays:
        rows, rounds = trace.traced_moves["row"], trace.traced_moves["round_number"]
        starts, ends = (np.flatnonzero(np.diff(rows, **{side: -1})) for side in ("prepend", "append"))
        is_last_of_round = np.diff(rounds, append=0) > 0
        is_last_of_round[ends] = True
        of_rounds = np.flatnonzero(is_last_of_round)
        tenths = np.tile(np.arange(1, _TENTHS + 1), len(starts))
        both = [
            self._stages(trace, starts, of_rounds, np.maximum(1, rounds[of_rounds])),
            self._stages(trace, starts, _last_of_tenths(trace, starts, ends), tenths),
        ]
        found = {name: np.concatenate([own[name] for own in both]) for name in both[0]}
        is_round = np.arange(len(found["game"])) < len(both[0]["game"])
        return found | {"game": first_game + found["game"], "is_round": is_round}

    def _stages(self, trace: Trace, starts: NDArray[Any], last: NDArray[Any], stages: NDArray[Any]) -> Arrays:
        """The standings at each game's start, and after the moves of `last`, which end those stages."""
        standings, rows, players = trace.standings, trace.traced_moves["row"], self._setup.players
        before = np.searchsorted(last, starts)
        games, stages = np.insert(rows[last], before, rows[starts]), np.insert(stages, before, 0)
        last = np.insert(last, before, starts - 1)
        # The chances are those of the first decision in the next stage, or failing that the latest before.
        judged = np.flatnonzero(standings["has_chances"])
        chances = np.full((len(last), players), np.nan)
        if len(judged):
            place = np.searchsorted(judged, last, "right")
            later, earlier = judged[place.clip(max=len(judged) - 1)], judged[(place - 1).clip(0)]
            is_in_time = (later > last) & (later <= np.roll(last, -1))
            source = np.where(is_in_time, later, earlier)
            is_known = (rows[source] == games) & (is_in_time | (earlier <= last))
            chances[is_known] = standings["chances"][source[is_known], :players]
        has_begun = (stages > 0)[:, None]
        columns = {
            "score": standings["scores"][last, :players] * has_begun,
            "chance": chances,
            "part": standings["parts"][last, : self._parts] * has_begun / players,
        }
        moves = last + 1 - starts[np.searchsorted(rows[starts], games)]
        return {"game": games, "stage": stages, "moves": moves} | {
            f"{name}_{number}": column
            for name, values in columns.items()
            for number, column in enumerate(values.T, start=1)
        }


def _new_trace(room: int, with_standings: bool) -> Trace:
    standings = new_records(Standing, room * with_standings)
    return Trace(np.zeros(room, np.int64), new_records(TracedMove, room), standings)


def _who_and_when(first_game: int, trace: Trace, among: NDArray[Any]) -> Arrays:
    row, seat, number = (trace.traced_moves[name][among] for name in ("row", "seat", "round_number"))
    return {"game": first_game + row, "seat": seat + 1, "round": number}


def _last_of_tenths(trace: Trace, starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[Any]:
    """The index of the last move in each tenth of each game.

    Where seats take turns, a tenth ends as the first mover's turn comes round, so that all have had as many.
    """
    lengths, seats = ends - starts + 1, trace.traced_moves["seat"]
    last = starts[:, None] + (lengths[:, None] * np.arange(1, _TENTHS + 1) - 1) // _TENTHS
    opener = np.repeat(seats[starts], lengths)
    ends_lap = (seats != opener) & (np.roll(seats, -1) == opener)
    ends_lap[ends] = True
    laps = np.flatnonzero(ends_lap)
    counts = np.diff(np.searchsorted(laps, ends), prepend=-1)
    firsts = np.searchsorted(laps, starts)
    by_laps = laps[firsts[:, None] + (counts[:, None] * np.arange(1, _TENTHS + 1) - 1) // _TENTHS]
    return np.asarray(np.where(counts[:, None] >= _MIN_LAPS, by_laps, last)).ravel()
