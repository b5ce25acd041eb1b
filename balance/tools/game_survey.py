"""Follows a sample of games line by line for `game check`: do cards appear or vanish, and what never runs?

Only uncompiled play can be followed, and it is slow. So many games are played compiled, and the most unusual
of them are followed first, since those are the likeliest to meet a rare rule.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from itertools import chain, groupby, zip_longest

import numpy as np

from balance.kit._spec import probe_of
from balance.runs.engine.games import Engine
from balance.scenarios.scenario import Scenario
from balance_sim.core.chance import Stream, game_stream
from balance_sim.core.kernel import RuleError
from balance_sim.kit.census import Card, Census, Miscount, lines_of
from balance_sim.kit.coverage import Coverage
from balance_sim.kit.faults import Scene, explained
from balance_sim.kit.inspecting import require_possible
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
_LINES, _LINES_A_MOVE = 3_000_000, 150
# Once everything has run, games are followed for the sake of the cards until either of these is reached.
_ENOUGH_GAMES, _ENOUGH_LINES = 100, 750_000
# At most this many moves, and this many like ones, are made again to find where a card went astray.
_MAX_TRACED, _TRACED_ALIKE = 300, 10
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
        self._strategies, self._pack = list[str](), tables[0].pack
        self._boxed = dict[Card, int]()  # In every game, at least this many copies never came into play.
        self._tables, self._traced = set[str](), Counter[object]()
        # The keys are a table, whether its cards appeared, and the line.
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
            if (self._games >= _ENOUGH_GAMES or lines > _ENOUGH_LINES) and not coverage.never_run():
                return

    def _follow(self, sample: _Game, stepper: WatchedStepper) -> None:
        census, name = Census(stepper), sample.name
        try:
            with self._coverage.watching():
                for move in stepper.replay(sample.stream, sample.moves):
                    census.count()
                    stepper.legal_moves()
                    require_possible(stepper, f"at move {len(stepper.history) + 1} of {name},")
                    _ask_the_other_rules(stepper, move, len(sample.moves))
                census.count()
                stepper.result()
        except RuleError as error:
            scene = Scene(stepper.setup, stepper.state, f"{name},")
            raise explained(stepper.game, error, scene, stepper.rules) from None
        if stepper.unsaid:
            raise stepper.unsaid[0]
        self._games += 1
        self._strategies.append(sample.table.seats[0].name)
        self._coverage.note_game(stepper)
        miscounts = census.miscounts()
        boxed = Counter(found.card for found in miscounts if not (found.move or found.has_appeared))
        for card, copies in census.tally.copies.items():
            self._boxed[card] = min(self._boxed.get(card, copies), boxed[card])
            self._tables |= {card[0]} if boxed[card] < copies else set()
        self._place(sample, miscounts)

    def _to_trace(self, sample: _Game, miscounts: Sequence[Miscount]) -> dict[int, list[Miscount]]:
        """Return the miscounts by move. Like moves seldom differ in their lines, so only a few are kept."""
        form, wanted = self._game.moves, {}
        has_actions = next(iter(form.details.values())).shape.kind is IntEnum
        for number, group in groupby(miscounts, lambda found: found.move):
            found = list(group)
            action = form.values_of(sample.moves[number - 1])[0] if number and has_actions else None
            counts = frozenset(Counter((each.card[0], each.has_appeared) for each in found).items())
            likeness = action, counts, number == 0, number == len(sample.moves)
            if self._traced[likeness] < _TRACED_ALIKE and self._traced.total() < _MAX_TRACED:
                self._traced[likeness] += 1
                wanted[number] = found
        return wanted

    def _place(self, sample: _Game, miscounts: Sequence[Miscount]) -> None:
        """Play the game again, to find the line of each miscount."""
        if not (wanted := self._to_trace(sample, miscounts)):
            return
        stepper, when = PlainStepper(self._game, sample.table.setup), "in the set-up"
        for number in range(max(wanted) + 1):
            step = partial(stepper.start, sample.stream)
            if number:
                step = partial(stepper.apply, sample.moves[number - 1])
                text = move_text(self._game.moves, sample.moves[number - 1], stepper.setup.pack)
                when = f"at move {number:,} (seat {stepper.seat + 1}: {text})"
            if number not in wanted:
                step()
                continue
            lines = lines_of(stepper, step, is_set_up=not number)
            for found in wanted[number]:
                line = lines.get((found.card, found.has_appeared))
                if line or number or found.has_appeared:  # Otherwise the card stayed in the box.
                    key = found.card[0], found.has_appeared, line
                    self._places.setdefault(key, self._told(sample, found, when, line))

    def _told(self, sample: _Game, found: Miscount, when: str, line: int | None) -> str:
        (table, card), pack = found.card, sample.table.pack
        name = value_text(Shape(CARD, table=table), card, pack)
        copies = pack.tables[table][card].copies if card < len(pack.tables[table]) else 0
        what = f"too many appeared (the table has {copies})" if found.has_appeared else "vanished"
        quoted = f", on line {line}: {self._game.script.quoted(line).strip()}" if line else "."
        return f"One {name} {what} {when} of {sample.name}{quoted}"

    def about_cards(self) -> Iterator[str]:
        if not self._tables:
            return
        tables = " and ".join(sorted(map(spaced, self._tables)))
        counted = f"The {tables} were counted against their copies after every move of {self._games:,} games"
        places = sorted(self._places, key=lambda key: not key[1])
        kinds = dict.fromkeys("appear" if has_appeared else "vanish" for _, has_appeared, _ in places)
        outcome = f"Some {' and some '.join(kinds)}. That is a mistake, unless your rules mean it:"
        lines = _shown([self._places[key] for key in places], _MAX_PLACES)
        for table in sorted(self._tables):
            if cards := [card for name, card in Counter(self._boxed).elements() if name == table]:
                listed = value_text(Shape(CARD, table=table), cards, self._pack).split(", ")
                lines.append(f"In no pile in any game: {', '.join(_shown(listed, _MAX_PLACES)).rstrip('.')}.")
        yield "\n    ".join([f"{counted}. {outcome if places else 'None appeared or vanished.'}", *lines])

    def about_what_ran(self, examples: int) -> str:
        strategies = ", ".join(dict.fromkeys(self._strategies))
        tried = f"{self._games:,} games (played by {strategies}){' and the examples' if examples else ''}"
        if not (unrun := self._coverage.never_run()):
            return f"Every kind of move was made, and every line of the rules ran, in {tried}."
        advice = "Each is rare or cannot happen, and is untested. A worked example would test it"
        return "\n    ".join([f"These never ran in {tried}. {advice}:", *_shown(unrun, _MAX_UNRUN)])


def _ask_the_other_rules(stepper: WatchedStepper, move: int, length: int) -> None:
    """Studies ask for the card that a move takes, and for scores in mid-game, so those lines count too."""
    if stepper.game.functions.takers:
        ask_rule(stepper.state.game, stepper.pack, Rule.PIECE, move)
    if len(stepper.history) in (0, length // 2):
        with suppress(RuleError):
            ask_rule(stepper.state.game, stepper.pack, Rule.SCORE, stepper.seat)
        stepper.rules.take_failure()


def _shown(entries: Sequence[str], most: int) -> list[str]:
    return [*entries[:most], *[f"and {len(entries) - most} more."] * (len(entries) > most)]
