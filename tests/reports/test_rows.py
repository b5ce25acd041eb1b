import polars as pl
import pytest

from balance_reports.evidence.rows import Rows, quantile
from balance_reports.stats.estimates import Sample


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """Games 1 to 100, each a chunk of its own, so that there are several parts."""
    monkeypatch.setattr("balance_reports.evidence.rows._GAMES_PER_PART", 40)
    paths = [tmp_path / f"[{game}].parquet" for game in range(1, 101)]
    for game, path in enumerate(paths, start=1):
        pl.DataFrame({"game": [game], "odd": [game % 2]}).write_parquet(path)
    return Rows({"games": paths}, 100, 1)


def test_parts_add_up_to_the_whole(rows):
    assert rows.counts("games", "odd") == {0: 50, 1: 50}
    assert rows.overall("games", n=pl.col("game"))["n"] == Sample(100, 5050, 338_350)
    assert rows.samples("games", ["odd"], n=pl.col("game"))[1]["n"].total == 2500


def test_the_first_of_equal_games_is_the_lowest_numbered(rows):
    assert rows.first_game((pl.col("game") - 90.5).abs()) == 90


def test_a_quantile_is_the_least_value_that_enough_games_do_not_exceed():
    assert [quantile({3: 10, 4: 80, 9: 10}, share) for share in (0.1, 0.11, 0.9, 0.91)] == [3, 4, 4, 9]
