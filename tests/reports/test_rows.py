from functools import reduce

import polars as pl
import pytest

from balance_reports.evidence.model import merge
from balance_reports.evidence.rows import Rows, StoredRows, quantile
from balance_reports.evidence.sums import Sums, Tally, ungrouped
from balance_reports.stats.estimates import Sample


@pytest.fixture
def rows(tmp_path, monkeypatch):
    """Games 1 to 100, each a chunk of its own, so that there are several parts."""
    monkeypatch.setattr("balance_reports.evidence.rows._GAMES_PER_PART", 40)
    paths = [tmp_path / f"[{game}].parquet" for game in range(1, 101)]
    for game, path in enumerate(paths, start=1):
        pl.DataFrame({"game": [game], "odd": [game % 2], "fifty": [game // 50]}).write_parquet(path)
    return StoredRows({"games": paths}, 100, 1)


def sums_of(part):
    rows = Rows(part.read(), part.games)
    samples = {
        "all": ungrouped(rows.overall("games", n=pl.col("game"))),
        "by_ten": rows.samples(
            rows.scan("games").with_columns(ten=-pl.col("game") // 10), ["ten"], n=pl.col("game")
        ),
    }
    return Sums(games=rows.games, tallies=[Tally.of(rows, "games", "odd", "fifty")], samples=samples)


def test_the_evidence_of_parts_merges_into_that_of_the_whole(rows):
    sums = reduce(merge, map(sums_of, rows.parts()))
    assert sums.model_dump_json() == sums_of(rows).model_dump_json()
    assert (sums.games, sums.counts("games", "odd")) == (100, {0: 50, 1: 50})
    assert sums.overall("all")["n"] == Sample(100, 5050, 338_350)


def test_the_first_of_equal_games_is_the_lowest_numbered(rows):
    assert reduce(merge, map(sums_of, rows.parts())).first_game((pl.col("fifty") - 1).abs()) == 50


@pytest.mark.parametrize("number", [1, 0.5])
def test_a_bare_number_is_never_taken_for_a_sum(number):
    with pytest.raises(AttributeError, match="merge"):
        merge({"seat": number}, {"seat": number})


def test_a_quantile_is_the_least_value_that_enough_games_do_not_exceed():
    assert [quantile({3: 10, 4: 80, 9: 10}, share) for share in (0.1, 0.11, 0.9, 0.91)] == [3, 4, 4, 9]
