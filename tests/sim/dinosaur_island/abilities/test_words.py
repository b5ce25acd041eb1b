"""Each word of the manual, above and below 0."""

import pytest

from balance_sim.dinosaur_island.rules.state import Phase, Place
from balance_sim.dinosaur_island.rules.vocabulary import GAINS, PLAYER_PERKS, TWIST_RULES, Deck
from tests.sim.dinosaur_island import random_packs
from tests.sim.dinosaur_island.abilities.cards import HELD, hiring, holding, twisted
from tests.sim.dinosaur_island.table import LETTERS, START, Table


def field(name):
    return lambda table: table.me[name]


def choosing(*moves, look):
    def read(table):
        table.play(*moves)
        assert table.game.seat == 1, "more choices are left"
        return look(table)

    return read


def storage(table):
    return table.me.storage.tolist()


def paddock(table):
    return table.exhibits()[START][1]


# From $13, 10 points, security 3, excitement 1, threat 1, 4 own workers, DNA BPUGRO and a paddock of 3.
GAIN_CASES = [
    ("money 3", field("money"), 16),
    ("money -3", field("money"), 10),
    ("money -20", field("money"), 0),
    ("points 3", field("points"), 13),
    ("points -12", field("points"), -2),
    ("threat 2", field("threat"), 3),
    ("threat -2", field("threat"), 0),
    ("security 2", field("security"), 5),
    ("security -1", field("security"), 2),
    ("security -5", field("security"), 1),
    ("excitement 2", field("excitement"), 3),
    ("excitement 50", field("excitement"), 20),
    ("excitement -2", field("excitement"), 0),
    ("workers 1", Table.workers, 7),
    ("workers 9", Table.workers, 8),
    ("workers -9", Table.workers, 2),
    ("free_hire 1", lambda table: table.play("pass").buy("chef", 5).me.money, 13),
    ("free_hire 1 + free_hire -3", lambda table: table.play("pass").buy("chef", 5).me.money, 8),
    ("free_hire -3 + free_hire 1", lambda table: table.play("pass").buy("chef", 5).me.money, 13),
    ("basic_dna 2", choosing("gain B", "gain U", look=Table.dna), "BBPUUGRO"),
    ("basic_dna -2", choosing("spend B", "spend U", look=Table.dna), "PGRO"),
    ("basic_dna -9", choosing("spend B", "spend U", "spend P", look=Table.dna), "GRO"),
    ("advanced_dna 1", choosing("gain R", look=Table.dna), "BPUGRRO"),
    ("advanced_dna -1", choosing("spend R", look=Table.dna), "BPUGO"),
    ("storage 2", choosing("raise B", "raise O", look=storage), [5, 4, 4, 2, 2, 3]),
    ("storage -3", choosing(look=storage), [3, 3, 3, 2, 2, 2]),
    ("storage -12", choosing(look=Table.dna), "BPUGRO"),
    ("storage -99", choosing(look=lambda table: (table.dna(), sum(storage(table)))), ("", 0)),
    ("paddock 2", choosing(f"paddock {START}", look=paddock), 4),
    ("paddock -1", choosing(look=paddock), 2),
    ("paddock -5", choosing(look=paddock), 1),
    ("bonus 1", choosing("bonus security", look=field("security")), 4),
    ("bonus -1 + bonus 2", choosing("bonus security", look=field("security")), 4),
]
for colour, letter in zip(random_packs.COLOURS, LETTERS, strict=True):
    GAIN_CASES += [
        (f"{colour} 1", Table.dna, LETTERS.replace(letter, letter * 2)),
        (f"{colour} 9", Table.dna, LETTERS.replace(letter, letter * (4 if letter in "BPU" else 2))),
        (f"{colour} -2", Table.dna, LETTERS.replace(letter, "")),
    ]


@pytest.mark.parametrize(("effects", "look", "expected"), GAIN_CASES, ids=[case[0] for case in GAIN_CASES])
def test_a_gain_is_given_or_paid_as_far_as_it_can_be(effects, look, expected):
    table = hiring(f"once: {effects}").store(LETTERS).breed(START, 0, paddock=3)
    table.me.security = 3
    assert look(table.buy(HELD)) == expected


