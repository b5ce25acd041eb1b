"""A move's details as fields, for programs that read a replay. Cards are by id."""

from typing import Any

from balance_sim.core.moves import kind_of, option_of, target_of, via_of
from balance_sim.dinosaur_island.rules import market, park, workers
from balance_sim.dinosaur_island.rules.moves import Move, is_research_move, is_solo_move, is_work_move
from balance_sim.dinosaur_island.rules.state import Game
from balance_sim.dinosaur_island.rules.vocabulary import Deck, Effect
from balance_sim.dinosaur_island.text.wording import Wording, face_kind

Details = dict[str, Any]


def card_details(words: Wording, deck: int, card: int) -> Details:
    return {"deck": Deck(deck).name.lower(), "card": words.decks[deck][card].id}


def die_details(words: Wording, game: Game, index: int) -> Details:
    die = game.dice[index]
    face = {"face": face_kind(die.face.kind), "amount": int(die.face.amount), "pips": int(die.face.pips)}
    return {"die": words.dice[die.die].id, **face}


def move_details(words: Wording, game: Game, move: int) -> Details:
    """The details of a move, read from the game before the move is made."""
    kind, target = Move(kind_of(move)), target_of(move)
    if is_solo_move(kind):
        return {} if kind == Move.STOP_SCORING else {"card": words.objectives[game.goals[target].card].id}
    if is_research_move(kind):
        return _research(words, game, move)
    if is_work_move(kind):
        return _work(words, game, move)
    match kind:
        case Move.SERVE_FOOD:
            return {"paying": int(park.paying_diners(move))}
        case Move.RAISE_STORAGE | Move.GAIN_DNA | Move.SPEND_DNA:
            return {"dna": face_kind(target)}
        case Move.FREE_PADDOCK:
            return _exhibit(words, game, target)
        case Move.TAKE_BONUS:
            return {"bonus": Effect(target).name.lower()}
    return _market(words, game, move)


def _research(words: Wording, game: Game, move: int) -> Details:
    kind, target, grade = kind_of(move), target_of(move), {"grade": option_of(move)}
    match kind:
        case Move.CLAIM_DIE:
            return grade | die_details(words, game, target)
        case Move.TAKE_RECIPE:
            return grade | card_details(words, target, game.decks[target].showing[via_of(move)])
        case Move.COPY_DIE:
            return {"face": face_kind(game.claim.kind), "amount": int(game.claim.amount)}
    return {} if kind == Move.DECLINE else grade


def _market(words: Wording, game: Game, move: int) -> Details:
    kind, target, option, player = kind_of(move), target_of(move), option_of(move), game.players[game.seat]
    match kind:
        case Move.BUY | Move.BUY_FROM_STACK:
            card, price = market.card_and_price(game, words.record, kind, target, option)
            row = option + 1 if kind == Move.BUY else None
            return card_details(words, target, card) | {"row": row, "price": int(price)}
        case Move.BUY_LEVEL_TWO:
            tile = words.record.level_two[target]
            return card_details(words, Deck.LAB_UPGRADES, tile.tile) | {"price": int(tile.price)}
        case Move.BUY_DNA:
            return {"row": option + 1, "price": int(game.settings.row_prices[option])}
        case Move.FIRE:
            return card_details(words, Deck.SPECIALISTS, player.specialists[target])
        case Move.COVER:
            return card_details(words, Deck.LAB_UPGRADES, player.lab[target])
        case Move.DISCARD:
            return card_details(words, target, game.decks[target].showing[game.discard_row])
    return {}


def _work(words: Wording, game: Game, move: int) -> Details:
    kind, target, via, player = kind_of(move), target_of(move), via_of(move), game.players[game.seat]
    amount = workers.slot_amount(words.record, player, option_of(move), via)
    details: Details = {
        "tile": words.decks[Deck.LAB_UPGRADES][player.lab[via]].id,
        "workers": int(workers.slot_workers(words.record, player, via)),
    }
    if kind == Move.REFINE:
        details["dna"] = face_kind(target)
    if kind in (Move.CREATE, Move.ENLARGE):
        details |= _exhibit(words, game, target)
    if kind == Move.SECURE:
        details["price"] = int(workers.security_price(game.settings, player, amount))
    if kind == Move.ENLARGE:
        details["price"] = int(workers.paddock_price(game.settings, player, player.exhibits[target], amount))
    return details


def _exhibit(words: Wording, game: Game, index: int) -> Details:
    recipe = game.players[game.seat].exhibits[index].recipe
    return {"exhibit": index + 1, "card": words.decks[Deck.HERBIVORES][recipe].id}
