"""Makes a page on which to watch a game, with a network's view of every step in it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance.runs.engine.games import OnCompile
from balance.runs.engine.review import Reviewer, judge_of
from balance.runs.replays import PlayedGame
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.contest import Side, lone_seats
from balance_reports.page.html import replay_page
from balance_reports.page.replay import Option, Outcome, Placing, Step, WatchedGame, worth
from balance_sim.core.kernel import RuleError
from balance_sim.core.passages import Passage, Standing, View
from balance_sim.core.stepping import Stepper
from balance_sim.packs.differences import brief_changes
from balance_sim.packs.loading import shipped_pack

BESIDE_REPORT = "../report.html"  # A run's own pages are one folder below its report.
_MAX_OPTIONS = 3  # A page lists this many of the best moves.
_MAX_REVIEWED_MOVES = 1 << 13  # A longer game would take too long to review.
_FADE = 0.9  # A drift counts for this much less at each earlier view.


def win_chances(
    reviewer: Reviewer,
    views: Sequence[View],
    rounds: int,
    shares: Sequence[float],
    end: int,
    outcome: Outcome,
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The chances and the swings, by view and seat. From the view `end` on, the game is over.

    A move's swing sets the position after it against the one after the network's own choice, with any luck
    still to come. So it is what the choice and the luck did. The estimate also drifts, merely because the
    network sees further as play goes on. That is in no swing, and is spread back over the earlier chances,
    so that no one step seems to have caused it.
    """
    is_by_side = bool(outcome.contest.sides or outcome.contest.names_winners)
    chances_of = reviewer.judge.win_chances
    assert chances_of

    def valued(state: bytes, place: int, *, is_before_move: bool = False) -> NDArray[Any]:
        forecast = reviewer.forecast(state, is_before_move=is_before_move)
        unfinished = chances_of(forecast.values, rounds * (1 - place / end))
        unfinished = _by_side(unfinished, outcome) if is_by_side else unfinished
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
    if is_by_side:
        chances = np.minimum(chances, (1 + after) / 2)  # Nor does it make a win certain.
        return np.array([_by_side(row, outcome) for row in chances]), after - before
    return chances / chances.sum(axis=1, keepdims=True), after - before


def _by_side(chances: NDArray[Any], outcome: Outcome) -> NDArray[Any]:
    """Give partners their average chance. The sides' chances add up to 1, or to less if all may lose."""
    by_side = {side: chances[np.subtract(side.seats, 1)].mean() for side in outcome.sides}
    total = sum(by_side.values())
    total = max(1, total) if outcome.contest.names_winners else total
    return np.array([by_side[outcome.side_of(seat + 1)] / total for seat in range(len(chances))])


@dataclass(frozen=True)
class Found:
    """What `--where` asked of a game. With no cards, it asked how the game came out."""

    seat: int | None
    cards: Collection[str]


def watch_page(
    game: PlayedGame, on_compile: OnCompile, *, report: str = BESIDE_REPORT, found: Found | None = None
) -> str:
    """Render a game's page.

    `report` is the address of the run's report from the page, or empty for no link.
    """
    watched = replace(watched_game(game, on_compile, found), report=report)
    return replay_page(watched, game.scenario.game.report.board)


