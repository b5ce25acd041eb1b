"""The other lineups of players with which a study checks its headline finding."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance.base.values import round_down
from balance.scenarios.batch import GAMES_AND_SEATS, WEIGHTS, Batch, Key
from balance.scenarios.scenario import Scenario
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_strategies.network.files import values_moves
from balance_strategies.roster import EXPERT, MIXED, NOVICE, Strategy

OWN = "own"  # This lineup is the study's own players.
_EXPERT_DIVISOR = 4  # Experts play a check's games divided by this.
_EXPERT_SECONDS = 40  # Experts play for at most this long on one core.

LineupBatches = dict[str, dict[str, Batch]]  # The batches are keyed by lineup, and then by scenario.


def with_lineup(scenario: Scenario, name: str) -> Scenario:
    """The scenario with other players. Those that would need training take the seats' networks, if any."""
    other, own = scenario.played_by(name), _own_networks(scenario)
    return other.with_network(own) if own and other.awaits_network else other


def has_experts(scenario: Scenario) -> bool:
    """Whether experts can check a finding with no training that the study would not do anyway."""
    return scenario.game.roster.has(EXPERT) or scenario.awaits_network or bool(_own_networks(scenario))


def _own_networks(scenario: Scenario) -> bytes:
    files = (seat.network_file for seat in scenario.seats if seat.network)
    return next((content for content in files if not values_moves(content)), b"")


def check_batches(
    scenarios: Mapping[str, Scenario], seed: int, games: int, on_trial: tuple[str, ...] = ()
) -> LineupBatches:
    """The batches of every lineup.

    The seed must be fresh, since a headline is picked as the largest of many.
    """
    roster = next(iter(scenarios.values())).game.roster
    lineups = [OWN, *(name for name in (NOVICE, MIXED) if roster.has(name))]
    checks = {
        lineup: {
            name: Batch(
                f"{name}@{lineup}",
                scenario if lineup == OWN else with_lineup(scenario, lineup),
                seed,
                games,
                (WEIGHTS,) if on_trial else GAMES_AND_SEATS,
                on_trial,
            )
            for name, scenario in scenarios.items()
        }
        for lineup in lineups
    }
    experts = expert_batches(checks[OWN])
    return checks | {EXPERT: experts} if experts else checks


def expert_batches(own: Mapping[Key, Batch], suffix: str = "") -> dict[Key, Batch]:
    """The same batches at a table of experts, on fewer games, or none if the game has no such player."""
    if not all(has_experts(batch.scenario) for batch in own.values()):
        return {}
    tables = {key: replace(batch, scenario=with_lineup(batch.scenario, EXPERT)) for key, batch in own.items()}
    affordable = _EXPERT_SECONDS / sum(replace(table, games=1).seconds for table in tables.values())
    games = round_down(min(affordable, *(own_batch.games / _EXPERT_DIVISOR for own_batch in own.values())))
    return {
        key: replace(batch, name=f"{batch.name.rpartition('@')[0]}@{EXPERT}{suffix}", games=games)
        for key, batch in tables.items()
    }


def flat(checks: LineupBatches) -> list[Batch]:
    return [batch for lineup in checks.values() for batch in lineup.values()]


def has_one_network(seats: Sequence[Strategy], info: ScenarioInfo) -> bool:
    """Whether the seats have exactly one network.

    Its habits can favour a seat or a card, so it confirms nothing.
    """
    return len({seat.network for seat in seats if seat.network}) == 1 and info.networks == 1
