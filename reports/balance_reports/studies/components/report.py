"""The report on which pieces are worth more or less than they cost."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.trials import PieceTrials
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, first_few, heading, lower_first, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement
from balance_reports.sections.basis import new_report
from balance_reports.sections.checks import add_checks, has_other_players
from balance_reports.sections.networks import add_networks, named_worths
from balance_reports.sections.pieces import (
    measure_text,
    no_effect,
    piece_names,
    piece_row,
    strictly_better_text,
    unjudged_text,
)
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.stats.tiers import MIN_DECK_SIZE, OUT_OF_LINE, Tier, is_seldom
from balance_reports.studies.components.evidence import Ban, ComponentsEvidence, crossing, ranked_pieces
from balance_reports.studies.components.prices import (
    add_second_opinion,
    add_suggestions,
    add_sweeps,
    price_doubts,
)
from balance_reports.studies.rebalance.harm import ONE_NETWORK

_MAX_NAMED = 2
_MAX_DRAWN = 40
_IN_A_DECK = (
    "name",
    "tier",
    "against_deck",
    "taken",
    "lead_effect",
    "lead_early",
    "lead_late",
    "lead_chosen",
)


def components_report(
    evidence: ComponentsEvidence, game: GameReport, info: ScenarioInfo, *, has_one_network: bool
) -> Report:
    report = new_report("what is each piece worth?", game, info, checked=has_other_players(evidence.checks))
    names, appraisal = piece_names(info), evidence.appraisal
    report.basis["The method"] = measure_text(appraisal.tolerance, game, info)
    trials = evidence.pieces | evidence.pooled
    doubts = price_doubts(evidence, appraisal, names, has_one_network=has_one_network)
    table = [
        _row(name, names[name], trials[name], evidence, appraisal, doubts) for name in ranked_pieces(trials)
    ]
    for row in table if not info.contest.has_score else ():
        row["score_effect"] = None
    report.summary |= {
        "components": table,
        "last_early_round": evidence.early,
        "tolerance": appraisal.tolerance,
        "strictly_better": [{"id": better, "than": worse} for better, worse in info.strictly_better],
    }
    _add_answer(report, appraisal, names, info)
    add_suggestions(report, evidence, appraisal, doubts, names, game, info)
    add_sweeps(report, evidence, appraisal, doubts, names, game)
    add_networks(report, named_worths(appraisal.undecided, names), info, are_apart=True)
    report.sections.append(_every_piece(table, game, info))
    if evidence.bans:
        report.sections.append(_as_plans(table, evidence.bans))
    for deck, size in Counter(appraisal.decks.values()).items():
        if size > 1:
            report.sections.append(_deck_section(deck, _best_first(table, deck), appraisal, game, info))
    report.findings += _seldom_taken(appraisal, names)
    if evidence.second_opinion:
        add_second_opinion(report, evidence, names, game)
    best = names[evidence.headline]
    stands_out = trials[evidence.headline].margin.count >= FEW_GAMES and not appraisal.is_foregone
    why = " (which looks the strongest)" if stands_out else ""
    checked = add_checks(
        report,
        f"The effect of {best}",
        game.worth_unit,
        evidence.checks,
        claim=f"the worth of {best}{why}",
    )
    report.trust = _trust(appraisal, names).plus(str(checked))
    if has_one_network:
        report.answer = replace(
            report.answer, sentence=f"For this network, {lower_first(report.answer.sentence)}"
        )
        report.trust = Statement(f"{upper_first(ONE_NETWORK)}.", str(report.trust))
    report.games["The first game, as it came"] = GameLink(1)
    return report


def _row(
    piece: str,
    name: str,
    trials: PieceTrials,
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    doubts: Mapping[str, str],
) -> Row:
    price, fresh = evidence.suggestions.get(piece), evidence.fresh.get(piece)
    is_advised, break_even = doubts.get(piece) == "", price.break_even if price else None
    if sweep := next((sweep for sweep in evidence.prices if sweep.id == piece), None):
        break_even = crossing(evidence.by_price(sweep, appraisal))
    return {
        "id": piece,
        "name": name,
        "kind": evidence.kinds[piece],
        "deck": appraisal.decks[piece],
        "tier": appraisal.tiers[piece].value,
        "seldom_taken": is_seldom(trials.taken),
        "against_deck": appraisal.values[piece],
        "price_column": price.column if price else None,
        "price": price.now if price else None,
        "suggested_price": price and (price.suggested if is_advised else price.now),
        "break_even": break_even,
        "at_suggested_price": evidence.at_tried_price(piece) if is_advised else None,
        "tried_price": price.suggested if price and piece in doubts else None,
        "at_tried_price": evidence.at_tried_price(piece),
        "not_advised_because": doubts.get(piece) or None,
        **piece_row(trials),
        "cost_of_ban": evidence.bans[piece].cost if piece in evidence.bans else None,
        "fresh_lead_effect": fresh.effect if fresh and fresh.margin.count else None,
    }


def _add_answer(report: Report, appraisal: Appraisal, names: Mapping[str, str], info: ScenarioInfo) -> None:
    counts, out = Counter(appraisal.tiers.values()), appraisal.out_of_line
    pieces = counted(len(appraisal.tiers), "piece")
    if out:
        verb = "is out of line with its deck" if len(out) < 2 else "are out of line with their decks"
        report.answer = Statement(f"Of {pieces}, {len(out)} {verb}.")
    elif counts[Tier.SOUND] == len(appraisal.tiers):
        report.answer = Statement("Every piece is in line with its deck.")
    elif counts[Tier.SOUND]:
        verb = "is in line with its deck" if counts[Tier.SOUND] < 2 else "are in line with their decks"
        report.answer = Statement(
            f"Of {pieces}, {counts[Tier.SOUND]} {verb}, and none is shown to be out of line."
        )
    else:
        report.answer = Statement("These games cannot tell whether any piece is out of line with its deck.")
    for label, sign in (("Too good", 1), ("Weak", -1)):
        some = [names[name] for name in out if sign * appraisal.values[name].value > 0]
        report.key_figures.append(KeyFigure(str(len(some)), label.lower()))
        if some:
            report.answer = report.answer.plus(f"{label}: {first_few(some, _MAX_NAMED)}.")
    report.key_figures += [KeyFigure(str(counts[tier]), tier.value) for tier in (Tier.SOUND, Tier.UNDECIDED)]
    if unseen := len(appraisal.tiers) - len(out) - counts[Tier.SOUND] - counts[Tier.UNDECIDED]:
        report.key_figures.append(KeyFigure(str(unseen), "not on offer in these games"))
    if appraisal.never_changes_lead:
        report.findings.append(no_effect(appraisal))
    if info.strictly_better:
        report.findings.append(
            f"By their printed values alone, {strictly_better_text(info.strictly_better, names)}."
        )


def _trust(appraisal: Appraisal, names: Mapping[str, str]) -> Statement:
    unjudged = unjudged_text(appraisal, names)
    if not unjudged:
        return Statement("Every piece is decided, for these players.")
    is_short = Tier.UNDECIDED in appraisal.tiers.values() and not appraisal.is_scoreless
    is_disputed = all(value.by_network for value in appraisal.undecided.values())
    remedy = "Longer training may" if is_disputed else "A longer run would"
    more = f" {remedy} decide more." if is_short else ""
    return Statement("A piece that was not judged may be out of line.", unjudged + more)


def _seldom_taken(appraisal: Appraisal, names: Mapping[str, str]) -> list[str]:
    seldom = [name for name, taken in appraisal.taken.items() if is_seldom(taken)]
    named = first_few(
        [names[name] for name in sorted(seldom, key=lambda name: appraisal.taken[name].average)], _MAX_NAMED
    )
    return [f"These players hardly ever take {named}, which is not the same as weak."] if seldom else []


def _best_first(table: Sequence[Row], deck: str) -> list[Row]:
    rows = [row for row in table if row["deck"] == deck]
    return sorted(
        rows,
        key=lambda row: math.inf if math.isnan(row["against_deck"].value) else -row["against_deck"].value,
    )


def _deck_section(
    deck: str, rows: Sequence[Row], appraisal: Appraisal, game: GameReport, info: ScenarioInfo
) -> Section:
    counts = Counter(row["tier"] for row in rows)
    flagged = [f"{counts[tier]} {tier}" for tier in OUT_OF_LINE if counts[tier]]
    if better := {piece for piece, _ in info.strictly_better if appraisal.decks[piece] == deck}:
        flagged.append(f"{len(better)} strictly better than another")
    title = f"{heading(deck)}: {', '.join(flagged) or 'none shown to be out of line'}"
    known = [row for row in rows if math.isfinite(row["against_deck"].half_width)]
    half = _MAX_DRAWN // 2
    drawn = [*known[:half], *known[half:][-half:]]
    chart = charts.dots(
        {"": {row["name"]: row["against_deck"] for row in drawn}},
        f"Against its deck ({game.worth_unit})",
        greyed=[row["name"] for row in drawn if row["tier"] == Tier.UNDECIDED],
        margin=appraisal.tolerance,
    )
    note = "A sound piece lies within the shaded band, and grey is undecided. * is a stand-in."
    table = [{key: row[key] for key in _IN_A_DECK} for row in rows]
    return Section(deck, title, note, table, chart if drawn else None, headings={})


def _as_plans(table: Sequence[Row], bans: Mapping[str, Ban]) -> Section:
    first = next(iter(bans.values()))
    as_move = "win_share_effect" if first.is_share else "lead_effect"
    rows = [
        {key: row[key] for key in ("name", "tier", as_move, "cost_of_ban", "taken")}
        for row in sorted(
            (row for row in table if row["id"] in bans), key=lambda row: -row["cost_of_ban"].value
        )
    ]
    headings = {
        "name": "Piece",
        "tier": "Verdict",
        as_move: "Worth as a move",
        "cost_of_ban": "Worth as a plan",
        "taken": "Taken",
    }
    how = (
        "once it has trained to do without"
        if first.is_adapted
        else "though these players cannot look for another plan, and so may lose more than they need"
    )
    note = (
        f"Both are in {'wins' if first.is_share else 'score'}. As a move, a piece is taken once, at a random "
        f"offer. As a plan, it is what a seat loses if it may never take the piece, {how}. So a piece that "
        "is taken often, or only at the right time, can be a poor move and a good plan. Pieces that are "
        "taken least may be left out."
    )
    title = "What each piece is worth as one move, and as a plan for a whole game"
    return Section("as_plans", title, note, rows, headings=headings)


def _every_piece(table: Sequence[Row], game: GameReport, info: ScenarioInfo) -> Section:
    texts = {row["id"]: row["text"] for rows in info.pieces.values() for row in rows}

    def price(row: Row, key: str) -> str | None:
        is_shown = row[key] is not None and (key == "price" or row[key] != row["price"])
        return game.amount(row["price_column"], row[key]) if is_shown else None

    rows = [
        {
            "name": row["name"],
            "deck": heading(deck),
            "does": texts[row["id"]],
            **{key: price(row, key) for key in ("price", "suggested_price")},
            **{key: row[key] for key in ("tier", "against_deck", "taken", "owner_win_share")},
        }
        for deck in dict.fromkeys(row["deck"] for row in table)
        for row in _best_first(table, deck)
    ]
    headings = {
        "name": "Piece",
        "deck": "Deck",
        "does": "What it does",
        "tier": "Verdict",
        "against_deck": f"Worth against its deck ({game.worth_unit})",
        "taken": "Taken",
        "owner_win_share": "Its owners win",
        "price": "Price",
        "suggested_price": "Better price",
    }
    note = (
        "'Taken' is out of the games that offered it. How often owners win is no measure of a piece, since "
        f"leaders can afford more.{game.price_note}"
    )
    if min(Counter(row["deck"] for row in table).values()) < min(MIN_DECK_SIZE, len(table)):
        note += f" In a deck of fewer than {MIN_DECK_SIZE}, a piece is set against all the pieces."
    title = f"All {len(rows)} pieces, by deck and by measured worth"
    return Section("components", title, note, rows, headings=headings, filters=("deck", "tier"))