def seated(patrons, hooligans, *cards):
    return lambda table: table.give(*cards).park(patrons, hooligans).me.visitors.seated_patrons


def drawn(bag, excitement):
    def read(table):
        visitors = table.park_drawing(bag, excitement).me.visitors
        return visitors.patrons, visitors.hooligans

    return read


def eaten(threat):
    return lambda table: table.park(5, threat=threat).me.visitors.eaten


def spent(action):
    def read(table):
        before = table.me.money
        action(table)
        return before - table.me.money

    return read


def creating(dna, *choices, recipe="ankylosaurus"):
    def read(table):
        table.give(recipe).store(dna).begin(Phase.WORKERS)
        return table.play(f"create {recipe}", *choices).dna() if table.moves(f"create {recipe}") else None

    return read


def may_copy(table):
    return "copy" in table.roll().play("pass by 1", "die 0 by 1").moves()


def may_send_a_worker(table):
    return bool(table.play(*(f"pass by {grade}" for grade in (1, 1, 2, 2, 3, 3))).asking)


def may_buy_from_a_stack(table):
    return bool(table.begin(Phase.MARKET).moves("stack"))


def cold_storage(table):
    return table.play("storage by 1").me.excitement


def doubled(table):
    return table.give("medium_ride").park(4).me.points - 10


secures = spent(lambda table: table.work("secure at tool_bench"))
enlarges = spent(lambda table: table.work(f"enlarge {START} at tool_bench"))
builds = spent(lambda table: table.begin(Phase.MARKET).buy("medium_ride"))
claims = spent(lambda table: table.roll().play("die 0 by 1"))
admits = spent(lambda table: table.park(1, 2))

# The park has 2 seats. An ankylosaurus takes B, U and G.
PERK_CASES = [
    ("seats 2", seated(9, 1), 3),
    ("seats -1", seated(9, 0), 1),
    ("seats -5", seated(9, 1), 0),
    ("patron_seats 2", seated(9, 5), 2),
    ("patron_seats 2 + patron_seats -1", seated(9, 5), 1),
    ("patron_seats -1", seated(9, 0), 2),
    ("chef_seats 2", seated(9, 5), 0),
    ("chef_seats 2", seated(9, 5, "ice_cream"), 2),
    ("chef_seats -1", seated(9, 0, "ice_cream"), 3),
    ("visitors 2", drawn("PPPPP", 2), (4, 0)),
    ("visitors -1", drawn("PPPPP", 2), (1, 0)),
    ("visitors -5", drawn("PPPPP", 2), (0, 0)),
    ("send_back 2", drawn("PPH", 3), (1, 0)),
    ("send_back -2", drawn("PPHP", 3), (2, 1)),
    ("redraws 1", drawn("HHPP", 2), (1, 1)),
    ("redraws -1", drawn("HHPP", 2), (0, 2)),
    ("doubling 1", doubled, 6),
    ("doubling -1", doubled, 4),
    ("guards 2", eaten(3), 1),
    ("guards -2", eaten(0), 2),
    ("rescues 2", eaten(3), 1),
    ("rescues -2", eaten(1), 3),
    ("rescues -2", eaten(0), 0),
    ("rescues -9", eaten(1), 5),
    ("hooligan_fee 2", admits, -5),
    ("hooligan_fee -2", admits, 3),
    ("hooligan_fee -99", admits, 15),
    ("security_discount 5", secures, 0),
    ("security_discount -2", secures, 3),
    ("paddock_discount 1", enlarges, 1),
    ("paddock_discount -1", enlarges, 3),
    ("paddock_discount 1 for herbivores", enlarges, 2),
    (
        "paddock_discount 1 for herbivores",
        spent(lambda table: table.give("ankylosaurus").work("enlarge ankylosaurus at tool_bench")),
        1,
    ),
    ("attraction_discount 2", builds, 3),
    ("attraction_discount -2", builds, 7),
    ("attraction_discount 9 for rides", builds, 0),
    ("attraction_discount 2 for food", builds, 5),
    ("basic_discount 1", creating("BG"), ""),
    ("basic_discount 1", creating("G"), None),
    ("basic_discount 1", creating("BBUG"), "BU"),
    ("basic_discount 9", creating("BU"), None),
    ("basic_discount 1 for carnivores", creating("BG"), None),
    ("basic_discount -1", creating("BUG"), None),
    ("basic_discount -1", creating("BPUG", "spend P"), ""),
    ("advanced_discount 1", creating("BU"), ""),
    ("advanced_discount 1 for herbivores", creating("BUG"), "G"),
    ("advanced_discount -1", creating("BUG"), None),
    ("advanced_discount -1", creating("BUGO", "spend O"), ""),
    ("die_money 2", claims, -2),
    ("die_money -2", claims, 2),
    ("die_money -99", claims, 15),
    ("storage_excitement 2", cold_storage, 3),
    ("storage_excitement -2", cold_storage, 0),
    ("die_copies 1", may_copy, True),
    ("die_copies 1 + die_copies -2", may_copy, False),
    ("worker_scientists 1", may_send_a_worker, True),
    ("worker_scientists 1 + worker_scientists -2", may_send_a_worker, False),
    ("stack_purchases 1", may_buy_from_a_stack, True),
    ("stack_purchases 1 + stack_purchases -2", may_buy_from_a_stack, False),
]