def watched_game(game: PlayedGame, on_compile: OnCompile, found: Found | None = None) -> WatchedGame:
    scenario, is_short = game.scenario, len(game.moves) <= _MAX_REVIEWED_MOVES
    judge = judge_of(scenario, game.number, len(game.moves)) if is_short else None
    reviewer = Reviewer(scenario, judge, on_compile) if judge else None
    narrator = scenario.game.rules.narrator(scenario.setup, True)
    if reviewer:
        reviewer.games = narrator.keep_memory()
    options_by_move = {
        len(narrator.history) + 1: _options(scenario, reviewer, narrator, move) if reviewer else []
        for move in narrator.replay(game.stream, game.moves)
    }
    passages = narrator.passages
    steps, views, opens_at = list[Step](), list[list[View]](), None
    for passage in passages:
        for text, places in passage.steps():
            seats = list(dict.fromkeys(filter(None, (passage.events[place].get("seat") for place in places))))
            views.append([passage.views[place] for place in places if place in passage.views] or [View({})])
            board = {slot: panel for view in views[-1] for slot, panel in view.board.items()}
            if found and opens_at is None and _is_found(found, passage, places):
                opens_at = len(steps)
            numbers = (passage.events[place].get("number", 0) for place in places)
            options = next(filter(None, map(options_by_move.get, numbers)), [])
            changes = " ".join(filter(None, (passage.events[place].get("changed") for place in places)))
            steps.append(Step(text, passage.title, passage.round, seats, board, options, changes=changes))
    ending = passages[-1]
    outcome = _outcome(game, ending.standings or _by_score(game))
    steps.append(Step(f"{outcome.verdict} {ending.tie_break}".strip(), ending.title, ending.round, [], {}))
    views.append(views[-1][-1:])
    end = next(place for place, own in enumerate(views) if own[-1].state == views[-1][-1].state)
    if reviewer and reviewer.judge.win_chances and end:
        with suppress(RuleError):  # A user's rules may fail in a position that only a rollout reaches.
            steps = _with_chances(game, outcome, reviewer, steps, views, end)
    return WatchedGame(
        title=f"{scenario.game.rules.title}: game {game.number:,}",
        subtitle=f"{scenario.describe()} · seed {game.seed}",
        run=game.run_name,
        changes=brief_changes(shipped_pack(scenario.game.rules.schema), scenario.pack),
        variant=game.variant,
        strategies=game.strategies,
        outcome=outcome,
        steps=steps,
        end=end,
        opens_at=0 if not found else len(steps) - 1 if opens_at is None else opens_at,
    )


def _with_chances(
    game: PlayedGame,
    outcome: Outcome,
    reviewer: Reviewer,
    steps: Sequence[Step],
    views: Sequence[Sequence[View]],
    end: int,
) -> list[Step]:
    """Add the win chances to the steps. A step that is a run of like moves has a view for each move."""
    shares = game.result["seats"]["win_share"][: game.scenario.players].tolist()
    starts = np.cumsum([0, *map(len, views)])
    lasts = starts[1:] - 1
    chances, swings = win_chances(
        reviewer, list(chain(*views)), steps[-1].round, shares, int(lasts[end]), outcome
    )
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


def _sides(game: PlayedGame) -> Sequence[Side]:
    """The sides that this game ended with."""
    contest, seats = game.scenario.contest, range(1, game.scenario.players + 1)
    if contest.is_cooperative:
        return [Side(0, "", tuple(seats))]
    if not contest.sides:
        return lone_seats(len(seats))
    numbers = dict(zip(seats, game.result["sides"].tolist(), strict=False))
    return [
        Side(
            number,
            contest.side_names.get(number, ""),
            tuple(seat for seat in seats if numbers[seat] == number),
        )
        for number in sorted(set(numbers.values()))
    ]


def _outcome(game: PlayedGame, standings: Sequence[Standing]) -> Outcome:
    """The final places. A tie-break is shown only for the seats that it told apart."""
    contest, sides = game.scenario.contest, _sides(game)
    ranks = [standing.rank for standing in standings if any(standing.seat == side.seats[0] for side in sides)]
    placings = [
        Placing(
            1 + sum(rank > standing.rank for rank in ranks),
            standing.seat,
            standing.score,
            standing.tie_break
            if any(other.rank[0] == standing.rank[0] and other.rank != standing.rank for other in standings)
            else "",
            has_won=standing.win_share > 0 if contest.names_winners else standing.rank == max(ranks),
        )
        for standing in standings
    ]
    return Outcome(contest, sides, placings)


def _options(scenario: Scenario, reviewer: Reviewer, position: Stepper, made: int) -> list[Option]:
    """The best few moves and the one that was made, each with what it loses. A forced move has none."""
    ranked, judge = reviewer.move_values(position), reviewer.judge
    if not ranked:
        return []
    losses = {move: (ranked[0][1] - value) / judge.unit for move, value in ranked}
    listed = list(dict.fromkeys([*(move for move, _ in ranked[:_MAX_OPTIONS]), made]))
    texts = scenario.game.rules.move_texts(scenario.setup, position, listed)
    return [
        Option(text, worth(losses.get(move), in_points=judge.counts_points), move == made)
        for text, move in zip(texts, listed, strict=True)
    ]
