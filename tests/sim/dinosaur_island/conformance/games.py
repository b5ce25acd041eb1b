"""Plays the checked games and prints what it found, as JSON.

It has a process of its own, since Numba keeps each kernel as first compiled, with or without bounds checks.
"""

import json
from random import Random

import numpy as np

from balance_sim.core.chance import Rng
from balance_sim.core.moves import Moves
from balance_sim.core.records import copy_record, new_record
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.state import Chance, Result, State
from balance_sim.dinosaur_island.rules.vocabulary import MAX_CARDS
from balance_sim.dinosaur_island.ruleset import RULESET
from tests.playing import play
from tests.sim.dinosaur_island import random_packs
from tests.sim.dinosaur_island.conformance.checker import Fault, Tally, play_checked
from tests.sim.dinosaur_island.table import SHIPPED, packed

GAMES = 20
RANDOM_PACKS = 12
SEED = np.uint64(1)
PLAYERS = (2, 3, 4)
LENGTHS = ("short", "medium", "long")
TWISTS = ("none", "random", *(row.id for row in SHIPPED.deck("twists")))


def _each(table, change):
    ids = dict.fromkeys(row.id for row in SHIPPED.deck(table))
    return tuple(f"{table}.{each}.{change}" for each in ids if each != "starting_exhibit")


def _settings(text):
    return tuple(text.split())


_FREE_RECIPES = tuple(
    f"recipes.{row.id}.{kind}=0"
    for row in SHIPPED.deck("recipes")
    for kind in ("blue", "pink", "purple", "green", "red", "orange")
    if getattr(row, kind)
)
_FREE_CARDS = (
    *_settings("row_prices=[0,0,0,0] paddock_prices=[0,0,0] security_prices=[0] stack_purchase_price=0"),
    *_each("attractions", "cost=0"),
    *_FREE_RECIPES,
)
PACKS = {
    "chaos": _settings("reroll_threat_die=true"),
    "english_discards": _settings("dna_discards_lab_upgrades=true"),
    "free_cards": _FREE_CARDS,
    "empty_decks": tuple(
        change
        for table in ("attractions", "lab_upgrades", "specialists", "recipes", "dice", "twists")
        for change in _each(table, "copies=0")
    ),
    "tiny_bag": _settings("patrons=2 hooligans=1"),
    "empty_bag": _settings("patrons=0 hooligans=0"),
    "only_hooligans": _settings("patrons=0 hooligans=5"),
    "no_room": _settings(
        "park_spaces=0 empty_lab_spaces=0 specialist_limit=0 paddock_prices=[] cold_storage_slots=0 "
        "start_basic_dna=0 start_basic_storage=0 start_advanced_storage=0 max_storage=0"
    ),
    "no_lab": ("empty_lab_spaces=0", *_each("lab_board", "copies=0")),
    "no_turns": _settings(
        "scientist_grades=[] market_turns=0 start_workers=0 max_workers=0 start_money=0 "
        "dice_per_player=0 extra_dice=0 reroll_threat_die=true"
    ),
    "one_row": _settings("row_prices=[1] row_basic_dna=[30] row_advanced_dna=[30] discard_rows=8"),
    "wild_recipes": (*_FREE_RECIPES, *_each("recipes", "any_basic=1"), *_each("recipes", "any_advanced=1")),
    "every_limit": (
        *_FREE_CARDS,
        *_settings(
            "park_spaces=40 empty_lab_spaces=8 specialist_limit=10 market_turns=4 round_limit=40 "
            "scientist_grades=[1,2,3,4,5,6] max_storage=30 start_workers=20 max_workers=30 twists_dealt=12 "
            "extra_objectives=6 objectives_left=0 objectives.rides_long.threshold=1000 max_excitement=1000 "
            "patrons=1000 dice_per_player=10 dice.die_1.copies=31 row_prices=[0,0,0,0,0,0,0,0] "
            "row_basic_dna=[1,1,1,1,1,1,1,1] row_advanced_dna=[1,1,1,1,1,1,1,1] "
            "attractions.restaurant.copies=99 attractions.restaurant.seats=20 "
            "lab_upgrades.duplication_chamber.copies=55 lab_upgrades.better_tool_bench.copies=52 "
            "specialists.insider.copies=100 specialists.jack_of_all_trades.copies=8 "
            "recipes.allosaurus.copies=12 recipes.tyrannosaurus.copies=100 "
            "recipes.tyrannosaurus.excitement=100 recipes.tyrannosaurus.threat=0"
        ),
    ),
}