@pytest.mark.parametrize(("effects", "look", "expected"), PERK_CASES, ids=[case[0] for case in PERK_CASES])
def test_a_perk_helps_or_hinders(effects, look, expected):
    assert look(holding(f"ongoing: {effects}")) == expected


def test_a_discount_comes_off_a_cost_in_any_colour():
    table = holding("ongoing: basic_discount 1").breed(START, 0, paddock=2)
    assert table.work(f"create {START}", "spend P").dna() == "BU"


def must_fire(table):
    return bool(table.give("chef", "mascot", "intern").begin(Phase.MARKET).buy("foreman").moves("fire"))


def cleared(table):
    return len(table.begin(Phase.CLEAN_UP).cards_in(Deck.ATTRACTIONS, Place.DISCARDS))


RULE_CASES = [
    ("specialist_limit 1", must_fire, False),
    ("specialist_limit -9", lambda table: table.show("chef").begin(Phase.MARKET).moves("buy chef"), set()),
    ("dice 2", lambda table: table.game.die_count, 7),
    ("dice 99", lambda table: table.game.die_count, 10),
    ("dice -9", lambda table: table.game.die_count, 0),
    ("discard_rows 2", cleared, 3),
    ("discard_rows -2", cleared, 0),
    ("late_hooligans 3", lambda t: [t.game.bag_hooligans, t.next_round().game.bag_hooligans], [0, 3]),
    ("late_hooligans 0", lambda t: [t.game.bag_hooligans, t.next_round().game.bag_hooligans], [10, 10]),
]


@pytest.mark.parametrize(("effects", "look", "expected"), RULE_CASES, ids=[case[0] for case in RULE_CASES])
def test_a_table_rule_changes_the_game(effects, look, expected):
    assert look(twisted(f"ongoing: {effects}")) == expected


@pytest.mark.parametrize(
    ("group", "cases", "generated"),
    [
        (GAINS, GAIN_CASES, random_packs.GAINS),
        (PLAYER_PERKS, PERK_CASES, random_packs.PERKS),
        (TWIST_RULES, RULE_CASES, random_packs.TABLE_RULES),
    ],
    ids=["gains", "perks", "table rules"],
)
def test_every_word_has_a_case_of_each_sign(group, cases, generated):
    words = {effect.name.lower() for effect in group}
    written = [effect.split() for effects, *_ in cases for effect in effects.split(" + ")]
    assert {word for word, amount, *_ in written if int(amount) > 0} == words == set(generated)
    assert {word for word, amount, *_ in written if int(amount) < 0} == words - {"late_hooligans"}


@pytest.mark.parametrize(
    ("word", "look", "expected"),
    [("points", field("points"), 12), ("threat", field("threat"), 3), ("red", Table.dna, "BPURR")],
)
def test_a_slot_may_give_the_newer_gains(word, look, expected):
    tile = "lab_board.venture_capital"
    table = Table(changes=[f"{tile}.effect={word}", f"{tile}.amounts=2"])
    assert look(table.work("use venture_capital")) == expected
