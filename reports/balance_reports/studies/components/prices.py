"""The sections on prices: sweeps of one piece's price, and which new prices are advised.

They include a trained network's second opinion on the pieces that the study's players seldom take.
"""

import math
from collections.abc import Mapping
from enum import StrEnum

from balance_reports.evidence.appraisal import Appraisal
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.evidence.trials import PieceTrials
from balance_reports.page import charts
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, first_few
from balance_reports.page.report import Report, Row, Section, Statement, more_games
from balance_reports.sections.pieces import scoreless_advice
from balance_reports.stats.estimates import MIN_GAMES, Estimate, trial_effect
from balance_reports.stats.tiers import OUT_OF_LINE, SELDOM, Tier
from balance_reports.studies.components.evidence import ComponentsEvidence, Price, PriceSweep, crossing
from balance_reports.studies.rebalance.harm import (
    ONE_NETWORK,
    abandoned_pieces,
    got_worse,
    harm_text,
    other_changes,
)

_MAX_SELDOM = 3
_MAX_DRAWN = 30
_MAX_NAMED = 3
_ERRATA = "For errata to print, run the rebalance command that the report gives."


def add_sweeps(
    report: Report,
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    doubts: Mapping[str, str],
    names: Mapping[str, str],
    game: GameReport,
) -> None:
    """Add a section for each price sweep.

    `doubts` says why each repriced piece's new price is not advised.
    """
    for sweep in evidence.prices:
        values = evidence.by_price(sweep, appraisal)
        title = _verdict(sweep, values, appraisal, names[sweep.id], game)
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
        axis = f"Against its deck ({game.worth_unit})"
        chart = charts.lines(
            {"": values}, f"Its {sweep.column}", axis, level=(0, "Its deck"), from_zero=False
        )
        table = [{"price": price, "against_its_deck": value} for price, value in values.items()]
        note = _note(sweep, values, appraisal, game)
        report.sections.append(Section(f"price_{sweep.id}", title, note, table, chart if values else None))


def _verdict(
    sweep: PriceSweep, values: Mapping[int, Estimate], appraisal: Appraisal, name: str, game: GameReport
) -> str:
    tier, now = appraisal.tiers[sweep.id], game.amount(sweep.column, sweep.now)
    if tier in OUT_OF_LINE:
        return f"{name} is {tier} at {now}"
    if tier == Tier.SOUND:
        return f"{name} is in line with its deck at {now}"
    if tier == Tier.UNTRIED:
        return f"At {now}, nobody could take {name} in these games"
    if (value := values.get(sweep.now)) and max(value.low, -value.high) > appraisal.tolerance:
        looks = "too good" if value.value > 0 else "weak"
        return f"{name} looks {looks} at {now}, though the survey of all the pieces leaves it undecided"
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


class Opinion(StrEnum):
    """What the network makes of a seldom-taken piece. The values are those of `summary.json`."""

    USED = "learned uses it"
    WEAK = "weak for learned too"
    UNDECIDED = "undecided"


def opinion_of(trials: PieceTrials, own: PieceTrials) -> Opinion:
    """The network's opinion.

    It uses a piece if it surely takes it more than in `own`, and does not surely lose by that.
    """
    if min(trials.taken.count, own.taken.count) < MIN_GAMES:
        return Opinion.UNDECIDED
    taken = trials.taken.share()
    if taken.low > SELDOM and taken.exceeds(own.taken.share()) and not trial_effect(trials.chosen).high < 0:
        return Opinion.USED
    is_weak = taken.high < SELDOM and trial_effect(trials.margin).high < 0
    return Opinion.WEAK if is_weak else Opinion.UNDECIDED


