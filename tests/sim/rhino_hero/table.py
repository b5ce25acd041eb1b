"""Hand-built positions of Rhino Hero. A roof is written `symbol/walls`, and seats count from 1."""

import math

import numpy as np

from balance_sim.core.moves import Moves
from balance_sim.core.records import clear_record, new_record
from balance_sim.rhino_hero.narration import roof_text
from balance_sim.rhino_hero.pack.packing import pack_record
from balance_sim.rhino_hero.rules import game as scoring
from balance_sim.rhino_hero.rules import game as verbs
from balance_sim.rhino_hero.rules.state import KINDS, Chance, Ending, Result, State
from tests.playing import scenario

ROOFS = {roof_text(roof): roof for roof in range(KINDS)}
SPARE = "plain/2 plain/2 plain/2"
_AMPLE = 1000.0  # endurance


def only(**copies):
    """The changes that leave just these roofs in the deck."""
    ids = (name.replace("/", "_") for name in ROOFS)
    return [f"roofs.{each}.copies={copies.get(each, 0)}" for each in ids]


class Table:
    """Seat 1 is about to start its turn, with `built` storeys up and a tower that stands until told."""

    def __init__(self, *hands, top=None, pile="", built=0, changes=(), **facts):
        self.scenario = scenario(len(hands), game="rhino-hero", changes=changes, hand=1)
        self.pack = pack_record(self.scenario.setup)
        self.state, self.chance = new_record(State), new_record(Chance)
        self.game = game = self.state.game
        verbs.deal(self.state, self.pack, self.chance, np.uint64(1))
        clear_record(self.state.hands)
        for seat, hand in enumerate(hands):
            game.hand_sizes[seat] = len(hand.split())
            for roof in hand.split():
                self.state.hands[seat].roofs[ROOFS[roof]] += 1
        game.pile = len(pile.split())
        for place, roof in enumerate(reversed(pile.split())):
            self.chance.order[place] = list(self.pack.roofs).index(ROOFS[roof])
        game.top, game.round_number = ROOFS[top] if top else game.top, built + 1
        for name, value in facts.items():
            game[name] = value
        self.chance.endurance = _AMPLE

    def start(self):
        verbs.play_on(self.state, self.pack, self.chance)
        return self

    def lay(self, *roofs):
        self.start()
        for roof in roofs:
            assert roof in self.moves()
            verbs.apply(self.state, self.pack, self.chance, ROOFS[roof])
        return self

    def doom(self):
        """The next action brings the tower down."""
        self.chance.endurance = 0
        return self

    def risk_of_turn(self, *roofs):
        """The chance that the tower would have fallen on this one turn."""
        self.start()
        for roof in roofs:
            verbs.lay_roof(self.state, self.pack, self.chance, ROOFS[roof])
        return -math.expm1(self.chance.endurance - _AMPLE)

    def legal(self):
        moves = new_record(Moves)
        verbs.legal_moves(self.game, self.pack, moves)
        return moves

    def moves(self):
        moves = self.legal()
        return [roof_text(roof) for roof in moves.codes[: moves.count]]

    def hand(self, seat):
        held = self.state.hands[seat - 1].roofs
        return " ".join(name for name, roof in ROOFS.items() for _ in range(held[roof]))

    @property
    def to_move(self):
        return self.game.seat + 1

    @property
    def result(self):
        row = new_record(Result)
        scoring.result(self.state, self.pack, row)
        return row

    @property
    def outcome(self):
        shares = self.result.seats["win_share"][: self.pack.players]
        return Ending(self.game.ending).name.lower(), shares.tolist()
