"""The prices to change, and the pieces that were played at a range of prices."""

import math
from collections.abc import Collection, Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted, listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.components import ComponentsEvidence, Price, PriceSweep
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import Tier

_MOST_NAMED = 3


def add_suggestions(
    report: Report,
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    names: Mapping[str, str],
    game: GameReport,
) -> None:
    prices, after = evidence.suggestions, evidence.repriced
    changed = [
        name
        for name in appraisal.out_of_line
        if name in prices and prices[name].suggested != prices[name].now
    ]
    if not after:
        if appraisal.out_of_line and prices:
            report.findings.append("No price was found that would mend them: try --price, or more --games.")
        return
    told = listed(f"{names[name]} {_from_to(prices[name], game)}" for name in changed[:_MOST_NAMED])
    still = [name for name in changed if name in after.out_of_line]
    report.findings.append(
        f"Change {counted(len(changed), 'price')}{', first of all' if len(changed) > _MOST_NAMED else ':'} "
        f"{told}. Played together on fresh seeds, the new prices leave {len(still) or 'none'} of those "
        "pieces surely out of line."
    )
    table: list[Row] = [
        {
            "name": names[name],
            "tier": appraisal.tiers[name].value,
            "taken": appraisal.taken[name].share(),
            "against_its_deck": appraisal.values[name],
            "change": _from_to(prices[name], game),
            "then_taken": after.taken[name].share(),
            "then_against_its_deck": after.values[name],
        }
        for name in changed
    ]
    note = (
        f"The furthest from its deck first, in {game.margin_unit} of lead. The last two columns are from "
        f"fresh seeds, with all these prices at once.{game.price_note}"
    )
    report.sections.append(Section("suggested", f"{counted(len(changed), 'price')} to change", note, table))


def _from_to(price: Price, game: GameReport) -> str:
    return f"from {game.amount(price.column, price.now)} to {game.amount(price.column, price.suggested)}"


def add_sweeps(
    report: Report,
    sweeps: Sequence[PriceSweep],
    appraisal: Appraisal,
    names: Mapping[str, str],
    game: GameReport,
) -> str:
    """Returns the sentences for the findings."""
    sentences, report.summary["prices"] = [], []
    note = (
        f"Taken at a random moment when it can be afforded, against the median of its deck.{game.price_note}"
    )
    for number, each in enumerate(sweeps, start=1):
        values, even = each.values(appraisal), each.break_even(appraisal)
        tier, now = appraisal.tiers[each.id], game.amount(each.column, each.now)
        joint = "though it is exactly level" if tier == Tier.SOUND else "and is level"
        title = (
            f"{names[each.id]} is {tier} at {now}, {joint} with its deck "
            f"{_where(even, values, each.column, game)}"
        )
        sentences.append(f"{title}.")
        report.summary["prices"].append(
            {"id": each.id, "column": each.column, "now": each.now, "break_even": even}
        )
        axis = f"Against its deck ({game.margin_unit} of lead)"
        chart = charts.lines({"": values}, f"Its {each.column}", axis, level=(0, "Its deck"), from_zero=False)
        table = [{"price": price, "against_its_deck": found} for price, found in values.items()]
        report.sections.append(Section(f"price_{number}", title, note, table, chart if values else None))
    return " ".join(sentences)


def _where(price: Estimate, tried: Collection[int], column: str, game: GameReport) -> str:
    if not tried:
        return "at a price that so few trials cannot tell"
    if not math.isfinite(price.value):
        return f"at no price from {game.amount(column, min(tried))} to {game.amount(column, max(tried))}"
    return f"at about {game.amount(column, round(price.value))}"
