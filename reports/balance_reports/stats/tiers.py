"""Sorts pieces into tiers by their effect on the margin."""

from collections.abc import Mapping

from balance_reports.document.report import Row
from balance_reports.stats.verdicts import holm

TOO_GOOD, SOUND, NEVER, UNDECIDED, UNTRIED = (
    "too good",
    "sound",
    "never worth taking",
    "undecided",
    "never offered",
)
_SELDOM = 0.02  # of its trials; a piece chosen less often than this has no moment of its own


def tiers(pieces: Mapping[str, Row], bar: float) -> dict[str, str]:
    """Too good surely gains more than `bar` even when forced at a random moment.

    Never worth taking surely loses, early and late, and gains nothing when the players themselves want it.
    """
    margins = {name: row["margin"].mean("change") for name, row in pieces.items()}
    above = holm(
        [each.shifted(-bar, "change").p_value if each.value > bar else 1.0 for each in margins.values()]
    )
    below = holm([each.p_value if each.value < 0 else 1.0 for each in margins.values()])
    found = {}
    for (name, row), good, bad in zip(pieces.items(), above, below, strict=True):
        timed = [row[case].mean() for case in ("early", "late") if row[case].count > 1]
        wanted, seldom = row["chosen"].mean(), row["chosen"].count < _SELDOM * row["margin"].count
        if not row["margin"].count:
            found[name] = UNTRIED
        elif good:
            found[name] = TOO_GOOD
        elif (
            bad
            and all(each.high < 0 for each in timed)
            and not wanted.low > 0
            and (seldom or wanted.high < 0)
        ):
            found[name] = NEVER
        else:
            has_a_moment = any(each.low > -bar for each in (*timed, wanted))
            found[name] = SOUND if margins[name].high < bar and has_a_moment else UNDECIDED
    return found
