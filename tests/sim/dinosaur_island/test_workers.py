"""Phase 3: workers, on the printed tiles and the level II tiles."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import START, Table


def lab():
    return Table().begin(Phase.WORKERS)


def lab_with(level_two):
    return Table().begin(Phase.MARKET).play(f"level {level_two}").begin(Phase.WORKERS)


def test_a_player_may_stop_early():
    table = lab().play("use venture_capital", "stop")
    assert table.game.seat == 1
    assert table.play("stop").game.phase == Phase.PARK


def test_a_players_turn_ends_with_their_last_worker():
    table = lab().play("use venture_capital", "secure at tool_bench", "use venture_capital")
    assert table.game.seat == 0
    assert table.play("secure at tool_bench").game.seat == 1


def test_ruling_no_seat_sees_what_a_rival_did_in_this_phase():
    idle, busy = (Table(3, goals=["dinosaurs_short"] * 3).breed(START, 3).breed("troodon") for _ in range(2))
    for table in (idle, busy):
        table.breed("ankylosaurus", 0).store("BUG").begin(Phase.WORKERS)
    idle.play("stop", "stop")
    busy.play("create ankylosaurus", "use venture_capital", "stop", "secure at tool_bench", "stop")
    assert busy.game.seat == 2
    assert busy.game == idle.game
    assert busy.play("stop").me.claimed[0]


def test_everyones_work_stands_once_the_phase_ends():
    table = Table(3)
    table.game.order[:3] = 2, 0, 1
    table.begin(Phase.WORKERS).play("use venture_capital", "stop", "secure at tool_bench", "stop")
    table.play("use venture_capital", "use venture_capital", "stop")
    assert [(player.money, player.security) for player in table.players] == [(14, 2), (21, 1), (20, 1)]


def test_automatic_venture_capital_fills_from_the_left_and_pays_3_2_and_1():
    table = lab()
    assert [int(table.play("use venture_capital").me.money) for _ in range(3)] == [18, 20, 21]


def test_a_slot_works_once_a_round():
    table = lab().play(*["use venture_capital"] * 3)
    assert table.moves("use") == set()
    assert table.finish().next_round().begin(Phase.WORKERS).play("use venture_capital").me.money == 24


@pytest.mark.parametrize(("basics", "advanced"), [("BU", "G"), ("BP", "R"), ("PU", "O")])
def test_refinement_turns_two_basic_dna_into_one_advanced(basics, advanced):
    table = lab().store(basics)
    assert table.moves("refine") == {f"refine {advanced}"}
    assert table.play(f"refine {advanced}").dna() == advanced


def test_automatic_nothing_is_refined_into_full_storage():
    assert lab().store("BPUGGR").moves("refine") == {"refine R", "refine O"}


def test_dna_refinement_1_has_one_slot_for_one_worker():
    table = lab().store("BBPPUU").play("refine G")
    assert (table.moves("refine"), table.me.turns.workers_left) == (set(), 3)


def test_dna_refinement_2_has_three_slots_for_one_worker_each():
    table = lab_with("dna_refinement_2").store("BBBPPPUUU").play("refine G", "refine R", "refine O")
    assert table.dna() == "BPUGRO"
    assert (table.moves("refine"), table.me.turns.workers_left) == (set(), 1)


@pytest.mark.parametrize(
    ("recipe", "dna", "excitement", "threat"),
    [("ankylosaurus", "BUG", 2, 1), ("velociraptor", "BPUUO", 2, 2), ("saurophaganax", "UUGRO", 3, 2)],
)
def test_a_dinosaur_takes_its_recipes_dna_and_raises_excitement_and_threat(recipe, dna, excitement, threat):
    table = lab().give(recipe).store(dna + "P").play(f"create {recipe}")
    assert (table.dna(), table.exhibits()[recipe], table.me.money) == ("P", (1, 1), 15)
    assert (table.me.excitement, table.me.threat) == (1 + excitement, 1 + threat)


@pytest.mark.parametrize("dna", ["PUUO", "BUUO", "BBPPUO", "BPUUGR"])
def test_a_dinosaur_needs_all_of_its_recipes_dna(dna):
    assert lab().give("velociraptor").store(dna).moves("create") == set()


def test_a_dinosaur_needs_room_in_its_own_paddock():
    table = lab().breed("ankylosaurus", 2).breed("brontosaurus", 1, paddock=2).store("BUGR")
    assert table.moves("create") == {"create brontosaurus"}


def test_the_starting_dinosaur_takes_any_two_basic_dna_of_the_players_choice():
    table = lab().breed(START, 0, paddock=2).store("BBUG").play(f"create {START}")
    assert table.moves() == {"spend B", "spend U"}
    assert table.play("spend B", "spend B").dna() == "UG"
    assert (table.exhibits()[START], table.me.excitement, table.me.threat) == ((2, 2), 2, 2)


def test_advanced_dna_does_not_pay_for_the_starting_dinosaur():
    assert lab().breed(START, 0, paddock=2).store("BGRO").moves("create") == set()


def test_a_wild_cost_is_paid_on_top_of_the_named_kinds():
    table = Table(changes=["recipes.ankylosaurus.any_advanced=1"]).give("ankylosaurus").begin(Phase.WORKERS)
    assert table.store("BPUG").moves("create") == set()
    assert table.store("BPUGO").play("create ankylosaurus").moves() == {"spend O"}
    assert table.play("spend O").dna() == "P"


def test_excitement_stops_at_20_and_threat_has_no_top():
    table = lab().give("saurophaganax").store("UUGRO")
    table.me.excitement = table.me.threat = 19
    table.play("create saurophaganax")
    assert (table.me.excitement, table.me.threat) == (20, 21)


def test_a_dinosaur_adds_its_threat_when_excitement_is_already_20():
    table = lab().give("saurophaganax").store("UUGRO")
    table.me.excitement = 20
    assert table.play("create saurophaganax").me.threat == 1 + 2


def test_dino_research_1_has_a_slot_for_one_worker_and_a_slot_for_two():
    table = lab().breed("ankylosaurus", 0, paddock=4).store("BUG" * 3, limit=4)
    table.me.turns.workers_left = 8
    assert [int(table.play("create ankylosaurus").me.turns.workers_left) for _ in range(2)] == [7, 5]
    assert table.moves("create") == set()


def test_one_worker_cannot_fill_a_slot_for_two():
    table = lab().breed("ankylosaurus", 0, paddock=4).store("BUG" * 2)
    table.play("create ankylosaurus", "use venture_capital")
    assert table.moves("create") == {"create ankylosaurus"}
    assert table.play("use venture_capital").moves("create") == set()


def test_dino_research_2_has_three_slots_for_one_worker_each():
    table = lab_with("dino_research_2").breed("ankylosaurus", 0, paddock=4).store("BUG" * 4, limit=4)
    table.play(*["create ankylosaurus"] * 3)
    assert table.exhibits()["ankylosaurus"] == (3, 4)
    assert (table.moves("create"), table.me.turns.workers_left) == (set(), 1)


def test_the_tool_bench_takes_any_number_of_workers():
    table = lab()
    table.me.turns.workers_left, table.me.money = 11, 100
    assert table.play(*["secure at tool_bench"] * 11).play("stop").me.security == 12


@pytest.mark.parametrize(
    ("level", "price"),
    [(2, 1), (3, 2), (4, 2), (5, 3), (6, 3), (7, 4), (8, 4), (9, 5), (10, 5), (11, 5), (31, 5), (60, 5)],
)
def test_security_costs_by_the_level_reached_with_no_top(level, price):
    table = lab()
    table.me.security, table.me.money = level - 1, price - 1
    assert table.moves("secure") == set()
    table.me.money = price
    table.play("secure at tool_bench")
    assert (table.me.security, table.me.money) == (level, 0)


def test_every_security_level_past_10_costs_5():
    table = lab()
    table.me.security, table.me.money = 10, 20
    assert [int(table.play("secure at tool_bench").me.money) for _ in range(3)] == [15, 10, 5]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_paddock_costs_its_new_size(size):
    table = lab().breed(START, 0, paddock=size - 1)
    table.me.money = size - 1
    assert table.moves("enlarge") == set()
    table.me.money = size
    table.play(f"enlarge {START} at tool_bench")
    assert (table.exhibits()[START], table.me.money, table.me.free_spaces) == ((1, size), 0, 13)


def test_a_paddock_stops_at_size_4():
    table = lab().breed(START, 0, paddock=4).give("troodon")
    assert table.moves("enlarge") == {"enlarge troodon at tool_bench"}


def test_discounts_add_up():
    table = lab().give("security_chief", "foreman", "better_tool_bench").breed(START, 0, paddock=3)
    table.me.security = 8
    assert table.play("secure at better_tool_bench").me.money == 15 - (5 - 2 - 1)
    assert table.play(f"enlarge {START} at better_tool_bench").me.money == 13 - (4 - 1 - 1)


@pytest.mark.parametrize("work", ["secure", f"enlarge {START}"])
def test_discounts_never_take_a_price_below_0(work):
    table = lab().give("security_chief", "foreman", "better_tool_bench")
    assert table.play(f"{work} at better_tool_bench").me.money == 15
