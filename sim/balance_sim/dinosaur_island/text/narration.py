"""Tells a game as it is played, by running the rules one small step at a time."""

from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.moves import kind_of
from balance_sim.core.passages import Narrator, Passage, Standing, View
from balance_sim.core.play import Verbs
from balance_sim.core.records import as_structure, copy_record, new_structure
from balance_sim.core.stepping import Records
from balance_sim.dinosaur_island.pack.packing import pack_record
from balance_sim.dinosaur_island.rules import game as verbs
from balance_sim.dinosaur_island.rules import park
from balance_sim.dinosaur_island.rules.components import PhaseOrder
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.objectives import claim_objectives
from balance_sim.dinosaur_island.rules.order import order_in_round
from balance_sim.dinosaur_island.rules.perks import refresh_varying_perks
from balance_sim.dinosaur_island.rules.setup import lay_out
from balance_sim.dinosaur_island.rules.state import (
    DISCARDED,
    OPENING,
    Game,
    Phase,
    Player,
    Question,
)
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, MARKET_DECKS, NONE, AttractionKind, Effect
from balance_sim.dinosaur_island.text.ability_narration import AbilityNarrator
from balance_sim.dinosaur_island.text.board import Spectator
from balance_sim.dinosaur_island.text.details import card_details, die_details, move_details
from balance_sim.dinosaur_island.text.pieces import explain, meaning
from balance_sim.dinosaur_island.text.wording import Wording, marked
from balance_sim.ruleset import Setup

_POINT_SOURCES = {
    "start_points": "at the start",
    "visitor_points": "from patrons",
    "eaten_points": "for visitors eaten",
    "exhibit_points": "from exhibits",
    "empty_exhibit_points": "for empty exhibits",
    "attraction_points": "from attractions",
    "objective_points": "from objectives",
    "money_points": "from money",
    "ability_points": "from abilities",
    "final_points": "as a handicap",
}
_UNITS = {
    Move.GAIN_DNA: "stores DNA",
    Move.SPEND_DNA: "pays DNA",
    Move.RAISE_STORAGE: "raises storage limits",
}
_TAKES_A_PIECE = (Move.TAKE_RECIPE, Move.BUY, Move.BUY_FROM_STACK, Move.BUY_LEVEL_TWO)
_AT_THE_GATE = (
    *(Effect.VISITORS, Effect.SEND_BACK, Effect.REDRAWS, Effect.HOOLIGAN_FEE),
    *(Effect.SEATS, Effect.PATRON_SEATS, Effect.CHEF_SEATS),
)


def _thanks_to(player: Player, *effects: Effect) -> str:
    """The perks without which a sum would look wrong."""
    idle = () if player.attraction_kinds[AttractionKind.FOOD] else (Effect.CHEF_SEATS,)
    held = [
        meaning(effect, player.perks[effect])
        for effect in effects
        if player.perks[effect] and effect not in idle
    ]
    return f" In force: {'; '.join(held)}." if held else ""


