"""Cards' effects: how cells read, what they do, and what is refused."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from balance.kit.game import NONE
from balance.scenarios.changes import parse_changes
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.variables import variables_named
from balance_sim.core.chance import game_stream
from balance_sim.core.errors import InputError
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.running import compiled
from balance_sim.kit.wording import move_text
from balance_strategies.kit.inputs import layout_of
from balance_strategies.kit.scales import Columns
from tests.kit.games import marked_line, play, table

GUILDS = Path(__file__).with_name("guilds.py")


def guilds(*changes, path=GUILDS):
    return table(path, changes=changes, plain=True)


def row_of(scenario, card):
    return next(row for row in scenario.pack.tables["cards"] if row.id == card)


class Duel:
    """The first seat has 10 gold and the guild that makes old temples cheaper, and is to move."""

    def __init__(self, hand, court=(), rivals=(), changes=(), path=GUILDS):
        self.scenario = guilds("guilds.traders.power=none", *changes, path=path)
        self.ids = [row.id for row in self.scenario.pack.tables["cards"]]
        self.stepper = PlainStepper(self.scenario.game.definition, self.scenario.setup)
        self.stepper.start(game_stream(np.uint64(1), 1))
        self.me, self.rival = self.stepper.position.players
        self.me.gold = self.rival.gold = 10
        for pile, cards in ((self.me.hand, hand), (self.me.court, court), (self.rival.court, rivals)):
            pile.clear()
            for card in cards:
                pile.add(self.ids.index(card))

    def play(self, *names):
        form, pack = self.stepper.game.moves, self.scenario.pack
        for name in names:
            moves = {move_text(form, move, pack).lower(): move for move in self.stepper.legal_moves()}
            self.stepper.apply(moves[name])
        return self

    def ask(self, rule, seat):
        return self.stepper.game.script.names[rule](self.stepper.position, self.stepper.own_pack, seat)


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("Draw 2; Gain Gold 3", "draw 2; gain_gold 3"),
        ("DRAW 2\nGain-Gold: $3\n", "draw 2; gain_gold 3"),
        ("Draw 2. Gain gold +3.", "draw 2; gain_gold 3"),
        ("draw, gain gold −1, and draw", "draw 1; gain_gold -1; draw 1"),
        ("On Rival Plays Old Temple:\ndraw 1 and gain VP 2", "on rival_plays old_temple: draw 1 + gain_vp 2"),
        ("on rival plays: fall\non upkeep: draw", "on rival_plays: fall; on upkeep: draw 1"),
        (
            "on upkeep: if have land 2 and not have plot, draw",
            "on upkeep if have land 2 unless have plot 1: draw 1",
        ),
        ("if have land: draw\ngain gold 1", "if have land 1: draw 1; gain_gold 1"),
        ("Build Toll Gate 2\nbuild Toll Gate\nDraw", "build toll_gate 2; build toll_gate 1; draw 1"),
        ("• draw 2\n• gain gold 3", "draw 2; gain_gold 3"),
        ("draw 2\uff1bon upkeep\uff1adraw 1", "draw 2; on upkeep: draw 1"),
        *[(blank, "") for blank in ("", "-", "—", "None")],
    ],
)
def test_a_cell_as_people_type_it_is_the_tidy_one(typed, tidy):
    assert row_of(guilds(f"cards.ruin.effects={typed}"), "ruin").effects == tidy
    assert row_of(guilds(f"cards.ruin.effects={tidy}"), "ruin").effects == tidy


@pytest.mark.parametrize(
    ("cell", "problem"),
    [
        (
            "draw 2; gian gold 3",
            "at character 9 ('gian gold'), expected an effect. Did you mean 'gain_gold'?",
        ),
        ("on upkep: draw", "expected a moment. Did you mean 'upkeep'?"),
        ("on rival plays plto: draw", "Did you mean 'plot'?"),
        ("gain_gold", "(the end), expected the amount of 'gain_gold AMOUNT'"),
        ("draw 1.5", "'1.5' is not a whole number"),
        ("play twice 2", "expected no number here"),
        ("upkeep: draw", "this is a moment. Write 'on upkeep: '"),
        ("have land", "this is a condition"),
        ("on draw: gain_vp 1", "this is an effect"),
        ("on upkeep draw 1", "expected ':'"),
        ("on upkeep: draw 1; gain_vp 1", "this could belong to 'on upkeep'. If so, join them with +"),
        (
            "build tollgate",
            "row ruin, column effects: 'tollgate' is no id in cards. Did you mean 'toll_gate'?",
        ),
        ("vp_each", "vp_each reads 'about', and line"),
        ("on upkeep: vp_each", "vp_each reads 'about', and line"),
        ("if pay 1: worth 2", "a count cannot try 'pay'"),
    ],
)
def test_a_wrong_cell_is_refused(cell, problem):
    with pytest.raises(InputError) as error:
        guilds(f"cards.ruin.effects={cell}")
    assert problem in str(error.value)


def test_a_word_that_reads_its_own_card_suits_only_its_table():
    with pytest.raises(InputError, match="this is a word for cards only"):
        guilds("guilds.clergy.power=on upkeep: fall")


@pytest.fixture
def edited(tmp_path):
    """Copies the game, with one text of one file replaced."""

    def edit(old, new, file="guilds.py"):
        shutil.copytree(GUILDS.parent, tmp_path / "game", ignore=shutil.ignore_patterns("test_*", "__*"))
        text = (tmp_path / "game" / file).read_text("utf-8").replace("  # here", "")
        assert old in text
        (tmp_path / "game" / file).write_text(text.replace(old, new, 1), "utf-8")
        return tmp_path / "game" / GUILDS.name

    return edit


def test_a_table_names_the_cell_at_fault(edited):
    with pytest.raises(InputError, match=r"cards.csv, line 9, column effects: .*Did you mean 'demand'"):
        table(edited("demand 3", '"Draw 1\nDemmand 3"', "cards.csv"), plain=True)


def test_a_table_needs_its_column_of_effects(edited):
    with pytest.raises(InputError, match="effects"):
        table(edited(",effects", ",notes", "cards.csv"), plain=True)


@pytest.mark.parametrize(
    ("card", "text"),
    [
        ("scribe", "Draw 2 cards. Gain 1 gold."),
        ("bishop", "If you have 1 old temple, gain 3 VP. Unless you have 1 land, gain 1 gold."),
        ("toll_gate", "Whenever a rival plays a plot, gain 2 gold and gain 1 VP."),
        ("mason", "If you pay 1 gold, build 1 Toll Gate."),
        ("market", "A plot costs you 1 less. At the start of your turn, if you pay 1 gold, draw 1 card."),
        ("ruin", "Share 2. Whenever a rival plays an old temple, draw 1 card."),
    ],
)
def test_the_docstrings_give_the_text(card, text):
    scenario = guilds("cards.ruin.effects=share 2; on rival_plays old_temple: draw")
    assert scenario.game.rules.explain(row_of(scenario, card)).endswith(f"“{text}”")
    assert text in next(row["text"] for row in scenario.info().pieces["cards"] if row["id"] == card)


def test_a_condition_may_be_worded_with_unless(edited):
    scenario = guilds(path=edited("You have {least}", "Unless you lack {least}"))
    text = "Unless you lack 1 old temple, gain 3 VP. If you lack 1 land, gain 1 gold."
    assert text in scenario.game.rules.explain(row_of(scenario, "bishop"))


def test_the_guide_of_a_pack_lists_the_words():
    guide = guilds().game.guide
    assert "| `build CARD [COPIES]` | Build COPIES CARD(s). | CARD is an id in cards; COPIES is a" in guide
    assert "| `on rival_plays [KIND]` |" in guide
    assert "| `if have KIND [LEAST]` |" in guide


def test_effects_act_in_order_and_set_off_moments():
    duel = Duel(["scribe"], court=["abbey", "farm", "abbey"], rivals=["toll_gate", "farm", "abbey"])
    duel.play("play scribe")
    assert (len(duel.me.hand), duel.me.gold, duel.me.vp) == (2, 10, 4)
    assert (duel.rival.gold, duel.rival.vp) == (13, 1)


@pytest.mark.parametrize(("court", "gold", "vp"), [([], 10, 0), (["chapel"], 10, 3), (["farm"], 9, 0)])
def test_a_condition_governs_only_its_own_clause(court, gold, vp):
    duel = Duel(["bishop"], court).play("play bishop")
    assert (duel.me.gold, duel.me.vp) == (gold, vp)


def test_reactions_cancel_and_may_leave_the_pile_that_is_being_resolved():
    duel = Duel(["scribe"], rivals=["wall", "wall", "toll_gate"]).play("play scribe")
    assert (len(duel.me.hand), len(duel.me.court), duel.rival.gold) == (0, 0, 12)
    assert [duel.ids[card] for card in duel.rival.court] == ["toll_gate"]
    assert len(Duel(["farm"], rivals=["wall"]).play("play farm").me.court) == 1


def test_a_card_plays_another_twice_and_each_time_the_rival_chooses():
    duel = Duel(["echo", "echo", "blackmail", "mason"])
    duel.play("play echo", "choose echo", "choose blackmail")
    assert duel.stepper.seat == 1
    duel.play("pay", "refuse", "choose mason", "pay", "refuse")
    assert (duel.me.gold, duel.me.vp, duel.rival.gold) == (11, 3, 7)
    assert [duel.ids[card] for card in duel.me.court] == ["toll_gate", "echo"]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("game.ask(me, Action.CHOOSE, card=game.players[me].hand)", ["choose scribe"]),
        ("game.ask_all(Action.CHOOSE, card=lambda seat: game.players[me].hand)[me]", ["choose scribe"] * 2),
        ("game.ask_all(Action.CHOOSE, lambda seat: game.players[me].hand)[me]", ["choose scribe"] * 2),
    ],
)
def test_the_answer_to_any_form_of_question_is_known_for_a_card(edited, question, answers):
    path = edited("game.ask(me, Action.CHOOSE, game.players[me].hand, optional=True)", question)
    duel = Duel(["echo", "scribe", "farm"], path=path).play("play echo", *answers)
    assert len(duel.me.hand) == 1 + 2 * 2


def test_a_variable_or_a_field_that_is_named_like_an_effect_changes_nothing(edited):
    lines = "    draw = amount + 0 * game.players[me].gold\n    return draw if"
    path = edited("    return amount if", lines)
    path.write_text(path.read_text("utf-8") + "def gold(game):\n    game.roll()\n", "utf-8")
    duel = Duel([], court=["market"], path=path)
    assert duel.ask("price", duel.ids.index("scribe")) == Duel([]).ask("price", duel.ids.index("scribe")) - 1


def test_a_word_may_do_without_about(edited):
    path = edited("def vp_each(game, pack, me, about,", "def vp_each(game, pack, me, about=NONE,")
    duel = Duel(["ruin"], changes=["cards.ruin.effects=vp_each 3"], path=path).play("play ruin")
    assert duel.me.vp == 3 * NONE


def test_modifiers_and_amounts_are_summed_over_piles_and_tables():
    duel = Duel([], court=["market", "market", "chapel", "farm", "farm", "ruin"])
    assert [duel.ask("price", duel.ids.index(card)) for card in ("chapel", "scribe", "farm")] == [2, -1, 1]
    assert [duel.ask(rule, 0) for rule in ("score", "income", "watchers")] == [2, 2, 4]


@pytest.mark.parametrize(("card", "vp", "gold"), [("farm", 4, 10), ("chapel", 0, 17)])
def test_the_typed_blank_of_a_one_line_word_must_be_what_it_is_about(card, vp, gold):
    changes = ["cards.ruin.effects=toll old temple 7; on playing land: gain_vp 4"]
    duel = Duel([card], ["ruin"], ["ruin"], changes).play(f"play {card}")
    assert (duel.me.vp, duel.rival.gold) == (vp, gold)
    text = "A rival's old temple pays you 7 gold. Whenever you play a land, gain 4 VP."
    assert text in duel.scenario.game.rules.explain(row_of(duel.scenario, "ruin"))


def test_a_count_heeds_conditions():
    changes = ["cards.ruin.effects=worth 1; if have land 2: worth 5; unless have plot: worth 10"]
    assert Duel([], ["ruin"], changes=changes).ask("score", 0) == 11
    assert Duel([], ["ruin", "farm", "echo"], changes=changes).ask("score", 0) == 6


def test_a_fault_names_the_authors_line_and_the_card():
    with pytest.raises(InputError) as error:
        play(GUILDS, 20, changes=["cards.ruin.effects=share 0", "cards.ruin.copies=30"], plain=True)
    assert f"guilds.py, line {marked_line(GUILDS)}: " in str(error.value)
    assert "This was in the effects of Ruin" in str(error.value)
    assert "__" not in str(error.value)


@pytest.mark.parametrize("plain", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_effects_that_set_each_other_off_for_ever_are_stopped(plain):
    with pytest.raises(InputError) as error:
        play(GUILDS, 50, changes=["cards.abbey.effects=on drawing: draw 1"], plain=plain)
    assert "The effects of Abbey" in str(error.value)
    assert "on=drawing" in str(error.value)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("amount=1) -> int:", "amount=1):", "an effect may only 'return True'"),
        ("def demand(game, pack, me,", "def demand(game,", "define it as demand(game, pack, me)"),
        ("Gain {amount} gold", "Gain {amuont} gold", "Did you mean 'amount'?"),
        ("me, parts)", "me, parts: float)", "a cell can give parts a whole number"),
        ("this: Card", "this", "write 'this: Card' or 'this: Guild'"),
        ("def drawing(game, pack, me)", "def drawing(game, pack, me, n)", "drawing must return whether"),
        ("play a {kind:Kind}", "play {count} {kind:Kind}", "playing takes too much for one line"),
        ("play a {kind:Kind}", "play a {kind:Knid}", "Knid"),
        ('moment("At the start of your turn")', "moment()", "write it as upkeep = moment("),
        ("on=upkeep)", "on=upkept)", "Did you mean 'upkeep'?"),
        ("pack, me, move.card)", "pack, me, 3)", "write pack.cards[card] or pack.guilds[card]"),
        ("pack, me, move.card)", "pack, move.card)", "write it as resolve(game, pack, seat, card)"),
        ("seat, worth,", "seat, have,", "name a word that is no condition"),
        ("    vp: int\n", "    vp: Effects\n", "Effects is for a column"),
        ("    return amount if", "    game.roll()\n    return amount if", "it must neither ask nor change"),
    ],
)
def test_a_slip_in_the_file_is_refused_with_its_line(edited, old, new, problem):
    with pytest.raises(InputError, match=r"guilds\.py, line \d+: ") as error:
        table(edited(old, new), plain=True)
    assert problem in str(error.value)


@pytest.mark.parametrize(
    ("cards", "gold"),
    [
        ("pack.cards.farm, pack.guilds.traders, NONE if me else player.guild", 21),
        ("[card for card in pack.cards.all if card < 3]", 1),
        ("[card for card in player.court], player.court[-1]", 2),
        ("sorted(game.players[me].court), pack.cards[0].effects", 2),
        ("first_of(player.court)", 1),
    ],
)
def test_each_way_to_name_cards_finds_their_table(edited, cards, gold):
    rule = f"""def first_of(pile):
    return pile[0]


