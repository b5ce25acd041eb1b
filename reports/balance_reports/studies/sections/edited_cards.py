"""The cards that a change touches, before and after."""

import math
from collections.abc import Sequence

from balance_reports.document import charts
from balance_reports.document.report import GameReport, Report, Row, Section
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.tiers import TOO_GOOD, tiers
from balance_reports.stats.verdicts import discoveries
from balance_reports.studies.components import piece_row

_SHOWN = ("offered", "taken", "first_round", "lead_effect", "win_share_effect")
_MOST_DRAWN = 20


def _side(found: Row | None) -> Row:
    row = piece_row(found) if found else {}
    return {key: row.get(key) for key in _SHOWN}


def _told(side: Row, game: GameReport) -> str:
    if not side["offered"] or not side["offered"].value:
        return "it is never offered"
    when = f", first in round {side['first_round'].value:.1f}" if side["taken"].value else ""
    return (
        f"it is taken in {side['taken']} of the games that offer it{when}, and is worth "
        f"{side['lead_effect']} {game.margin_unit} of lead"
    )


def _style_gain(styles: dict[str, Estimate]) -> str:
    clear = [
        name
        for name, yes in zip(styles, discoveries([each.p_value for each in styles.values()]), strict=True)
        if yes
    ]
    best = max(clear, key=lambda name: styles[name].value, default="")
    return (
        f"The style that gains most is {best}, by {styles[best]} points."
        if best and styles[best].value > 0
        else "No style clearly gains."
    )


def add_edited_cards(report: Report, cards: Sequence[Row], game: GameReport) -> None:
    """They go first, since equal players share a broken card equally, and level seats say nothing of it."""
    flags = tiers(
        {str(index): card["after"] for index, card in enumerate(cards) if card["after"]}, game.too_good
    )
    rows: list[Row] = [
        {
            "with": card["with"],
            "id": card["id"],
            "name": card["name"],
            "too_good": flags.get(str(index)) == TOO_GOOD,
            "before": _side(card["before"]),
            "after": _side(card["after"]),
            "styles": {
                name: each.mean("share_change") for name, each in card["styles"].items() if each.count > 1
            },
        }
        for index, card in enumerate(cards)
    ]
    report.summary["cards"] = rows

    def moved(row: Row) -> tuple[bool, float]:
        before, after = (
            side["lead_effect"].value
            if side["lead_effect"] and not math.isnan(side["lead_effect"].value)
            else 0
            for side in (row["before"], row["after"])
        )
        return row["too_good"], abs(after - before)

    rows.sort(key=moved, reverse=True)
    top = rows[0]
    title = (
        f"{top['name']} is too good after the change"
        if top["too_good"]
        else f"{top['name']}, before and after"
    )
    warning = (
        f" is too good with {top['with']}, whatever the seats show"
        if top["too_good"]
        else f" with {top['with']}"
    )
    others = f" {len(rows) - 1} more in the table." * (len(rows) > 1)
    styles = f" {_style_gain(top['styles'])}" if top["styles"] else ""
    story = f"{_told(top['after'], game)}; before, {_told(top['before'], game)}"
    report.findings.insert(0, f"{top['name']}{warning}: {story}.{styles}{others}")
    table = [
        {
            "card": row["name"],
            "with": row["with"],
            "too_good": row["too_good"],
            **{f"{key}_{side}": row[side][key] for key in _SHOWN for side in ("before", "after")},
        }
        for row in rows
    ]
    labels = [
        row["name"] + f"\n{row['with']}" * (len({each["with"] for each in rows}) > 1)
        for row in rows[:_MOST_DRAWN]
    ]
    series = {
        side.capitalize(): {
            label: row[side]["lead_effect"]
            for label, row in zip(labels, rows, strict=False)
            if row[side]["lead_effect"]
        }
        for side in ("before", "after")
    }
    note = "What taking the card at a random offer does, against barring it to that seat."
    chart = charts.dots(
        {side: each for side, each in series.items() if each}, f"Effect on the lead ({game.margin_unit})"
    )
    report.sections.insert(0, Section("cards", title, note, table, chart))
    if top["styles"]:
        table = [{"style": name, "win_share_change": each} for name, each in top["styles"].items()]
        chart = charts.dots({"": top["styles"]}, "Change in win share (points)")
        report.sections.insert(
            1,
            Section(
                "card_styles",
                _style_gain(top["styles"]).rstrip("."),
                f"With {top['with']}, at tables drawn by lot.",
                table,
                chart,
            ),
        )
