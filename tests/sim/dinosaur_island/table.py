"""A position built by hand, and driven by card ids and move names through the engine's verbs.

Play pauses at the end of each phase, so that a test can look before the next one changes things.
"""

from functools import cache
from unittest.mock import patch

import numpy as np

from balance_sim.core.chance import game_stream
from balance_sim.core.moves import Moves, encode, kind_of, option_of, target_of, via_of
from balance_sim.core.records import copy_record, new_record
from balance_sim.dinosaur_island.pack.packing import deck_rows
from balance_sim.dinosaur_island.rules import game as verbs
from balance_sim.dinosaur_island.rules import park
from balance_sim.dinosaur_island.rules.components import face_up
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import OPENING, Chance, Phase, Place, Question, Result, State
from balance_sim.dinosaur_island.rules.vocabulary import MARKET_DECKS, NONE, Deck, Dna, Effect, Face
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.packs.loading import change_pack, load_pack
from balance_sim.ruleset import Setup

LETTERS = "BPUGRO"  # blue, pink, purple, green, red, orange
FACES = dict(zip(LETTERS, Dna, strict=True)) | {
    "b": Face.BASIC,
    "a": Face.ADVANCED,
    "worker": Face.WORKER,
    "paddock": Face.PADDOCK,
}
START = "starting_exhibit"
CHEAPEST_ROW = 2
# Few tests come near these, so that a game does not end by accident.
FAR_GOALS = ("large_carnivores_long", "full_paddocks_long", "species_long")

SHIPPED = load_pack(RULESET.schema)


def face(text):
    """`2P/1` or `worker/1` as kind, amount and pips."""
    shown, pips = text.split("/")
    return FACES[shown.lstrip("123")], int(shown[0]) if shown[0].isdigit() else 1, int(pips)


DEFAULTS = {"objectives": None, "twists": None}


def stream(seed):
    return game_stream(np.uint64(seed), 1)


@cache
def packed(players, twists="none", length="long", changes=()):
    pack = change_pack(RULESET.schema, SHIPPED, changes)
    options = {"objectives": length, "twists": twists} if players > 1 else DEFAULTS | {"twists": twists}
    setup = RULESET.resolve(Setup(players, pack, options))
    return pack, RULESET.pack_record(setup)


@cache
def _dealt(options, seed):
    state, chance = new_record(State), new_record(Chance)
    verbs.new_game(state, packed(*options)[1], chance, stream(seed))
    return state, chance


