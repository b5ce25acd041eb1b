"""The predictable and chaos variants."""

from balance_sim.core.records import copy_record, new_record
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import Table

CHAOS = ["reroll_threat_die=true"]


def eaten(table):
    """Threat equals security in every park, so each loses as many visitors as the held die shows pips."""
    for player in table.players:
        player.excitement = 5
    return [int(player.visitors.eaten) for player in table.begin(Phase.PARK).players]


def with_pips(table, pips, dice):
    """Give the sides of some dice these pips, in a copy of the pack, since tables share theirs."""
    shared, table.pack = table.pack, new_record(Components)
    copy_record(table.pack, shared)
    table.pack.dice["faces"]["pips"][dice] = pips
    return table


def with_held_pips(table, pips):
    return with_pips(table, pips, table.game.dice[table.game.held_die].die)


def test_predictable_deals_no_twists():
    assert (Table(twists="none").game.twist_count, Table(twists="random").game.twist_count) == (0, 2)


def test_without_chaos_the_held_die_is_not_rolled_again():
    assert eaten(with_held_pips(Table().roll("1B/1").finish(), 4)) == [1, 1]


def test_chaos_rolls_the_held_die_again_and_only_the_new_pips_count():
    assert eaten(with_held_pips(Table(changes=CHAOS).roll("1B/0", "1B/1").finish(), 4)) == [4, 4]


def test_chaos_rolls_only_in_the_park_phase():
    table = with_held_pips(Table(changes=CHAOS).roll("1B/1").finish(), 4)
    assert table.begin(Phase.MARKET).finish().work().game.threat_pips == 1


def test_chaos_rolls_once_for_everyone_and_anew_each_round():
    table, seen = with_held_pips(Table(3, changes=CHAOS).finish(), range(6)), set()
    for number in range(1, 9):
        table.game.round_number = number
        losses = set(eaten(table))
        assert len(losses) == 1
        seen |= losses
        table.begin(Phase.CLEAN_UP)
    assert len(seen) > 2


def test_ruling_chaos_rolls_a_held_die_that_had_no_pips():
    assert eaten(with_held_pips(Table(changes=CHAOS).roll().finish(), 2)) == [2, 2]


def test_chaos_adds_nothing_when_no_die_is_left():
    table = with_pips(Table(changes=CHAOS).roll(), 3, slice(None))
    table.play("die 0 by 1", "die 1 by 1", "die 2 by 2", "die 3 by 2", "die 4 by 3").finish()
    assert eaten(table) == [0, 0]
