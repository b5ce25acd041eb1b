"""The report on which pieces are worth more or less than they cost."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from balance_reports.document import charts
from balance_reports.document.game import GameReport
from balance_reports.document.numbers import shown
from balance_reports.document.prose import counted, first_few, heading, listed
from balance_reports.document.report import Report, Row, Section
from balance_reports.measure.components import ComponentsEvidence, ranked
from balance_reports.measure.scenario_info import ScenarioInfo
from balance_reports.measure.trials import PieceTrials
from balance_reports.stats.changes import trial_effect
from balance_reports.stats.tiers import Tier, tiers
from balance_reports.studies.components.prices import add_prices
from balance_reports.studies.components.second_opinion import add_second_opinion
from balance_reports.studies.sections.basis import basis
from balance_reports.studies.sections.pieces import piece_names, piece_row
from balance_reports.studies.sections.robustness import add_checks, has_other_players

_MOST_NAMED = 3
_MOST_DRAWN = 40
_VAGUEST_DRAWN = 10  # times the usual interval; a wider one would squash the rest of its chart
_HARDLY_EVER = 0.01  # of the games that offer a piece
_KIND_COLUMNS = (
    *("name", "tier", "lead_effect", "lead_early", "lead_late", "lead_chosen", "lead_forced"),
    *("taken", "owner_win_share"),
)


@dataclass(frozen=True)
class _Piece:
    id: str
    name: str
    kind: str
    tier: Tier
    trials: PieceTrials
    fresh: PieceTrials | None  # if it was tried again

    def row(self) -> Row:
        return {
            "id": self.id,
            "name": self.name,
            "kind": self.kind,
            "tier": self.tier.value,
            **piece_row(self.trials),
            "fresh_lead_effect": trial_effect(self.fresh.margin) if self.fresh else None,
        }


def components_report(evidence: ComponentsEvidence, game: GameReport, info: ScenarioInfo) -> Report:
    report = Report(
        f"{info.title}: what is each piece worth?",
        info.description,
        basis=basis(game, info, checked=has_other_players(evidence.checks)),
    )
    report.basis["The method"] = (
        "At one random offer in each game, play goes on twice: with the piece taken, and with it barred to "
        "that seat alone. The difference is its surplus over the best other move, at the price paid, in "
        f"{game.margin_unit} of lead over the best rival. Most pieces lose a little when forced at a random "
        "moment. How often owners win is shown beside it, and is no measure of the piece: leaders can afford "
        "more."
    )
    names, trials = piece_names(info), evidence.best_measured()
    tier = tiers(trials, game.too_good)
    fresh = {name: each for name, each in evidence.fresh.items() if each.margin.count}
    pieces = [
        _Piece(name, names[name], evidence.kinds[name], tier[name], trials[name], fresh.get(name))
        for name in ranked(trials)
    ]
    table = [piece.row() for piece in pieces]
    report.summary |= {"components": table, "last_early_round": evidence.early}
    report.findings += [_tiers_finding(pieces, game), *_extremes(pieces, game, info)]
    for kind in dict.fromkeys(evidence.kinds.values()):
        if tried := [piece for piece in pieces if piece.kind == kind and piece.trials.margin.count]:
            report.sections.append(_kind_section(kind, tried, game, evidence.early))
    if evidence.second_opinion:
        report.findings[-1] += f" {add_second_opinion(report, evidence, names, game)}"
    if evidence.prices:
        add_prices(report, evidence.prices, names, tier, game)
    note = (
        "Effects are on the lead over the best rival, unless named otherwise. 'Taken' is out of the games "
        "that offered it. * is a stand-in."
    )
    report.sections.append(Section("components", f"All {len(table)} pieces, best first", note, table))
    report.sections.append(_texts_section(pieces, info))
    add_checks(report, f"The effect of {names[evidence.headline]}", game.margin_unit, evidence.checks)
    report.findings += game.caveat(info)
    report.games_to_replay["The first game, as it came"] = 1
    return report


def _texts_section(pieces: Sequence[_Piece], info: ScenarioInfo) -> Section:
    texts = {row["id"]: row["text"] for table in info.pieces.values() for row in table}
    table: list[Row] = [{"name": piece.name, "does": texts[piece.id]} for piece in pieces]
    return Section("texts", "What each piece does", "In the same order.", table)


def _tiers_finding(pieces: Sequence[_Piece], game: GameReport) -> str:
    counts = Counter(piece.tier for piece in pieces)
    sorted_out = listed(f"{counts[tier]} {tier}" for tier in Tier if counts[tier])
    sentences = [
        f"Among {counted(len(pieces), 'piece')}, we find {sorted_out}. A piece is too good if it adds "
        f"more than {game.too_good:g} to a seat's lead, in {game.margin_unit}, even at a random moment."
    ]
    for tier, extreme_first in ((Tier.TOO_GOOD, pieces), (Tier.NEVER, pieces[::-1])):
        names = [piece.name for piece in extreme_first if piece.tier == tier]
        if names:
            sentences.append(f"{tier.capitalize()}: {first_few(names, _MOST_NAMED)}.")
    return " ".join(sentences)


def _extremes(pieces: Sequence[_Piece], game: GameReport, info: ScenarioInfo) -> list[str]:
    """The best and the worst, as measured on fresh seeds."""
    again = [(piece, piece.fresh) for piece in pieces if piece.fresh]
    again.sort(key=lambda each: -each[1].margin.average)
    if not again:
        return ["No piece was offered often enough to rank."]

    def told(some: Sequence[tuple[_Piece, PieceTrials]]) -> str:
        effects = listed(f"{piece.name} at {shown(trial_effect(fresh.margin))}" for piece, fresh in some)
        return f"{'is' if len(some) == 1 else 'are'} {effects}"

    best = again[: min(_MOST_NAMED, (len(again) + 1) // 2)]
    findings = [f"On fresh seeds the best {told(best)} {game.margin_unit}."]
    if info.players > 1:
        top, fresh = best[0]
        findings[0] += (
            f" The owners of {top.name} win {shown(top.trials.owners.share())} of their games, and taking it "
            f"changes a seat's win share by {shown(trial_effect(fresh.win_share, 'share_change'))} points."
        )
    if worst := again[::-1][: min(_MOST_NAMED, len(again) // 2)]:
        findings.append(f"The worst {told(worst)}.")
        if unused := [piece.name for piece, _ in worst if not piece.trials.taken.average > _HARDLY_EVER]:
            findings[1] += (
                f" These players hardly ever take {listed(unused, 'or')}, and may not know how to use "
                f"{'it' if len(unused) == 1 else 'them'}."
            )
    return findings


def _kind_section(kind: str, pieces: Sequence[_Piece], game: GameReport, early: int) -> Section:
    counts = Counter(piece.tier for piece in pieces)
    flagged = [f"{counts[tier]} {tier}" for tier in (Tier.TOO_GOOD, Tier.NEVER) if counts[tier]]
    title = f"{heading(kind)}: {', '.join(flagged) or 'none shown to be mispriced'}"
    note = (
        "'When chosen' is only the offers that the players took of their own accord; the table has the "
        "late and the forced ones too, and any that are too vague to draw."
    )
    table = [{key: row[key] for key in _KIND_COLUMNS} for row in map(_Piece.row, pieces)]
    return Section(kind, title, note, table, _kind_chart(pieces, game, early))


def _kind_chart(pieces: Sequence[_Piece], game: GameReport, early: int) -> charts.Chart:
    half = _MOST_DRAWN // 2
    drawn = [*pieces[:half], *pieces[half:][-half:]]
    cases = {
        "Any moment": [trial_effect(piece.trials.margin) for piece in drawn],
        f"By round {early}": [trial_effect(piece.trials.early) for piece in drawn],
        "When chosen": [trial_effect(piece.trials.chosen) for piece in drawn],
    }
    widths = [trial_effect(piece.trials.margin).half_width for piece in drawn]
    vaguest = _VAGUEST_DRAWN * median([width for width in widths if 0 < width < math.inf] or [0])
    series = {
        label: {
            piece.name: each for piece, each in zip(drawn, effects, strict=True) if each.half_width <= vaguest
        }
        for label, effects in cases.items()
    }
    drawable = {label: each for label, each in series.items() if each}
    return charts.dots(drawable, f"Effect on the lead ({game.margin_unit})")
