"""What abilities are worth to `balanced`.

A clause is valued by how often it acts, how likely its condition is, and its effects. An ability that a seat
holds also adds synergy to other moves: food is worth more to a seat that scores for food.
"""

from balance_sim.core.kernel import is_in, kernel
from balance_sim.dinosaur_island.rules.clauses import (
    CLASSES,
    COUNTS,
    EVERY_CLASS,
    FIRST_EVENT,
    NO_ABILITY,
    Ability,
    Clause,
    ClauseEffect,
    Condition,
    When,
    concerns,
)
from balance_sim.dinosaur_island.rules.components import Components, TurnOrder
from balance_sim.dinosaur_island.rules.counts import count_of
from balance_sim.dinosaur_island.rules.state import Game, Player
from balance_sim.dinosaur_island.rules.vocabulary import NONE
from balance_strategies.core.choosing import ramp
from balance_strategies.dinosaur_island.balanced.agent import AgentState
from balance_strategies.dinosaur_island.balanced.effects import (
    class_share,
    effect_worth,
    events_to_come,
    growth,
    own_class_share,
)
from balance_strategies.dinosaur_island.balanced.prices import HALFWAY

_BETWEEN_COUNTS = 0.5  # The offset gives a count that is certain a chance of exactly 0 or 1.


@kernel
def once_worth(pack: Components, player: Player, agent: AgentState, ability: Ability) -> float:
    """The worth of the clauses that act as the card comes into play."""
    worth = 0.0
    for number in range(ability.clause_count):
        if ability.clauses[number].when == When.ONCE:
            worth += act_worth(pack, player, agent, ability.clauses[number], 0.0, 0.0)
    return worth


@kernel
def lasting_worth(pack: Components, player: Player, agent: AgentState, ability: Ability) -> float:
    """The worth of keeping the card from now to the end."""
    worth = 0.0
    for number in range(ability.clause_count):
        clause = ability.clauses[number]
        if clause.when != When.ONCE:
            progress = 1.0 if clause.when == When.AT_END else HALFWAY
            per_occasion = act_worth(pack, player, agent, clause, agent.rounds_left + HALFWAY, progress)
            worth += per_occasion * _times(pack, player, agent, clause)
    return worth


@kernel
def ability_worth(pack: Components, player: Player, agent: AgentState, number: int) -> float:
    if number == NO_ABILITY:
        return 0.0
    ability = pack.abilities[number]
    return lasting_worth(pack, player, agent, ability) + once_worth(pack, player, agent, ability)


@kernel
def _times(pack: Components, player: Player, agent: AgentState, clause: Clause) -> float:
    if clause.when == When.EACH_ROUND:
        return agent.rounds_left
    if clause.when == When.ONGOING or clause.when == When.ROUND_END:
        return 1 + agent.rounds_left
    if clause.when == When.AT_END:
        return 1.0
    events = events_to_come(agent, clause.when)
    if clause.rival:
        return events * class_share(clause.classes) * (pack.players - 1)
    return events * own_class_share(pack, player, clause.classes)


@kernel
def act_worth(
    pack: Components, player: Player, agent: AgentState, clause: Clause, rounds: float, progress: float
) -> float:
    """The worth of one occasion for a clause to act, when the share `progress` of the next `rounds` has gone
    by.
    """
    worth = 0.0
    for index in range(clause.effect_count):
        effect = clause.effects[index]
        amount = _amount(pack, agent, effect, rounds, progress)
        share = 1.0 if effect.classes == EVERY_CLASS else own_class_share(pack, player, effect.classes)
        worth += share * effect_worth(pack, player, agent, effect.effect, amount)
    if clause.condition == Condition.ALWAYS:
        return worth
    return worth * _chance(pack, player, agent, clause, rounds, progress)


@kernel
def _amount(
    pack: Components, agent: AgentState, effect: ClauseEffect, rounds: float, progress: float
) -> float:
    if effect.count == NONE:
        return float(effect.amount)
    count = agent.counts[effect.count] + progress * growth(pack, agent, effect.count, rounds)
    if rounds == 0:
        return effect.amount * (count // effect.per)
    remainder = (effect.per - 1) * HALFWAY  # This is the average remainder, which earns nothing.
    return effect.amount * max(0.0, count - remainder) / effect.per


@kernel
def _chance(
    pack: Components, player: Player, agent: AgentState, clause: Clause, rounds: float, progress: float
) -> float:
    if clause.count == NONE:
        wanted = 0 if clause.condition == Condition.FIRST else pack.players - 1
        # `kept` is the chance that the present order holds. An order by score drifts, and a rotating one soon
        # evens out.
        kept = 1.0 if agent.settings.turn_order == TurnOrder.FIXED else 1 / (1 + rounds * progress)
        return kept * (player.place == wanted) + (1 - kept) / pack.players
    rise = growth(pack, agent, clause.count, rounds)
    over = agent.counts[clause.count] + progress * rise - clause.threshold
    return ramp((over if clause.condition == Condition.AT_LEAST else -over) + _BETWEEN_COUNTS, 1 + rise)


@kernel
def note_counts(game: Game, pack: Components, agent: AgentState) -> None:
    for count in range(COUNTS):
        if is_in(count, pack.counts):
            agent.counts[count] = count_of(game, pack, game.players[game.seat], count)


@kernel
def note_synergy(pack: Components, player: Player, agent: AgentState) -> None:
    """Add what the seat's abilities give for each count and event to `agent.synergy`, which must be clear."""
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
    """Add an ability's synergy, by valuing it again with one more of each thing that it counts."""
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
