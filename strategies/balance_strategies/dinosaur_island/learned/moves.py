"""The policy's inputs: what a move does, as far as that shows without making it."""

from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import kind_of, option_of, target_of, via_of
from balance_sim.core.records import Array, Small
from balance_sim.dinosaur_island.rules.clauses import FIRST_EVENT, Ability, When
from balance_sim.dinosaur_island.rules.components import Components, Recipe, Tile, ability_of
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.state import Game, Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import (
    ADVANCED_KINDS,
    BASIC_KINDS,
    MARKET_DECKS,
    NONE,
    Deck,
    Effect,
    Face,
    Family,
    attraction_family,
    gives_dna,
    is_colour,
)
from balance_strategies.dinosaur_island.choices import Choice, describe
from balance_strategies.dinosaur_island.learned.dna import pay
from balance_strategies.dinosaur_island.learned.holdings import GAIN_OF, PERK_OF
from balance_strategies.dinosaur_island.learned.inputs import (
    FEW,
    GAINS,
    KINDS,
    PERKS,
    RECIPE_CLASSES,
    Inputs,
    RaceInputs,
    add_to,
    capped,
    signed,
)
from balance_strategies.dinosaur_island.learned.scratch import Breeding, Scratch

_SOME = 6


@kernel
def is_needless(game: Game, pack: Components, move: int) -> bool:
    """Whether a move can be skipped, since another legal move does the same or more.

    A scientist is wasted where a lower one would do as much, and of two equal dice only one need be tried.
    """
    kind, target = kind_of(move), target_of(move)
    if game.question != Question.SCIENTIST or kind == Move.COLD_STORAGE:
        return False
    player = game.players[game.seat]
    lower = _next_lower(player, option_of(move))
    if kind == Move.CLAIM_DIE:
        return _has_twin(game, target) or (lower > 0 and _takes_as_much(game, pack, target, lower))
    if kind == Move.TAKE_RECIPE:
        return lower > 0 and lower >= pack.recipes[game.decks[target].showing[via_of(move)]].grade
    return lower > 0


@kernel
def _next_lower(player: Player, grade: int) -> int:
    """The highest grade below this among the unused scientists, or 0."""
    grade -= 1
    while grade > 0 and player.turns.scientists[grade] == 0:
        grade -= 1
    return grade


@kernel
def _has_twin(game: Game, index: int) -> bool:
    face = game.dice[index].face
    for earlier in range(index):
        other = game.dice[earlier].face
        is_same = (other.kind == face.kind) & (other.amount == face.amount) & (other.pips == face.pips)
        if is_same & (not game.dice[earlier].claimed):
            return True
    return False


@kernel
def _takes_as_much(game: Game, pack: Components, index: int, grade: int) -> bool:
    player, face = game.players[game.seat], game.dice[index].face
    if not gives_dna(face.kind):
        return grade >= pack.rules.special_face_grade
    return is_colour(face.kind) and face.amount * grade >= player.storage[face.kind] - player.dna[face.kind]


class DnaInputs:
    """What is gained, and how the seat stands in the colour concerned."""

    is_advanced: Small
    is_wild: Small
    basic: Small
    advanced: Small
    wasted: Small
    helps: Small  # The move gives this much of what the next dinosaur lacks.
    completes: Small
    short: Small
    # The colour refines into this many kinds of advanced DNA that the next dinosaur lacks.
    refines_into: Small
    wanted: Small
    held: Small
    spare: Small  # This much is left after the affordable dinosaurs.
    room: Small
    storage: Small
    lacking: Small  # The affordable dinosaurs must still get this much from wild DNA or from refining.
    spare_pairs: Small  # The DNA that those dinosaurs leave could be refined into this much.


class RecipeInputs:
    classes: Annotated[Array[Small], RECIPE_CLASSES]
    points: Small
    missing_basic: Small
    missing_advanced: Small
    gap: Small
    is_ready: Small
    # The remaining inputs apply only to an exhibit in the park.
    is_empty: Small
    room: Small
    dinosaurs: Small
    planned: Small
    is_planned_first: Small
    is_next: Small
    needs_room: Small


