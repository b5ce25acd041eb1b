"""The other tables at which a study checks its headline finding."""

from collections.abc import Mapping

from balance.runs.run import Run
from balance.scenarios.batch import Batch
from balance.scenarios.scenario import Scenario
from balance_strategies.roster import MIXED

OWN = "own"

Checks = dict[str, dict[str, Batch]]  # by table, then by scenario


def check_batches(run: Run, scenarios: Mapping[str, Scenario], games: int) -> Checks:
    """On fresh seeds, since a headline is picked as the largest of many."""
    seed = run.fresh_seed("checks")
    return {
        table: {
            name: Batch(
                f"{name}@{table}",
                each if table == OWN else each.played_by(table),
                seed,
                games,
                ("games", "seats"),
            )
            for name, each in scenarios.items()
        }
        for table in (OWN, "novice", MIXED)
    }


def flat(checks: Checks) -> list[Batch]:
    return [batch for table in checks.values() for batch in table.values()]
