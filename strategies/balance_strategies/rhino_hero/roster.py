"""The strategies that Rhino Hero ships with."""

from pathlib import Path

from balance_sim.rhino_hero.ruleset import RULESET
from balance_strategies.choosing import choose_at_random
from balance_strategies.network.player import network_player
from balance_strategies.rhino_hero import balanced, greedy
from balance_strategies.rhino_hero.learned import OBSERVER
from balance_strategies.rhino_hero.weights import AgentState, Weights
from balance_strategies.rhino_hero.workspace import Choice, Workspace, describe
from balance_strategies.roster import EXPERT, LEARNED, NETWORK_PLAYERS, USER_KERNEL, Roster
from balance_strategies.search import searcher
from balance_strategies.user_code import asker

ROSTER = Roster(
    game=RULESET.name,
    agent=AgentState,
    workspace=Workspace,
    choice=Choice,
    weights=Weights,
    kernels={
        "random": choose_at_random,
        "greedy": greedy.choose,
        "balanced": balanced.choose,
        "search": searcher("rhino_hero", RULESET.verbs, balanced.score_moves, fine_rewards=False),
        **dict.fromkeys((LEARNED, EXPERT), network_player("rhino_hero", RULESET.verbs, OBSERVER)),
        USER_KERNEL: asker("rhino_hero", balanced.score_moves, describe),
    },
    about={
        "random": "Picks evenly among the kinds of roof in its hand.",
        "greedy": "Sheds roofs as fast as it can.",
        "novice": "Thinks as balanced does, but misjudges moves.",
        "balanced": "Races too, but passes danger on and keeps symbols for ties.",
        **NETWORK_PLAYERS,
        "search": "Plays its moves out on deals of the unseen roofs, 200 rollouts a decision.",
    },
    observer=OBSERVER,
    styles=("greedy", "novice", "balanced"),
    sources=Path(__file__).parent,
)