def add_second_opinion(
    report: Report, evidence: ComponentsEvidence, names: Mapping[str, str], game: GameReport
) -> None:
    found = dict(sorted(evidence.second_opinion.items(), key=lambda item: -item[1].taken.share().low))
    rows: dict[str, Row] = {
        name: {
            "name": names[name],
            "opinion": opinion_of(trials, evidence.pieces[name]).value,
            "taken": evidence.pieces[name].taken.share(),
            "learned_takes": trials.taken.share(),
            "lead_effect": trial_effect(evidence.pieces[name].margin),
            "learned_lead_effect": trial_effect(trials.margin),
            "learned_lead_chosen": trial_effect(trials.chosen),
        }
        for name, trials in found.items()
    }
    report.summary["second_opinion"] = [{"id": name, **row} for name, row in rows.items()]
    used, weak = (
        [row["name"] for row in rows.values() if row["opinion"] == opinion]
        for opinion in (Opinion.USED, Opinion.WEAK)
    )
    title = (
        f"Of {counted(len(rows), 'piece')} that these players seldom took, one trained network uses "
        f"{len(used) or 'none'} and finds {len(weak) or 'none'} weak too"
    )
    note = (
        f"'Seldom' is under {SELDOM:.0%} of the games that offer it. The network, 'learned', taught "
        "itself, and shares no judgement with the other strategies. Another network might differ, so it "
        f"confirms nothing. Effects are on the lead, in {game.worth_unit}."
    )
    drawn = list(rows.values())[:_MAX_DRAWN]
    series = {
        label: {row["name"]: row[key] for row in drawn}
        for label, key in (("These players", "taken"), ("The network", "learned_takes"))
    }
    chart = charts.dots(series, "Games that take it, of those that offer it (%)", level=None)
    report.sections.append(Section("second_opinion", title, note, list(rows.values()), chart))
    if used:
        report.findings.append(
            f"One trained network does use {first_few(used, _MAX_SELDOM)}, so these players may "
            "be missing something."
        )
    if weak:
        report.findings.append(
            f"One trained network passes over {first_few(weak, _MAX_SELDOM)} too, but another might not."
        )


def price_doubts(
    evidence: ComponentsEvidence, appraisal: Appraisal, names: Mapping[str, str], *, has_one_network: bool
) -> dict[str, str]:
    """Why each new price is not advised, or "" if it is.

    The piece that is furthest out of line comes first.
    """
    after, whole_games = evidence.repriced, evidence.whole_games
    worse = got_worse(whole_games, [], names) if whole_games else []

    has_company = sum(not price.harm for price in evidence.tried.values()) > 1
    setting = "beside the other new prices" if has_company else "at that price"

    def doubt(piece: str) -> str:
        harm = evidence.tried[piece].harm or (after and after.harm_to(piece, appraisal))
        if harm or not after:
            return harm_text(harm or "unmeasured", "it")
        if worse:
            return f"with the new prices, {worse[0]}"
        if after.tiers[piece] in OUT_OF_LINE:
            return f"it was {'too good' if after.values[piece].value > 0 else 'weak'} {setting}"
        if after.tiers[piece] != Tier.SOUND:
            return f"the games cannot tell whether it is in line {setting}"
        if piece in after.abandoned(appraisal):
            return f"these players hardly ever chose it {setting}"
        if not whole_games:
            return "this run did not look at what the price does to the game"
        opinion = evidence.second_opinion.get(piece)
        if opinion and opinion_of(opinion, evidence.pieces[piece]) == Opinion.USED:
            return "a trained network finds a use for it as it is"
        return ONE_NETWORK if has_one_network else ""

    order = dict.fromkeys([*appraisal.out_of_line, *evidence.tried])
    return {piece: doubt(piece) for piece in order if piece in evidence.tried}


def add_suggestions(
    report: Report,
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    doubts: Mapping[str, str],
    names: Mapping[str, str],
    game: GameReport,
    info: ScenarioInfo,
) -> None:
    advised = [piece for piece, doubt in doubts.items() if not doubt]
    refused = [
        f"For {names[piece]}, a change {_from_to(evidence.tried[piece], game)} is not advised: {doubt}."
        for piece, doubt in doubts.items()
        if doubt
    ]
    if len(refused) > _MAX_NAMED:
        refused[1:] = [f"The report says why {len(refused) - 1} more are not advised."]
    if advised:
        report.advice = _advice(evidence, advised, names, game).plus(" ".join([*refused, _ERRATA]))
        report.findings += _side_effects(evidence, appraisal, names, game, info)
    elif doubts:
        report.advice = Statement("No new price is confirmed.", " ".join(refused))
    else:
        report.advice = _without_prices(appraisal, names, info)
    if doubts:
        report.sections.append(_section(evidence, appraisal, doubts, names, game))


