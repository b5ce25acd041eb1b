"""The figures of a game that a user wrote: its length, its scores, and those that its file names."""

from collections.abc import Sequence

import polars as pl

from balance_reports.evidence.contest import EACH_FOR_ITSELF, Contest
from balance_reports.evidence.figures import Figure, GameMeasures, samples_of
from balance_reports.evidence.rows import Rows
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.evidence.sums import Samples, Sums, Tally, ungrouped
from balance_reports.stats.estimates import Estimate

WON = "is won"  # No figure can have this name.
_SCORE = pl.col("score")
_MAX_VALUES = 16  # The values of a figure with more than this are not compared one by one.
REST = FigureInfo("the rest", "Not in any part", by_seat=True, is_share=False)  # No function has this name.
# Parts are stored in 32 bits, so their sum may miss the score by this fraction of their size.
_ROUNDING = 1e-5
PARTS, WINNERS_PARTS, PARTS_EDGES = "parts", "parts of winners", "parts' edges"


def measures_of(declared: Sequence[FigureInfo], contest: Contest = EACH_FOR_ITSELF) -> GameMeasures:
    named = [figure for figure in declared if not (figure.names or figure.is_dealt)]
    own = {
        figure.name: Figure(figure.label, pl.col(figure.name).mean(), figure.is_share, "seats")
        if figure.by_seat
        else Figure(figure.label, pl.col(figure.name), figure.is_share)
        for figure in named
    }
    rounds = {"rounds": Figure("Rounds", pl.col("rounds"))}
    figures = {**rounds, **_score_figures(contest), **own}
    solo_figures = {"score": Figure("Score", _SCORE.max(), table="seats"), **rounds, **own}
    profile = {
        **({"score": _SCORE} if contest.has_score else {}),
        **{figure.name: pl.col(figure.name).cast(pl.Float64) for figure in named if figure.by_seat},
    }

    def sums(rows: Rows, players: int) -> Sums:
        samples = {
            "figures": ungrouped(
                samples_of(rows, solo_figures if contest.is_for_score(players) else figures)
            ),
            "seats": rows.samples("seats", ["seat"], **profile),
        }
        for figure in declared:
            if figure.is_dealt:
                samples |= _faction_sums(figure, rows)
            elif figure.names:
                query = _shares_in_games(figure, players, rows)
                samples[_key(figure)] = rows.samples(query, ["value"], share=pl.col("part"))
        if parts := [figure for figure in declared if figure.is_part]:
            samples |= part_sums(rows, parts)
        tallies = [Tally.of(rows, "games", name) for name in ("rounds", "moves")]
        return Sums(
            tallies=tallies + (_endings(rows, declared) if contest.is_cooperative else []), samples=samples
        )

    shares = {name: share for name, share in _value_shares(declared).items() if name not in figures}
    dealt = tuple(figure.name for figure in declared if figure.is_dealt)
    return GameMeasures(
        figures, solo_figures, profile, sums=sums, contest=contest, value_shares=shares, dealt=dealt
    )


def _value_shares(declared: Sequence[FigureInfo]) -> dict[str, Figure]:
    """A figure for each value that an enum or a seat can have, such as `ending_drowned`."""
    named = [figure for figure in declared if 0 < len(figure.names) <= _MAX_VALUES and not figure.table]
    shares = {}
    for figure in named:
        of_what = f" in {figure.name.replace('_', ' ')}" if len(named) > 1 else ""
        for value, name in figure.names.items():
            has_it = pl.col(figure.name) == value
            shares[f"{figure.name}_{name.lower().replace(' ', '_')}"] = Figure(
                f"Share of “{name}”{of_what}",
                has_it.mean() if figure.by_seat else has_it,
                True,
                "seats" if figure.by_seat else "games",
            )
    return shares


