"""What the parts of the twists report share: each combination's effects, and which of them are clear."""

from collections.abc import Sequence

from balance_reports.document.prose import marked
from balance_reports.document.report import Row, ScenarioInfo
from balance_reports.measure.dinosaur_island.twists import SHOWN
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Sample
from balance_reports.stats.verdicts import discoveries

KINDS = ("change", "against_average", "interaction")


class Study:
    def __init__(self, evidence: Evidence, facts: ScenarioInfo) -> None:
        self.cards = {row["id"]: row for row in facts.pieces["twists"]}
        self.usual: dict[str, Sample] = evidence["none"]
        self.screened: list[Row] = evidence["screened"]
        self.closer: list[Row] = evidence["closer"]
        for kind in KINDS:
            _estimate(self.screened, kind)
            _estimate(self.closer, kind)
        self.singles = [row for row in self.screened if len(row["ids"]) == 1]
        self.pairs = [row for row in self.screened if len(row["ids"]) > 1]

    def name(self, row: Row) -> str:
        return " + ".join(marked(self.cards[each], self.cards[each]["label"]) for each in row["ids"])

    def fresh(self, row: Row) -> Row:
        """The same combination on fresh seeds; empty if it was not played again."""
        return next((each for each in self.closer if each["ids"] == row["ids"]), {})


def wrapped(name: str) -> str:
    return name.replace(" + ", " +\n")


def columns(row: Row, kinds: Sequence[str] = KINDS) -> Row:
    found = {f"{name}_{kind}": row[kind][name] for kind in kinds if kind in row for name in SHOWN}
    return found | {"used": row["used"] and row["used"].share()}


def _estimate(rows: Sequence[Row], kind: str) -> None:
    """Turn samples into estimates, and mark those that survive the correction for their number."""
    cells = [(row, name) for row in rows if kind in row for name in SHOWN]
    for row, name in cells:
        row[kind][name] = SHOWN[name].change(row[kind][name])
    sure = discoveries([row[kind][name].p_value for row, name in cells])
    for (row, name), clear in zip(cells, sure, strict=True):
        row.setdefault(f"{kind}_clear", {})[name] = clear
