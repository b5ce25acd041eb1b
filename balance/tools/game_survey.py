"""Follows a sample of games line by line for `game check`: do cards appear or vanish, and what never runs?

Only uncompiled play can be followed, and it is slow. So many games are played compiled, and the most unusual
of them are followed first, since those are the likeliest to meet a rare rule.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from balance.kit._spec import probe_of
from balance.runs.engine.games import Engine
from balance.scenarios.scenario import Scenario
from balance_sim.core.chance import Stream, game_stream
from balance_sim.core.errors import shortened
from balance_sim.core.kernel import RuleError
from balance_sim.kit.census import Census, Miscount, lines_of
from balance_sim.kit.coverage import Coverage
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.shapes import CARD, Shape
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import move_text, spaced, value_text
from balance_strategies.roster import SEARCH

_SEED = 1
_SECONDS, _MAX_GAMES = 1.5, 5000  # These limit the compiled games, over all the set-ups and strategies.
# The games that are followed may cost this many lines of the file, with a move counting as some more.
_LINES, _LINES_A_MOVE = 4_000_000, 150
_ENOUGH_GAMES = 100  # Once everything has run, this many games are followed for the sake of the cards.
_MAX_TRACED = 150  # At most this many moves are made again, to find the line at which a card went astray.
_MAX_PLACES, _MAX_UNRUN = 6, 25  # These are the lengths of the two lists that are printed.


@dataclass(frozen=True)
class _Game:
    table: Scenario
    number: int
    moves: list[int]

    @property
    def stream(self) -> Stream:
        return game_stream(np.uint64(_SEED), self.number)

    @property
    def name(self) -> str:
        players = f"{self.table.describe()} and '{self.table.seats[0].name}'"
        return f"game {self.number:,} of seed {_SEED}, with {players}"


def _unusual_first(table: Scenario, tables: int) -> list[_Game]:
    """Play some games. First come those with a move that no earlier one had, or with an extreme result."""
    count = int(min(_MAX_GAMES, _SECONDS / table.seconds_per_game) / tables)
    if count == 0 and table.seats[0].kernel == SEARCH and table.seconds_per_game > _SECONDS / 2:
        return []
    results, moves = Engine(table).traced(_SEED, 1, max(1, count))
    ends = np.cumsum(results["moves"])
    measures = np.column_stack([results[name] for name in ("moves", "scores", "figures")])
    new_moves = np.searchsorted(ends, np.unique(moves, return_index=True)[1], side="right")
    extremes = [*measures.argmax(axis=0), *measures.argmin(axis=0)]
    unusual = filter(None, chain(*zip_longest(extremes, sorted(set(new_moves), reverse=True))))
    played = np.split(moves, ends[:-1])
    order = dict.fromkeys(map(int, [0, *unusual, *range(len(results))]))
    return [_Game(table, place + 1, played[place].tolist()) for place in order]


class Survey:
    def __init__(self, game: Definition, coverage: Coverage, tables: Sequence[Scenario]) -> None:
        self._game, self._coverage, self._games = game, coverage, 0
        self._strategies = list[str]()
        self._tables, self._traced = set[str](), Counter[object]()
        # The keys are a table, whether its cards appeared, and the line. None stands for the box.
        self._places: dict[tuple[str, bool, int | None], str] = {}
        steppers = [WatchedStepper(game, table.setup) for table in tables]
        found, lines = probe_of(game, tables[-1].setup), 0.0
        samples = zip_longest(*(_unusual_first(table, len(tables)) for table in tables))
        for turn, games in enumerate(samples):
            for sample, stepper in zip(games, steppers, strict=True):
                if sample is None:
                    continue
                if turn and lines > _LINES:
                    return
                self._follow(sample, stepper)
                lines += (len(sample.moves) + 1) * (_LINES_A_MOVE + found.lines / (found.moves + 1))
            if self._games >= _ENOUGH_GAMES and not coverage.never_run():
                return

    def _follow(self, sample: _Game, stepper: WatchedStepper) -> None:
        census = Census(stepper)
        try:
            with self._coverage.watching():
                for move in stepper.replay(sample.stream, sample.moves):
                    census.count()
                    stepper.legal_moves()
                    _ask_the_other_rules(stepper, move, len(sample.moves))
                census.count()
                stepper.result()
        except RuleError as error:
            scene = Scene(stepper.setup, stepper.state, f"{sample.name},")
            raise explained(stepper.game, error, scene, stepper.rules) from None
        if stepper.unsaid:
            raise stepper.unsaid[0]
        self._games += 1
        self._strategies.append(sample.table.seats[0].name)
        self._coverage.note_game(stepper)
        in_play = {table for table, _ in +census.tally.counts}
        self._tables |= in_play
        miscounts = [found for found in census.miscounts() if found.move or found.card[0] in in_play]
        self._tables |= {found.card[0] for found in miscounts}
        self._place(sample, miscounts)

    def _place(self, sample: _Game, miscounts: Sequence[Miscount]) -> None:
        """Find the line of each miscount. Like moves seldom differ in that, so only a few are traced."""
        wanted: dict[int, list[Miscount]] = {}
        for found in miscounts:
            move = sample.moves[found.move - 1] if found.move else None
            likeness = found.card[0], found.has_appeared, move, found.move == len(sample.moves)
            if found.move in wanted or (self._traced[likeness] < 2 and self._traced.total() < _MAX_TRACED):
                self._traced[likeness] += found.move not in wanted
                wanted.setdefault(found.move, []).append(found)
        stepper = PlainStepper(self._game, sample.table.setup) if wanted else None
        for number, move in enumerate([None, *sample.moves[: max(wanted, default=0)]] if stepper else ()):
            assert stepper
            if number not in wanted:
                stepper.start(sample.stream) if move is None else stepper.apply(move)
                continue
            when = "in the set-up"
            if move is not None:
                text = move_text(self._game.moves, move, stepper.setup.pack)
                when = f"at move {number:,} (seat {stepper.seat + 1}: {text})"
            lines = lines_of(stepper, sample.stream, move)
            for found in wanted[number]:
                line = lines.get((found.card, found.has_appeared))
                key = found.card[0], found.has_appeared, line
                self._places.setdefault(key, self._told(sample, found, wanted[number], when, line))

    def _told(
        self, sample: _Game, found: Miscount, beside: list[Miscount], when: str, line: int | None
    ) -> str:
        (table, card), pack, script = found.card, sample.table.pack, self._game.script
        shape = Shape(CARD, table=table)
        name = value_text(shape, card, pack)
        if line is None and not found.move:
            cards = [other.card[1] for other in beside if other.card[0] == table and not other.has_appeared]
            listed = shortened(value_text(shape, cards, pack), 90)
            return f"With {sample.table.describe()}, some {spaced(table)} never came into play: {listed}."
        copies = pack.tables[table][card].copies if card < len(pack.tables[table]) else 0
        what = (
            f"One {name} too many appeared (the table has {copies})"
            if found.has_appeared
            else f"One {name} vanished"
        )
        quoted = f", on line {line}: {script.quoted(line).strip()}" if line else "."
        return f"{what} {when} of {sample.name}{quoted}"

    def about_cards(self) -> Iterator[str]:
        if not self._tables:
            return
        tables = " and ".join(sorted(map(spaced, self._tables)))
        counted = f"The {tables} were counted against their copies after every move of {self._games:,} games"
        places = sorted(self._places, key=lambda key: (not key[1], key[2] is None))
        is_astray = any(line is not None or has_appeared for _, has_appeared, line in places)
        if is_astray:
            kinds = ["appear"] * places[0][1] + ["vanish"] * any(line and not up for _, up, line in places)
            outcome = f"Some {' and some '.join(kinds)}. That is a mistake, unless your rules mean it:"
        else:
            outcome = "None appeared or vanished."
        yield _listed(f"{counted}. {outcome}", [self._places[key] for key in places], _MAX_PLACES)

    def about_what_ran(self, examples: int) -> str:
        strategies = ", ".join(dict.fromkeys(self._strategies))
        tried = f"{self._games:,} games (played by {strategies}){' and the examples' if examples else ''}"
        if not (unrun := self._coverage.never_run()):
            return f"Every kind of move was made, and every line of the rules ran, in {tried}."
        advice = "Each is rare or cannot happen, and is untested. A worked example would test it"
        return _listed(f"These never ran in {tried}. {advice}:", unrun, _MAX_UNRUN)


def _ask_the_other_rules(stepper: WatchedStepper, move: int, length: int) -> None:
    """Studies ask for the card that a move takes, and for scores in mid-game, so those lines count too."""
    if stepper.game.functions.takers:
        ask_rule(stepper.state.game, stepper.pack, Rule.PIECE, move)
    if len(stepper.history) in (0, length // 2):
        with suppress(RuleError):
            ask_rule(stepper.state.game, stepper.pack, Rule.SCORE, stepper.seat)
        stepper.rules.take_failure()


def _listed(heading: str, entries: Sequence[str], most: int) -> str:
    more = [f"And {len(entries) - most} more."] if len(entries) > most else []
    return "\n    ".join([heading, *entries[:most], *more])
