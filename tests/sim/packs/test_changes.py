"""Single values changed with --set."""

import unicodedata

import pytest

from balance_sim.packs.loading import change_pack


def cards(pack, *columns):
    return [tuple(getattr(row, column) for column in columns) for row in pack.tables["cards"]]


@pytest.mark.parametrize("change", ["money=20", " Money = 20 ", "money=$20", "money=20.0", "money='20'"])
def test_a_changed_setting_is_the_users_and_the_rest_keep_their_grade(load, change):
    pack = load(change)
    assert pack.settings.money == 20
    assert [entry.source for entry in pack.entries.values()] == ["user", "published", "estimated"]
    assert pack.entries["money"].about == "Dollars"


def test_a_changed_estimate_loses_its_range(load):
    entry = load("collapse.level=-4,5").entries["collapse.level"]
    assert (entry.value, entry.source, entry.low, entry.high) == (-4.5, "user", None, None)


@pytest.mark.parametrize(
    "change", ["money=$15", "chaos=No", "collapse.level=-3", "cards.coaster.cost=7", "cards.stall.copies=2"]
)
def test_setting_the_shipped_value_changes_nothing(load, change):
    assert load(change) == load()


def test_an_id_covers_every_copy(load):
    pack = load("Cards.Stall.Cost=$5")
    assert cards(pack, "cost", "source") == [(7, "published"), (5, "user"), (5, "user")]


def test_a_copy_that_already_had_the_value_keeps_its_grade(load):
    assert cards(load("cards.stall.min_players=1"), "source")[1:] == [("published",), ("user",)]


@pytest.mark.parametrize(("copies", "by_row"), [(0, [0, 0]), (1, [1, 0]), (5, [4, 1])])
def test_copies_are_counted_for_the_id_as_a_whole(load, copies, by_row):
    pack = load(f"cards.stall.copies={copies}")
    assert [row.copies for row in pack.tables["cards"][1:]] == by_row
    assert [row.id for row in pack.deck("cards")] == ["coaster"] + ["stall"] * copies


@pytest.mark.parametrize(
    ("typed", "name"),
    [(unicodedata.normalize("NFD", "롤러"), "롤러"), ('"A.B=C"', "A.B=C"), ("Dinos'", "Dinos'")],
)
def test_a_new_name_changes_neither_grade_nor_play(load, typed, name):
    pack = load(f"cards.coaster.name={typed}")
    assert cards(pack, "name", "source", "estimated_columns")[0] == (name, "published", ("cost",))
    assert pack.fingerprint() == load().fingerprint()


def test_a_piece_checked_against_the_box_has_no_guesses_left(load):
    assert cards(load("cards.coaster.source=user"), "source", "estimated_columns")[0] == ("user", ())


def test_changes_come_after_the_folder_and_the_last_one_wins(load):
    assert load("money=30", "money=40", files={"settings.toml": "money = 20"}).settings.money == 40


def test_the_whole_pack_is_checked_once_all_changes_are_in(load, refusal):
    assert refusal("money=5") == "Nobody can afford a card."
    assert load("money=5", "cards.coaster.cost=5").settings.money == 5


def test_the_pack_that_was_changed_stays_as_it_was(toy_schema, load):
    pack = load()
    change_pack(toy_schema, pack, ["money=20", "cards.stall.copies=0"])
    assert pack == load()


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("money", "write it as KEY=VALUE."),
        ("=3", "write it as KEY=VALUE."),
        ("mony=3", "unknown setting 'mony'. Did you mean 'money'?"),
        ("collapse.levl=3", "unknown setting 'collapse.levl'. Did you mean 'collapse.level'?"),
        ("money=101", "101 is too high: the most is 100."),
        ("money=2.5", "'2.5' is not a whole number."),
        ("money=true", "'true' is not a whole number."),
        ("collapse.level=nan", "'nan' is not a number."),
        ("collapse.level=false", "'false' is not a number."),
        ("chaos=2", "'2' is neither yes nor no."),
        ("card.stall.cost=1", "unknown table 'card'. Did you mean 'cards'?"),
        ("cards.stal.cost=1", "unknown id 'stal'. Did you mean 'stall'?"),
        ("cards.stall.cots=1", "unknown column 'cots'. Did you mean 'cost'?"),
        ("cards.stall=1", "a piece's value is named TABLE.ID.COLUMN."),
        ("stall.cost=1", "name the table too. Did you mean 'cards.stall.cost'?"),
        ("cards.stall.cost=-1", "-1 is too low: the least is 0."),
        ("cards.stall.id=shop", "id can be changed only in cards.csv."),
        ("cards.stall.source=published", "the only grade that you can give is 'user'."),
    ],
)
def test_a_bad_change_is_refused_in_plain_words(refusal, change, problem):
    assert refusal(change) == f"--set {change}: {problem}"


@pytest.mark.parametrize(
    "value", ["9" * 5000, "[" * 3000, "20\nchaos=true"], ids=["long", "deep", "two lines"]
)
def test_a_monstrous_value_gets_a_short_message(refusal, value):
    message = refusal(f"money={value}")
    assert message.endswith("is not a whole number.")
    assert len(message) < 250
