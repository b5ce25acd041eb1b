"""The report on which pieces are worth more or less than they cost."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted, first_few, heading
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.components import ComponentsEvidence, ranked
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.tiers import OUT_OF_LINE, SELDOM, Tier, is_seldom
from balance_reports.studies.components.prices import add_suggestions, add_sweeps
from balance_reports.studies.components.second_opinion import add_second_opinion
from balance_reports.studies.sections.basis import basis
from balance_reports.studies.sections.pieces import measure_text, piece_names, piece_row, strictly_better_text
from balance_reports.studies.sections.robustness import add_checks, has_other_players

_MOST_NAMED = 3
_MOST_DRAWN = 40
_SHOWN = ("name", "tier", "price", "suggested_price", "against_deck", "taken")
_IN_A_DECK = (*_SHOWN, "lead_effect", "lead_early", "lead_late", "lead_chosen", "owner_win_share")


def components_report(evidence: ComponentsEvidence, game: GameReport, info: ScenarioInfo) -> Report:
    report = Report(
        f"{info.title}: what is each piece worth?",
        info.description,
        basis=basis(game, info, checked=has_other_players(evidence.checks)),
    )
    names, appraisal = piece_names(info), evidence.appraised(game.measures.tolerance)
    report.basis["The method"] = (
        f"{measure_text(appraisal.tolerance, game)} How often owners win is shown beside it, and is no "
        "measure of the piece: leaders can afford more."
    )
    trials = evidence.best_measured()
    table = [_row(name, names[name], trials[name], evidence, appraisal) for name in ranked(trials)]
    report.summary |= {
        "components": table,
        "last_early_round": evidence.early,
        "tolerance": appraisal.tolerance,
        "strictly_better": [{"id": better, "than": worse} for better, worse in info.strictly_better],
    }
    report.findings.append(_answer(appraisal, names, info))
    add_suggestions(report, evidence, appraisal, names, game)
    for kind in dict.fromkeys(evidence.kinds.values()):
        report.sections.append(_deck_section(kind, _best_first(table, kind), appraisal, game, info))
    if evidence.prices:
        report.findings.append(add_sweeps(report, evidence.prices, appraisal, names, game))
    report.findings.append(_seldom_taken(appraisal, names))
    if evidence.second_opinion:
        report.findings[-1] += f" {add_second_opinion(report, evidence, names, game)}"
    report.sections.append(_every_piece(table, game, info))
    add_checks(report, f"The effect of {names[evidence.headline]}", game.margin_unit, evidence.checks)
    report.findings += game.caveat(info)
    report.games_to_replay["The first game, as it came"] = 1
    return report


def _row(
    piece: str, name: str, trials: PieceTrials, evidence: ComponentsEvidence, appraisal: Appraisal
) -> Row:
    price, fresh = evidence.suggestions.get(piece), evidence.fresh.get(piece)
    after = evidence.repriced if price and price.suggested != price.now else None
    return {
        "id": piece,
        "name": name,
        "kind": evidence.kinds[piece],
        "tier": appraisal.tiers[piece].value,
        "seldom_taken": is_seldom(trials.taken),
        "against_deck": appraisal.values[piece],
        "price_column": price.column if price else None,
        "price": price.now if price else None,
        "suggested_price": price.suggested if price else None,
        "break_even": price.break_even if price else None,
        "at_suggested_price": after.values[piece] if after else None,
        **piece_row(trials),
        "fresh_lead_effect": fresh.effect if fresh and fresh.margin.count else None,
    }


def _answer(appraisal: Appraisal, names: Mapping[str, str], info: ScenarioInfo) -> str:
    counts, out = Counter(appraisal.tiers.values()), appraisal.out_of_line
    rest = f"{counts[Tier.SOUND]} sound"
    if counts[Tier.UNDECIDED]:
        rest += f" and {counts[Tier.UNDECIDED]} undecided"
    verb = (
        "is surely out of line with its deck" if len(out) < 2 else "are surely out of line with their decks"
    )
    sentences = [f"Of {counted(len(appraisal.tiers), 'piece')}, {len(out) or 'none'} {verb}, with {rest}."]
    for label, sign in (("Too good", 1), ("Weak", -1)):
        if some := [names[name] for name in out if sign * appraisal.values[name].value > 0]:
            sentences.append(f"{label}: {first_few(some, _MOST_NAMED)}.")
    if info.strictly_better:
        sentences.append(
            f"By their printed values alone, {strictly_better_text(info.strictly_better, names)}."
        )
    return " ".join(sentences)


def _seldom_taken(appraisal: Appraisal, names: Mapping[str, str]) -> str:
    seldom = sorted(
        (name for name, each in appraisal.taken.items() if is_seldom(each)),
        key=lambda name: appraisal.taken[name].average,
    )
    if not seldom:
        return f"No piece is surely taken in under {SELDOM:.0%} of the games that offer it."
    return (
        f"These players hardly ever take {first_few([names[name] for name in seldom], _MOST_NAMED)}. That is "
        "not the same as weak: they may not know how to use such a piece."
    )


def _best_first(table: Sequence[Row], kind: str) -> list[Row]:
    rows = [row for row in table if row["kind"] == kind]
    return sorted(
        rows,
        key=lambda row: math.inf if math.isnan(row["against_deck"].value) else -row["against_deck"].value,
    )


def _deck_section(
    kind: str, rows: Sequence[Row], appraisal: Appraisal, game: GameReport, info: ScenarioInfo
) -> Section:
    counts = Counter(row["tier"] for row in rows)
    flagged = [f"{counts[tier]} {tier}" for tier in OUT_OF_LINE if counts[tier]]
    if better := {each for each, _ in info.strictly_better if appraisal.decks[each] == kind}:
        flagged.append(f"{len(better)} strictly better than another")
    title = f"{heading(kind)}: {', '.join(flagged) or 'none shown to be mispriced'}"
    known = [row for row in rows if math.isfinite(row["against_deck"].half_width)]
    half = _MOST_DRAWN // 2
    drawn = [*known[:half], *known[half:][-half:]]
    chart = charts.dots(
        {"": {row["name"]: row["against_deck"] for row in drawn}},
        f"Against its deck ({game.margin_unit} of lead)",
        greyed=[row["name"] for row in drawn if row["tier"] == Tier.UNDECIDED],
        margin=appraisal.tolerance,
    )
    note = "A sound piece lies within the shaded band, and grey is undecided. * is a stand-in."
    table = [{key: row[key] for key in _IN_A_DECK} for row in rows]
    return Section(kind, title, note, table, chart if drawn else None)


def _every_piece(table: Sequence[Row], game: GameReport, info: ScenarioInfo) -> Section:
    texts = {row["id"]: row["text"] for rows in info.pieces.values() for row in rows}
    rows = [
        {
            "name": row["name"],
            "deck": heading(kind),
            **{key: row[key] for key in _SHOWN},
            "does": texts[row["id"]],
        }
        for kind in dict.fromkeys(row["kind"] for row in table)
        for row in _best_first(table, kind)
    ]
    note = f"'Against deck' is in {game.margin_unit} of lead. 'Taken' is out of the games that offered it."
    return Section("components", f"All {len(rows)} pieces, best first in each deck", note, rows)
