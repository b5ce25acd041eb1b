"""How games unfold: who leads them when, their scores as they go, and what the seats take.

It is reduced from the tables of a trace. A *stage* is a round, or a tenth of a game's moves.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.model import Mergeable, merge
from balance_reports.evidence.rows import Rows, grouped_samples
from balance_reports.stats.estimates import NO_GAMES, Sample

Floats = NDArray[np.float64]

SCORES, CHANCES = "scores", "chances"  # The leader is judged by one of these.
EVERYONE, WINNERS, OTHERS = "all", "winners", "others"
# By the chances, the lead passes only to a seat that is this far ahead of its holder. A network's estimates
# wobble by a few points from move to move, which in a level game would pass for a change of lead.
CLEAR_LEAD = 0.2
CHANCE_BINS = 10
_MIN_MOVES = 6  # A shorter game has no course to follow.
MAX_STAGE = 120  # Later rounds are left out of the curves.
_DRAWS = 20_000


class Lead(Mergeable):
    """Who led the games, by one measure. Several leaders count as one of them, picked by lot."""

    leader_wins: dict[int, Sample]  # Each stage has the games that go on after it.
    half_time: Sample  # These are the wins of the leader at half-time.
    comeback: Sample  # These are the wins of whoever was then last, and not also first.
    changes: Sample
    change_counts: dict[int, int]  # This has the games with each number of changes of lead.
    is_level: Sample = NO_GAMES  # In these games everyone was level at half-time.
    # These are the first games with a comeback, and with a winner who led from before half-time to the end.
    comeback_game: int | None = None
    runaway_game: int | None = None

    def merge(self, later: Self) -> Self:
        return self.merge_fields(
            later,
            *("leader_wins", "half_time", "comeback", "changes", "is_level"),
            change_counts=_added(self.change_counts, later.change_counts),
            comeback_game=self.comeback_game or later.comeback_game,
            runaway_game=self.runaway_game or later.runaway_game,
        )


class Stages(Mergeable):
    """The games, as followed by one kind of stage."""

    lengths: dict[int, int]  # This has the games with each number of stages.
    leads: dict[str, Lead]
    # These say how often the half-time leader would be overtaken if a lead did not feed itself: in a race
    # of equal and independent stages, and if each game had the second half of another.
    upsets_in_race: Sample
    upsets_if_spliced: Sample
    # At one stage of each game, these are the favourite's chance and its wins, by the chance's bin.
    foretold: dict[int, Sample]
    fulfilled: dict[int, Sample]
    scores: dict[str, dict[int, Sample]]  # These are an average seat's, in each group of seats, by stage.
    parts: list[dict[int, Sample]]

    def merge(self, later: Self) -> Self:
        names = [name for name in Stages.model_fields if name != "lengths"]
        return self.merge_fields(later, *names, lengths=_added(self.lengths, later.lengths))


class PieceUse(Mergeable):
    """How one piece was taken. A game in which it was not taken is in none of the samples."""

    takers: Sample  # This is the share of a game's seats that took it.
    times: dict[str, Sample]  # This is how often an average seat took it, in each group of seats.
    edge: Sample  # This is how much more often a winner took it than another seat did.
    rounds: dict[int, int]  # This has the times that it was taken in each round.
    first_rounds: dict[int, Sample]  # This has the games by the round in which it was first taken.

    def merge(self, later: Self) -> Self:
        rounds = _added(self.rounds, later.rounds)
        return self.merge_fields(later, "takers", "times", "edge", "first_rounds", rounds=rounds)


class Course(Mergeable):
    by_round: Stages
    by_tenth: Stages
    pieces: dict[str, PieceUse]
    # This has the games that have each group of seats, and under `edge` those with both winners and others.
    games: dict[str, Sample]

    def merge(self, later: Self) -> Self:
        return self.merge_fields(later, *Course.model_fields)


def _added(first: dict[int, int], later: dict[int, int]) -> dict[int, int]:
    return dict(sorted((Counter(first) + Counter(later)).items()))


def _counts(values: NDArray[Any]) -> dict[int, int]:
    return dict(zip(*(found.tolist() for found in np.unique(values, return_counts=True)), strict=True))


def course_of(rows: Rows, contest: Contest, dealt: Sequence[str] = ()) -> Course | None:
    """The course of the games that were traced. `dealt` names the seats' columns that hold their factions."""
    if not len(standings := rows.tables.get("standings", ())):
        return None
    games = _Games(rows, contest, dealt)
    by_round, by_tenth = (
        _Stages(games, pl.DataFrame(standings).filter(is_round=is_round)).reduced()
        for is_round in (True, False)
    )
    present = {name: np.where(weights.any(axis=1), 1.0, np.nan) for name, weights in games.groups.items()}
    present["edge"] = present[WINNERS] * present[OTHERS]
    return Course(
        by_round=by_round,
        by_tenth=by_tenth,
        pieces=_uses(games, rows.tables["takings"], present) if "takings" in rows.tables else {},
        games={name: games.sample(values) for name, values in present.items()},
    )