class Table:
    """A new game at its first choice. Seats count from 0, and `me` is seat 0."""

    def __init__(self, players=2, twists="none", length="long", changes=(), seed=1, goals=FAR_GOALS):
        options = (players, twists, length, tuple(changes))
        self.rows, self.pack = packed(*options)
        self.state, self.chance = new_record(State), new_record(Chance)
        for own, dealt in zip((self.state, self.chance), _dealt(options, seed), strict=True):
            copy_record(own, dealt)
        self.game = self.state.game
        self.players = [self.game.players[seat] for seat in range(players)]
        self.me, self.rival = self.game.players[0], self.game.players[1]
        self.ids = [[row.id for row in rows] for rows in deck_rows(self.rows)]
        if goals:
            self._set_goals(goals)

    # Playing.

    def moves(self, verb=""):
        """The names of the legal moves that start with `verb`."""
        return {name for name in self.named_moves() if name.startswith(verb)}

    def named_moves(self):
        moves = new_record(Moves)
        verbs.legal_moves(self.game, self.pack, moves)
        return {self._name(move): move for move in moves.codes[: moves.count].tolist()}

    def play(self, *names):
        for name in names:
            assert self.asking, f"the phase ended before '{name}'"
            legal = self.named_moves()
            assert name in legal, f"'{name}' is not among {sorted(legal)}"
            verbs.make_move(self.state, self.pack, legal[name])
            self._play_on()
        return self

    def begin(self, phase):
        """Jump to the start of a phase. Research starts the next round."""
        self.game.phase, self.game.turn, self.game.question = phase, OPENING, Question.NOTHING
        self._play_on()
        return self

    def finish(self):
        """Everyone passes, stops or declines until the phase ends."""
        while self.asking:
            legal = self.named_moves()
            idle = [name for name in legal if name.startswith(("pass", "stop", "decline", "serve 0"))]
            verbs.make_move(self.state, self.pack, legal[idle[0]])
            self._play_on()
        return self

    def next_round(self):
        return self.begin(Phase.CLEAN_UP).begin(Phase.RESEARCH)

    def work(self, *names):
        """A worker phase in which seat 0 makes these moves, and then everyone stops."""
        return self.begin(Phase.WORKERS).play(*names).finish()

    def park(self, patrons=0, hooligans=0, threat=0):
        """A park phase in which seat 0 draws the whole bag, with `threat` more than its security."""
        self.fill_bag(patrons, hooligans, draw=patrons + hooligans)
        self.me.threat = self.me.security + threat
        return self.begin(Phase.PARK)

    def park_drawing(self, bag, excitement):
        """A park phase in which seat 0 meets the patrons (P) and hooligans (H) of `bag` in that order."""
        self.fill_bag(bag.count("P"), bag.count("H"), draw=excitement)
        visitors = iter(bag)

        def below(_stream, _index, bound):
            """The bag's hooligans have the low numbers."""
            return 0 if next(visitors) == "H" else bound - 1

        with patch.object(park, "below", below):
            return self.begin(Phase.PARK)

    def result(self):
        row = new_record(Result)
        RULESET.verbs.result(self.state, self.pack, row)
        return row

    @property
    def asking(self):
        return self.game.question != Question.NOTHING

    def _play_on(self):
        phase = self.game.phase
        while not self.asking and self.game.phase == phase:
            verbs.step(self.state, self.pack, self.chance)

    # Arranging.

    def fill_bag(self, patrons, hooligans, draw):
        """Only seat 0 will draw, and no held die adds to the threat."""
        self.game.bag_patrons, self.game.bag_hooligans, self.game.threat_pips = patrons, hooligans, 0
        for seat, player in enumerate(self.players):
            player.excitement = draw if seat == 0 else 0
        return self

    def roll(self, *faces):
        """Turn the first dice to these faces, and the rest to one blue without pips."""
        for index in range(self.game.die_count):
            rolled = self.game.dice[index].face
            rolled.kind, rolled.amount, rolled.pips = face(faces[index] if index < len(faces) else "1B/0")
        return self

    def store(self, letters, seat=0, limit=None):
        """Set the DNA that a player holds, and perhaps every storage limit."""
        self.players[seat].dna[:] = [letters.count(letter) for letter in LETTERS]
        if limit is not None:
            self.players[seat].storage[:] = limit
        return self

    def show(self, card_id, price=CHEAPEST_ROW):
        """Put a card in a market row, or on top of its stack of recipes. What lay there leaves the game."""
        deck, card = self._find(card_id)
        cards, row = self.game.decks[deck], price - CHEAPEST_ROW
        cards.in_stack -= cards.place[card] == Place.STACK
        cards.showing[cards.showing == card] = NONE
        if cards.showing[row] != NONE:
            cards.place[cards.showing[row]] = Place.BOX
        cards.showing[row], cards.place[card] = card, Place.SHOWING
        return self

    def lay_out(self, *card_ids):
        """Fill the market's rows of one kind, from the cheapest."""
        for price, card_id in enumerate(card_ids, CHEAPEST_ROW):
            self.show(card_id, price)
        return self

    def stack(self, card_id):
        """See that a card is face down in its stack."""
        deck, card = self._find(card_id)
        cards = self.game.decks[deck]
        cards.in_stack += cards.place[card] != Place.STACK
        cards.showing[cards.showing == card] = NONE
        cards.place[card] = Place.STACK
        self.chance.stacks[deck].drawn = 0
        return self

    def buy(self, card_id, price=CHEAPEST_ROW):
        return self.show(card_id, price).play(f"buy {card_id} ${price}")

    def give(self, *card_ids, seat=0):
        """Hand a player cards or recipes, free and out of turn, by the move that buys them."""
        for card_id in card_ids:
            self.show(card_id)
            deck = next(deck for deck in Deck if card_id in self.showing(deck))
            if deck < MARKET_DECKS:
                self._force(seat, Phase.MARKET, Question.MARKET, encode(Move.BUY, deck, 0, 0))
            else:
                self._force(seat, Phase.RESEARCH, Question.SCIENTIST, encode(Move.TAKE_RECIPE, deck, 3, 0))
        return self

    def breed(self, recipe, count=1, paddock=None, seat=0):
        """Add dinosaurs, free, with their exhibit if need be. Unless told, the paddock just holds them."""
        player = self.players[seat]
        if recipe not in self.exhibits(seat):
            self.give(recipe, seat=seat)
        index = list(self.exhibits(seat)).index(recipe)
        space = next(at for at, tile in enumerate(self.lab(seat)) if tile.startswith("dino_research"))
        exhibit = player.exhibits[index]
        exhibit.paddock = paddock or max(1, exhibit.dinosaurs + count)
        for _ in range(count):
            self._force(seat, Phase.WORKERS, Question.WORK, encode(Move.CREATE, index, space, space))
            player.owed.spend_basic = 0
        return self

    def _force(self, seat, phase, question, move):
        game, player = self.game, self.players[seat]
        where = game.phase, game.seat, game.question
        kept = player.money, player.dna.copy(), player.turns.copy()
        game.phase, game.seat, game.question = phase, seat, question
        verbs.make_move(self.state, self.pack, move)
        assert not self.asking, "the gift needs a choice; buy it in the market"
        game.phase, game.seat, game.question = where
        game.event.times = 0  # a gift is no event
        player.money, player.dna, player.turns = kept

    def _find(self, card_id):
        for deck in Deck:
            for card, each in enumerate(self.ids[deck]):
                belongs = each == card_id and (deck < MARKET_DECKS or self.pack.recipes[card].deck == deck)
                if belongs and self.game.decks[deck].place[card] != Place.TAKEN:
                    return deck, card
        raise KeyError(card_id)

    def _set_goals(self, goal_ids):
        ids = [row.id for row in self.rows.deck("objectives")]
        self.game.goal_count = len(goal_ids)
        for index, goal_id in enumerate(goal_ids):
            goal = self.game.goals[index]
            goal.card = ids.index(goal_id)
            copy_record(goal.objective, self.pack.objectives[goal.card])

    # Looking.

    def dna(self, seat=0):
        return "".join(letter * held for letter, held in zip(LETTERS, self.players[seat].dna, strict=True))

    def showing(self, deck):
        return self._named(deck, self.game.decks[deck].showing[: face_up(self.pack, deck)])

    def cards_in(self, deck, place):
        return self._named(deck, np.flatnonzero(self.game.decks[deck].place == place))

    def lab(self, seat=0):
        return self._named(Deck.LAB_UPGRADES, self.players[seat].lab[: self.pack.lab_spaces])

    def specialists(self, seat=0):
        player = self.players[seat]
        return self._named(Deck.SPECIALISTS, player.specialists[: player.specialist_count])

    def attractions(self):
        return self._named(Deck.ATTRACTIONS, self.me.attractions[: self.me.attraction_count])

    def exhibits(self, seat=0):
        """Dinosaurs and paddock size, by recipe."""
        player = self.players[seat]
        exhibits = player.exhibits[: player.exhibit_count]
        return {
            self.ids[Deck.HERBIVORES][exhibit.recipe]: (exhibit.dinosaurs, exhibit.paddock)
            for exhibit in exhibits
        }

    def workers(self):
        """How many seat 0 has to place. This jumps to the worker phase."""
        self.begin(Phase.WORKERS)
        while self.game.seat != 0:
            self.play("stop")
        return self.me.turns.workers_left

    def _named(self, deck, cards):
        return [None if card == NONE else self.ids[deck][card] for card in cards]

    def _name(self, move):
        kind, target, option, via = Move(kind_of(move)), target_of(move), option_of(move), via_of(move)
        if kind == Move.TAKE_RECIPE:
            return f"recipe {_shown(self, target, via)} by {option}"
        name = _NAMES[kind](self, target, option)
        if Move.REFINE <= kind <= Move.USE_TILE and via != option:
            name += f" via {_tile(self, via)}"
        return name


