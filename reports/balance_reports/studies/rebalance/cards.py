"""The pieces against their decks, before the edits and after."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import shown
from balance_reports.document.prose import counted, first_few
from balance_reports.document.report import Row, Section
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.rebalance import RebalanceEvidence
from balance_reports.studies.sections.pieces import NO_EFFECT, unjudged_text

_MAX_NAMED, _MAX_DRAWN = 3, 40


def cards_outcome(evidence: RebalanceEvidence, after: Appraisal, labels: Mapping[str, str]) -> str:
    before, out = evidence.own.usual.cards, after.out_of_line
    were = f", against {len(before.out_of_line) or 'none'} before" if before and evidence.edits else ""
    sentences = [
        f"Of {counted(len(after.tiers), 'piece')}, {len(out) or 'none'} "
        f"{'are' if len(out) > 1 else 'is'} surely out of line{were}."
    ]
    sentences += [NO_EFFECT] if after.never_changes_lead else []
    for why, is_varied in (("Out of line", True), ("Out of line, with nothing that may change", False)):
        if some := [labels[name] for name in out if (name in evidence.varied) == is_varied]:
            sentences.append(f"{why}: {first_few(some, _MAX_NAMED)}.")
    return " ".join([*sentences, unjudged_text(after, labels)]).strip()


def each_varied(evidence: RebalanceEvidence, labels: Mapping[str, str], unit: str) -> list[str]:
    """Where only a few pieces may change, they are what was asked about."""
    after, before = evidence.own.found.cards, evidence.own.usual.cards
    varied = dict.fromkeys(evidence.varied)
    if not (after and before) or len(varied) > _MAX_NAMED:
        return []
    return [
        f"Against its deck, {labels[name]} is worth {shown(after.values[name])} {unit}"
        + (
            f", where it was {shown(before.values[name])}."
            if evidence.edits and before.is_measured(name)
            else "."
        )
        for name in varied
        if name in after.values and after.is_measured(name)
    ]


def card_rows(evidence: RebalanceEvidence, labels: Mapping[str, str], *, every: bool) -> list[Row]:
    """Unless `every`, only those that were edited, or are out of line on either side."""
    before, after = evidence.own.usual.cards, evidence.own.found.cards
    adapted = unedited = None
    if evidence.adapted and evidence.adapted.has_enough_games:
        adapted, unedited = evidence.adapted.found.cards, evidence.adapted.usual.cards
    if not (before and after):
        return []
    edited = [each.id for each in evidence.edits if each.id in after.values]
    return [
        {
            "id": name,
            "name": labels[name],
            "edited": name in edited,
            "against_deck_before": before.values[name],
            "against_deck_after": after.values[name],
            "against_deck_adapted": adapted and adapted.values[name],
            "against_deck_adapted_before": unedited and unedited.values[name],
            "taken_adapted_before": unedited and unedited.taken[name].share(),
            "taken_before": before.taken[name].share(),
            "taken_after": after.taken[name].share(),
            "taken_adapted": adapted and adapted.taken[name].share(),
            "tier_before": before.tiers[name].value,
            "tier_after": after.tiers[name].value,
        }
        for name in (
            after.values if every else dict.fromkeys([*edited, *after.out_of_line, *before.out_of_line])
        )
    ]


def cards_sections(evidence: RebalanceEvidence, labels: Mapping[str, str], game: GameReport) -> list[Section]:
    rows = card_rows(evidence, labels, every=False)
    before, after = evidence.own.usual.cards, evidence.own.found.cards
    if not (rows and before and after):
        return []
    measured = [row for row in rows if before.is_measured(row["id"])]
    drawn = sorted(measured[:_MAX_DRAWN], key=lambda row: -row["against_deck_before"].value)
    sides = ("before", "after") if evidence.edits else ("before",)
    series = {
        side.capitalize(): {row["name"]: row[f"against_deck_{side}"] for row in drawn} for side in sides
    }
    chart = charts.dots(series, f"Value against its deck ({game.margin_unit})", margin=after.tolerance)
    headings = {"name": "Piece"} | {
        f"{column}_{side}": f"{label} {told}"
        for column, label in (("against_deck", "Worth"), ("taken", "Taken"))
        for side, told in (("before", "before"), ("after", "after"), ("adapted", "among adapted players"))
    }
    note = "The pieces that were edited or are out of line. A sound piece lies within the band."
    return [
        Section("cards", "The pieces against their decks", note, rows, chart if drawn else None, headings)
    ]
