"""The pieces that were played at a range of prices."""

import math
from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.report import Report, Section
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.components import ComponentsEvidence, PriceSweep, crossing
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import OUT_OF_LINE, Tier


def add_sweeps(
    report: Report,
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    doubts: Mapping[str, str],
    names: Mapping[str, str],
    game: GameReport,
) -> None:
    """`doubts` says, of each piece that was repriced, why its new price is not advised."""
    for sweep in evidence.prices:
        values = evidence.by_price(sweep, appraisal)
        title = _verdict(sweep, appraisal.tiers[sweep.id], names[sweep.id], game)
        level, tried = _level(sweep, values, appraisal.tolerance, game), evidence.tried.get(sweep.id)
        price = game.amount(sweep.column, tried.suggested if tried else sweep.now)
        if not tried:
            finding = f"{title}. {level}"
        elif doubt := doubts[sweep.id]:
            finding = f"{title}. {level} Fresh games tried {price}, which is not advised: {doubt}."
        else:
            title += f", and in line with its deck at {price}"
            finding = f"{title}."
        report.findings.append(finding)
        report.summary.setdefault("prices", []).append(
            {"id": sweep.id, "column": sweep.column, "now": sweep.now, "break_even": crossing(values)}
        )
        axis = f"Against its deck ({game.margin_unit})"
        chart = charts.lines(
            {"": values}, f"Its {sweep.column}", axis, level=(0, "Its deck"), from_zero=False
        )
        table = [{"price": price, "against_its_deck": value} for price, value in values.items()]
        note = _note(sweep, values, appraisal, game)
        report.sections.append(Section(f"price_{sweep.id}", title, note, table, chart if values else None))


def _verdict(sweep: PriceSweep, tier: Tier, name: str, game: GameReport) -> str:
    now = game.amount(sweep.column, sweep.now)
    if tier in OUT_OF_LINE:
        return f"{name} is {tier} at {now}"
    if tier == Tier.SOUND:
        return f"{name} is in line with its deck at {now}"
    if tier == Tier.UNTRIED:
        return f"At {now}, nobody could take {name} in these games"
    return f"These games cannot tell whether {now} is the right price for {name}"


def _level(sweep: PriceSweep, values: Mapping[int, Estimate], tolerance: float, game: GameReport) -> str:
    if len(values) < 2:
        return "Its trials at other prices are too few to tell where it would be level."
    if math.isfinite(even := crossing(values).value):
        price = game.amount(sweep.column, round(even))
        return f"If no other price changes, it comes nearest to the middle of its deck at about {price}."
    prices = f"from {game.amount(sweep.column, min(values))} to {game.amount(sweep.column, max(values))}"
    if all(value.low > tolerance for value in values.values()):
        return f"It is too good at every price that was measured, {prices}."
    if all(value.high < -tolerance for value in values.values()):
        return f"It is weak at every price that was measured, {prices}."
    return f"Its trials at prices {prices} do not show where it would be exactly level."


def _note(sweep: PriceSweep, values: Mapping[int, Estimate], appraisal: Appraisal, game: GameReport) -> str:
    note = (
        "It is taken at a random moment when it can be afforded, and set against the median of its deck. "
        "A price is left out if too few games offered the piece, or if they could not be played to their end."
    )
    for price in values.keys() - sweep.values(appraisal).keys():
        note += f" The figure at {game.amount(sweep.column, price)} is from the games with the new prices."
    return note + game.price_note
