"""The verbs of Dinosaur Island, and the order of its phases.

The verbs are the functions through which the shared code plays any game, such as `legal_moves` and `apply`.
`core.play.Verbs` lists them.
"""

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import kernel
from balance_sim.core.moves import Moves, kind_of, option_of, target_of, via_of
from balance_sim.core.records import clear_record, copy_record
from balance_sim.core.trials import NO_PIECE
from balance_sim.dinosaur_island.rules import cleanup, market, owed, park, research, setup, solo, workers
from balance_sim.dinosaur_island.rules.abilities import react
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.decks import shuffle_stack
from balance_sim.dinosaur_island.rules.moves import Move
from balance_sim.dinosaur_island.rules.objectives import claim_objectives, close_objectives, enough_claimed
from balance_sim.dinosaur_island.rules.perks import refresh_perks, refresh_varying_perks
from balance_sim.dinosaur_island.rules.state import OPENING, Chance, Game, Phase, Question, State, is_owed
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, Deck, Effect


@kernel
def determinize(state: State, pack: Components, chance: Chance, seen: Game, stream: Stream) -> None:
    """Fill `state` and `chance` with a whole game, drawn at random to fit what the seat to move can see."""
    game = state.game
    copy_record(game, seen)
    clear_record(state.history)
    chance.stream = stream
    for deck in range(DECKS):
        shuffle_stack(game, pack, chance, deck)
    state.first_worker = 0
    if game.phase == Phase.WORKERS:
        # The worker phase is simultaneous, so `seen` shows no rival's work, even if that rival has finished.
        # The phase is therefore renumbered: the seat to move, at place `turn - 1` of the turn order, is on
        # the first turn, and every rival works after it.
        state.first_worker, game.turn = game.turn - 1, 1
        copy_record(state.before_work, game.players[game.seat])


@kernel
def piece_of(game: Game, pack: Components, move: int) -> int:
    """The number of the piece that a move takes, or NO_PIECE."""
    kind, target = kind_of(move), target_of(move)
    if kind == Move.BUY or kind == Move.TAKE_RECIPE:
        return pack.decks[target].pieces[
            game.decks[target].showing[option_of(move) if kind == Move.BUY else via_of(move)]
        ]
    if kind == Move.BUY_FROM_STACK:
        return pack.decks[target].pieces[option_of(move)]
    if kind == Move.BUY_LEVEL_TWO:
        return pack.decks[Deck.LAB_UPGRADES].pieces[pack.level_two[target].tile]
    return NO_PIECE


@kernel
def secure_first(game: Game, pack: Components, moves: Moves) -> None:
    """Leave a seat no move but to raise its security, if it can and visitors would otherwise be eaten."""
    player, count = game.players[game.seat], 0
    for index in range(
        moves.count if park.uncovered_threat(game, player) > player.perks[Effect.RESCUES] else 0
    ):
        if kind_of(moves.codes[index]) == Move.SECURE:
            moves.codes[count] = moves.codes[index]
            count += 1
    moves.count = count if count else moves.count


@kernel
def on_show(move: int) -> bool:
    """Whether the piece that a move takes is face up, and so counts as offered to the seat in trials.

    A face-down stack holds dozens of cards, which would swamp the market's offers if they counted.
    """
    return kind_of(move) != Move.BUY_FROM_STACK


@kernel
def new_game(state: State, pack: Components, chance: Chance, stream: Stream) -> None:
    setup.lay_out(state, pack, chance, stream)
    play_on(state, pack, chance)


@kernel
def is_over(game: Game) -> bool:
    return game.phase == Phase.OVER


@kernel
def legal_moves(game: Game, pack: Components, moves: Moves) -> None:
    moves.count = 0
    if is_owed(game.question):
        owed.offer_owed(pack, game.players[game.seat], game.question, moves)
    elif game.question == Question.OBJECTIVE:
        solo.offer_moves(game, moves)
    elif game.phase == Phase.RESEARCH:
        research.offer_moves(game, pack, moves)
    elif game.phase == Phase.MARKET:
        market.offer_moves(game, pack, moves)
    elif game.phase == Phase.WORKERS:
        workers.offer_moves(game, pack, moves)
    elif game.phase == Phase.PARK:
        park.offer_moves(game.players[game.seat], moves)