class MoveInputs:
    kinds: Annotated[Array[Small], len(Move)]
    grade: Small
    grades: Annotated[Array[Small], 3]
    pips: Small
    has_top_pips: Small
    rivals_want: Small
    worker_face: Small
    paddock_face: Small
    price: Small
    money_left: Annotated[Array[Small], 2]  # The move leaves the seat this far below $3, and below $8.
    shortfall: Small  # A purchase leaves the seat this much further from paying for this round's plan.
    workers: Small  # The move takes this many workers.
    paying: Small  # This many diners pay, and `scoring` diners score.
    scoring: Small
    dna: DnaInputs
    recipe: RecipeInputs
    decks: Annotated[Array[Small], MARKET_DECKS]
    attraction: Annotated[Array[Small], KINDS]
    seats: Small
    points: Small
    hired: Small
    # The flags are for refine, create, tool bench, security and repeat.
    tile_work: Annotated[Array[Small], 5]
    tile_workers: Small
    gifts: Annotated[Array[Small], GAINS]  # The move gives these gains at once.
    # These gains come in each round, on an event, or from the tile's first slot.
    income: Annotated[Array[Small], GAINS]
    perks: Annotated[Array[Small], PERKS]
    # The remaining inputs describe the objectives that the move brings nearer.
    race_points: Small
    race_nearness: Small
    rival_nearness: Small
    claims: Small


@kernel
def describe_move(
    scratch: Scratch, game: Game, pack: Components, position: Inputs, move: int, inputs: MoveInputs
) -> bool:
    if is_needless(game, pack, move):
        return False
    choice, player = scratch.choice, game.players[game.seat]
    describe(game, pack, move, choice)
    inputs.kinds[choice.kind], inputs.workers = 1, min(_SOME, choice.workers)
    if choice.grade > 0:
        inputs.grade, inputs.grades[min(choice.grade, len(inputs.grades)) - 1] = choice.grade, 1
    if choice.price > 0:
        left = player.money - choice.price
        inputs.price = min(20, choice.price)
        inputs.money_left[0], inputs.money_left[1] = capped(3 - left, 3), capped(8 - left, 8)
        if game.question == Question.MARKET:
            inputs.shortfall = capped(position.park.planned_cost - left, min(_SOME, choice.price))
    if choice.kind == Move.CLAIM_DIE:
        inputs.rivals_want = min(FEW, scratch.rival_wants[target_of(move)])
    if choice.dna != NONE:
        _dna(scratch.breeding_before, pack, player, choice, position, inputs)
    if choice.exhibit != NONE:
        _exhibit(scratch.breeding_before, pack, player, choice, position.races, inputs)
    elif choice.card != NONE and choice.deck != NONE:
        _card(scratch.breeding_before, game, pack, choice, position.races, inputs)
    else:
        _other(game, move, choice, position, inputs)
    return True


@kernel
def _other(game: Game, move: int, choice: Choice, position: Inputs, inputs: MoveInputs) -> None:
    if choice.kind == Move.CLAIM_DIE:
        inputs.pips = capped(game.dice[target_of(move)].face.pips, _SOME)
        inputs.has_top_pips = inputs.pips == position.dice.top_pips
    elif choice.kind == Move.SERVE_FOOD:
        inputs.paying = min(FEW, choice.amount)
        inputs.scoring = min(FEW, game.players[game.seat].visitors.diners - choice.amount)
    elif choice.kind == Move.SECURE:
        _race(position.races, Family.SECURITY.value, 1, inputs)
    elif choice.kind == Move.SCORE_OBJECTIVE or choice.kind == Move.DROP_OBJECTIVE:
        _race(position.races, game.goals[choice.card].objective.family, 0, inputs)
    elif choice.kind != Move.REFINE and choice.effect != NONE and GAIN_OF[choice.effect] != NONE:
        inputs.gifts[GAIN_OF[choice.effect]] = signed(choice.amount, FEW) if choice.amount else 1


