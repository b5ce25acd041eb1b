"""Games as a replay's page shows them, for tests that need no browser."""

from balance.runs.engine.games import Engine
from balance.runs.replays import PlayedGame
from balance.runs.watching import watched_game


def watch(table, games, first=1):
    """Gives each game of seed 1 as it was played, and as it is watched."""
    engine = Engine(table)
    played = [PlayedGame.of(table, engine, 1, number) for number in range(first, first + games)]
    return [(game, watched_game(game, lambda: None)) for game in played]


def boards(watched):
    """Gives each step after the first, with the whole board before it and after it."""
    after = dict(watched.steps[0].board)
    for step in watched.steps[1:]:
        before, after = after, after | dict(step.board)
        yield step, before, after


def win_shares(game):
    return game.result["seats"]["win_share"][: game.scenario.players].tolist()
