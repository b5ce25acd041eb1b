"""The new prices that were played, and which of them are advised."""

from collections.abc import Mapping

from balance_reports.document.game import GameReport
from balance_reports.document.prose import counted, first_few
from balance_reports.document.report import Report, Row, Section, Statement
from balance_reports.measure.appraisal import Appraisal
from balance_reports.measure.components import ComponentsEvidence, Price
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.stats.tiers import OUT_OF_LINE, Tier
from balance_reports.studies.components.second_opinion import Opinion, opinion_of
from balance_reports.studies.sections.harm import (
    ONE_NETWORK,
    abandoned_pieces,
    got_worse,
    harm_text,
    other_changes,
)
from balance_reports.studies.sections.pieces import SCORELESS_ADVICE

_MAX_NAMED = 3
_ERRATA = "For errata to print, run the rebalance command that the report gives."


def price_doubts(
    evidence: ComponentsEvidence, appraisal: Appraisal, names: Mapping[str, str], *, has_one_network: bool
) -> dict[str, str]:
    """For each piece that was repriced, the furthest out first: why not to advise the price, or nothing."""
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
        return Statement(SCORELESS_ADVICE)
    if Tier.UNDECIDED in tiers:
        return Statement("Play more games before you keep or change the undecided pieces.")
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
        f"The furthest from its deck comes first, in {game.margin_unit}. The columns that begin with 'Then' "
        f"are from fresh games, with all the prices that have a figure there at once.{game.price_note}"
    )
    return Section("suggested", title, note, table)


def _from_to(price: Price, game: GameReport) -> str:
    return f"from {game.amount(price.column, price.now)} to {game.amount(price.column, price.suggested)}"
