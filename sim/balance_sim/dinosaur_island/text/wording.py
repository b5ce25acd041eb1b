"""Moves and positions in the rulebook's words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from balance_sim.core.moves import kind_of, option_of, target_of, via_of
from balance_sim.core.stepping import Stepper
from balance_sim.dinosaur_island.pack.packing import deck_rows, goal_rows
from balance_sim.dinosaur_island.rules import gains, market, park, scoring, workers
from balance_sim.dinosaur_island.rules.components import Components, DieFace
from balance_sim.dinosaur_island.rules.moves import (
    Move,
    is_market_move,
    is_research_move,
    is_solo_move,
    is_work_move,
)
from balance_sim.dinosaur_island.rules.perks import dna_discounts
from balance_sim.dinosaur_island.rules.state import Game, Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    NONE,
    Deck,
    Dna,
    Effect,
    Face,
    gives_dna,
    is_colour,
)
from balance_sim.dinosaur_island.text.pieces import meaning, objective_text
from balance_sim.packs.model import Piece
from balance_sim.ruleset import Setup


def face_kind(kind: int) -> str:
    if is_colour(kind):
        return Dna(kind).name.lower()
    return ("wild " if gives_dna(kind) else "") + Face(kind).name.lower()


def face_text(face: DieFace) -> str:
    return f"{face.amount} {face_kind(face.kind)}/{face.pips}"


def _gain(player: Player, kind: int, amount: int) -> str:
    room = player.storage[kind] - player.dna[kind] if is_colour(kind) else amount
    return f"{amount} {face_kind(kind)}" + (f" (room for {room})" if room < amount else "")


def _discount_text(player: Player, deck: int) -> str:
    discounts = zip(("basic", "advanced"), dna_discounts(player, deck), strict=True)
    return "".join(f", with {abs(n)} {name} DNA {'less' if n > 0 else 'more'}" for name, n in discounts if n)


def marked(row: Piece, text: str = "") -> str:
    """A piece's name, with a star if it is a stand-in."""
    return (text or row.label) + ("*" if row.source == "estimated" else "")


def counted(names: Iterable[str]) -> str:
    return ", ".join(name if n == 1 else f"{name} ×{n}" for name, n in Counter(names).items())


