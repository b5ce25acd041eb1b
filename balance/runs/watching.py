"""Makes a page on which to watch a game, with a network's view of every step in it."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import OnCompile
from balance.runs.engine.review import ReviewedMove, Reviewer, reviewer_of
from balance.runs.replays import PlayedGame
from balance_reports.page.replay import Option, Placing, Step, WatchedGame, verdict, worth
from balance_sim.core.kernel import RuleError
from balance_sim.core.passages import Passage, Standing, View, Watch
from balance_sim.packs.differences import brief_changes
from balance_sim.packs.loading import shipped_pack
from balance_strategies.network.records import MAX_LOGGED

# Each seat's chance of winning throughout a game, and how much of each change an event caused.

_FADE = 0.9  # A drift counts for this much less at each earlier view.


def win_chances(
    reviewer: Reviewer, views: Sequence[View], rounds: int, shares: Sequence[float], end: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The chances and the swings, by view and seat. From the view `end` on, the game is over.

    A move's swing sets the position after it against the one after the network's own choice, with any luck
    still to come. So it is what the choice and the luck did. The estimate also drifts, merely because the
    network sees further as play goes on. That is in no swing, and is spread back over the earlier chances,
    so that no one step seems to have caused it.
    """

    def valued(state: bytes, place: int, *, is_before_move: bool = False) -> NDArray[Any]:
        forecast = reviewer.forecast(state, is_before_move=is_before_move)
        unfinished = reviewer.observer.win_chances(forecast.values, rounds * (1 - place / end))
        return np.asarray(forecast.wins + (1 - forecast.finished) * unfinished)

    after = np.array(
        [valued(views[place].state, place) for place in range(end)] + [shares] * (len(views) - end)
    )
    before = np.vstack([after[:1], after[:-1]])
    drift = np.zeros_like(after)
    for place in range(end, 0, -1):
        view = views[place]
        if view.before:
            before[place] = valued(view.before, place, is_before_move=True)
        # If a move does better than the network's own with no luck, the network had misjudged the position.
        if view.chooser is not None and after[place, view.chooser] > before[place, view.chooser]:
            before[place] = after[place]
        drift[place - 1] = _FADE * (drift[place] + before[place] - after[place - 1])
    chances = np.maximum(after + drift, after / 2)  # A drift never rules a seat out.
    return chances / chances.sum(axis=1, keepdims=True), after - before


# Makes a page on which to watch a game, with a network's view of every step in it.

BESIDE_REPORT = "../report.html"  # A run's own pages are one folder below its report.


@dataclass(frozen=True)
class Found:
    """What `--where` asked of a game. With no cards, it asked how the game came out."""

    seat: int | None
    cards: Collection[str]


def watch_page(
    game: PlayedGame, on_compile: OnCompile, *, report: str = BESIDE_REPORT, found: Found | None = None
) -> str:
    """`report` is the address of the run's report from the page, or empty for no link."""
    from balance_reports.page.html import replay_page  # slow to import

    watched = replace(watched_game(game, on_compile, found), report=report)
    return replay_page(watched, game.scenario.game.report.board)


