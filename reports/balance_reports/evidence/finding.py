"""Finds the games that meet a condition, which may ask about their seats too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import polars as pl

from balance_reports.evidence.condition import BOUGHT, REPLAYED, Condition
from balance_reports.evidence.rows import StoredRows

_WINNER = "winner"  # This column says whether a seat won, or shared the win.
_NAMES = pl.List(pl.String)

# Given cards and games' numbers, this returns the `game`, `seat` and `piece` of each card taken.
Takings = Callable[[Sequence[str], Sequence[int]], pl.DataFrame]


@dataclass(frozen=True)
class FoundGame:
    game: int
    seat: int | None  # This seat meets the condition, if that asks about seats.
    cards: Sequence[str]  # The condition names these cards, and the seat took them.


@dataclass(frozen=True)
class Finder:
    rows: StoredRows
    takings: Takings | None = None  # This is for a game whose rows do not say what was bought.

    def _seats(self, part: StoredRows) -> pl.LazyFrame:
        """A row for each seat, with its game's columns. Of two with one name, the seat's is `seat_NAME`."""
        games, seats = part.scan("games"), part.scan("seats")
        if _WINNER not in seats.collect_schema():
            seats = seats.with_columns((pl.col("win_share") > 0).alias(_WINNER))
        if self.takings:
            seats = seats.with_columns(pl.lit(None, _NAMES).alias(REPLAYED))
        shared = set(games.collect_schema()) - {"game"}
        return games.join(seats.rename(lambda name: f"seat_{name}" if name in shared else name), on="game")

    def _all_columns(self) -> pl.LazyFrame:
        return self._seats(self.rows) if "seats" in self.rows.files else self.rows.scan("games")

    @property
    def schema(self) -> pl.Schema:
        return self._all_columns().collect_schema()

    @property
    def game_columns(self) -> list[str]:
        return self.rows.scan("games").collect_schema().names()

    @property
    def seat_columns(self) -> list[str]:
        of_games = self.game_columns
        names = (BOUGHT if name == REPLAYED else name for name in self.schema if name not in of_games)
        return list(dict.fromkeys(names))

    def names_in(self, column: str) -> list[str]:
        """The names that occur in a column of names, or of lists of them."""
        names = pl.col(column).explode() if self.schema[column] == _NAMES else pl.col(column)
        return self._all_columns().select(names.drop_nulls().unique().sort()).collect().to_series().to_list()

    def asks_about_seats(self, condition: Condition) -> bool:
        return not condition.columns <= set(self.game_columns)

    def find(self, condition: Condition, limit: int) -> tuple[int, list[FoundGame]]:
        """Count the games that meet the condition, at any one of their seats, and list the first few."""
        by_seat = self.asks_about_seats(condition)
        bought = REPLAYED if self.takings else BOUGHT
        count, matches = 0, list[FoundGame]()
        for stored in self.rows.parts():
            part = self._seats(stored) if by_seat else stored.scan("games")
            known = self._with_takings(part, condition) if REPLAYED in condition.columns else part
            found = known.filter(condition.holds).select(
                "game",
                pl.col("seat") if by_seat else pl.lit(None).alias("seat"),
                pl.col(bought) if condition.cards else pl.lit(None).alias(bought),
            )
            firsts = found.sort("game", "seat").unique("game", keep="first", maintain_order=True).collect()
            count += len(firsts)
            matches += [
                FoundGame(game, seat, [card for card in condition.cards if card in (taken or ())])
                for game, seat, taken in firsts.head(limit - len(matches)).iter_rows()
            ]
        return count, matches

    def _with_takings(self, seats: pl.LazyFrame, condition: Condition) -> pl.LazyFrame:
        """Add the seats' cards, by playing again only the games that the rest of the condition leaves open.

        Until then a seat's cards are null, which makes the condition null exactly where they matter.
        """
        verdicts = (
            seats.select("game", holds=condition.holds)
            .group_by("game")
            .agg(pl.col("holds").any(ignore_nulls=False))
        )
        games = verdicts.filter(pl.col("holds").is_null()).collect()["game"].sort().to_list()
        if not (games and self.takings):
            return seats
        taken = self.takings(condition.cards, games).lazy().group_by("game", "seat").agg("piece")
        cards = pl.when(pl.col("game").is_in(games)).then(pl.col("piece").fill_null(pl.lit([], _NAMES)))
        return seats.join(taken, on=["game", "seat"], how="left").with_columns(cards.alias(REPLAYED))

    def games(self, matches: Sequence[FoundGame]) -> pl.DataFrame:
        numbers = [match.game for match in matches]
        return self.rows.scan("games").filter(pl.col("game").is_in(numbers)).collect()