class _Games:
    """How the traced games ended. Each array has a row for a game, and a column for a seat."""

    def __init__(self, rows: Rows, contest: Contest, dealt: Sequence[str]) -> None:
        self.contest, self.networks, self.players = contest, rows.networks, rows.players
        self.numbers = np.unique(rows.tables["standings"]["game"].to_numpy())
        seats = rows.tables["seats"].filter(pl.col("game").is_in(self.numbers.tolist()))

        def by_seat(column: pl.Series) -> NDArray[Any]:
            return column.to_numpy().reshape(-1, self.players)

        self.wins = by_seat(seats["win_share"])
        self.factions = [by_seat(seats[name].rank("dense")) for name in dealt]
        sides = by_seat(seats["side" if contest.sides else "seat"])
        self.together = sides[:, :, None] == sides[:, None, :]
        groups = {EVERYONE: np.ones_like(self.wins), WINNERS: self.wins > 0, OTHERS: self.wins == 0}
        self.groups = {name: own / own.sum(axis=1, keepdims=True).clip(1) for name, own in groups.items()}

    def samples(self, keys: NDArray[Any], values: Floats, games: Any = slice(None)) -> dict[int, Sample]:
        """The values by key. `games` has the place of each value's game."""
        return grouped_samples(keys, values, self.numbers[games], self.networks)

    def sample(self, values: Floats) -> Sample:
        return self.samples(np.zeros(len(values), np.int64), values).get(0, NO_GAMES)

    def first(self, among: NDArray[Any]) -> int | None:
        return int(self.numbers[among][0]) if among.any() else None


