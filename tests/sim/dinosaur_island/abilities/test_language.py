"""Reading abilities, writing them back, telling them in English, and refusing what does not fit."""

import re
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from balance_sim.core.errors import InputError
from balance_sim.dinosaur_island.pack import abilities as parsing
from balance_sim.dinosaur_island.pack.abilities import ability_cell, effects_cell, parse_ability, parse_column
from balance_sim.dinosaur_island.rules.vocabulary import MAX_EFFECT_AMOUNT, MAX_SETTING_CHANGES
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_sim.dinosaur_island.text.pieces import clause_text
from balance_sim.packs.loading import change_pack, load_pack, pack_from_json
from tests.sim.dinosaur_island import random_packs
from tests.sim.dinosaur_island.table import SHIPPED

RANDOMS = st.randoms(use_true_random=True)


def seeded(examples):
    return settings(derandomize=True, max_examples=examples, deadline=None)


@seeded(200)
@given(RANDOMS, st.booleans(), st.integers(1, 6))
def test_an_ability_is_written_back_as_it_was_and_reads_as_english(rng, on_twist, count):
    text = random_packs.ability(rng, on_twist, count, MAX_EFFECT_AMOUNT)
    clauses = parse_ability(text, on_twist=on_twist)
    assert ability_cell(clauses) == text
    assert parse_ability(text.upper().replace("_", " "), on_twist=on_twist) == clauses
    for clause in clauses:
        assert clause_text(clause)
        assert not re.search(r"[{}]|None|\$-|  ", clause_text(clause))


@seeded(3)
@given(RANDOMS)
def test_a_random_pack_is_stored_and_read_back(rng):
    pack = change_pack(RULESET.schema, SHIPPED, random_packs.pack(rng))
    assert pack_from_json(RULESET.schema, pack.to_json()) == pack


@seeded(200)
@given(RANDOMS, st.text(max_size=3) | st.sampled_from([" if ", " per ", " for ", ":", ";", "+", "-", "["]))
def test_a_slip_is_read_or_refused_with_its_place(rng, slip):
    text = random_packs.ability(rng, True, 1)
    at = rng.randrange(len(text))
    text = text[:at] + slip + text[at + rng.randrange(3) :]
    try:
        clauses = parse_ability(text, on_twist=True)
    except ValueError as error:
        assert 1 <= int(re.match(r"at character (\d+) ", str(error))[1]) <= len(text) + 1
    else:
        assert parse_ability(ability_cell(clauses), on_twist=True) == clauses


@pytest.mark.parametrize("when", random_packs.WORDS_BY_WHEN)
def test_a_word_stands_only_where_the_manual_says(when):
    def fits(word):
        try:
            return bool(parse_ability(f"{when}: {word}"))
        except ValueError:
            return False

    words = (*random_packs.GAINS, *random_packs.PERKS, *random_packs.TABLE_RULES, "refine")
    assert set(filter(fits, words)) == set(random_packs.WORDS_BY_WHEN[when])


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("on build ride: money 1", "whenever you build a ride, gain $1"),
        ("at_end: points 2 per food", "at final scoring, +2 VP for each food attraction"),
        (
            "ongoing: advanced_discount 1 for carnivores",
            "dinosaurs take 1 advanced DNA less (carnivores only)",
        ),
        ("ongoing if last: visitors 2", "while you are last in the round's turn order, visitors drawn +2"),
        ("each_round: money -2", "as each round begins, pay $2"),
        ("on rival hire: green 1", "whenever a rival hires a specialist, gain 1 green DNA"),
        (
            "on die if money <= 3: seats 1",
            "whenever you claim a die, if you have at most $3, capacity +1 for the round",
        ),
    ],
)
def test_an_ability_in_english(text, english):
    assert [clause_text(clause) for clause in parse_ability(text)] == [english]