SHIPPED_SCENARIOS = {
    f"{players}-{length}-{twists}": (players, twists, length)
    for players in PLAYERS
    for length in LENGTHS
    for twists in TWISTS
} | {"solo": (1, "none", None)}
SCENARIOS = SHIPPED_SCENARIOS | {
    f"{players}-{name}": (players, "random", "long", PACKS[name]) for name in PACKS for players in (2, 4)
}
SCENARIOS |= {f"solo-{name}": (1, "none", None, PACKS[name]) for name in PACKS}


def _everywhere(ability):
    return (*(f"{card}.ability={ability}" for card in random_packs.CARDS), "round_limit=6")


def _in_fours(when, words, amount):
    groups = (words[start : start + 4] for start in range(0, len(words), 4))
    return "; ".join(f"{when}: {' + '.join(f'{word} {amount}' for word in group)}" for group in groups)


_EASY_GOALS = (*_each("objectives", "threshold=3"), "extra_objectives=6", "objectives_left=0")
NASTY_PACKS = {
    "compound_interest": _everywhere(
        "; ".join(
            f"{when}: money 100 per money + points 100 per money" for when in ("once", "each_round", "on die")
        )
        + "; at_end: points 100 per money"
    ),
    "every_loss": _everywhere(_in_fours("each_round", random_packs.GAINS, -100)),
    "every_loss_by_a_rival": _everywhere(_in_fours("on rival die", random_packs.GAINS, -1)),
    "every_drawback": _everywhere(_in_fours("ongoing", random_packs.PERKS, -100)),
    "every_perk": _everywhere(_in_fours("ongoing", random_packs.PERKS, "1 per round")),
    "objective_chains": (
        *_everywhere("on objective: excitement 3 + basic_dna 2 + security 1 + paddock 1"),
        *_EASY_GOALS,
    ),
    "six_clauses": (*random_packs.abilities(Random(0), clauses=6), "round_limit=4"),
}
SCENARIOS |= {
    f"{players}-{name}": (players, "random", "long", changes)
    for name, changes in NASTY_PACKS.items()
    for players in (1, 3)
}
SCENARIOS |= {
    f"random-{seed}": (1 + seed % 4, "random", "short", random_packs.pack(Random(seed)))
    for seed in range(RANDOM_PACKS)
}


def _play(loop, pack):
    tally = new_record(Tally)
    state, chance, moves, row, rng = map(new_record, (State, Chance, Moves, Result, Rng))
    try:
        fault = Fault(loop(state, pack, chance, moves, row, rng, tally, SEED, GAMES)).name
    except IndexError:
        fault = "OUT_OF_BOUNDS"
    where = f"game {tally.games}, round {state.game.round_number}, phase {state.game.phase}"
    return {"fault": fault, "where": where, **{name: int(tally[name]) for name in tally.dtype.names}}


def _spoilt_packs():
    """Packs that the checks on input would refuse, to show that the compiled checker can fail."""
    debt, overrun = new_record(Components), new_record(Components)
    for pack in (debt, overrun):
        copy_record(pack, packed(2)[1])
    debt.first_settings.pass_money = -1000
    overrun.objective_set.count = MAX_CARDS + 1
    return {"debt": debt, "overrun": overrun}


def main():
    from numba import types

    from balance_sim.compiler.entries import callable_entry, compile_entry
    from balance_sim.compiler.record_types import record_type

    packs = {name: packed(*options)[1] for name, options in SCENARIOS.items()} | _spoilt_packs()
    records = map(record_type, (State, Components, Chance, Moves, Result, Rng, Tally))
    signature = types.int64(*records, types.uint64, types.int64)
    loop = callable_entry(compile_entry(play_checked, signature, [RULESET.sources]))
    found = {name: _play(loop, pack) for name, pack in packs.items()}
    # In this process too, since it has compiled the rules with bounds checks already.
    tables = [{"players": players, "changes": changes} for changes in PACKS.values() for players in (1, 4)]
    print(json.dumps(found | {"balanced": [int(play(3, **each)["rounds"].max()) for each in tables]}))


if __name__ == "__main__":
    main()
