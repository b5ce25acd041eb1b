"""Plunder with every optional part, and with none."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from balance.scenarios.game_spec import GameSpec, Handicap
from balance_sim.core.passages import Narrator, Passage
from balance_sim.core.play import Verbs
from balance_sim.core.records import new_record
from balance_sim.core.stepping import Records
from balance_sim.packs.model import Model, PackSchema, Piece, Whole
from balance_sim.packs.redrawing import nudged
from balance_sim.ruleset import Ruleset, seat_columns
from balance_strategies.core.choosing import choose_at_random
from balance_strategies.roster import Roster
from tests.third_game.plunder import rules

HERE = Path(__file__).parent


class Chest(Piece):
    price_column = "cost"

    gold: Whole
    cost: Whole


class Settings(Model):
    start_gold: tuple[Whole, ...]


def pack_record(setup):
    record, chests = new_record(rules.Components), setup.pack.deck("chests")
    record.players, record.picks, record.chest_count = setup.players, setup.options["picks"], len(chests)
    record.worth[: len(chests)] = [chest.gold - chest.cost for chest in chests]
    record.start_gold[: setup.players] = start_gold(setup)
    return record


def start_gold(setup):
    return [*setup.pack.settings.start_gold, *[0] * setup.players][: setup.players]


def rows(setup, results, first_game, wanted):
    numbers = np.arange(first_game, first_game + len(results))
    games = {"game": numbers, "decisions": results["decisions"]}
    return {"games": games, "seats": seat_columns(numbers, results["seats"][:, : setup.players])}


def move_texts(setup, stepper, chests):
    return [f"takes {setup.pack.deck('chests')[chest].label}" for chest in chests]


def observation(setup, stepper, seat):
    return {"gold": stepper.state.game.gold[: setup.players]}


class PlunderNarrator(Narrator):
    def __init__(self, setup, with_views):
        super().__init__(RECORDS, VERBS, pack_record(setup), with_views)
        self.setup, self.passages = setup, [Passage("The game", 1, "play")]

    def _apply(self, chest):
        self.passages[-1].note(f"Seat {self.seat + 1} {move_texts(self.setup, self, [chest])[0]}.")
        super()._apply(chest)


def ruleset(name, verbs, **parts):
    return Ruleset(
        name=name,
        title="Plunder",
        version=1,
        players=range(2, 3),
        schema=PackSchema(HERE / "data", Settings, {"chests": Chest}, lambda pack: ()),
        records=RECORDS,
        verbs=verbs,
        sources=HERE,
        pack_record=pack_record,
        tables=("games", "seats"),
        rows=rows,
        narrator=PlunderNarrator,
        move_texts=move_texts,
        observation=observation,
        resolve=lambda setup: replace(setup, options={"picks": int(setup.options["picks"] or 2)}),
        **parts,
    )


def roster(name, **styles):
    return Roster(
        game=name,
        agent=rules.AgentState,
        workspace=rules.Workspace,
        weights=rules.Weights,
        kernels={"random": choose_at_random, "balanced": rules.choose},
        about={"random": "Takes either chest.", "balanced": "Takes the better chest.", **styles},
        sources=HERE,
        styles=tuple(styles),
    )


def redraw_gold(pack, redraw):
    return redraw.table(pack, "chests", lambda chest, rng: nudged(chest, "gold", 2, rng, 0, 99))


RECORDS = Records(rules.State, rules.Game, rules.Components, rules.Chance, rules.Result)
VERBS = Verbs(rules.new_game, rules.legal_moves, rules.apply, rules.is_over, rules.result, rules.determinize)

BARE_SPEC = GameSpec(ruleset("bare-plunder", VERBS), roster("bare-plunder"))

SPEC = GameSpec(
    ruleset(
        "plunder",
        replace(VERBS, piece_of=rules.piece_of),
        pieces=lambda pack: [("chests", chest) for chest in pack.deck("chests")],
        ranges={"chests": redraw_gold},
    ),
    roster("plunder", novice="Misjudges the chests.", lazy="Prefers the left chest."),
    handicaps=(
        Handicap(
            lever="gold",
            key="start_gold",
            noun="starting gold",
            form="{}",
            searched="Seat 2 may get up to 6 more.",
            amounts=start_gold,
            first_tries=lambda setup, groups: [(0, 1), (0, -6)],
            candidates=lambda setup, groups: np.array([(0, extra) for extra in range(-6, 7)]),
            gift=1,
        ),
    ),
)