@kernel
def _race(races: RaceInputs, family: int, amount: int, inputs: MoveInputs) -> None:
    if races.points[family] > 0:
        inputs.race_points = min(20, inputs.race_points + races.points[family])
        inputs.race_nearness = max(inputs.race_nearness, capped(_SOME - races.missing[family], _SOME))
        inputs.rival_nearness = max(inputs.rival_nearness, races.rival_nearness[family])
        inputs.claims += amount >= races.missing[family]


@kernel
def _dna(
    breeding: Breeding, pack: Components, player: Player, choice: Choice, position: Inputs, inputs: MoveInputs
) -> None:
    kind, dna, nearest = choice.dna, inputs.dna, breeding.nearest
    if not gives_dna(kind):
        inputs.worker_face, inputs.paddock_face = kind == Face.WORKER, kind == Face.PADDOCK
        return
    is_advanced, has_next = kind >= BASIC_KINDS and kind != Face.BASIC, breeding.next_exhibit != NONE
    gained = choice.amount
    short = (nearest.missing_advanced if is_advanced else nearest.missing_basic) * has_next
    if is_colour(kind):
        gained = min(gained, player.storage[kind] - player.dna[kind])
        short = _colour(breeding, pack, player, kind, dna)
    dna.is_advanced, dna.is_wild, dna.short = is_advanced, not is_colour(kind), min(_SOME, short)
    if choice.kind == Move.RAISE_STORAGE or choice.kind == Move.SPEND_DNA:
        return
    dna.basic, dna.advanced = capped(gained * (not is_advanced), FEW), capped(gained * is_advanced, FEW)
    dna.wasted, dna.helps = capped(choice.amount - gained, _SOME), capped(min(gained, short), _SOME)
    dna.completes = has_next and dna.helps >= nearest.missing_basic + nearest.missing_advanced
    if choice.kind != Move.REFINE:
        _race(position.races, Family.DNA.value, gained, inputs)


@kernel
def _colour(breeding: Breeding, pack: Components, player: Player, kind: int, inputs: DnaInputs) -> int:
    """Fill the inputs for one colour of DNA. Returns how much of it the next dinosaur lacks."""
    stock = breeding.stock
    inputs.wanted, inputs.held = min(_SOME, breeding.wanted[kind]), min(FEW, player.dna[kind])
    inputs.spare, inputs.storage = min(FEW, stock.dna[kind]), min(FEW, player.storage[kind])
    inputs.room = min(_SOME, player.storage[kind] - player.dna[kind])
    lacking = -player.dna[kind]
    for index in range(breeding.count):
        lacking += pack.recipes[player.exhibits[breeding.dinosaurs[index].exhibit].recipe].dna[kind]
    inputs.lacking = capped(lacking, _SOME)
    if kind >= BASIC_KINDS:
        pair = pack.refinements[kind - BASIC_KINDS]
        inputs.spare_pairs = capped(min(stock.dna[pair.first], stock.dna[pair.second]), 2)
    if breeding.next_exhibit == NONE:
        return 0
    recipe = pack.recipes[player.exhibits[breeding.next_exhibit].recipe]
    for index in range(ADVANCED_KINDS):
        pair, other = pack.refinements[index], BASIC_KINDS + index
        inputs.refines_into += (recipe.dna[other] > stock.dna[other]) & (
            (pair.first == kind) | (pair.second == kind)
        )
    return max(0, recipe.dna[kind] - stock.dna[kind])


@kernel
def _recipe(recipe: Recipe, inputs: RecipeInputs) -> None:
    inputs.classes[0 if recipe.deck == NONE else recipe.deck - MARKET_DECKS + 1] = 1
    inputs.points = signed(recipe.points, FEW)


