from functools import cache

import numpy as np
import pytest

from balance.runs.engine.games import Engine, strategy_sources
from balance.runs.engine.signatures import strategy_signature
from balance_sim.compiler.entries import callable_entry, compile_entry
from balance_sim.core.chance import game_stream
from balance_sim.core.moves import Moves
from balance_sim.core.play import take_seat
from balance_sim.core.records import copy_record, new_record
from balance_sim.dinosaur_island.rules.state import Phase, Question
from tests.playing import play, scenario

pytestmark = pytest.mark.slow


class Position:
    """A game played at random, uncompiled."""

    def __init__(self, game, seed):
        self.scenario = scenario(game=game, strategy="search")
        self.rules = self.scenario.game.rules
        self.verbs, self.pack = self.rules.verbs, self.rules.pack_record(self.scenario.setup)
        self.state, self.chance = self.blank()
        self.game, self.moves = self.state.game, new_record(Moves)
        self.random = np.random.default_rng(seed)
        self.verbs.new_game(self.state, self.pack, self.chance, stream(seed))

    def blank(self):
        return new_record(self.rules.records.state), new_record(self.rules.records.chance)

    def choices(self):
        """Stops at each choice, and then makes it."""
        while not self.verbs.is_over(self.game):
            self.verbs.legal_moves(self.game, self.pack, self.moves)
            if self.moves.count > 1:
                yield
            move = self.moves.codes[self.random.integers(self.moves.count)]
            self.verbs.apply(self.state, self.pack, self.chance, int(move))

    def determinized(self, seed):
        other = Position(self.rules.name, seed + 1000)  # whose leftovers must not matter
        self.verbs.determinize(other.state, self.pack, other.chance, self.game, stream(seed))
        return other

    def search(self, workspace=None, **weights):
        """The move, and the rollouts spent on it."""
        roster = self.scenario.game.roster
        agent = roster.agents([self.scenario.seats[0].with_weights(weights)])[0]
        workspace = new_record(roster.workspace) if workspace is None else workspace
        take_seat(agent.context, stream(0), self.game.seat, self.game.round_number)
        return compiled_search()(self.game, self.pack, self.moves, agent, workspace), workspace.rollouts


@cache
def compiled_search():
    """Rhino Hero's, as the engine compiles it."""
    game = scenario(game="rhino-hero").game
    rules, roster = game.rules, game.roster
    signature = strategy_signature(rules.records, roster.agent, roster.workspace)
    return callable_entry(compile_entry(roster.kernels["search"], signature, strategy_sources(game)))


def stream(seed):
    return game_stream(np.uint64(seed), 1)


def test_search_beats_balanced_in_rhino_hero():
    gains = []
    for seat in range(3):
        seats = ["search" if each == seat else "balanced" for each in range(3)]
        searched, usual = (play(4000, game="rhino-hero", strategy=each) for each in (seats, "balanced"))
        gains.append(searched["seats"]["win_share"][:, seat] - usual["seats"]["win_share"][:, seat])
    by_seed = np.mean(gains, axis=0)
    assert by_seed.mean() > 2 * by_seed.std() / len(by_seed) ** 0.5


@pytest.mark.parametrize("rollouts", [2, 3, 7, 16])
def test_it_never_spends_more_than_its_rollouts(rollouts):
    position = Position("rhino-hero", rollouts)
    spent = [position.search(rollouts=rollouts, reach=1000)[1] for _ in position.choices()]
    assert rollouts / 2 <= max(spent) <= rollouts


def test_its_move_depends_on_no_hidden_card_and_not_on_the_games_own_chance():
    position, differed = Position("rhino-hero", 1), 0
    for _ in position.choices():
        twin = position.determinized(5)  # the same to the eye, with other hands, pile and tower
        copy_record(twin.moves, position.moves)
        differed += twin.state.hands.tobytes() != position.state.hands.tobytes()
        found = []
        for each in (position, twin):
            # Even with the truth left lying in its workspace.
            workspace = new_record(each.scenario.game.roster.workspace)
            copy_record(workspace.state, each.state)
            copy_record(workspace.chance, each.chance)
            found.append(
                (each.search(workspace, rollouts=10, trust=0, loyalty=0), workspace.shortlist.wins.tolist())
            )
        assert found[0] == found[1]
    assert differed


def test_a_determinized_deal_has_the_right_hands_and_no_roof_twice():
    position, deals = Position("rhino-hero", 2), set()
    for _ in position.choices():
        other, game = position.determinized(3), position.game
        hands = other.state.hands["roofs"]
        pile = np.bincount(position.pack.roofs[other.chance.order[: game.pile]], minlength=len(game.laid))
        assert hands.sum(axis=1).tolist() == game.hand_sizes.tolist()
        assert hands[game.seat].tolist() == game.hand.roofs.tolist()
        assert (hands.sum(axis=0) + pile + game.laid).tolist() == position.pack.copies.tolist()
        deals.add(hands.tobytes())
    assert len(deals) > 1


def test_a_determinized_island_looks_the_same_and_has_its_own_stacks():
    position = Position("dinosaur-island", 1)
    next(_ for _ in position.choices() if position.game.phase == Phase.MARKET)
    one, other = position.determinized(2), position.determinized(3)
    assert one.game.tobytes() == other.game.tobytes() == position.game.tobytes()
    assert len({each.chance.stacks["order"].tobytes() for each in (position, one, other)}) == 3


@pytest.mark.parametrize("place", range(3))
def test_in_a_determinized_worker_phase_every_rival_has_yet_to_work(place):
    position = Position("dinosaur-island", 1)
    game = position.game
    next(_ for _ in position.choices() if game.question == Question.WORK and game.seat == game.order[place])
    other, working = position.determinized(2), []
    for _ in other.choices():
        if other.game.phase != Phase.WORKERS:
            break
        working.append(int(other.game.seat))
    assert list(dict.fromkeys(working)) == np.roll(game.order[:3], -place).tolist()


def test_a_compiled_island_game_with_four_rollouts_ends_and_repeats():
    island = scenario(players=2, objectives="short", strategy=["search", "balanced"])
    hasty = island.seats[0].with_weights({"rollouts": 4, "trust": 0, "loyalty": 0})
    engine = Engine(island.seated([hasty, island.seats[1]]))
    assert engine.moves(1, 1) == engine.moves(1, 1)
    assert engine.moves(1, 1) != Engine(island.seated([island.seats[1]] * 2)).moves(1, 1)
