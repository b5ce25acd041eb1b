"""The prices to change, and the pieces that were played at a range of prices."""

import math
from collections.abc import Collection, Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.components import ComponentsEvidence, Price, PriceSweep
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import Tier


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
        report.advice = _without_prices(appraisal, has_prices=bool(prices))
        return
    first = f"{names[changed[0]]} {_from_to(prices[changed[0]], game)}"
    still = [name for name in changed if name in after.out_of_line]
    report.advice = Statement(
        f"Change {len(changed)} prices, starting with {first}."
        if len(changed) > 1
        else f"Change the price of {first}.",
        f"With {'them all' if len(changed) > 1 else 'that'}, fresh games find {len(still) or 'none'} of "
        "those pieces surely out of line. These are first estimates: for errata to print, run "
        "'balance rebalance'.",
    )
    table: list[Row] = [
        {
            "name": names[name],
            "verdict": appraisal.tiers[name].value,
            "taken": appraisal.taken[name].share(),
            "against_its_deck": appraisal.values[name],
            "change": _from_to(prices[name], game),
            "then_taken": after.taken[name].share(),
            "then_against_its_deck": after.values[name],
        }
        for name in changed
    ]
    note = (
        f"The furthest from its deck first, in {game.margin_unit}. The last two columns are from "
        f"fresh games, with all these prices at once.{game.price_note}"
    )
    report.sections.append(Section("suggested", f"{counted(len(changed), 'price')} to change", note, table))


def _without_prices(appraisal: Appraisal, *, has_prices: bool) -> Statement:
    if not appraisal.out_of_line:
        return Statement("Change nothing on this evidence.")
    if has_prices:
        return Statement("Try --price, or more --games.", "No price was found that would mend those pieces.")
    return Statement(
        "Change what those pieces do, or how many there are.",
        "They have no price. 'balance compare' tries a change.",
    )


def _from_to(price: Price, game: GameReport) -> str:
    return f"from {game.amount(price.column, price.now)} to {game.amount(price.column, price.suggested)}"


def add_sweeps(
    report: Report,
    sweeps: Sequence[PriceSweep],
    appraisal: Appraisal,
    names: Mapping[str, str],
    game: GameReport,
) -> None:
    note = (
        f"Taken at a random moment when it can be afforded, against the median of its deck.{game.price_note}"
    )
    for each in sweeps:
        values, even = each.values(appraisal), each.break_even(appraisal)
        tier, now = appraisal.tiers[each.id], game.amount(each.column, each.now)
        joint = "though it is exactly level" if tier == Tier.SOUND else "and is level"
        title = (
            f"{names[each.id]} is {tier} at {now}, {joint} with its deck "
            f"{_where(even, values, each.column, game)}"
        )
        report.findings.append(f"{title}.")
        report.summary.setdefault("prices", []).append(
            {"id": each.id, "column": each.column, "now": each.now, "break_even": even}
        )
        axis = f"Against its deck ({game.margin_unit})"
        chart = charts.lines({"": values}, f"Its {each.column}", axis, level=(0, "Its deck"), from_zero=False)
        table = [{"price": price, "against_its_deck": found} for price, found in values.items()]
        report.sections.append(Section(f"price_{each.id}", title, note, table, chart if values else None))


def _where(price: Estimate, tried: Collection[int], column: str, game: GameReport) -> str:
    if not tried:
        return "at a price that so few trials cannot tell"
    if not math.isfinite(price.value):
        return f"at no price from {game.amount(column, min(tried))} to {game.amount(column, max(tried))}"
    return f"at about {game.amount(column, round(price.value))}"