def watched_game(game: PlayedGame, on_compile: OnCompile, found: Found | None = None) -> WatchedGame:
    scenario, strategy = game.scenario, reviewer_of(game.scenario)
    reviewer = (
        Reviewer(scenario, strategy, on_compile) if strategy and len(game.moves) <= MAX_LOGGED else None
    )
    choices = reviewer.choices(game.seed, game.number, game.moves) if reviewer else {}
    listed = {place: _listed(choice, game.moves[place]) for place, choice in choices.items()}
    passages = game.passages(Watch(listed))
    steps, views, opens_at = list[Step](), list[list[View]](), None
    for passage in passages:
        for text, places in passage.steps():
            seats = list(dict.fromkeys(filter(None, (passage.events[place].get("seat") for place in places))))
            views.append([passage.views[place] for place in places if place in passage.views] or [View({})])
            board = {slot: panel for view in views[-1] for slot, panel in view.board.items()}
            if found and opens_at is None and _is_found(found, passage, places):
                opens_at = len(steps)
            options = _options(game, passage, places, choices)
            steps.append(Step(text, passage.title, passage.round, seats, board, options))
    ending = passages[-1]
    placings = _placings(ending.standings or _by_score(game))
    steps.append(Step(f"{verdict(placings)} {ending.tie_break}".strip(), ending.title, ending.round, [], {}))
    views.append(views[-1][-1:])
    end = next(place for place, own in enumerate(views) if own[-1].state == views[-1][-1].state)
    if reviewer and reviewer.can_forecast and end:
        with suppress(RuleError):  # A user's rules may fail in a position that only a rollout reaches.
            steps = _with_chances(game, reviewer, steps, views, end)
    return WatchedGame(
        title=f"{scenario.game.rules.title}: game {game.number:,}",
        subtitle=f"{scenario.describe()} · seed {game.seed}",
        run=game.run_name,
        changes=brief_changes(shipped_pack(scenario.game.rules.schema), scenario.pack),
        variant=game.variant,
        strategies=game.strategies,
        placings=placings,
        steps=steps,
        end=end,
        opens_at=0 if not found else len(steps) - 1 if opens_at is None else opens_at,
    )


def _with_chances(
    game: PlayedGame, reviewer: Reviewer, steps: Sequence[Step], views: Sequence[Sequence[View]], end: int
) -> list[Step]:
    """A step that is a run of like moves has a view for each of them."""
    shares = game.result["seats"]["win_share"][: game.scenario.players].tolist()
    starts = np.cumsum([0, *map(len, views)])
    lasts = starts[1:] - 1
    chances, swings = win_chances(reviewer, list(chain(*views)), steps[-1].round, shares, int(lasts[end]))
    by_step = zip(steps, chances[lasts].tolist(), np.add.reduceat(swings, starts[:-1]).tolist(), strict=True)
    return [replace(step, chances=chance, swings=swing) for step, chance, swing in by_step]


def _is_found(found: Found, passage: Passage, places: Sequence[int]) -> bool:
    return any(
        passage.pieces.get(place) in found.cards and passage.events[place]["seat"] == found.seat
        for place in places
    )


def _by_score(game: PlayedGame) -> list[Standing]:
    """The standings of a game whose narrator gives none."""
    players = game.scenario.players
    seats = zip(game.result["seats"]["win_share"][:players], game.result["scores"], strict=False)
    standings = [
        Standing(seat, share, (share, score), f"{score:g} VP") for seat, (share, score) in enumerate(seats, 1)
    ]
    return sorted(standings, key=lambda standing: standing.rank, reverse=True)


def _placings(standings: Sequence[Standing]) -> list[Placing]:
    """A tie-break is given for the seats that it told apart."""
    return [
        Placing(
            1 + sum(other.rank > standing.rank for other in standings),
            standing.seat,
            standing.score,
            standing.tie_break
            if any(other.rank[0] == standing.rank[0] and other.rank != standing.rank for other in standings)
            else "",
        )
        for standing in standings
    ]


def _listed(choice: ReviewedMove, made: int) -> list[int]:
    return list(dict.fromkeys([*choice.best, made]))


def _options(
    game: PlayedGame, passage: Passage, places: Sequence[int], choices: Mapping[int, ReviewedMove]
) -> list[Option]:
    """Those of the step's first move that was not forced."""
    for place in places:
        number = passage.events[place].get("number", 0) - 1
        if choice := choices.get(number):
            observer, made = game.scenario.game.roster.require_observer(), game.moves[number]
            unit = observer.unit if observer.counts_points else observer.win_reward
            values, best = {made: choice.value, **choice.best}, max(choice.best.values())
            losses = {
                move: None if value is None else (best - value) / unit for move, value in values.items()
            }
            return [
                Option(text, worth(losses[move], in_points=observer.counts_points), move == made)
                for text, move in zip(passage.alternatives[place], _listed(choice, made), strict=True)
            ]
    return []