@figure
def tried(game, pack, me):
    player = game.players[me]
    player.court.add(0)
    return total(game, pack, me, gain_gold, {cards}, on=upkeep)


def is_over("""
    scenario = table(edited("def is_over(", rule), changes=["guilds.traders.power.gain_gold=20"], plain=True)
    stepper = PlainStepper(scenario.game.definition, scenario.setup)
    stepper.start(game_stream(np.uint64(1), 1))
    assert stepper.game.script.names["tried"](stepper.position, stepper.own_pack, 0) == gold


def test_a_file_may_keep_the_kits_names_for_its_own_things(game_file):
    own = """
    Effects = IntEnum("Effects", "ONE TWO")
    def resolve(game, steps):
        game.points[game.seat] += steps
    def make_move(game, pack, move):
        total = Effects.TWO
        resolve(game, total)
        game.next_seat()
    """
    assert play(game_file(own), 1, plain=True)["scores"][0, :2].tolist() == [6, 4]


def test_a_key_names_one_number_in_a_cell():
    scenario = guilds(
        "cards.ruin.effects=draw 1; if have land 2: draw 3",
        "cards.*.effects.draw+=4",
        "cards.ruin.effects.draw_2=0",
        "cards.Ruin.Effects.Have-=1",
    )
    assert row_of(scenario, "ruin").effects == "draw 5; if have land 1: draw 0"
    assert row_of(scenario, "scribe").effects == "draw 6; gain_gold 1"
    with pytest.raises(InputError, match=r"unknown number 'drow'\. Did you mean 'draw'"):
        guilds("cards.scribe.effects.drow=1")


def test_sweeps_and_searches_take_such_a_key():
    scenario, given = guilds(), ScenarioOptions(GUILDS, None, "random", None, (), {}, True)
    swept = [
        change.applied(scenario, given) for change in parse_changes(["cards.blackmail.effects.demand=1..2"])
    ]
    assert [row_of(other, "blackmail").effects for other in swept] == ["demand 1", "demand 2"]
    found = variables_named(scenario, ["cards.scribe.effects", "cards.*.effects.worth"], by_seat=False)
    assert {variable.keys[0]: variable.value for variable in found} == {
        "cards.scribe.effects.draw": 2,
        "cards.scribe.effects.gain_gold": 1,
        "cards.chapel.effects.worth": 2,
    }


def test_such_a_key_works_in_an_ability_of_dinosaur_island():
    cell = "on build if dinosaurs >= 2: money 1 + points 2"
    changes = [
        f"specialists.*.ability={cell}",
        "specialists.*.ability.money+=2",
        "specialists.*.ability.dinosaurs=4",
    ]
    rows = table("dinosaur-island", changes=changes).pack.tables["specialists"]
    assert {row.ability for row in rows} == {"on build if dinosaurs >= 4: money 3 + points 2"}


def test_a_network_is_told_each_words_amount():
    scenario = guilds("cards.ruin.effects=draw 2; gain_gold -3; on upkeep: draw 1")
    game = scenario.game.definition
    stepper = PlainStepper(game, scenario.setup)
    rows = Columns(game, stepper.own_pack, "cards").of_a_pile()
    ruin = scenario.pack.tables["cards"].index(row_of(scenario, "ruin"))
    seen = dict(zip(rows.names, rows.amounts[ruin].tolist(), strict=True))
    assert {name: amount for name, amount in seen.items() if amount and name.startswith("effects")} == {
        "effects draw": 3,
        "effects gain_gold": -3,
        "effects upkeep": 1,
    }
    assert any(": effects gain_gold -2 to -3" in name for name in layout_of(game, scenario.setup).moves.names)


@pytest.mark.slow
def test_compiled_effects_play_the_same_games_and_an_edit_compiles_nothing():
    mixed = {"strategy": "builder,random"}
    assert play(GUILDS, 50, **mixed).tobytes() == play(GUILDS, 50, plain=True, **mixed).tobytes()
    compiles, changes = compiled._entry.cache_info().misses, ["cards.farm.effects=demand 1; on drawing: fall"]
    edited = play(GUILDS, 100, changes=changes)
    assert edited.tobytes() == play(GUILDS, 100, changes=changes, plain=True).tobytes()
    assert edited.tobytes() != play(GUILDS, 100).tobytes()
    assert compiled._entry.cache_info().misses == compiles
