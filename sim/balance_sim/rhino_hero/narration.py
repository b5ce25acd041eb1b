"""Rhino Hero in words: its moves, what a seat sees, and a narrator that tells each small step."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.passages import Board, Narrator, Passage, Standing, View
from balance_sim.core.play import Verbs
from balance_sim.core.records import Array, as_structure, copy_record, new_structure
from balance_sim.core.stepping import Records, Stepper
from balance_sim.rhino_hero.pack.packing import kind_in, pack_record, pieces
from balance_sim.rhino_hero.pack.schema import RoofRow
from balance_sim.rhino_hero.rules import game as verbs
from balance_sim.rhino_hero.rules.game import strain, symbols_in, win_share
from balance_sim.rhino_hero.rules.state import (
    KINDS,
    Action,
    Ending,
    Game,
    Symbol,
    symbol_of,
    walls_of,
)
from balance_sim.ruleset import Setup

_WALLS = {1: "one wall", 2: "two walls"}


def roof_text(roof: int) -> str:
    symbol = Symbol(symbol_of(roof))
    return f"{'plain' if symbol == Symbol.NONE else symbol.name.lower()}/{walls_of(roof)}"


def explain(row: RoofRow) -> str:
    symbol = "no symbol" if row.symbol == "none" else row.symbol
    return f"{symbol}, {_WALLS[walls_of(kind_in(row))]}"


def move_texts(setup: Setup, stepper: Stepper, roofs: Sequence[int]) -> list[str]:
    return [f"lays {roof_text(roof)}" for roof in roofs]


def observation(setup: Setup, stepper: Stepper, seat: int) -> dict[str, Any]:
    """A seat sees its own roofs, and only counts those of its rivals and of the pile."""
    game: Game = stepper.state.game
    return {
        "hand": list(map(roof_text, _roofs_in(stepper.state.hands[seat].roofs))),
        "hand_sizes": [game.hand_sizes[owner] for owner in range(setup.players)],
        "builder": game.builder + 1,
        "direction": game.direction,
        "top": roof_text(game.top),
        "laid": list(map(roof_text, _roofs_in(game.laid))),
        "walls_left": game.walls_left,
        "one_wall_storeys": game.one_wall_storeys,
        "storeys_under_rhino": game.under_rhino,
        "pile": game.pile,
    }


def _roofs_in(counts: Array[int]) -> list[int]:
    return [roof for roof in range(KINDS) for _ in range(counts[roof])]


class RhinoNarrator(Narrator):
    def __init__(self, records: Records, game_verbs: Verbs, setup: Setup, with_views: bool) -> None:
        super().__init__(records, game_verbs, as_structure(pack_record(setup)), with_views)
        self.game: Game = self.state.game
        self.before = new_structure(Game)
        self.ids = {kind_in(row): row.id for _, row in pieces(setup.pack)}
        self.actions: list[dict[str, Any]] = []  # These actions have been done to the tower so far.

    def say(self, text: str, **details: Any) -> None:
        passage = self.passages[-1]
        passage.note(text, **details)
        if self.with_views:
            passage.views[passage.last] = View(self._board(), bytes(self.state))

    def _board(self) -> Board:
        hands = {
            f"hand {seat + 1}": list(map(roof_text, self._hand(seat))) for seat in range(self.pack.players)
        }
        supply = {"walls": int(self.game.walls_left), "pile": int(self.game.pile)}
        return {"tower": list(self.actions), "supply": supply, **hands}

    def _hand(self, seat: int) -> list[int]:
        return _roofs_in(self.state.hands[seat].roofs)

    def _act(self, text: str, action: str, builder: int, strain: float, **details: Any) -> None:
        """Tell of something that is done to the tower, with its risk."""
        risk = -math.expm1(-strain) if self.pack.towers_fall else 0.0
        fell = bool(self.game.ending == Ending.COLLAPSE)
        done = {
            "action": action,
            "builder": int(builder) + 1,
            "risk": round(risk, 6),
            "fell": fell,
            **details,
        }
        self.actions.append({**done, "storey": self.passages[-1].round})
        chance = "under 0.1%" if f"{risk:.1%}" == "0.0%" else f"{risk:.1%}"
        text += f" (risk {chance})" if self.pack.towers_fall else ""
        self.say(
            text + (", and the tower falls." if fell else "."),
            **{"event": "build", "seat": int(builder) + 1} | done,
        )

    def _start(self, stream: Stream) -> None:
        verbs.deal(self.state, self.pack, self.chance, stream)
        self.say(f"The foundation asks for {_WALLS[walls_of(self.game.top)]}.")
        model = "The chances of a collapse come from a model, not from the rules."
        self.say(
            f"A roof reads symbol/walls. {model if self.pack.towers_fall else 'This tower cannot fall.'}"
        )
        if self.pack.start_by_lot:
            self.say(f"The lot falls on seat {self.game.builder + 1}, who starts.")
        self._show_hands()
        self._play_on()

    def _apply(self, move: int) -> None:
        self._lay(move)
        self._play_on()

    def _play_on(self) -> None:
        game = self.game
        while not verbs.is_over(game) and not verbs.must_choose(game):
            copy_record(self.before, game)
            held = Counter(self._hand(game.builder))
            verbs.step(self.state, self.pack, self.chance)
            self._tell_step(list((Counter(self._hand(self.before.builder)) - held).elements()))
        if not verbs.is_over(game):
            copy_record(game.hand, self.state.hands[game.seat])

    def _tell_step(self, drawn: Sequence[int]) -> None:
        game, action, builder = self.game, self.before.action, int(self.before.builder)
        who, walls = f"Seat {builder + 1}", int(walls_of(game.top))
        if action == Action.DRAW:
            self.passages.append(Passage(f"Storey {game.round_number}", int(game.round_number), "turn"))
            if symbol_of(game.top) == Symbol.DRAW:
                text = (
                    f"draws {', '.join(map(roof_text, drawn))} from the pile"
                    if drawn
                    else "has no roof to draw"
                )
                self.say(
                    f"{who} {text}.", event="draw", seat=builder + 1, cards=[self.ids[roof] for roof in drawn]
                )
        elif action == Action.RHINO:
            self._act(
                f"{who} moves the rhino onto the top roof",
                "rhino",
                builder,
                strain(game, self.pack, True),
            )
        elif action == Action.WALLS:
            self._act(f"{who} stands {_WALLS[walls]}", "walls", builder, game.strain, walls=walls)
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
        made = {
            "event": "move",
            "number": len(self.history) + 1,
            "seat": seat,
            "move": roof_text(roof),
            "card": self.ids[roof],
        }
        self._act(f"Seat {seat} {text}", "roof", builder - 1, game.strain, **made)

    def _show_hands(self) -> None:
        for seat in range(self.pack.players):
            hand = list(map(roof_text, self._hand(seat)))
            text = f"Seat {seat + 1} holds {len(hand)}" + (f": {', '.join(hand)}" if hand else "")
            self.passages[-1].positions.append(
                {
                    "seat": seat + 1,
                    "hand": hand,
                    "cards": [self.ids[roof] for roof in self._hand(seat)],
                    "text": text,
                }
            )

    def _tell_ending(self) -> None:
        game = self.game
        self._show_hands()
        self.passages.append(Passage("The end", int(game.round_number), "scoring"))
        if game.ending == Ending.COLLAPSE:
            self.say(
                f"Seat {game.builder + 1} toppled the tower, and loses. Fewest roofs win, then most symbols."
            )
        elif game.ending == Ending.LAST_ROOF:
            self.say(f"Seat {game.seat + 1}'s last roof is laid, and the tower stands.")
        else:
            self.say("Too few walls are left for another storey, so everyone wins.")
        standings = []
        for seat in range(self.pack.players):
            share, roofs = win_share(self.state, self.pack, seat), int(game.hand_sizes[seat])
            outcome = ", and wins" if share == 1 else ", and shares the win" if share else ""
            symbols = symbols_in(self.state.hands[seat], roofs)
            text = f"Seat {seat + 1} has {roofs} left, {symbols} with a symbol{outcome}."
            self.say(text, seat=seat + 1, roofs_left=roofs, win_share=float(share))
            standings.append(self._standing(seat, float(share), roofs, int(symbols)))
        self.passages[-1].conclude(standings, "symbols break the tie")

    def _standing(self, seat: int, share: float, roofs: int, symbols: int) -> Standing:
        left = f"{roofs or 'no'} roof{'' if roofs == 1 else 's'} left"
        if self.game.ending == Ending.WALLS_USED:
            return Standing(seat + 1, share, (0, 0), left)
        if self.game.ending == Ending.COLLAPSE and seat == self.game.builder:
            return Standing(seat + 1, share, (-math.inf, 0), f"{left}, and toppled the tower")
        return Standing(seat + 1, share, (-roofs, symbols), left, f"{symbols} with a symbol" if roofs else "")
