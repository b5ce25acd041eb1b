"""How `balanced` uses its scientists."""

from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, encode, kind_of, option_of, target_of, via_of
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules.clauses import Count, When
from balance_sim.dinosaur_island.rules.components import Components, Recipe
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.owed import can_enlarge
from balance_sim.dinosaur_island.rules.perks import apply_discounts
from balance_sim.dinosaur_island.rules.state import Game, Player, Question
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DECKS,
    DNA_KINDS,
    MARKET_DECKS,
    NONE,
    Deck,
    Effect,
    Face,
    Family,
    is_colour,
)
from balance_strategies.core.choosing import ramp
from balance_strategies.dinosaur_island.balanced.abilities import ability_worth
from balance_strategies.dinosaur_island.balanced.agent import AgentState, ScientistOptions, event_worth
from balance_strategies.dinosaur_island.balanced.effects import paddock_worth, workers_worth
from balance_strategies.dinosaur_island.balanced.plan import (
    could_complete,
    die_completion,
    dinosaur_worth,
    dna_worth,
    note_gaps,
    note_market_dna,
    refinement_slots,
    shortfall,
    spare_hands,
    storage_worth,
    wild_dna_worth,
    worker_now,
)
from balance_strategies.dinosaur_island.balanced.prices import space_cost
from balance_strategies.dinosaur_island.balanced.races import toward
from balance_strategies.dinosaur_island.balanced.rivals import (
    die_denial,
    note_rivals_dna,
    rivals_turns_between,
)
from balance_strategies.dinosaur_island.balanced.weights import Weights

# This much basic DNA separates an exhibit that is surely filled from one that surely stays empty.
_SUPPLY_DOUBT = 6.0
_UNKNOWN = -1e9


