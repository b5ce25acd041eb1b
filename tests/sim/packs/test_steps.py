"""Changes to a whole table or kind, and steps, on the shipped packs."""

import pytest

from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.ruleset import RULESET as ISLAND
from balance_sim.packs.differences import brief_changes
from balance_sim.packs.loading import load_pack
from balance_sim.rhino_hero.ruleset import RULESET as RHINO


def island(*changes):
    return load_pack(ISLAND.schema, None, changes)


def rhino(*changes):
    return load_pack(RHINO.schema, None, changes)


def column(pack, table, name):
    return [getattr(row, name) for row in pack.tables[table]]


def test_rows_that_share_an_id_step_from_their_own_values(load):
    assert column(load("cards.stall.min_players+=1"), "cards", "min_players") == [1, 2, 5]


def test_a_star_reaches_every_row(load):
    assert column(load("cards.*.cost -= $1"), "cards", "cost") == [6, 2, 2]
    assert column(load("cards.*.cost=3"), "cards", "source") == ["user", "published", "estimated"]


@pytest.mark.parametrize(
    ("change", "copies"), [("*.copies+=1", [2, 2, 1]), ("*.copies-=1", [0, 1, 0]), ("*.copies=1", [1, 1, 0])]
)
def test_copies_are_counted_for_each_id(load, change, copies):
    assert column(load(f"cards.{change}"), "cards", "copies") == copies


@pytest.mark.parametrize(
    ("game", "table", "by", "kind", "name"),
    [
        (island, "recipes", "kind", "small_carnivore", "points"),
        (island, "attractions", "kind", "food", "cost"),
        (island, "objectives", "length", "long", "points"),
        (rhino, "roofs", "symbol", "rhino", "copies"),
    ],
)
def test_a_kind_reaches_its_rows_and_no_others(game, table, by, kind, name):
    expected = [getattr(row, name) + (getattr(row, by) == kind) for row in game().tables[table]]
    assert expected != column(game(), table, name)
    assert column(game(f"{table}.{kind}.{name}+=1"), table, name) == expected


def test_an_id_wins_over_a_kind(tmp_path):
    (tmp_path / "roofs.csv").write_text("id,symbol,walls\nrhino,none,1\nother,rhino,1\n")
    assert column(load_pack(RHINO.schema, tmp_path, ["roofs.rhino.walls=2"]), "roofs", "walls") == [2, 1]


def test_settings_step_exactly_and_in_order(load):
    settings = load("money=20", "money-=-2", "collapse.level+=0.1", "collapse.level+=0.2").settings
    assert (settings.money, settings.collapse.level) == (22, -2.7)


def test_a_step_of_nothing_keeps_every_grade(load):
    assert load("money+=0", "collapse.level-=0", "cards.*.cost+=0", "cards.*.copies+=0") == load()


def test_a_list_steps_as_a_whole_or_entry_by_entry():
    assert rhino("hand_sizes+=1").settings.hand_sizes == (8, 6, 6, 6)
    assert rhino("hand_sizes-=[2, 1, 0, -1]").settings.hand_sizes == (5, 4, 5, 6)
    assert rhino("clumsiness=1", "clumsiness+=[-1.5,0,1]").settings.clumsiness == (-0.5, 1, 2)


def test_a_table_of_lists_steps_past_the_empty_ones():
    before = column(island(), "solo_cards", "attraction_rows")
    assert () in before
    assert island("solo_cards.*.attraction_rows+=0") == island()


@pytest.mark.parametrize(
    ("changes", "money"),
    [
        (["start_money+=2"], [17, 18, 19]),
        (["start_money+=[0,0,0]"], [15, 16, 17]),
        (["start_money+=[0,1,2]"], [15, 17, 19]),
        (["start_money_step=0", "start_money+=[0,1,2]"], [15, 16, 17]),
        (["start_money=[9,9,20]", "start_money-=[0,1,2]"], [9, 8, 18]),
    ],
)
def test_each_seat_steps_from_the_money_that_it_gets(changes, money):
    assert island(*changes).settings.by_seat("start_money", 3) == money


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("cards.*.cost-=4", "stall: -1 is too low: the least is 0."),
        ("cards.coaster.cost+=14", "coaster: 21 is too high: the most is 20."),
        ("cards.*.copies-=2", "coaster: -1 is too low: the least is 0."),
        ("cards.*.cost+=0.5", "coaster: '7.5' is not a whole number."),
        ("cards.*.name+=1", "coaster: only a number can take a step, and this is the text 'Coaster'. Use =."),
        ("chaos+=1", "only a number can take a step, and this is a yes or no. Use =."),
        ("money+=90", "105 is too high: the most is 100."),
        ("money+=[1,2]", "the step lists 2, and this holds 1: 15."),
        ("money+=0,5", "a step is a number such as 2 or 0.5, or a list such as [0,1,2], and not '0,5'."),
        ("money+=", "a step is a number such as 2 or 0.5, or a list such as [0,1,2], and not ''."),
        ("mony+=1", "unknown setting 'mony'. Did you mean 'money'?"),
        ("+=1", "write it as KEY=VALUE."),
        ("money=[5..9,5]", "only 'balance compare --with' can sweep."),
    ],
)
def test_a_bad_step_is_refused_with_its_cause(refusal, change, problem):
    assert refusal(change) == f"--set {change}: {problem}"


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        (["row_prices+=[1]"], "the step lists 1, and this holds 4"),
        (["scientist_grades=[1]", "scientist_grades+=[0,1]"], "the step lists 2, and this holds 1"),
        (["attractions.fod.cost=1"], "unknown id or kind 'fod'. Did you mean 'food'"),
        (["refine_red+=1"], "only a number can take a step"),
    ],
)
def test_a_step_never_changes_the_length_or_the_words_of_a_list(changes, problem):
    with pytest.raises(InputError, match=problem):
        island(*changes)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        (["attractions.*.cost+=1"], ["All attractions: cost +1"]),
        (["objectives.long.threshold=50"], ["All objectives of length long: threshold → 50"]),
        (
            ["attractions.food.points+=1", "start_money_step=2"],
            ["start_money_step = 2", "All attractions of kind food: points +1"],
        ),
    ],
)
def test_an_edit_of_many_pieces_is_told_once(changes, told):
    assert brief_changes(island(), island(*changes)) == told


def test_a_piece_that_differs_from_the_rest_is_told_by_itself(load):
    assert brief_changes(load(), load("cards.*.cost+=1")) == ["Coaster: cost 7 → 8", "Stall: cost 3 → 4"]


@pytest.mark.parametrize("change", ["cards.*.cost+=1", "cards.*.cost=9"])
def test_a_change_to_every_row_leaves_a_stand_in_a_stand_in(load, change):
    assert column(load(change), "cards", "source") == ["user", "user", "estimated"]
