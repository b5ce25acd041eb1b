"""The strategies that Dinosaur Island ships with, and their workspace."""

from pathlib import Path
from typing import Annotated

from balance_sim.core.moves import MAX_MOVES
from balance_sim.core.play import MAX_SEATS
from balance_sim.core.records import Array
from balance_sim.dinosaur_island.rules.state import Chance, Result, State
from balance_sim.dinosaur_island.ruleset import RULESET
from balance_strategies.core.choosing import choose_at_random
from balance_strategies.core.user_code import asker
from balance_strategies.dinosaur_island import greedy
from balance_strategies.dinosaur_island.balanced import player as balanced
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.weights import Weights
from balance_strategies.dinosaur_island.choices import Choice, describe
from balance_strategies.dinosaur_island.learned.inputs import Inputs
from balance_strategies.dinosaur_island.learned.moves import MoveInputs
from balance_strategies.dinosaur_island.learned.observer import OBSERVER
from balance_strategies.dinosaur_island.learned.scratch import Scratch
from balance_strategies.network.player import network_player
from balance_strategies.roster import EXPERT, LEARNED, NETWORK_PLAYERS, USER_KERNEL, Roster
from balance_strategies.search import SharedWorkspace, searcher

_STYLES = {
    "herbivores": "Keeps no carnivores.",
    "carnivores": "Takes no herbivore recipes.",
    "attractions": "Fills its park with attractions.",
    "workforce": "Hires workers early, and buys lab upgrades to keep them busy.",
    "objective_rush": "Races for the objectives, and so ends the game early.",
    "reckless": "Saves on security, and lets visitors be eaten.",
    "safe": "Pays for security early, and loses few visitors.",
}


class Workspace(SharedWorkspace):
    choices: Annotated[Array[Choice], MAX_MOVES]
    state: State
    chance: Chance
    result: Result
    agents: Annotated[Array[AgentState], MAX_SEATS]
    scratch: Scratch
    before: Inputs
    after: Inputs
    move_inputs: MoveInputs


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
        "search": searcher("dinosaur_island", RULESET.verbs, balanced.score_moves, fine_rewards=True),
        **dict.fromkeys((LEARNED, EXPERT), network_player("dinosaur_island", RULESET.verbs, OBSERVER)),
        USER_KERNEL: asker("dinosaur_island", balanced.score_moves, describe),
    },
    about={
        "random": "Picks evenly among the legal moves.",
        "greedy": "Takes whatever would score most if the game ended this round.",
        "novice": "Thinks as balanced does, but misjudges moves by a few points.",
        "balanced": "Values each move by what it should add to the final score.",
        **NETWORK_PLAYERS,
        "search": "Plays balanced's best moves out, 200 rollouts a decision. Thousands of times slower.",
        "patient": "Makes no detour for an objective until the game drags on.",
        **_STYLES,
    },
    observer=OBSERVER,
    styles=tuple(_STYLES),
    sources=Path(__file__).parent,
)