def _score_figures(contest: Contest) -> dict[str, Figure]:
    """The winner's score and its lead, which is positive whichever end of the scale wins."""
    if not contest.has_score:
        return {}
    if contest.is_cooperative:
        return {"score": Figure("Score", _SCORE.mean(), table="seats")}
    if contest.sides or contest.names_winners:
        has_won = pl.col("win_share") > 0
        score, lead = (pl.col(name).filter(has_won).mean() for name in ("side_score", "lead"))
    elif contest.lowest_wins:
        score, lead = _SCORE.min(), _SCORE.bottom_k(2).max() - _SCORE.min()
    else:
        score, lead = _SCORE.max(), _SCORE.max() - _SCORE.top_k(2).min()
    return {
        "score": Figure("Winning score", score, table="seats"),
        "lead": Figure("Winner's lead", lead, table="seats"),
    }


def _endings(rows: Rows, declared: Sequence[FigureInfo]) -> list[Tally]:
    """Tally a co-operative game's wins, alone and with each figure of the game whose values have names."""
    won = rows.tables["seats"].filter(pl.col("seat") == 1)["win_share"] > 0
    names = [figure.name for figure in declared if figure.names and not figure.by_seat]
    games = rows.scan("games").with_columns(pl.col(names).cast(pl.Int64), won.alias(WON))
    return [
        Tally.of(rows, "games", *columns, query=games)
        for columns in [[WON], *([WON, name] for name in names)]
    ]


def losses_by(figure: FigureInfo, sums: Sums) -> dict[int, Estimate]:
    """The share of each value among the games that were lost."""
    return {value: lost.share() for value, lost in sums.shares("games", figure.name, (WON, False)).items()}


def _key(figure: FigureInfo) -> str:
    return f"shares of {figure.name}"


def _shares_in_games(figure: FigureInfo, players: int, rows: Rows) -> pl.LazyFrame:
    """Each value that a game has, with the share of its seats that have it. Seats are not independent."""
    table = rows.scan("seats" if figure.by_seat else "games")
    value = pl.col(figure.name).cast(pl.Int64).alias("value")
    part = pl.len() / (players if figure.by_seat else 1)
    return table.select("game", value).group_by("game", "value", maintain_order=True).agg(part=part)


def shares_of(figure: FigureInfo, sums: Sums) -> dict[int, Estimate]:
    """The share of each value that came up. A game without that value counts as 0."""
    found = sums.samples.get(_key(figure), {})
    games = sums.overall("figures")["rounds"]
    return {value: samples["share"].out_of(games).share() for value, samples in found.items()}


def _faction_sums(dealt: FigureInfo, rows: Rows) -> dict[str, dict[int, Samples]]:
    """Each id's results in the games that it is in. Seats that share an id count as their average."""
    columns = {name: pl.col(name) for name in ("win_share", "score") if name in rows.tables["seats"]}
    games = rows.scan("seats").group_by("game", dealt.name, maintain_order=True).agg(pl.mean(*columns))
    found = rows.samples(games, [dealt.name], **columns)
    return {
        f"{column} by {dealt.name}": ungrouped({name: samples[column] for name, samples in found.items()})
        for column in columns
    }


def results_by_faction(dealt: FigureInfo, sums: Sums, column: str) -> Samples:
    """The `win_share` or the `score` of each id that was dealt."""
    return sums.overall(f"{column} by {dealt.name}")


def part_sums(rows: Rows, parts: Sequence[FigureInfo]) -> dict[str, dict[int, Samples]]:
    """Each part's points for a game's average seat and for its winners, and the difference of the two."""
    points = {part.name: pl.col(part.name) for part in parts}
    rest = pl.col("score") - pl.sum_horizontal(points.values())
    size = pl.sum_horizontal(column.abs() for column in points.values())
    points[REST.name] = pl.when(rest.abs() > _ROUNDING * size).then(rest).otherwise(0.0)
    by_game = rows.scan("seats").select("game", "win_share", **points).group_by("game", maintain_order=True)
    everyone = {name: pl.col(name).mean() for name in points}
    winners = {name: pl.col(name).filter(pl.col("win_share") > 0).mean() for name in points}
    edges = {name: winners[name] - everyone[name] for name in points}
    return {
        key: ungrouped(rows.overall(by_game.agg(**figures), **{name: pl.col(name) for name in points}))
        for key, figures in ((PARTS, everyone), (WINNERS_PARTS, winners), (PARTS_EDGES, edges))
    }
