"""A restricted seat, in the games that ship."""

import polars as pl
import pytest

from balance.runs.engine.games import Engine
from balance.runs.engine.jobs import to_frames
from balance.runs.engine.traces import TracingEngine
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_sim.core.errors import InputError
from balance_strategies.core.restriction import Restriction

GAMES = 60


def island(strategy="balanced", **restriction):
    scenario = ScenarioOptions("dinosaur-island", players=2).scenario()
    player = scenario.strategy(strategy)
    return scenario.seated([player.restricted(Restriction(**restriction)), player])


def chosen(scenario):
    """The rows of what the seats chose: each piece, and each kind of move."""
    wanted = ("takings", "moves")
    takings, moves = to_frames(
        TracingEngine(scenario).tables(1, range(1, GAMES + 1), wanted)[1], wanted
    ).values()
    takings = takings.filter(~pl.col("is_forced")).select("game", "seat", name="piece")
    return pl.concat([takings, moves.select("game", "seat", name="kind")])


def times(rows, name, seat=1):
    return rows.filter(name=name, seat=seat).height


@pytest.mark.parametrize("strategy", ["balanced", "random"])
def test_a_barred_seat_never_takes_what_its_rival_still_does(strategy):
    free = chosen(island(strategy))
    barred = chosen(island(strategy, barred=("mascot", "move:secure")))
    for name in ("mascot", "secure"):
        assert times(barred, name) == 0 < min(times(free, name), times(barred, name, seat=2))


def test_a_requirement_is_met_at_the_first_chance_or_at_every_one():
    once, always = (
        chosen(island(required=(("move:pass_scientist",),), always=always)) for always in (False, True)
    )
    assert once.filter(name="pass_scientist", seat=1)["game"].n_unique() == GAMES
    assert times(always, "claim_die") == 0 < times(once, "claim_die")


def test_the_islands_own_rule_has_a_seat_raise_its_security():
    free, careful = (chosen(island("random", own_rule=own_rule)) for own_rule in (False, True))
    assert times(careful, "secure") > 1.2 * times(free, "secure")


def test_a_seat_with_every_move_barred_plays_as_if_none_were():
    free = island()
    kinds = tuple(f"move:{name}" for name in free.game.rules.move_kinds.names.values())
    assert Engine(island(barred=kinds)).moves(1, 1, 5) == Engine(free).moves(1, 1, 5)


def test_a_restriction_lapses_after_its_most_decisions():
    rows = chosen(island("random", barred=("move:claim_die",), most_decisions=10))
    assert times(rows, "claim_die")
    moves = rows.filter(pl.col("name").is_in(list(island().game.rules.move_kinds.names.values())), seat=1)
    assert not times(moves.group_by("game").head(3), "claim_die")


def test_lots_bar_a_move_in_about_their_share_of_the_games():
    rows = chosen(island("random", by_lot=0.4))
    assert 0.4 < rows.filter(name="claim_die", seat=1)["game"].n_unique() / GAMES < 0.8
    assert rows.filter(name="claim_die", seat=2)["game"].n_unique() == GAMES


def test_a_stored_scenario_keeps_its_restriction_and_only_that():
    scenario = island(barred=("move:secure",))
    record = scenario.record()
    assert [("restriction" in seat) for seat in record.model_dump()["strategies"]] == [True, False]
    again = Scenario.from_record(type(record).model_validate_json(record.text()), bytes)
    assert Engine(again).moves(1, 1) == Engine(scenario).moves(1, 1) != Engine(island()).moves(1, 1)


def test_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="piece or move 'move:secur'"):
        Engine(island(barred=("move:secur",)))