class _Stages:
    """The standings of the games, with a row for each stage of each, from its start to its end."""

    def __init__(self, games: _Games, standings: pl.DataFrame) -> None:
        self.games, self.stage = games, standings["stage"].to_numpy()
        self.game = np.searchsorted(games.numbers, standings["game"].to_numpy())
        self.scores, self.chances, self.parts = (
            standings.select(f"^{name}_.*$").to_numpy().astype(np.float64)
            for name in ("score", "chance", "part")
        )
        self.start = np.flatnonzero(self.stage == 0)
        self.end = np.append(self.start[1:], len(self.stage)) - 1
        self.length = self.end - self.start
        self.half = self.start + self.length // 2
        # One seat stands for each side. In a co-op the contenders are the table and the game.
        self.contends = ~np.tril(games.together, -1).any(axis=2)
        self.wins = games.wins
        if games.contest.is_cooperative:
            self.contends = np.ones((len(games.wins), 2), bool)
            self.wins = np.column_stack([games.wins[:, 0], 1 - games.wins[:, 0]])
        # A game has no lead to speak of if it is very short, if it has one side, or if nobody wins it.
        self.is_long = (self.length > 1) & (standings["moves"].to_numpy()[self.end] >= _MIN_MOVES)
        self.counts = self.is_long & (self.contends.sum(axis=1) > 1) & self.wins.any(axis=1)

    def reduced(self) -> Stages:
        games, has_rivals = self.games, self.games.contest.has_rivals(self.games.players)
        measures = {SCORES: self._by_side(self.scores, self.game)} if has_rivals else {}
        foretold, fulfilled = dict[int, Sample](), dict[int, Sample]()
        if not np.isnan(self.chances).all():
            measures[CHANCES] = self._chances()
            foretold, fulfilled = self._calibration(measures[CHANCES])
        start = measures.get(CHANCES, np.zeros((len(self.stage), self.wins.shape[1])))[self.start]
        is_drawn = (self.stage > 0) & (self.stage <= MAX_STAGE) & self.is_long[self.game]

        def curve(values: Floats) -> dict[int, Sample]:
            return games.samples(self.stage[is_drawn], values[is_drawn], self.game[is_drawn])

        return Stages(
            lengths=_counts(self.length),
            leads={name: self._lead(own, CLEAR_LEAD * (name == CHANCES)) for name, own in measures.items()},
            upsets_in_race=self._sample((1 - self._wins_of(start)) * self._open_in_race()),
            upsets_if_spliced=self._spliced() if has_rivals else NO_GAMES,
            foretold=foretold,
            fulfilled=fulfilled,
            scores={
                name: curve(
                    np.where(own.any(axis=1)[self.game], (own[self.game] * self.scores).sum(1), np.nan)
                )
                for name, own in games.groups.items()
            },
            parts=[curve(part) for part in self.parts.T] if self.parts.size else [],
        )

    def _sample(self, values: Floats) -> Sample:
        return self.games.sample(np.where(self.counts, values, np.nan))

    def _by_side(self, values: Floats, game: Any = slice(None)) -> Floats:
        """Give each seat the average of its side."""
        if not self.games.contest.sides:
            return values
        together = self.games.together[game]
        return np.asarray((values[:, None, :] * together).sum(axis=2) / together.sum(axis=2))

    def _chances(self) -> Floats:
        """The contenders' chances, which add up to 1. Where no network has spoken, they are level."""
        chances = np.nan_to_num(self.chances, nan=1 / 2).clip(1e-6, 1)
        if self.games.contest.is_cooperative:
            return np.column_stack([chances[:, 0], 1 - chances[:, 0]])
        chances = self._by_side(chances, self.game)
        return np.asarray(chances / (chances * self.contends[self.game]).sum(axis=1, keepdims=True))

    def _leaders(self, standing: Floats, game: Any = slice(None)) -> NDArray[Any]:
        return np.asarray((standing == standing.max(axis=1, keepdims=True)) & self.contends[game])

    def _wins_of(self, standing: Floats, game: Any = slice(None)) -> Floats:
        """The win share of whoever stands highest."""
        leaders = self._leaders(standing, game)
        return np.asarray((leaders * self.wins[game]).sum(axis=1) / leaders.sum(axis=1))

    def _lead(self, standing: Floats, clear_lead: float) -> Lead:
        games, half = self.games, standing[self.half]
        goes_on = (np.arange(len(self.stage)) < self.end[self.game]) & (self.stage <= MAX_STAGE)
        goes_on &= self.counts[self.game]
        wins = self._wins_of(standing, self.game)
        is_behind = self._leaders(-half) & ~self._leaders(half)
        comeback = (is_behind * self.wins).sum(axis=1)
        changes = self._changes(standing, clear_lead)
        return Lead(
            leader_wins=games.samples(self.stage[goes_on], wins[goes_on], self.game[goes_on]),
            half_time=self._sample(wins[self.half]),
            comeback=self._sample(comeback),
            changes=self._sample(changes),
            change_counts=_counts(changes[self.counts].astype(np.int64)),
            is_level=self._sample(~is_behind.any(axis=1)),
            comeback_game=games.first(self.counts & (comeback == 1)),
            runaway_game=games.first(self.counts & (wins[self.half] == 1) & (changes == 0)),
        )

    def _changes(self, standing: Floats, clear_lead: float) -> Floats:
        """How often the lead passes in each game, up to the final result.

        The lead is first held by whoever gets further than `clear_lead` ahead of all the others, and passes
        to whoever gets that far ahead of the holder.
        """
        standing = np.where(self.contends[self.game], standing, -np.inf)
        standing[self.end] = np.where(self.contends, self.wins, -np.inf)
        holder, changes = np.full(len(self.start), -1), np.zeros(len(self.start))
        games = np.flatnonzero(self.counts)
        for stage in range(1, self.length.max() + 1):
            if not len(games := games[self.length[games] >= stage]):
                break
            now, held = standing[self.start[games] + stage], holder[games]
            to_beat = np.where(held < 0, np.sort(now, axis=1)[:, -2], now[np.arange(len(games)), held])
            passes = now.max(axis=1) > to_beat + clear_lead
            changes[games] += passes & (held >= 0)
            holder[games] = np.where(passes, now.argmax(axis=1), held)
        return changes

    def _calibration(self, chances: Floats) -> tuple[dict[int, Sample], dict[int, Sample]]:
        """A game gives only one of its stages, since the stages of one game are not independent."""
        rows = self.start + self.games.numbers // self.games.networks % self.length
        foretold, fulfilled = chances[rows].max(axis=1), self._wins_of(chances[rows])
        bins = (foretold * CHANCE_BINS).astype(np.int64).clip(max=CHANCE_BINS - 1)
        said, won = (np.where(self.counts, values, np.nan) for values in (foretold, fulfilled))
        return self.games.samples(bins, said), self.games.samples(bins, won)

    def _open_in_race(self) -> Floats:
        shapes = zip(self.contends.sum(axis=1), (self.length // 2 / self.length).round(2), strict=True)
        return np.array([open_in_race(int(contenders), float(share)) for contenders, share in shapes])

    def _spliced(self) -> Sample:
        """The upsets if each game's seats went on to score what those of the game before did.

        That keeps what a seat is worth, and the worth of each faction is put back.
        """
        if len(self.start) < 2 or self.games.contest.has_dealt_sides:
            return NO_GAMES
        half = self.scores[self.half]
        gains, own = self.scores[self.end] - half, np.zeros_like(half)
        for dealt in self.games.factions:
            ahead = gains - own - (gains - own).mean(axis=1, keepdims=True)
            own += (np.bincount(dealt.ravel(), ahead.ravel()) / np.bincount(dealt.ravel()).clip(1))[dealt]
        leaders = self._leaders(self._by_side(half))
        winners = self._leaders(self._by_side(half + own + np.roll(gains - own, 1, axis=0)))
        return self._sample(1 - (leaders & winners).sum(axis=1) / (leaders.sum(axis=1) * winners.sum(axis=1)))


@cache
def open_in_race(contenders: int, share: float) -> float:
    """How open a fair race still is after this share of it, if all its stages are equal and independent.

    That is how often the leader is overtaken, as a part of how often a guess at the start is wrong. For two
    contenders at half-time it is a half, since the leader then wins three games in four.
    """
    if contenders < 2:
        return 0.0
    before, after = np.random.default_rng(0).standard_normal((2, _DRAWS, contenders))
    final = before * share**0.5 + after * (1 - share) ** 0.5
    return float((before.argmax(axis=1) != final.argmax(axis=1)).mean() / (1 - 1 / contenders))


def _uses(games: _Games, takings: pl.DataFrame, present: dict[str, Floats]) -> dict[str, PieceUse]:
    ids = takings["piece"].unique().sort().to_list()
    piece, rounds = (
        takings["piece"].rank("dense").to_numpy().astype(np.int64) - 1,
        takings["round"].to_numpy(),
    )
    game, seat = np.searchsorted(games.numbers, takings["game"].to_numpy()), takings["seat"].to_numpy() - 1
    # A cell is a piece in a game, and has a column for each seat.
    cells, first, cell = np.unique(piece * len(games.numbers) + game, return_index=True, return_inverse=True)
    times = np.bincount(cell * games.players + seat, minlength=len(cells) * games.players)
    times, of_piece, of_game = times.reshape(-1, games.players), piece[first], game[first]
    values = {name: (own[of_game] * times).sum(axis=1) for name, own in games.groups.items()}
    values["edge"] = values[WINNERS] - values[OTHERS]
    found = {
        name: games.samples(of_piece, own * present[name][of_game], of_game) for name, own in values.items()
    }
    takers = games.samples(of_piece, (times > 0).mean(axis=1), of_game)

    def first_rounds(takes: NDArray[Any]) -> dict[int, Sample]:
        return games.samples(rounds[takes].clip(1, MAX_STAGE + 1), np.ones(len(takes)), game[takes])

    return {
        name: PieceUse(
            takers=takers[place],
            times={group: found[group].get(place, NO_GAMES) for group in games.groups},
            edge=found["edge"].get(place, NO_GAMES),
            rounds=_counts(rounds[piece == place]),
            first_rounds=first_rounds(first[of_piece == place]),
        )
        for place, name in enumerate(ids)
    }


def merged_courses(first: Course | None, later: Course | None) -> Course | None:
    return merge(first, later) if first and later else first or later