@kernel
def score_research(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    player = game.players[game.seat]
    storage = _best_storage(pack, player, agent)
    passing = worker_now(game, pack, player, agent)
    note_gaps(pack, player, agent)
    note_market_dna(pack, player, agent)
    note_rivals_dna(game, pack, agent)
    slots, hands = refinement_slots(pack, player), spare_hands(game, pack, player, agent)
    makeable = die_completion(agent, Face.BASIC.value, 0, slots, hands)
    for offer in range((DECKS - MARKET_DECKS) * pack.rules.face_up_recipes):
        agent.recipes[offer] = _UNKNOWN
    for index in range(moves.count):
        move = moves.codes[index]
        kind, target, grade = kind_of(move), target_of(move), option_of(move)
        if kind == Move.CLAIM_DIE:
            face = game.dice[target].face
            worth = _face_worth(pack, player, agent, face.kind, face.amount, grade)
            if could_complete(agent, face.kind):
                gained = die_completion(agent, face.kind, face.amount * grade, slots, hands) - makeable
                worth += gained * agent.weights.die_completion
            worth += die_denial(agent, face.kind) + agent.weights.die_pips * face.pips
            worth += player.perks[Effect.DIE_MONEY] * agent.prices.dollar
            worth += event_worth(agent, When.DIE.value, NONE)
        elif kind == Move.COLD_STORAGE:
            first = player.turns.cold_storages == 0
            worth = (
                grade * storage + first * player.perks[Effect.STORAGE_EXCITEMENT] * agent.prices.excitement
            )
        elif kind == Move.TAKE_RECIPE:
            worth = (
                _offer_worth(game, pack, agent, target, via_of(move))
                - agent.weights.recipe_crowding * makeable
            )
            worth -= agent.weights.last_recipe * (1 - agent.goes_on)
        else:
            worth = passing
        agent.scores[index] = worth
    if game.question == Question.SCIENTIST and _scientists_left(pack, player) > 1:
        _add_later_scientists(game, pack, moves, agent)


@kernel
def _offer_worth(game: Game, pack: Components, agent: AgentState, deck: int, place: int) -> float:
    """The worth of a recipe on show. It is worked out once, whichever scientists could take it."""
    player, offer = game.players[game.seat], (deck - MARKET_DECKS) * pack.rules.face_up_recipes + place
    if agent.recipes[offer] == _UNKNOWN:
        recipe = agent.recipe
        copy_record(recipe, pack.recipes[game.decks[deck].showing[place]])
        if pack.interacting:
            apply_discounts(player, recipe)
        worth = _recipe_worth(pack, player, agent, recipe) + _fit(game, pack, player, agent, recipe)
        synergy = event_worth(agent, When.RECIPE.value, deck) + agent.synergy.counts[Count.EXHIBITS]
        agent.recipes[offer] = worth + synergy
    return agent.recipes[offer]


@kernel
def score_copy(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Copy a die if it is as good as one that may yet come, and any die once few turns are left."""
    worth = _face_worth(pack, game.players[game.seat], agent, game.claim.kind, game.claim.amount, 1)
    turns_left = max(0, pack.players * (pack.scientist_count + 1) - game.turn)
    waiting = agent.weights.die_copy * turns_left / (pack.players * max(1, pack.scientist_count))
    for index in range(moves.count):
        agent.scores[index] = worth if kind_of(moves.codes[index]) == Move.COPY_DIE else waiting


@kernel
def _scientists_left(pack: Components, player: Player) -> int:
    left = 0
    for grade in range(pack.top_grade + 1):
        left += player.turns.scientists[grade]
    return left


@kernel
def _task_of(move: int) -> int:
    """The die or recipe that a move takes, whichever scientist does it."""
    return encode(kind_of(move), target_of(move), 0, via_of(move))


@kernel
def _add_later_scientists(game: Game, pack: Components, moves: Moves, agent: AgentState) -> None:
    """Add to each move the worth of what it leaves for the seat's other scientists, since all are used in the
    end.
    """
    clear_record(agent.options)
    for index in range(moves.count):
        move, worth = moves.codes[index], agent.scores[index]
        options = agent.options[option_of(move)]
        if kind_of(move) == Move.PASS_SCIENTIST or kind_of(move) == Move.COLD_STORAGE:
            options.sure = max(options.sure, worth)
        else:
            options.second = max(options.second, min(options.best, worth))
            options.best_task = _task_of(move) if worth > options.best else options.best_task
            options.best = max(options.best, worth)
    player, weights = game.players[game.seat], agent.weights
    still_there = weights.task_stays - weights.task_rivalry * rivals_turns_between(game, pack)
    for grade in range(1, pack.top_grade + 1):
        options, scientists = agent.options[grade], player.turns.scientists[grade]
        if scientists == 0:
            continue
        with_best = (
            _later_worth(weights, options, options.best, still_there) + weights.scientist_grade * grade
        )
        without_best = (
            _later_worth(weights, options, options.second, still_there) + weights.scientist_grade * grade
        )
        for index in range(moves.count):
            move = moves.codes[index]
            later = without_best if options.best_task == _task_of(move) else with_best
            agent.scores[index] += later * (scientists - (grade == option_of(move)))


@kernel
def _later_worth(weights: Weights, options: ScientistOptions, best: float, still_there: float) -> float:
    best -= weights.task_fallback * (best - options.second)
    return options.sure + still_there * max(0.0, best - options.sure)


@kernel
def _face_worth(
    pack: Components, player: Player, agent: AgentState, kind: int, amount: int, grade: int
) -> float:
    if is_colour(kind):
        return dna_worth(player, agent, kind, amount * grade)
    if kind == Face.WORKER:
        return workers_worth(pack, player, agent, float(amount))
    if kind == Face.PADDOCK:
        return amount * paddock_worth(agent) * can_enlarge(pack, player)
    return wild_dna_worth(player, agent, 0 if kind == Face.BASIC else BASIC_KINDS, amount * grade)


@kernel
def _best_storage(pack: Components, player: Player, agent: AgentState) -> float:
    best = 0.0
    for kind in range(DNA_KINDS):
        best = max(best, storage_worth(pack, player, agent, kind))
    return best


@kernel
def _surplus(pack: Components, player: Player, agent: AgentState, recipe: Recipe) -> float:
    """A dinosaur's worth over that of its DNA."""
    dna = recipe.basic + agent.weights.advanced_ratio * recipe.advanced
    return dinosaur_worth(pack, player, recipe, agent) - agent.weights.recipe_dna * dna


@kernel
def _recipe_worth(pack: Components, player: Player, agent: AgentState, recipe: Recipe) -> float:
    """The dinosaurs that a new exhibit would add over the old ones, less the risk that it stays empty."""
    weights = agent.weights
    to_come = weights.dinosaur_pace * (1 + agent.rounds_left)
    room, rival_surplus, empty = 0, 0.0, 0
    short = shortfall(player.dna, recipe, weights.advanced_ratio)
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        other = agent.costs[index]
        room += pack.max_paddock - exhibit.dinosaurs
        rival_surplus += (pack.max_paddock - exhibit.dinosaurs) * _surplus(pack, player, agent, other)
        if exhibit.dinosaurs == 0:
            empty += 1
            short += weights.plan_slack + shortfall(player.dna, other, weights.advanced_ratio)
    gain = _surplus(pack, player, agent, recipe) - weights.recipe_rivalry * rival_surplus / max(to_come, room)
    worth = gain * min(pack.max_paddock, max(1.0, weights.recipe_share * to_come))
    race = _race_worth(player, agent, recipe) + ability_worth(pack, player, agent, recipe.ability)
    turns = _scientists_left(pack, player)
    supply = weights.dna_this_round * turns + weights.dna_each_round * agent.rounds_left
    filled = ramp(supply - short, _SUPPLY_DOUBT) * _fits_storage(player, recipe)
    worth = (
        filled * (worth + race + _liking(player, agent, recipe) * agent.goes_on)
        - empty * weights.recipe_backlog
    )
    worth -= (1 - filled) * weights.recipe_risk * pack.rules.empty_exhibit_penalty
    worth -= weights.shun_herbivores if recipe.deck == Deck.HERBIVORES else weights.shun_carnivores
    return worth - space_cost(player, agent, pack.rules.recipe_spaces, Family.SPECIES.value)


@kernel
def _fit(game: Game, pack: Components, player: Player, agent: AgentState, recipe: Recipe) -> float:
    """How well a recipe suits the DNA in store and on the dice, and the exhibits that the park has."""
    weights, on_offer, places = agent.weights, 0, 0
    for index in range(game.die_count):
        rolled = game.dice[index]
        if not rolled.claimed and is_colour(rolled.face.kind):
            on_offer |= int(recipe.dna[rolled.face.kind] > player.dna[rolled.face.kind]) << rolled.face.kind
    worth = -weights.recipe_short * shortfall(player.dna, recipe, weights.advanced_ratio)
    for kind in range(DNA_KINDS):
        worth += (
            (on_offer >> kind & 1)
            * weights.recipe_supply
            * (1.0 if kind < BASIC_KINDS else weights.advanced_ratio)
        )
    for index in range(player.exhibit_count):
        exhibit = player.exhibits[index]
        places += (pack.recipes[exhibit.recipe].deck == recipe.deck) * (pack.max_paddock - exhibit.dinosaurs)
    return worth - weights.recipe_twin * places


@kernel
def _liking(player: Player, agent: AgentState, recipe: Recipe) -> float:
    weights = agent.weights
    liking = weights.recipe + weights.recipe_time * agent.rounds_left + weights.recipe_points * recipe.points
    return liking + weights.first_recipes / player.exhibit_count


@kernel
def _race_worth(player: Player, agent: AgentState, recipe: Recipe) -> float:
    worth = 0.0
    if player.exhibit_count - 1 - player.species < agent.races[Family.SPECIES].missing:
        worth += toward(agent, Family.SPECIES, 1.0)
    else:
        worth += agent.synergy.counts[Count.SPECIES]
    if recipe.deck == Deck.LARGE_CARNIVORES and player.large_carnivores == 0:
        worth += agent.races[Family.LARGE_CARNIVORES].step
    return worth + agent.races[Family.FULL_PADDOCKS].step


@kernel
def _fits_storage(player: Player, recipe: Recipe) -> float:
    """The odds that a recipe fits in storage, halved for each kind of DNA whose limit is too low."""
    odds = 1.0
    for kind in range(DNA_KINDS):
        if recipe.dna[kind] > player.storage[kind]:
            odds /= 2
    return odds