def _advice(
    evidence: ComponentsEvidence, advised: list[str], names: Mapping[str, str], game: GameReport
) -> Statement:
    first = f"{names[advised[0]]} {_from_to(evidence.tried[advised[0]], game)}"
    sentence, found = f"Change the price of {first}.", "it in line with its deck at that price"
    if len(advised) > 1:
        sentence = f"Change {len(advised)} prices, starting with {first}."
        found = "each of them in line with its deck at its new price"
    if others := sum(not price.harm for price in evidence.tried.values()) - len(advised):
        found += f", though they also had {counted(others, 'other new price')}"
    return Statement(sentence, f"Fresh games find {found}.")


def _side_effects(
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    names: Mapping[str, str],
    game: GameReport,
    info: ScenarioInfo,
) -> list[str]:
    after, whole_games = evidence.repriced, evidence.whole_games
    found = abandoned_pieces(after, appraisal, names)
    if after and (pushed := [names[piece] for piece in after.pushed_out(appraisal)]):
        found.append(f"The new prices leave {first_few(pushed, _MAX_NAMED)} further out of line.")
    if after and (lost := [names[piece] for piece in after.priced_out(appraisal)]):
        found.append(f"With the new prices, {harm_text('priced out', first_few(lost, _MAX_NAMED))}.")
    if whole_games and (changes := other_changes(whole_games, game.measures.figures_at(info.players))):
        found.append(f"The new prices also take {' and '.join(changes[:2])}.")
    return found


def _without_prices(appraisal: Appraisal, names: Mapping[str, str], info: ScenarioInfo) -> Statement:
    out, tiers = appraisal.out_of_line, list(appraisal.tiers.values())
    if any(piece in info.priced for piece in out):
        return Statement("No new price is confirmed.", "These games found none that was worth trying.")
    if out:
        some = first_few([names[piece] for piece in out], _MAX_NAMED)
        return Statement(
            f"Try other rules or numbers for {some}, and measure again.",
            f"{'They have' if len(out) > 1 else 'It has'} no price to change, so no fix was played.",
        )
    if appraisal.is_scoreless:
        return Statement(scoreless_advice(appraisal))
    if Tier.UNDECIDED in tiers:
        return more_games("Play more games before you keep or change the undecided pieces.")
    if Tier.UNTRIED in tiers:
        return Statement(
            "Find out why some pieces are never on offer.", "They may cost more than anyone can pay."
        )
    return Statement("For these players, no piece needs to change.")


def _section(
    evidence: ComponentsEvidence,
    appraisal: Appraisal,
    doubts: Mapping[str, str],
    names: Mapping[str, str],
    game: GameReport,
) -> Section:
    table: list[Row] = []
    for piece, doubt in doubts.items():
        after = None if evidence.tried[piece].harm else evidence.repriced
        table.append(
            {
                "name": names[piece],
                "verdict": appraisal.tiers[piece].value,
                "taken": appraisal.taken[piece].share(),
                "against_its_deck": appraisal.values[piece],
                "change": _from_to(evidence.tried[piece], game),
                "then_taken": after and after.taken[piece].share(),
                "then_against_its_deck": after and after.values[piece],
                "advised": f"no: {doubt}" if doubt else "yes",
            }
        )
    advised = sum(not doubt for doubt in doubts.values())
    title = f"{counted(advised, 'price')} to change"
    if advised < len(doubts):
        title = f"{counted(len(doubts), 'new price')} tried, and {advised or 'none'} advised"
    note = (
        f"The furthest from its deck comes first, in {game.worth_unit}. The columns that begin with 'Then' "
        f"are from fresh games, with all the prices that have a figure there at once.{game.price_note}"
    )
    return Section("suggested", title, note, table)


def _from_to(price: Price, game: GameReport) -> str:
    return f"from {game.amount(price.column, price.now)} to {game.amount(price.column, price.suggested)}"
