"""Makes a page on which to watch a game, with a network's view of every choice in it."""

from collections.abc import Mapping, Sequence

import numpy as np

from balance.engine.games import OnCompile
from balance.engine.review import Choice, review
from balance.runs.replays import PlayedGame
from balance_reports.document.replay import Option, Step, WatchedGame
from balance_sim.passages import Passage, Watch


def watch_page(game: PlayedGame, on_compile: OnCompile) -> str:
    from balance_reports.output.replay_page import replay_page  # slow to import

    scenario = game.scenario
    choices = review(scenario, game.seed, game.number, game.moves, on_compile)
    passages = game.passages(Watch({place: list(each.best) for place, each in choices.items()}))
    shares = game.result["seats"]["win_share"][: scenario.players].tolist()
    watched = WatchedGame(
        f"{scenario.game.rules.title}: game {game.number:,}",
        f"{scenario.describe()} · seed {game.seed}",
        game.strategies,
        shares,
        _steps(game, passages, choices, shares),
    )
    return replay_page(watched, scenario.game.report.board)


def _steps(
    game: PlayedGame, passages: Sequence[Passage], choices: Mapping[int, Choice], shares: list[float]
) -> list[Step]:
    by_move = _chances(game, choices, passages[-1].round)
    chances, steps = next(iter(by_move.values()), []), []
    for passage in passages:
        for text, places in passage.lines():
            moves = {passage.events[place].get("number", 0) - 1: place for place in places}
            chosen = [move for move in moves if move in choices]
            options = (
                _options(game, chosen[0], choices[chosen[0]], passage.alternatives[moves[chosen[0]]])
                if chosen
                else []
            )
            chances = by_move.get(chosen[-1], chances) if chosen else chances
            seat, board = passage.events[places[0]].get("seat"), passage.boards.get(places[-1], {})
            known = shares if chances and passage is passages[-1] else chances
            steps.append(Step(text, passage.title, passage.round, seat, board, options, known))
    return steps


def _chances(game: PlayedGame, choices: Mapping[int, Choice], rounds: int) -> dict[int, list[float]]:
    """After each choice. The network values a game only for the seat to move, so each keeps its latest."""
    players = game.scenario.players
    if players == 1 or not choices:
        return {}
    observer = game.scenario.game.roster.require_observer()
    latest, found = np.full(players, 1 / players), {}
    for choice in reversed(list(choices.values())):  # before a seat has moved, what it will first see
        latest[choice.seat] = max(choice.best.values())
    for place, choice in choices.items():
        latest[choice.seat] = max(choice.best.values()) if choice.value is None else choice.value
        found[place] = observer.win_chances(latest, rounds * (1 - place / len(game.moves))).tolist()
    return found


def _options(game: PlayedGame, place: int, choice: Choice, texts: Sequence[str]) -> list[Option]:
    observer, made, best = (
        game.scenario.game.roster.require_observer(),
        game.moves[place],
        max(choice.best.values()),
    )
    scale, unit = (1 / observer.unit, "VP") if observer.counts_points else (100, "pp")

    def worth(value: float) -> str:
        return "best" if value == best else f"−{(best - value) * scale:.1f} {unit}"

    options = [
        Option(text, worth(value), move == made)
        for text, (move, value) in zip(texts, choice.best.items(), strict=True)
    ]
    if made not in choice.best:
        options.append(
            Option(
                "the move that was made", "no better" if choice.value is None else worth(choice.value), True
            )
        )
    return options