@kernel
def apply(state: State, pack: Components, chance: Chance, move: int) -> None:
    make_move(state, pack, move)
    play_on(state, pack, chance)


@kernel
def make_move(state: State, pack: Components, move: int) -> None:
    game = state.game
    player = game.players[game.seat]
    follow_up = Question.NOTHING
    if is_owed(game.question):
        owed.settle_owed(pack, player, move)
    elif game.question == Question.OBJECTIVE:
        solo.make_move(game, move)
    elif game.phase == Phase.RESEARCH:
        research.make_move(state, pack, move)
    elif game.phase == Phase.MARKET:
        follow_up = market.make_move(state, pack, move)
    elif game.phase == Phase.WORKERS:
        workers.make_move(state, pack, move)
    else:
        park.score_patrons(game, pack, player, park.paying_diners(move))
    game.question = follow_up


@kernel
def play_on(state: State, pack: Components, chance: Chance) -> None:
    """Play up to the next choice, or the end."""
    while state.game.question == Question.NOTHING and not is_over(state.game):
        step(state, pack, chance)


@kernel
def step(state: State, pack: Components, chance: Chance) -> None:
    """One step that needs no choice: open a phase, finish a turn and begin the next, or close the phase."""
    game = state.game
    if game.turn == OPENING:
        _open_phase(game, pack, chance)
        return
    player = game.players[game.seat]
    refresh_varying_perks(game, pack, player)
    if not pack.solo_rounds:
        claim_objectives(game, player)
    game.question = owed.next_owed(pack, player)
    # Abilities may react to what has just happened. Unless the pack is `interacting`, none can.
    if game.question != Question.NOTHING or (pack.interacting and react(state, pack)):
        return
    if not _next_turn(state, pack, chance):
        _close_phase(game, pack)


@kernel
def _open_phase(game: Game, pack: Components, chance: Chance) -> None:
    game.turn = 0
    if game.phase == Phase.RESEARCH:
        research.begin(game, pack)
    elif game.phase == Phase.CLEAN_UP:
        cleanup.begin(game, pack, chance)
    # A perk that depends on a condition or a count may have changed since the seat's last turn.
    for seat in range(pack.players):
        if game.players[seat].varies:
            refresh_perks(game, pack, game.players[seat])


@kernel
def _next_turn(state: State, pack: Components, chance: Chance) -> bool:
    game = state.game
    if game.phase == Phase.WORKERS:
        return workers.next_turn(state, pack)
    if game.phase == Phase.RESEARCH:
        return research.next_turn(state, pack, chance)
    if game.phase == Phase.MARKET:
        return market.next_turn(game, pack)
    if game.phase == Phase.PARK:
        return park.next_turn(state, pack, chance)
    if game.phase == Phase.CLEAN_UP:
        return cleanup.next_turn(state, pack)
    return setup.next_turn(state, pack)


@kernel
def _close_phase(game: Game, pack: Components) -> None:
    close_objectives(game, pack)
    game.turn = OPENING
    if game.phase == Phase.SET_UP:
        game.phase = Phase.RESEARCH
    elif game.phase == Phase.RESEARCH:
        game.phase = Phase.MARKET
    elif game.phase == Phase.MARKET:
        game.phase = Phase.WORKERS
    elif game.phase == Phase.WORKERS:
        game.phase = Phase.PARK
    elif game.phase == Phase.PARK:
        game.phase = Phase.CLEAN_UP
    elif enough_claimed(game, pack) or game.round_number >= pack.rules.round_limit:
        game.phase = Phase.OVER
    else:
        game.phase = Phase.RESEARCH
