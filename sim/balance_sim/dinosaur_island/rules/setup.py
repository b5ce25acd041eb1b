"""Sets up a game: deals the twists, objectives and dice, stacks the decks, and gives each seat its start."""

from balance_sim.core.chance import Stream, branch, shuffle
from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.dinosaur_island.rules import solo
from balance_sim.dinosaur_island.rules.abilities import fire, hold_ability
from balance_sim.dinosaur_island.rules.clauses import Ability, When
from balance_sim.dinosaur_island.rules.cleanup import ready_player
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import draw, fill_gaps, shuffle_stack
from balance_sim.dinosaur_island.rules.gains import receive
from balance_sim.dinosaur_island.rules.research import add_exhibit
from balance_sim.dinosaur_island.rules.state import Chance, Game, Place, Player, Question, Source, State
from balance_sim.dinosaur_island.rules.vocabulary import (
    BASIC_KINDS,
    DECKS,
    DNA_KINDS,
    MAX_ROWS,
    NONE,
    Deck,
    Effect,
    is_twist_rule,
)
from balance_sim.dinosaur_island.rules.workers import add_dinosaur

# The published starting dinosaur gives this much. If a pack changes that dinosaur, the difference is added to
# the starting excitement.
PRINTED_EXCITEMENT = 1


@kernel
def lay_out(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    game = state.game
    clear_record(game)
    clear_record(state.history)
    chance.stream = stream
    copy_record(game.settings, pack.first_settings)
    game.card = game.discard_row = game.held_die = game.automaton_card = NONE
    _deal_twists(game, pack, chance)
    _deal_objectives(game, pack, chance)
    _draw_dice(game, pack, chance)
    for deck in range(DECKS):
        _stack_deck(game, pack, chance, deck)
    for seat in range(pack.players):
        _seat_player(game, pack, seat)
        _deal_start_recipe(game, pack, chance, seat)
    for deck in range(DECKS):
        fill_gaps(game, pack, chance, deck)
    _sort_attractions(game, pack)
    for index in range(pack.level_two_count):
        game.level_two_left[index] = pack.level_two[index].copies


@kernel
def next_turn(state: State, pack: Components) -> bool:
    """Each player in turn takes what the twists and the boards give at the start."""
    game = state.game
    if pack.solo_rounds and game.goal_count > pack.rules.solo_kept:
        game.question = Question.OBJECTIVE
        return True
    if game.turn >= pack.players:
        return False
    game.seat = game.order[game.turn]
    game.turn += 1
    fire(state, pack, game.players[game.seat], When.ONCE.value)
    return True


@kernel
def _deal_twists(game: Game, pack: Components, chance: Chance) -> None:
    shuffle(chance.order, pack.twist_set.count, branch(chance.stream, Source.TWISTS.value, 0))
    for place in range(pack.twist_set.count):
        card = chance.order[place]
        wanted = game.twist_count < pack.twists_wanted and pack.twist_set.in_play[card]
        if wanted and not _conflicts(game, pack, card):
            game.twists[game.twist_count] = card
            game.twist_count += 1
            _change_the_game(game, pack.abilities[pack.twists[card].ability])


@kernel
def _change_the_game(game: Game, ability: Ability) -> None:
    for number in range(ability.clause_count):
        clause = ability.clauses[number]
        for index in range(clause.effect_count):
            if is_twist_rule(clause.effects[index].effect):
                game.perks[clause.effects[index].effect] += clause.effects[index].amount


@kernel
def _conflicts(game: Game, pack: Components, card: int) -> bool:
    for index in range(game.twist_count):
        if pack.twists[card].conflicts[game.twists[index]]:
            return True
    return False


@kernel
def _deal_objectives(game: Game, pack: Components, chance: Chance) -> None:
    shuffle(chance.order, pack.objective_set.count, branch(chance.stream, Source.OBJECTIVES.value, 0))
    for card in range(pack.objective_set.count):
        if pack.fixed_objectives[card]:
            _add_goal(game, pack, card)
    for place in range(pack.objective_set.count):
        if game.goal_count < pack.objectives_wanted and pack.objective_set.in_play[chance.order[place]]:
            _add_goal(game, pack, chance.order[place])
    if pack.solo_rounds:
        solo.price_objectives(game, pack)


@kernel
def _add_goal(game: Game, pack: Components, card: int) -> None:
    goal = game.goals[game.goal_count]
    goal.card = card
    copy_record(goal.objective, pack.objectives[card])
    game.goal_count += 1


@kernel
def _draw_dice(game: Game, pack: Components, chance: Chance) -> None:
    """Draw the dice for the whole game, and keep them in the order of their numbers."""
    wanted = pack.dice_wanted + game.perks[Effect.DICE]
    shuffle(chance.order, pack.die_count, branch(chance.stream, Source.DICE_DRAWN.value, 0))
    for die in range(pack.die_count):
        if chance.order[die] < wanted:
            game.dice[game.die_count].die = die
            game.die_count += 1


@kernel
def _stack_deck(game: Game, pack: Components, chance: Chance, deck: int) -> None:
    cards = game.decks[deck]
    for card in range(pack.decks[deck].count):
        if pack.decks[deck].in_play[card]:
            cards.place[card] = Place.STACK
            cards.in_stack += 1
    for row in range(MAX_ROWS):
        cards.showing[row] = NONE
    shuffle_stack(game, pack, chance, deck)


@kernel
def _sort_attractions(game: Game, pack: Components) -> None:
    showing = game.decks[Deck.ATTRACTIONS].showing
    for unsorted in range(1, pack.row_count):
        card, row = showing[unsorted], unsorted
        if card == NONE:
            return
        while row > 0 and pack.attractions[showing[row - 1]].cost > pack.attractions[card].cost:
            showing[row] = showing[row - 1]
            row -= 1
        showing[row] = card


@kernel
def _seat_player(game: Game, pack: Components, seat: int) -> None:
    player, start = game.players[seat], pack.starts[seat]
    game.order[seat] = player.seat = player.place = seat
    player.money = start.money
    player.points = start.points
    player.own_workers = start.workers
    player.security = start.security
    player.free_spaces = pack.rules.park_spaces
    player.seats = pack.rules.stall_seats
    for kind in range(DNA_KINDS):
        basic = kind < BASIC_KINDS
        player.dna[kind] = start.basic_dna if basic else start.advanced_dna
        player.storage[kind] = start.basic_storage if basic else start.advanced_storage
    for space in range(pack.lab_spaces):
        player.lab[space] = pack.printed_lab[space]
    add_exhibit(pack, player, pack.starting_recipe)
    add_dinosaur(pack, player, player.exhibits[0])
    receive(pack, player, Effect.EXCITEMENT.value, start.excitement - PRINTED_EXCITEMENT)
    _hold_first_abilities(game, pack, player)
    ready_player(game, pack, player)


@kernel
def _hold_first_abilities(game: Game, pack: Components, player: Player) -> None:
    for index in range(game.twist_count):
        hold_ability(player, pack.twists[game.twists[index]].ability)
    for space in range(pack.lab_spaces):
        if player.lab[space] != NONE:
            hold_ability(player, pack.tiles[player.lab[space]].ability)
    hold_ability(player, pack.recipes[pack.starting_recipe].ability)


@kernel
def _deal_start_recipe(game: Game, pack: Components, chance: Chance, seat: int) -> None:
    deck, player = pack.starts[seat].recipe, game.players[seat]
    if deck != NONE:
        card = draw(game, pack, chance, deck)
        game.decks[deck].place[card] = Place.TAKEN
        player.free_spaces -= pack.rules.recipe_spaces
        add_exhibit(pack, player, card)