def _tile(table, space):
    return table.ids[Deck.LAB_UPGRADES][table.players[table.game.seat].lab[space]]


def _exhibit(table, index):
    return table.ids[Deck.HERBIVORES][table.players[table.game.seat].exhibits[index].recipe]


def _shown(table, deck, row):
    return table.ids[deck][table.game.decks[deck].showing[row]]


_NAMES = {
    Move.CLAIM_DIE: lambda t, die, grade: f"die {die} by {grade}",
    Move.COLD_STORAGE: lambda t, _, grade: f"storage by {grade}",
    Move.PASS_SCIENTIST: lambda t, _, grade: f"pass by {grade}",
    Move.COPY_DIE: lambda *_: "copy",
    Move.DECLINE: lambda *_: "decline",
    Move.BUY: lambda t, deck, row: f"buy {_shown(t, deck, row)} ${row + CHEAPEST_ROW}",
    Move.BUY_FROM_STACK: lambda t, deck, card: f"stack {t.ids[deck][card]}",
    Move.BUY_LEVEL_TWO: lambda t, index, _: f"level {t.ids[Deck.LAB_UPGRADES][t.pack.level_two[index].tile]}",
    Move.BUY_DNA: lambda t, _, row: f"dna ${row + CHEAPEST_ROW}",
    Move.PASS_MARKET: lambda *_: "pass",
    Move.FIRE: lambda t, index, _: f"fire {t.specialists(t.game.seat)[index]}",
    Move.COVER: lambda t, space, _: f"cover {_tile(t, space)}",
    Move.DISCARD: lambda t, deck, _: f"discard {Deck(deck).name.lower()}",
    Move.REFINE: lambda t, kind, _: f"refine {LETTERS[kind]}",
    Move.CREATE: lambda t, index, _: f"create {_exhibit(t, index)}",
    Move.SECURE: lambda t, _, space: f"secure at {_tile(t, space)}",
    Move.ENLARGE: lambda t, index, space: f"enlarge {_exhibit(t, index)} at {_tile(t, space)}",
    Move.USE_TILE: lambda t, _, space: f"use {_tile(t, space)}",
    Move.STOP: lambda *_: "stop",
    Move.SERVE_FOOD: lambda t, low, high: f"serve {park.paying_diners(encode(0, low, high, 0))}",
    Move.RAISE_STORAGE: lambda t, kind, _: f"raise {LETTERS[kind]}",
    Move.FREE_PADDOCK: lambda t, index, _: f"paddock {_exhibit(t, index)}",
    Move.TAKE_BONUS: lambda t, effect, _: f"bonus {Effect(effect).name.lower()}",
    Move.GAIN_DNA: lambda t, kind, _: f"gain {LETTERS[kind]}",
    Move.SPEND_DNA: lambda t, kind, _: f"spend {LETTERS[kind]}",
    Move.SCORE_OBJECTIVE: lambda t, index, _: f"score {index}",
    Move.DROP_OBJECTIVE: lambda t, index, _: f"drop {index}",
    Move.STOP_SCORING: lambda *_: "stop scoring",
}