@kernel
def _exhibit(
    breeding: Breeding,
    pack: Components,
    player: Player,
    choice: Choice,
    races: RaceInputs,
    inputs: MoveInputs,
) -> None:
    index, own = choice.exhibit, inputs.recipe
    exhibit, planned = player.exhibits[index], breeding.planned[index]
    recipe, room = pack.recipes[exhibit.recipe], exhibit.paddock - exhibit.dinosaurs
    _recipe(recipe, own)
    own.is_empty, own.room = exhibit.dinosaurs == 0, min(_SOME, room)
    own.dinosaurs, own.planned = min(_SOME, exhibit.dinosaurs), planned
    own.is_planned_first = breeding.count > 0 and breeding.dinosaurs[0].exhibit == index
    own.is_next, own.needs_room = breeding.next_exhibit == index, planned > room
    _race(races, Family.FULL_PADDOCKS.value, 0, inputs)
    if choice.kind == Move.CREATE:
        _race(races, Family.DINOSAURS.value, 1, inputs)
        _race(races, Family.EXCITEMENT.value, recipe.excitement, inputs)
        if exhibit.dinosaurs == 0:
            _race(races, Family.SPECIES.value, 1, inputs)
        if recipe.deck == Deck.LARGE_CARNIVORES:
            _race(races, Family.LARGE_CARNIVORES.value, 1, inputs)


@kernel
def _card(
    breeding: Breeding, game: Game, pack: Components, choice: Choice, races: RaceInputs, inputs: MoveInputs
) -> None:
    deck, card = choice.deck, choice.card
    _ability(game, pack, pack.abilities[ability_of(pack, deck, card)], inputs)
    if deck >= MARKET_DECKS:
        _new_recipe(breeding, pack, game.players[game.seat], pack.recipes[card], inputs.recipe)
        return
    inputs.decks[deck] = 1
    if deck == Deck.ATTRACTIONS:
        attraction = pack.attractions[card]
        inputs.attraction[attraction.kind] = 1
        inputs.seats, inputs.points = capped(attraction.seats, FEW), signed(attraction.points, FEW)
        _race(races, Family.ATTRACTIONS.value, 1, inputs)
        _race(races, attraction_family(attraction.kind), 1, inputs)
    elif deck == Deck.SPECIALISTS:
        inputs.hired = signed(pack.specialists[card].workers, _SOME)
        _race(races, Family.SPECIALISTS.value, 1, inputs)
    else:
        _tile(pack.tiles[card], inputs)
        _race(races, Family.LAB_UPGRADES.value, 1, inputs)


@kernel
def _new_recipe(
    breeding: Breeding, pack: Components, player: Player, recipe: Recipe, inputs: RecipeInputs
) -> None:
    paid = breeding.paid
    _recipe(recipe, inputs)
    pay(paid, breeding.stock, pack, player, recipe)
    inputs.missing_basic = min(_SOME, paid.missing_basic)
    inputs.missing_advanced = min(_SOME, paid.missing_advanced)
    inputs.gap, inputs.is_ready = min(FEW, paid.gap), paid.gap == 0


@kernel
def _tile(tile: Tile, inputs: MoveInputs) -> None:
    inputs.tile_workers = min(_SOME, tile.workers[0])
    if GAIN_OF[tile.effect] != NONE:
        add_to(inputs.income, GAIN_OF[tile.effect], tile.amounts[0])
    work = inputs.tile_work
    work[0], work[1] = tile.effect == Effect.REFINE, tile.effect == Effect.CREATE
    work[2], work[3] = tile.effect == Effect.TOOL_BENCH, tile.effect == Effect.BUY_SECURITY
    work[4] = tile.effect == Effect.REPEAT


@kernel
def _ability(game: Game, pack: Components, ability: Ability, inputs: MoveInputs) -> None:
    player = game.players[game.seat]
    for number in range(ability.clause_count):
        clause = ability.clauses[number]
        for index in range(clause.effect_count if holds(game, pack, player, clause) else 0):
            effect = clause.effects[index]
            amount = amount_of(game, pack, player, effect)
            if clause.when == When.ONGOING and PERK_OF[effect.effect] != NONE:
                add_to(inputs.perks, PERK_OF[effect.effect], amount)
            elif GAIN_OF[effect.effect] != NONE:
                repeats = clause.when == When.EACH_ROUND or clause.when >= FIRST_EVENT
                add_to(inputs.income if repeats else inputs.gifts, GAIN_OF[effect.effect], amount)