class IslandNarrator(Narrator):
    def __init__(self, records: Records, game_verbs: Verbs, setup: Setup, with_views: bool) -> None:
        super().__init__(records, game_verbs, as_structure(pack_record(setup)), with_views)
        self.game: Game = self.state.game
        self.words = Wording(setup, self.pack)
        self.twists = setup.pack.deck("twists")
        self.before = new_structure(Game)
        self.claims: set[tuple[int, int]] = set()
        self.abilities = AbilityNarrator(setup, self.state, self.pack)
        self.spectator = Spectator(self.state, self.words, list(self.twists))
        self.earlier = b""  # The next view gets this as the state before it.

    def note(self, text: str, **details: Any) -> None:
        """Tell of an event that the next may join in one step."""
        self.passages[-1].note(text, **details)

    def say(self, text: str, **details: Any) -> None:
        self.note(text, **details)
        self._end_step()

    def _end_step(self, shown: Game | None = None, chooser: int | None = None) -> None:
        """`shown` is the game as this step leaves it, if the rules have already gone further."""
        passage = self.passages[-1]
        if self.with_views and passage.has_open_step:
            board = self.spectator.board(shown or self.spectator.unsealed())
            passage.views[passage.last] = View(board, self._state(), self.earlier, chooser)
            self.earlier = b""

    def _state(self) -> bytes:
        return bytes(self.spectator.unsealed()) if self.with_views else b""  # type: ignore[call-overload]

    def _start(self, stream: Stream) -> None:
        lay_out(self.state, self.pack, self.chance, stream)
        self._tell_set_up()
        self._play_on()

    def _apply(self, move: int) -> None:
        self._make_move(move)
        self._play_on()

    def _make_move(self, move: int) -> None:
        game, kind, passage = self.game, Move(kind_of(move)), self.passages[-1]
        who, details = f"Seat {game.seat + 1}", move_details(self.words, game, move)
        text, made = (
            f"{who} {self.words.move(game, move)}.",
            {"seat": game.seat + 1, "move": kind.name.lower()},
        )
        copy_record(self.before, game)
        self.earlier = self._state()
        verbs.make_move(self.state, self.pack, move)
        if game.question == Question.NOTHING:
            refresh_varying_perks(game, self.pack, game.players[game.seat])
        self.note(text, event="move", number=len(self.history) + 1, **made, **details)
        if kind in _TAKES_A_PIECE:
            passage.pieces[passage.last] = details["card"]
        if kind in _UNITS:
            passage.units[passage.last] = f"{who} {_UNITS[kind]}", details["dna"]
        if kind == Move.SERVE_FOOD:
            self._tell_patrons()
        self._tell_refills()
        self._tell_abilities()
        self._end_step(chooser=game.seat)

    def _tell_refills(self) -> None:
        if bytes(self.before.decks) == bytes(self.game.decks):  # type: ignore[call-overload]
            return
        new = [
            (deck, place, card)
            for deck in range(DECKS)
            for place, card in enumerate(self._showing(self.game, deck))
            if card != NONE and card not in self._showing(self.before, deck)
        ]
        if new:
            self.note(
                f"Turned up: {', '.join(self.words.card(deck, card) for deck, _, card in new)}.",
                event="refill",
                cards=[
                    card_details(self.words, deck, card) | {"row": place + 1} for deck, place, card in new
                ],
            )

    def _showing(self, game: Game, deck: int) -> list[int]:
        places = self.pack.row_count if deck < MARKET_DECKS else self.pack.rules.face_up_recipes
        return [game.decks[deck].showing[place] for place in range(places)]

    def _tell_abilities(self) -> None:
        game = self.game
        for owner, line in self.abilities.acts():
            self.note(line, event="ability", seat=owner)
        # The park keeps the perks that it opens with, and rivals' work is sealed until its phase ends.
        opened = self.before.turn == OPENING
        if opened or (game.phase != Phase.PARK and game.turn != OPENING):
            for seat in range(self.pack.players) if opened else [game.seat]:
                for line in self.abilities.changes_in_force(game.players[seat]):
                    self.note(line, event="ability", seat=seat + 1)

    def _play_on(self) -> None:
        game, before = self.game, self.before
        while game.question == Question.NOTHING and not verbs.is_over(game):
            if game.turn != OPENING:
                self._tell_claims()
            copy_record(before, game)
            verbs.step(self.state, self.pack, self.chance)
            if before.turn == OPENING:
                self._tell_opening()
            elif game.turn == OPENING:
                self._tell_closing()
            elif game.turn > before.turn:
                self._tell_turn(before.turn)
            self._tell_refills()
            self._tell_abilities()
            self._end_step()

    def _tell_set_up(self) -> None:
        game = self.game
        for index in range(game.twist_count):
            twist = self.twists[game.twists[index]]
            self.say(
                f"Plot twist {marked(twist)}: {explain(twist)}.", event="deal", deck="twists", card=twist.id
            )
        for index in range(game.goal_count):
            points = "" if self.pack.solo_rounds else f", for {game.goals[index].objective.points} VP"
            card = self.words.objectives[game.goals[index].card].id
            self.say(
                f"Objective: {self.words.goal(game, index)}{points}.",
                event="deal",
                deck="objectives",
                card=card,
            )
        for seat in range(self.pack.players):
            if self.pack.starts[seat].recipe != NONE:
                recipe = self.words.exhibit(game.players[seat], 1)
                dealt = card_details(
                    self.words, game.players[seat].exhibits[1].deck, game.players[seat].exhibits[1].recipe
                )
                self.say(
                    f"Seat {seat + 1} is dealt the {recipe} recipe.", event="deal", seat=seat + 1, **dealt
                )
        self.say(
            "A star marks a stand-in: an estimate, and not the published piece. A die reads face/threat pips."
        )

    def _tell_opening(self) -> None:
        game, words = self.game, self.words
        phase = Phase(game.phase).name.lower()
        title = f"Round {game.round_number}: {phase.replace('_', '-')}"
        self.passages.append(Passage(title, int(game.round_number), phase))
        if game.phase == Phase.PARK:
            self.earlier = self._state()
        if game.phase == Phase.RESEARCH:
            for deck in range(MARKET_DECKS, DECKS):
                for card in (shown for shown in self._showing(game, deck) if shown != NONE):
                    recipe = words.decks[deck][card]
                    offer = [card_details(words, deck, card)]
                    self.say(
                        f"Recipe on offer: {marked(recipe)}, {explain(recipe)}.", event="offer", cards=offer
                    )
            self._tell_order("Research", game.settings.research_order)
        elif game.phase == Phase.MARKET:
            for row in range(self.pack.row_count):
                cards = {deck: game.decks[deck].showing[row] for deck in range(MARKET_DECKS)}
                names = ", ".join(words.card(deck, card) for deck, card in cards.items())
                self.say(
                    f"The ${game.settings.row_prices[row]} row: {names}.",
                    event="offer",
                    row=row + 1,
                    cards=[card_details(words, deck, card) for deck, card in cards.items() if card != NONE],
                )
            self._tell_order("The market", game.settings.market_order)
        elif game.phase == Phase.CLEAN_UP and self.pack.players > 1:
            order = (str(game.order[place] + 1) for place in range(self.pack.players))
            self.note(f"New turn order: seats {', '.join(order)}.", event="order")

    def _tell_order(self, phase: str, order: int) -> None:
        order = order_in_round(self.game.settings, order, self.game.round_number)
        if order != PhaseOrder.FORWARD:
            self.say(f"{phase} goes in {PhaseOrder(order).name.lower()} order.", event="order")

    def _tell_closing(self) -> None:
        game = self.game
        if self.before.phase == Phase.RESEARCH:
            held = "No die" if game.held_die == NONE else self.words.die(game, game.held_die)
            self.say(f"{held} is held: threat +{game.threat_pips} in the park phase.", event="threat")
        self.passages[-1].positions = [self.words.position(game, seat) for seat in range(self.pack.players)]

    def _tell_turn(self, turn: int) -> None:
        game, players = self.game, self.pack.players
        player = game.players[game.seat]
        if game.phase == Phase.RESEARCH and turn == players:
            self.note(
                f"Rolled: {', '.join(self.words.die(game, index) for index in range(game.die_count))}.",
                event="roll",
                dice=[die_details(self.words, game, index) for index in range(game.die_count)],
            )
            self._tell_automaton()
        elif game.phase == Phase.PARK and turn < players:
            self._tell_gate(player)
        elif game.phase == Phase.PARK:
            if turn == players:
                self._tell_escapes()
            if game.question == Question.NOTHING:
                self._tell_patrons()

    def _tell_automaton(self) -> None:
        game, words = self.game, self.words
        gone = [words.die(game, index) for index in range(game.die_count) if game.dice[index].claimed]
        for deck in range(DECKS):
            was, now = self.before.decks[deck].showing, game.decks[deck].showing
            gone += [words.card(deck, was[row]) for row in range(len(was)) if was[row] != now[row]]
        if gone:
            self.note(f"The automaton removes {', '.join(gone)}.", event="automaton")

    def _tell_gate(self, player: Player) -> None:
        visitors, seat = player.visitors, self.game.seat
        takings = player.money - self.before.players[seat].money
        self.say(
            f"Seat {seat + 1} admits visitors (patrons {visitors.patrons}, hooligans {visitors.hooligans}), "
            f"{'loses' if takings < 0 else 'takes'} ${abs(takings)}, and has capacity for "
            f"{visitors.seated_patrons} of the patrons.{_thanks_to(player, *_AT_THE_GATE)}",
            event="draw",
            seat=seat + 1,
            patrons=int(visitors.patrons),
            hooligans=int(visitors.hooligans),
        )

    def _tell_escapes(self) -> None:
        """The rules do all the escapes at once, so each is done again on a copy, to be shown alone."""
        game, shown = self.game, new_structure(Game)
        copy_record(shown, self.before)
        copy_record(shown.dice, game.dice)
        shown.threat_pips = game.threat_pips
        if self.pack.rules.reroll_threat_die and game.held_die != NONE:
            die = {"die": self.words.dice[game.dice[game.held_die].die].id, "pips": int(game.threat_pips)}
            self.note(f"The held die is rolled again: threat +{game.threat_pips}.", event="roll", dice=[die])
            self._end_step(shown)
        for seat in range(self.pack.players):
            player = game.players[seat]
            eaten, uncovered = player.visitors.eaten, park.uncovered_threat(game, player)
            if uncovered > 0:
                too_few = eaten + player.perks[Effect.RESCUES] < uncovered
                all_there = f", as {'no more are' if eaten else 'nobody is'} there" if too_few else ""
                lost = eaten * self.pack.rules.eaten_penalty
                penalty = f": −{lost} VP" if lost else ""
                self.note(
                    f"Dinosaurs escape from seat {seat + 1}'s park "
                    f"(threat {player.threat} + {game.threat_pips} "
                    f"against security {player.security + player.perks[Effect.GUARDS]}) "
                    f"and eat {eaten or 'nobody'}{all_there}{penalty}."
                    f"{_thanks_to(player, Effect.GUARDS, Effect.RESCUES)}",
                    event="escape",
                    seat=seat + 1,
                    eaten=int(eaten),
                )
                park.escape(shown, self.pack, shown.players[seat])
                self._end_step(shown)

    def _tell_patrons(self) -> None:
        seat, penalty = self.game.seat, self.pack.rules.eaten_penalty
        now, then = self.game.players[seat], self.before.players[seat]
        points = now.points - then.points + (now.eaten - then.eaten) * penalty
        text = f"Seat {seat + 1} scores {points} VP from its patrons.{_thanks_to(then, Effect.DOUBLING)}"
        self.note(text, event="patrons", seat=seat + 1, points=int(points))

    def _tell_claims(self) -> None:
        """The rules' next step would claim and go straight on to another seat, so the claims come first."""
        if self.pack.solo_rounds:
            return
        seat, player = self.game.seat, self.game.players[self.game.seat]
        claim_objectives(self.game, player)
        for index in range(self.game.goal_count):
            if player.claimed[index] and (seat, index) not in self.claims:
                self.claims.add((seat, index))
                self.note(
                    f"Seat {seat + 1} claims the objective: {self.words.goal(self.game, index)}.",
                    event="claim",
                    seat=seat + 1,
                    card=self.words.objectives[self.game.goals[index].card].id,
                )
        self._end_step()

    def _tell_ending(self) -> None:
        result = self.result()
        self.passages.append(Passage("Final scoring", int(result.rounds), "scoring"))
        reason = "the round limit is reached" if result.reached_limit else "enough objectives are claimed"
        if self.pack.solo_rounds:
            goals = (self.game.goals[index] for index in range(self.game.goal_count))
            discarded = any(goal.claimed_round == DISCARDED for goal in goals)
            cause = "an objective was discarded" if discarded else "the objectives ran out early"
            reason = f"the bonus is lost, since {cause}" if self.game.bonus_lost else "the bonus is earned"
        self.say(f"The game ends after round {result.rounds}: {reason}.", event="end")
        for seat in range(self.pack.players):
            for line in self.abilities.final_scoring(self.game.players[seat]):
                self.say(line, event="ability", seat=seat + 1)
        standings = []
        for seat in range(self.pack.players):
            row = result.seats[seat]
            parts = (
                f"{getattr(row, name)} {label}"
                for name, label in _POINT_SOURCES.items()
                if getattr(row, name)
            )
            outcome = " and wins" if row.win_share == 1 else " and shares the win" if row.win_share else ""
            outcome = outcome if self.pack.players > 1 else ""
            self.say(
                f"Seat {seat + 1} scores {row.score} VP{outcome}: {', '.join(parts)}; ${row.money} left.",
                event="score",
                seat=seat + 1,
                score=int(row.score),
                win_share=float(row.win_share),
            )
            rank = row.score, row.money
            standings.append(Standing(seat + 1, row.win_share, rank, f"{row.score} VP", f"${row.money} left"))
        self.passages[-1].conclude(standings, "money breaks the tie")
