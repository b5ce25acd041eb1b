"""The turn order between rounds, and who moves when in research and the market."""

from balance_sim.core.kernel import kernel
from balance_sim.dinosaur_island.rules.components import Components, GameSettings, PhaseOrder, TurnOrder
from balance_sim.dinosaur_island.rules.state import Game


@kernel
def order_in_round(settings: GameSettings, order: int, round_number: int) -> int:
    """The order that a phase uses in a round.

    A special order lasts for `order_rounds`, and then turns forward.
    """
    return order if round_number <= settings.order_rounds else PhaseOrder.FORWARD.value


@kernel
def is_reversed(order: int, lap: int) -> bool:
    """Whether a lap, counted from 0, runs against the turn order."""
    return order == PhaseOrder.REVERSE or (order == PhaseOrder.SNAKE and lap % 2 == 1)


@kernel
def seat_at(game: Game, pack: Components, order: int, lap: int, place: int) -> int:
    """Who takes that turn of a lap, in a phase with that order."""
    backwards = is_reversed(order_in_round(game.settings, order, game.round_number), lap)
    return game.order[pack.players - 1 - place if backwards else place]


@kernel
def note_places(game: Game, pack: Components) -> None:
    """Record each player's place in the turn order.

    Abilities use these places until the next round begins, even after clean-up has reordered the players.
    """
    for place in range(pack.players):
        game.players[game.order[place]].place = place


@kernel
def reorder(game: Game, pack: Components) -> None:
    if game.settings.turn_order == TurnOrder.SCORE:
        _order_by_score(game, pack)
    elif game.settings.turn_order == TurnOrder.ROTATE:
        _first_goes_last(game, pack)


@kernel
def _order_by_score(game: Game, pack: Components) -> None:
    """Order the players from the lowest score to the highest. Tied players keep their order."""
    for unsorted in range(1, pack.players):
        seat, place = game.order[unsorted], unsorted
        while place > 0 and game.players[game.order[place - 1]].points > game.players[seat].points:
            game.order[place] = game.order[place - 1]
            place -= 1
        game.order[place] = seat


@kernel
def _first_goes_last(game: Game, pack: Components) -> None:
    first = game.order[0]
    for place in range(1, pack.players):
        game.order[place - 1] = game.order[place]
    game.order[pack.players - 1] = first