@pytest.mark.parametrize(
    ("text", "fault", "message"),
    [
        ("money 1", "1", "':'"),
        ("on biuld: money 1", "biuld", "Did you mean 'build'?"),
        ("on build rid: money 1", "rid", "Did you mean 'ride'?"),
        ("on hire ride: money 1", "ride", "'hire' takes no class"),
        ("on build herbivore: money 1", "herbivore", "expected a class"),
        ("on rival create: money 1", "create", "research or the market"),
        ("on rival eaten: money 1", "eaten", "research or the market"),
        ("once if money > 3: points 1", ">", "'>=', '<='"),
        ("once if money >= 3 and first: points 1", "and", "expected ':'"),
        ("once if money >= threat: points 1", "threat", "expected a number"),
        ("once if winning: points 1", "winning", "first, last, or a test"),
        ("once: money 1 or points 1", "or", "expected"),
        ("once: steal 2", "steal", "expected an effect"),
        ("once: money 1.5", "1.5", "not a whole number"),
        ("once: money 101", "101", "from -100 to 100"),
        ("once: money 1 per 0 rides", "0", "from 1 to 100"),
        ("once: money 1 per rival dinosaur", "rival", "expected a count"),
        ("once: money 1 for each ride", "each", "is written 'per'"),
        ("once: money 1 for rides", "rides", "'money' takes no class"),
        ("once: red + red + red + red + blue", "blue", "at most 4 effects"),
        ("once: red; " * 6 + "at_end: points", "at_end", "at most 6 clauses"),
        ("at_end: money 5", "money", "at_end gives only points"),
        ("ongoing: security 1", "security", "write guards 1"),
        ("on eaten: seats 1", "seats", "too late"),
        ("ongoing: set hooligans 3", "set", "once or each_round"),
        ("ongoing if first: dice 1", "dice", "with no 'if'"),
        ("ongoing: dice 1 per round", "round", "no 'per'"),
        ("ongoing: late_hooligans -1", "-1", "from 0 to 100"),
        ("once: set start_money 3", "start_money", "a setting of the bag, the prices or the order"),
        ("once: set hooligans", "hooligans", "expected a value"),
        ("once: set hooligans -1", "-1", "the least is 0"),
        ("once: set turn_order snake", "snake", "score"),
    ],
)
def test_a_mistake_is_shown_at_its_place(text, fault, message):
    with pytest.raises(ValueError, match=rf"^at character {text.index(fault) + 1} \('") as refusal:
        parse_ability(text, on_twist=True)
    assert message in str(refusal.value)


def test_a_mistake_in_a_file_has_its_line_and_column(tmp_path):
    (tmp_path / "specialists.csv").write_text(
        "id,workers,ability\na,0,\nb,0,on build: money 1 per\n", "utf-8"
    )
    where = r"specialists\.csv, line 3.*ability.*at character 22 \(the end\), expected a word or a number"
    with pytest.raises(InputError, match=where):
        load_pack(RULESET.schema, tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("specialists.chef.ability=once: set hooligans 3", "a plot twist's once or each_round"),
        ("twists.paid_dice.ability=once: set row_prices [1, 2]", "needs 4 prices"),
        ("twists.paid_dice.ability=once: set paddock_prices [1]", "needs 3 prices"),
        ("start_excitement=21", "cannot be above max_excitement"),
        ("start_basic_dna=[1, 5]", "for seat 2"),
        ("start_security=[1, 0]", "the least is 1"),
        ("face_up_recipes=9", "the most is 8"),
        ("order_rounds=41", "a number of rounds up to 40"),
    ],
)
def test_what_does_not_fit_the_pack_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        change_pack(RULESET.schema, SHIPPED, [change])


def test_more_settings_than_the_engine_holds_cannot_be_set():
    ability = "; ".join(["once: " + " + ".join(["set patrons 9"] * 4)] * 6)
    changes = [f"twists.{row.id}.ability={ability}" for row in SHIPPED.deck("twists")[:3]]
    with pytest.raises(InputError, match=f"72 times; the most is {MAX_SETTING_CHANGES}"):
        change_pack(RULESET.schema, SHIPPED, changes)


@pytest.mark.parametrize("amount", ["$-", "$ -", "$.0", "$,0", "-.0", "$  0"])
def test_an_amount_of_nothing_may_be_spelt_as_in_format_1(amount):
    assert effects_cell(parse_column(f"money {amount} + bonus", "once").effects) == "money 0 + bonus 1"


def test_a_long_value_is_refused_briefly_and_not_searched_for_the_settings_name():
    text = "once: set order_rounds " + "a " * 500
    with (
        patch.object(parsing, "normalize", wraps=parsing.normalize) as compared,
        pytest.raises(ValueError) as refusal,
    ):
        parse_ability(text, on_twist=True)
    assert compared.call_count < 20
    assert len(str(refusal.value)) < 200
