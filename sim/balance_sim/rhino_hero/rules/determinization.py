"""Determinization: a whole game drawn at random to fit what one seat can see, for playing ahead."""

from balance_sim.core.chance import Stream, below, branch
from balance_sim.core.kernel import kernel
from balance_sim.core.records import clear_record, copy_record
from balance_sim.rhino_hero.rules.game import DECK, FIRST_DOUBLE, SHAKY_HAND, draw_endurance
from balance_sim.rhino_hero.rules.state import KINDS, Chance, Components, Game, State


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    """Deal the unseen roofs afresh. What the tower has borne says nothing of what it will bear."""
    copy_record(state.game, seen)
    clear_record(state.hands)
    copy_record(state.hands[seen.seat], seen.hand)
    draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))
    unseen = _shuffle_unseen(pack, chance, seen, branch(stream, DECK, 0))
    # A builder who asks for a roof has shown that they hold only doubles, so the builder's hand is dealt
    # first.
    for place in range(pack.players):
        seat = (seen.builder + place) % pack.players
        for _ in range(0 if seat == seen.seat else seen.hand_sizes[seat]):
            unseen -= 1
            if seat == seen.builder:
                _bring_up_a_double(pack, chance, unseen)
            state.hands[seat].roofs[pack.roofs[chance.order[unseen]]] += 1


@kernel
def redraw_chance(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    """Keep every hand, as a spectator sees them, and draw the pile and the tower's endurance afresh."""
    game = state.game
    clear_record(game.hand)
    for seat in range(pack.players):
        for kind in range(KINDS):
            game.hand.roofs[kind] += state.hands[seat].roofs[kind]
    _shuffle_unseen(pack, chance, game, branch(stream, DECK, 0))
    copy_record(game.hand, state.hands[game.seat])
    draw_endurance(pack, chance, branch(stream, SHAKY_HAND, 0))


@kernel
def _shuffle_unseen(pack: Components, chance: Chance, seen: Game, stream: Stream) -> int:
    unseen = first = 0  # The pack's roofs are sorted by kind.
    for kind in range(KINDS):
        for card in range(first, first + pack.copies[kind] - seen.laid[kind] - seen.hand.roofs[kind]):
            place = below(stream, unseen, unseen + 1)
            chance.order[unseen] = chance.order[place]
            chance.order[place] = card
            unseen += 1
        first += pack.copies[kind]
    return unseen


@kernel
def _bring_up_a_double(pack: Components, chance: Chance, top: int) -> None:
    place = top
    while pack.roofs[chance.order[place]] < FIRST_DOUBLE:
        place -= 1
    chance.order[top], chance.order[place] = chance.order[place], chance.order[top]
