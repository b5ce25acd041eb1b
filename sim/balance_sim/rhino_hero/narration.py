"""Tells a game again from its moves, by running the same rules one step at a time."""

import math
from collections.abc import Sequence
from typing import Any

from balance_sim.chance import Stream
from balance_sim.records import copy_record, new_record
from balance_sim.rhino_hero.pack.packing import kind_in, pack_record
from balance_sim.rhino_hero.pack.schema import RoofRow
from balance_sim.rhino_hero.rules import game as verbs
from balance_sim.rhino_hero.rules import scoring, tower
from balance_sim.rhino_hero.rules.state import Action, Chance, Ending, Game, State, symbol_of, walls_of
from balance_sim.rhino_hero.rules.vocabulary import KINDS, Symbol
from balance_sim.ruleset import Passage, Setup

_WALLS = {1: "one wall", 2: "two walls"}


def roof_text(roof: int) -> str:
    symbol = Symbol(symbol_of(roof))
    return f"{'plain' if symbol == Symbol.NONE else symbol.name.lower()}/{walls_of(roof)}"


def explain(row: RoofRow) -> str:
    symbol = "no symbol" if row.symbol == "none" else row.symbol
    return f"{symbol}, {_WALLS[walls_of(kind_in(row))]}"


def narrate(setup: Setup, stream: Stream, moves: Sequence[int]) -> list[Passage]:
    return _Narrator(setup, stream).tell(moves)


class _Narrator:
    def __init__(self, setup: Setup, stream: Stream) -> None:
        self.pack = pack_record(setup)
        self.state, self.chance, self.before = new_record(State), new_record(Chance), new_record(Game)
        self.game = self.state.game
        self.passages = [Passage("Set-up", 0, "set_up")]
        verbs.deal(self.state, self.pack, self.chance, stream)

    def say(self, text: str, **details: Any) -> None:
        self.passages[-1].note(text, **details)

    def tell(self, moves: Sequence[int]) -> list[Passage]:
        self.say(f"The foundation asks for {_WALLS[walls_of(self.game.top)]}.")
        model = "The chances of a collapse come from a model, not from the rules."
        self.say(
            f"A roof reads symbol/walls. {model if self.pack.towers_fall else 'This tower cannot fall.'}"
        )
        if self.pack.start_by_lot:
            self.say(f"The lot falls on seat {self.game.builder + 1}, who starts.")
        self._show_hands()
        for roof in moves:
            self._play_on()
            self._lay(roof)
        self._play_on()
        self._show_hands()
        self._tell_ending()
        return self.passages

    def _play_on(self) -> None:
        game = self.game
        while not verbs.is_over(game) and not verbs.must_choose(game):
            copy_record(self.before, game)
            verbs.step(self.state, self.pack, self.chance)
            self._tell_step(f"Seat {self.before.builder + 1}")

    def _tell_step(self, who: str) -> None:
        game, action = self.game, self.before.action
        if action == Action.DRAW:
            self.passages.append(Passage(f"Storey {game.round_number}", int(game.round_number), "turn"))
            if symbol_of(game.top) == Symbol.DRAW:
                drawn = self.before.pile - game.pile
                self.say(f"{who} draws {drawn} from the pile." if drawn else f"{who} has no roof to draw.")
        elif action == Action.RHINO:
            self.say(
                f"{who} moves the rhino onto the top roof{self._risk(tower.strain(game, self.pack, True))}"
            )
        elif action == Action.WALLS:
            self.say(f"{who} stands {_WALLS[walls_of(game.top)]}{self._risk(game.strain)}")
        elif not verbs.is_over(game):
            self._tell_symbol()
            self._show_hands()

    def _tell_symbol(self) -> None:
        game, symbol = self.game, symbol_of(self.game.top)
        if symbol == Symbol.REVERSE and self.pack.players > 2:
            self.say("Play turns round.")
        elif symbol == Symbol.SKIP:
            skipped = verbs.seat_after(self.before.builder, game.direction, self.pack.players)
            self.say(f"Seat {skipped + 1} is skipped.")
        elif symbol == Symbol.DOUBLE:
            self.say("The builder and the left neighbour hold only doubles, so no second roof is laid.")

    def _lay(self, roof: int) -> None:
        game = self.game
        seat, builder, second = int(game.seat) + 1, int(game.builder) + 1, game.action == Action.SECOND_ROOF
        verbs.lay_roof(self.state, self.pack, self.chance, roof)
        text = f"lays {roof_text(roof)}" + (" as a second roof" if second else "")
        if seat != builder:
            text = (
                f"gives {roof_text(roof)} to seat {builder}, who holds only doubles, to lay as a second roof"
            )
        self.say(f"Seat {seat} {text}{self._risk(game.strain)}", seat=seat, move=roof_text(roof))

    def _risk(self, strain: float) -> str:
        chance = f"{-math.expm1(-strain):.1%}"
        risk = f" (risk {'under 0.1%' if chance == '0.0%' else chance})" if self.pack.towers_fall else ""
        return risk + (", and the tower falls." if self.game.ending == Ending.COLLAPSE else ".")

    def _show_hands(self) -> None:
        for seat in range(self.pack.players):
            held = self.state.hands[seat].roofs
            hand = [roof_text(roof) for roof in range(KINDS) for _ in range(held[roof])]
            text = f"Seat {seat + 1} holds {len(hand)}" + (f": {', '.join(hand)}" if hand else "")
            self.passages[-1].positions.append({"seat": seat + 1, "hand": hand, "text": text})

    def _tell_ending(self) -> None:
        game = self.game
        self.passages.append(Passage("The end", int(game.round_number), "scoring"))
        if game.ending == Ending.COLLAPSE:
            self.say(
                f"Seat {game.builder + 1} toppled the tower, and loses. Fewest roofs win, then most symbols."
            )
        elif game.ending == Ending.LAST_ROOF:
            self.say(f"Seat {game.seat + 1}'s last roof is laid, and the tower stands.")
        else:
            self.say("Too few walls are left for another storey, so everyone wins.")
        for seat in range(self.pack.players):
            share, roofs = scoring.win_share(self.state, self.pack, seat), int(game.hand_sizes[seat])
            outcome = ", and wins" if share == 1 else ", and shares the win" if share else ""
            symbols = scoring.symbols_in(self.state.hands[seat], roofs)
            text = f"Seat {seat + 1} has {roofs} left, {symbols} with a symbol{outcome}."
            self.say(text, seat=seat + 1, roofs_left=roofs, win_share=float(share))
