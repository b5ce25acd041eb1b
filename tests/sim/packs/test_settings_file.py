"""A user's settings.toml."""

import pytest

from balance_sim.packs.tables.text import read_toml

TYPED = {
    "bare": "money = 20\nchaos = true\ncollapse.level = -2.5",
    "with a section": "format = 1\nmoney = 20\nchaos = true\n[collapse]\nlevel = -2.5",
    "shipped style": 'money = { value = 20, source = "rulebook" }\nchaos.value = true\ncollapse.level = -2.5',
    "from notepad": "\ufeff# 내 설정\r\nMoney = 20.0\r\n\r\n  CHAOS=1\r\n[Collapse]\r\nLevel = -2.5\r\n",
    "capitals throughout": "FORMAT = 1\nMONEY = { VALUE = 20 }\nCHAOS = TRUE\nCOLLAPSE.LEVEL = -2.5",
    "all as text": 'format = "1"\nmoney = "$20"\nchaos = "yes"\ncollapse.level = "-2,5"',
    "unquoted": "money = $20 # it's more\nchaos = { value = Yes }\ncollapse.level = -2.5",
    "from a word processor": "money = “20”\nchaos = True\ncollapse.level = −2.5",
}


@pytest.mark.parametrize("form", TYPED)
def test_settings_read_the_same_however_they_were_typed(load, form):
    assert load(files={"settings.toml": TYPED[form]}) == load("money=20", "chaos=true", "collapse.level=-2.5")


def test_settings_left_out_or_restated_keep_their_value_and_grade(load):
    text = 'money = 15\ncollapse.level = { value = -3, source = "estimated" }'
    assert load(files={"settings.toml": text}) == load()


@pytest.mark.parametrize("source", ["user", "rulebook"])
def test_an_estimate_given_another_grade_is_the_users(load, source):
    pack = load(files={"settings.toml": f'collapse.level = {{ value = -3, source = "{source}" }}'})
    assert (pack.entries["collapse.level"].source, pack.entries["collapse.level"].low) == ("user", None)


def test_a_user_may_give_a_range_of_their_own(load):
    entry = load(files={"settings.toml": "money = { value = 15, low = 10, high = 20 }"}).entries["money"]
    assert (entry.source, entry.low, entry.high) == ("user", 10, 20)


@pytest.mark.parametrize("extra", ["", "on = Yes"])
def test_mending_leaves_strings_alone(tmp_path, extra):
    path = tmp_path / "any.toml"
    path.write_text(f'about = "a = yes, $3"\n{extra}', encoding="utf-8")
    assert read_toml(path)["about"] == "a = yes, $3"


def test_valid_toml_keeps_its_curly_quotes(tmp_path):
    path = tmp_path / "any.toml"
    path.write_text('about = "the “big” one"', encoding="utf-8")
    assert read_toml(path) == {"about": "the “big” one"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mony = 3", "unknown setting 'mony'. Did you mean 'money'?"),
        ("money = 101", "money: 101 is too high: the most is 100."),
        ("[collapse]\nlevel = inf", "collapse.level: 'inf' is not a number."),
        ("\nmoney: 3", "line 2: not valid TOML"),
        ("money = 1,5", "money = 1,5\nA line reads like"),
        ("money = 3\nmoney = 4", "the key is given twice"),
        ("money = 3\nMoney = 4", "money: the key is given twice."),
        ("money = " + "9" * 5000, "far too large"),
        ("money = [1", "is not valid TOML"),
        ("format = 3", "is in pack format 3; this version reads up to 2."),
        ('money = { value = 3, sorce = "user" }', "money: unknown key 'sorce'. Did you mean 'source'?"),
        ('money = { source = "user" }', "money.value: a value is needed."),
        ("money = { value = 15, high = 20 }", "money: a range needs both low and high"),
        ("money = { value = 30, low = 10, high = 20 }", "30 lies outside its own range, 10 to 20."),
        ("money = { value = 30, low = 10, high = 200 }", "in a range, money: 200.0 is too high"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_settings_are_refused_with_their_place(refusal, text, message):
    found = refusal(files={"settings.toml": text})
    assert "settings.toml" in found
    assert message in found
