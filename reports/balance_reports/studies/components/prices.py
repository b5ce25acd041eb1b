"""The break-even price of each piece that the user asked about."""

import math
from collections.abc import Collection, Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.report import Report, Section
from balance_reports.measure.components import PriceSweep
from balance_reports.stats.break_even import break_even
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import Tier


def add_prices(
    report: Report,
    prices: Sequence[PriceSweep],
    names: Mapping[str, str],
    tier: Mapping[str, Tier],
    game: GameReport,
) -> None:
    sentences, report.summary["prices"] = [], []
    note = f"Taken at a random moment when it can be afforded, against the best other move.{game.price_note}"
    sign = game.currency
    for number, each in enumerate(prices, start=1):
        effects = {price: sample.mean("change") for price, sample in each.effects.items() if sample.count > 1}
        even = break_even(effects)
        now = f"{names[each.id]} is {tier[each.id]} at its {each.column} of {sign}{each.now}"
        sentences.append(
            f"{now}, and breaks even {_where(even, effects, sign)}".replace(f" {sign}-", f" −{sign}")
        )
        report.summary["prices"].append(
            {"id": each.id, "column": each.column, "now": each.now, "break_even": even}
        )
        chart = charts.lines(
            {"": effects},
            f"Its {each.column} ({sign})" if sign else f"Its {each.column}",
            f"Effect on the lead ({game.margin_unit})",
            level=(0, "Break-even"),
            from_zero=False,
        )
        table = [{"price": price, "lead_effect": found} for price, found in effects.items()]
        report.sections.append(Section(f"price_{number}", sentences[-1], note, table, chart))
    report.findings.append(f"{'; '.join(sentences)}.")


def _where(price: Estimate, tried: Collection[int], sign: str) -> str:
    if not math.isfinite(price.value):
        return f"only above {sign}{max(tried)}" if price.value > 0 else "at no price tried"
    ends = {"at least": price.low, "at most": price.high}
    known = [f"{word} {sign}{end:.2f}" for word, end in ends.items() if math.isfinite(end)]
    return f"at {sign}{price.value:.2f} ({', '.join(known) or 'too few trials for a range'})"