class Wording:
    def __init__(self, setup: Setup, record: Components) -> None:
        pack, self.record = setup.pack, record
        self.decks = deck_rows(pack)
        self.objectives = goal_rows(setup)
        self.dice = pack.deck("dice")

    def card(self, deck: int, card: int) -> str:
        return "nothing" if card == NONE else marked(self.decks[deck][card])

    def tile(self, player: Player, space: int) -> str:
        return self.card(Deck.LAB_UPGRADES, player.lab[space])

    def exhibit(self, player: Player, index: int) -> str:
        return self.card(Deck.HERBIVORES, player.exhibits[index].recipe)

    def goal(self, game: Game, index: int) -> str:
        row = self.objectives[game.goals[index].card]
        return marked(row, objective_text(row))

    def die(self, game: Game, index: int) -> str:
        return f"{self.dice[game.dice[index].die].label} ({face_text(game.dice[index].face)})"

    def move(self, game: Game, move: int) -> str:
        """What the seat to move does, told before the move is made."""
        kind = Move(kind_of(move))
        if is_solo_move(kind):
            return self._solo(game, kind, target_of(move))
        if is_research_move(kind):
            return self._research(game, move)
        if is_market_move(kind):
            return self._market(game, kind, target_of(move), option_of(move))
        if is_work_move(kind) or kind == Move.STOP:
            return self._work(game, move)
        if kind == Move.SERVE_FOOD:
            return self._diners(game, park.paying_diners(move))
        return self._owed(game.players[game.seat], kind, target_of(move))

    def _diners(self, game: Game, paying: int) -> str:
        diners = game.players[game.seat].visitors.diners
        everyone = {1: "its one diner", 2: "both its diners"}.get(diners, f"all its {diners} diners")
        if not paying:
            return f"scores {everyone}"
        who = everyone if paying == diners else f"{paying} of its {diners} diners"
        return f"has {who} pay ${game.settings.food_price} in place of scoring"

    def _solo(self, game: Game, kind: Move, index: int) -> str:
        if kind == Move.SCORE_OBJECTIVE:
            return f"scores {game.goals[index].objective.points} for the objective: {self.goal(game, index)}"
        if kind == Move.DROP_OBJECTIVE:
            verb = "discards" if game.round_number else "sets aside"
            return f"{verb} the objective: {self.goal(game, index)}"
        return "scores no further objective"

    def _research(self, game: Game, move: int) -> str:
        kind, target, grade = kind_of(move), target_of(move), option_of(move)
        player, who = game.players[game.seat], f"grade {grade} scientist"
        who = f"a worker as a {who}" if game.question == Question.WORKER_SCIENTIST else f"the {who}"
        match kind:
            case Move.CLAIM_DIE:
                face = game.dice[target].face
                amount = face.amount * (grade if gives_dna(face.kind) else 1)
                money = player.perks[Effect.DIE_MONEY]
                gain = _gain(player, face.kind, amount) + (
                    f", and {meaning(Effect.MONEY, money)}" if money else ""
                )
                return f"claims {self.die(game, target)} with {who}, for {gain}"
            case Move.COLD_STORAGE:
                thrill = 0 if player.turns.cold_storages else player.perks[Effect.STORAGE_EXCITEMENT]
                return f"sends {who} to cold storage" + (
                    f", for {meaning(Effect.EXCITEMENT, thrill)}" if thrill else ""
                )
            case Move.TAKE_RECIPE:
                recipe = self.card(target, game.decks[target].showing[via_of(move)])
                return f"takes the {recipe} recipe with {who}"
            case Move.PASS_SCIENTIST:
                return f"passes with {who}, who will be a worker this round"
            case Move.COPY_DIE:
                return f"copies the die, for {_gain(player, game.claim.kind, game.claim.amount)}"
        return (
            "does not copy the die" if game.question == Question.COPY_DIE else "sends no worker to research"
        )

    def _market(self, game: Game, kind: Move, target: int, option: int) -> str:
        player, record = game.players[game.seat], self.record
        match kind:
            case Move.BUY | Move.BUY_FROM_STACK:
                card, price = market.card_and_price(game, record, kind, target, option)
                where = (
                    f"the ${game.settings.row_prices[option]} row"
                    if kind == Move.BUY
                    else "the face-down stack"
                )
                verb = ("builds", "buys", "hires")[target]
                return f"{verb} {self.card(target, card)} from {where}, for ${price}"
            case Move.BUY_LEVEL_TWO:
                tile = record.level_two[target]
                return f"buys {self.card(Deck.LAB_UPGRADES, tile.tile)} for ${tile.price}"
            case Move.BUY_DNA:
                row = record.rows[option]
                amounts = {"basic": row.basic_dna, "advanced": row.advanced_dna}
                bought = " and ".join(f"{n} {name}" for name, n in amounts.items() if n)
                return f"buys {bought} DNA for ${game.settings.row_prices[option]}"
            case Move.FIRE:
                return f"fires {self.card(Deck.SPECIALISTS, player.specialists[target])}"
            case Move.COVER:
                return f"covers {self.tile(player, target)}"
            case Move.DISCARD:
                card = game.decks[target].showing[game.discard_row]
                return f"discards {self.card(target, card)} from that row"
        return f"passes, and takes ${game.settings.pass_money}"

    def _work(self, game: Game, move: int) -> str:
        player = game.players[game.seat]
        kind, target, space, via = kind_of(move), target_of(move), option_of(move), via_of(move)
        if kind == Move.STOP:
            return f"stops, leaving {player.turns.workers_left} idle"
        record = self.record
        amount, hands = (
            workers.slot_amount(record, player, space, via),
            workers.slot_workers(record, player, via),
        )
        match kind:
            case Move.REFINE:
                pair = record.refinements[target - BASIC_KINDS]
                what = (
                    f"refines {face_kind(pair.first)} and {face_kind(pair.second)} into {face_kind(target)}"
                )
            case Move.CREATE:
                what = f"creates a dinosaur for {self.exhibit(player, target)}"
                what += _discount_text(player, player.exhibits[target].deck)
            case Move.SECURE:
                price = workers.security_price(game.settings, player, amount)
                what = f"raises security to {player.security + 1} for ${price}"
            case Move.ENLARGE:
                price = workers.paddock_price(game.settings, player, player.exhibits[target], amount)
                what = f"{self._enlarges(player, target)} for ${price}"
            case _:
                what = "gains " + meaning(Effect(record.tiles[player.lab[space]].effect), amount)
        where = self.tile(player, via) + ("" if space == via else f", repeating {self.tile(player, space)}")
        return f"{what} ({hands} worker{'s' if hands > 1 else ''} at {where})"

    def _enlarges(self, player: Player, index: int) -> str:
        return f"enlarges the {self.exhibit(player, index)} paddock to {player.exhibits[index].paddock + 1}"

    def _owed(self, player: Player, kind: Move, target: int) -> str:
        match kind:
            case Move.RAISE_STORAGE:
                return f"raises the {face_kind(target)} storage limit to {player.storage[target] + 1}"
            case Move.FREE_PADDOCK:
                return f"{self._enlarges(player, target)}, free"
            case Move.TAKE_BONUS:
                amount = self.record.rules.bonus_dna if target == Effect.BASIC_DNA else 1
                return "takes as a bonus " + meaning(Effect(target), amount)
        return f"{'stores' if kind == Move.GAIN_DNA else 'pays'} 1 {face_kind(target)} DNA"

    def position(self, game: Game, seat: int) -> dict[str, Any]:
        position = self.holdings(game, game.players[seat])
        return {**position, "text": self._position_text(position)}

    def holdings(self, game: Game, player: Player) -> dict[str, Any]:
        exhibits = [player.exhibits[index] for index in range(player.exhibit_count)]
        return {
            "seat": int(player.seat) + 1,
            **{
                name: int(getattr(player, name))
                for name in ("points", "money", "excitement", "threat", "security")
            },
            "score_if_ended": int(scoring.final_score(game, self.record, player)),
            "workers": int(gains.workers(self.record, player)),
            "seats": int(player.seats),
            "free_spaces": int(player.free_spaces),
            "dna": {kind.name.lower(): int(player.dna[kind]) for kind in Dna},
            "storage": {kind.name.lower(): int(player.storage[kind]) for kind in Dna},
            "exhibits": [
                {
                    "recipe": self.exhibit(player, i),
                    "dinosaurs": int(exhibit.dinosaurs),
                    "paddock": int(exhibit.paddock),
                }
                for i, exhibit in enumerate(exhibits)
            ],
            "attractions": [
                self.card(Deck.ATTRACTIONS, player.attractions[i]) for i in range(player.attraction_count)
            ],
            "lab": [self.tile(player, i) for i in range(self.record.lab_spaces) if player.lab[i] != NONE],
            "specialists": [
                self.card(Deck.SPECIALISTS, player.specialists[i]) for i in range(player.specialist_count)
            ],
            "objectives": [self.goal(game, i) for i in range(game.goal_count) if player.claimed[i]],
        }

    def _position_text(self, position: dict[str, Any]) -> str:
        printed = {
            self.card(Deck.LAB_UPGRADES, self.record.printed_lab[i]) for i in range(self.record.lab_spaces)
        }
        holdings = [
            ", ".join(
                f"{exhibit['recipe']} {exhibit['dinosaurs']}/{exhibit['paddock']}"
                for exhibit in position["exhibits"]
            ),
            counted(position["attractions"]),
            counted(tile for tile in position["lab"] if tile not in printed),
            counted(position["specialists"]),
        ]
        dna = ", ".join(f"{kind} {n}/{position['storage'][kind]}" for kind, n in position["dna"].items())
        return (
            "Seat {seat}: {points} VP ({score_if_ended} if scored now), ${money}, "
            "excitement {excitement}, capacity {seats}, threat {threat}, security {security}, "
            "workers {workers}".format(**position)
            + f"\n{dna}\n{' | '.join(filter(None, holdings))}"
        )


def move_texts(setup: Setup, stepper: Stepper, moves: Sequence[int]) -> list[str]:
    words = Wording(setup, stepper.pack)
    return [words.move(stepper.state.game, move) for move in moves]
