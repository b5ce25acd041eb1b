"""Describes a move by named fields, for users' strategies and for the network's policy."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import kind_of, option_of, target_of, via_of
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.market import card_and_price
from balance_sim.dinosaur_island.rules.moves import Move, is_market_move, is_research_move, is_work_move
from balance_sim.dinosaur_island.rules.park import paying_diners
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import NONE, Deck, Face, gives_dna
from balance_sim.dinosaur_island.rules.workers import paddock_price, security_price, slot_amount, slot_workers
from balance_strategies.core import user_code


class Choice(user_code.Choice):
    """A legal move of Dinosaur Island. A field that does not apply is NONE, or 0 if it is an amount."""

    kind: int  # The kind is a `Move`.
    deck: int  # `deck` and `card` name what is taken, bought, created, enlarged, fired, covered or discarded.
    card: int
    # This is a `Dna` for one colour, or a `Face` for wild DNA and for a die's other faces. `Face` is numbered
    # on from `Dna`, so the field can be compared with members of either.
    dna: int
    exhibit: int  # This is an index into the player's exhibits.
    effect: int  # This is the `Effect` of a lab slot or a bonus.
    grade: int  # This is the grade of the scientist that a research move uses.
    # This is the amount of DNA or of an effect, the number of diners who pay, or an objective's points.
    amount: int
    price: int  # The price is in dollars.
    workers: int  # The move places this many workers.


@kernel
def describe(game: Game, pack: Components, move: int, choice: Choice) -> None:
    choice.kind = kind_of(move)
    choice.deck = choice.card = choice.dna = choice.exhibit = choice.effect = NONE
    choice.grade = choice.amount = choice.price = choice.workers = 0
    player, target = game.players[game.seat], target_of(move)
    if is_research_move(choice.kind):
        _research(game, move, choice)
    elif is_market_move(choice.kind):
        _market(game, pack, target, option_of(move), choice)
    elif is_work_move(choice.kind):
        _work(game, pack, move, choice)
    elif choice.kind == Move.SERVE_FOOD:
        choice.amount = paying_diners(move)
    elif choice.kind == Move.FREE_PADDOCK:
        _name_exhibit(pack, player, target, choice)
    elif choice.kind == Move.TAKE_BONUS:
        choice.effect = target
    elif choice.kind == Move.SCORE_OBJECTIVE or choice.kind == Move.DROP_OBJECTIVE:
        choice.card, choice.amount = target, game.goals[target].objective.points
    elif choice.kind == Move.RAISE_STORAGE or choice.kind == Move.GAIN_DNA or choice.kind == Move.SPEND_DNA:
        choice.dna, choice.amount = target, 1


@kernel
def _research(game: Game, move: int, choice: Choice) -> None:
    target, grade = target_of(move), option_of(move)
    choice.grade = grade
    if choice.kind == Move.CLAIM_DIE:
        face = game.dice[target].face
        choice.dna, choice.amount = face.kind, face.amount * (grade if gives_dna(face.kind) else 1)
    elif choice.kind == Move.COPY_DIE:
        choice.dna, choice.amount = game.claim.kind, game.claim.amount
    elif choice.kind == Move.TAKE_RECIPE:
        place = via_of(move)  # This says which of the stack's face-up recipes is taken.
        choice.deck, choice.card = target, game.decks[target].showing[place]


@kernel
def _market(game: Game, pack: Components, target: int, option: int, choice: Choice) -> None:
    player, kind = game.players[game.seat], choice.kind
    if kind == Move.BUY or kind == Move.BUY_FROM_STACK:
        choice.deck = target
        choice.card, choice.price = card_and_price(game, pack, kind, target, option)
    elif kind == Move.BUY_LEVEL_TWO:
        offer = pack.level_two[target]
        choice.deck, choice.card, choice.price = Deck.LAB_UPGRADES, offer.tile, offer.price
    elif kind == Move.BUY_DNA:
        row = pack.rows[option]
        choice.dna = Face.ADVANCED if row.advanced_dna > 0 else Face.BASIC
        choice.amount, choice.price = row.basic_dna + row.advanced_dna, game.settings.row_prices[option]
    elif kind == Move.FIRE:
        choice.deck, choice.card = Deck.SPECIALISTS, player.specialists[target]
    elif kind == Move.COVER:
        choice.deck, choice.card = Deck.LAB_UPGRADES, player.lab[target]
    elif kind == Move.DISCARD:
        choice.deck, choice.card = target, game.decks[target].showing[game.discard_row]


@kernel
def _work(game: Game, pack: Components, move: int, choice: Choice) -> None:
    player = game.players[game.seat]
    # The tile on `space` acts. The workers go on `worker_space`, which differs if its tile repeats another.
    target, space, worker_space = target_of(move), option_of(move), via_of(move)
    amount = slot_amount(pack, player, space, worker_space)
    choice.effect, choice.workers = (
        pack.tiles[player.lab[space]].effect,
        slot_workers(pack, player, worker_space),
    )
    choice.amount = amount if choice.kind == Move.USE_TILE else 1
    if choice.kind == Move.REFINE:
        choice.dna = target
    elif choice.kind == Move.SECURE:
        choice.price = security_price(game.settings, player, amount)
    elif choice.kind != Move.USE_TILE:
        _name_exhibit(pack, player, target, choice)
        if choice.kind == Move.ENLARGE:
            choice.price = paddock_price(game.settings, player, player.exhibits[target], amount)


@kernel
def _name_exhibit(pack: Components, player: Player, index: int, choice: Choice) -> None:
    choice.exhibit, choice.card = index, player.exhibits[index].recipe
    choice.deck = pack.recipes[choice.card].deck
