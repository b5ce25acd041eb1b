"""What the abilities that a seat holds add to its other moves: food is worth more once it scores for food."""

from balance_sim.dinosaur_island.rules.clauses import (
    CLASSES,
    COUNTS,
    FIRST_EVENT,
    Ability,
    Clause,
    concerns,
)
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.counts import count_of
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.enum_sets import is_in
from balance_sim.kernel import kernel
from balance_strategies.dinosaur_island.balanced.abilities import act_worth, lasting_worth
from balance_strategies.dinosaur_island.balanced.agent import AgentState


@kernel
def note_counts(game: Game, pack: Components, agent: AgentState) -> None:
    for count in range(COUNTS):
        if is_in(count, pack.counts):
            agent.counts[count] = count_of(game, pack, game.players[game.seat], count)


@kernel
def survey_synergy(pack: Components, player: Player, agent: AgentState) -> None:
    """Adds to `agent.synergy`, which must be clear."""
    for index in range(player.ability_count):
        ability = pack.abilities[player.abilities[index]]
        if ability.counts != 0:
            _weigh_counts(pack, player, agent, ability)
        for number in range(ability.clause_count):
            clause = ability.clauses[number]
            if clause.when >= FIRST_EVENT and not clause.rival:
                _weigh_event(pack, player, agent, clause)


@kernel
def _weigh_counts(pack: Components, player: Player, agent: AgentState, ability: Ability) -> None:
    """By judging the ability again with one more of each thing that it counts."""
    as_it_stands = lasting_worth(pack, player, agent, ability)
    for count in range(COUNTS):
        if is_in(count, ability.counts):
            agent.counts[count] += 1
            with_one_more = lasting_worth(pack, player, agent, ability)
            agent.counts[count] -= 1
            agent.synergy.counts[count] += with_one_more - as_it_stands


@kernel
def _weigh_event(pack: Components, player: Player, agent: AgentState, clause: Clause) -> None:
    worth, event = act_worth(pack, player, agent, clause, 0.0, 0.0), agent.synergy.events[clause.when]
    if concerns(clause.classes, NONE):
        event.any_class += worth
        return
    for card_class in range(CLASSES):
        event.by_class[card_class] += worth * concerns(clause.classes, card_class)
