import polars as pl
import pytest

from balance_reports.comparison import Figure, differences, measure
from balance_reports.rows import Rows

# Student's sleep data.
BEFORE = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
AFTER = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
FIGURES = {
    "hours": Figure("Hours", pl.col("hours")),
    "by_seat": Figure("Hours, from the seats", pl.col("half").sum(), table="seats"),
}


def stored(folder, values):
    """In chunks of three games."""
    folder.mkdir()
    files = {"games": [], "seats": []}
    for index, games in enumerate(pl.DataFrame({"hours": values}).with_row_index("game", 1).iter_slices(3)):
        seats = games.join(pl.DataFrame({"seat": [1, 2]}), how="cross").sort("game")
        for table, rows in (("games", games), ("seats", seats.with_columns(half=pl.col("hours") / 2))):
            files[table].append(folder / f"{table}{index}.parquet")
            rows.write_parquet(files[table][-1])
    return Rows(files, len(values), 3)


@pytest.mark.parametrize("name", FIGURES)
def test_a_change_has_the_published_paired_interval(tmp_path, name):
    before, after = stored(tmp_path / "a", BEFORE), stored(tmp_path / "b", AFTER)
    change = FIGURES[name].change(differences(after, before, FIGURES)[name])
    assert [round(each, 4) for each in (change.value, change.low, change.high)] == [1.58, 0.7001, 2.4599]
    assert measure(after, FIGURES)[name].average == pytest.approx(2.33)


def test_equal_scenarios_differ_by_exactly_nothing(tmp_path):
    change = differences(stored(tmp_path / "a", AFTER), stored(tmp_path / "b", AFTER), FIGURES)[
        "hours"
    ].mean()
    assert (change.value, change.low, change.high) == (0, 0, 0)
