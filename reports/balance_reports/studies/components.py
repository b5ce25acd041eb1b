"""The report on which pieces are worth more or less than they cost."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from balance_reports.document import charts
from balance_reports.document.prose import counted, listed, marked
from balance_reports.document.report import GameReport, Report, Row, ScenarioInfo, Section
from balance_reports.measure.evidence import Evidence
from balance_reports.stats.estimates import Estimate, Kind, Sample
from balance_reports.stats.tiers import NEVER, SOUND, TOO_GOOD, UNDECIDED, UNTRIED, tiers
from balance_reports.studies.sections.robustness import add_checks
from balance_reports.studies.simulate import basis

_MOST_NAMED = 3
_MOST_DRAWN = 40
_FEW_TRIALS = 30
_VAGUEST_DRAWN = 10  # times the usual interval; a wider one would squash the rest of its chart
_IN_PLAY = ("offered", "taken", "first_round", "owners")
_CASES = ("early", "late", "chosen", "forced")


def piece_names(facts: ScenarioInfo) -> dict[str, str]:
    """A star marks a piece none of whose copies is known."""
    rows = sorted(
        (row for table in facts.pieces.values() for row in table),
        key=lambda row: row["source"] != "estimated",
    )
    return {row["id"]: marked(row, row["label"]) for row in rows}


def effect(trials: Sample, kind: Kind = "change") -> Estimate:
    """A few trials that happen to agree prove nothing, even if they agree on no change."""
    found = trials.mean(kind)
    return (
        found
        if trials.variance or trials.count >= _FEW_TRIALS
        else replace(found, low=-math.inf, high=math.inf)
    )


def piece_row(found: Row) -> Row:
    return {
        "lead_effect": effect(found["margin"]),
        "win_share_effect": effect(found["win_share"], "share_change"),
        "score_effect": effect(found["score"]),
        **{f"lead_{case}": effect(found[case]) for case in _CASES},
        "offered": found["offered"].share(),
        "taken": found["taken"].share(),
        "first_round": found["first_round"].mean(),
        "owner_win_share": found["owners"].share(),
        "trials": found["margin"].count,
    }


def ranked(pieces: Mapping[str, Row]) -> list[str]:
    """Best first, with those never tried last."""
    return sorted(
        pieces, key=lambda name: -pieces[name]["margin"].average if pieces[name]["margin"].count else math.inf
    )


def standouts(pieces: Mapping[str, Row]) -> list[str]:
    """To measure again: those that look best, perhaps on few trials, and the surest at each end."""
    order = ranked(pieces)
    found = {name: effect(pieces[name]["margin"]) for name in order}
    surely_good = sorted(order, key=lambda name: -found[name].low)
    surely_bad = sorted(order, key=lambda name: found[name].high)
    return list(
        dict.fromkeys(name for each in (order, surely_good, surely_bad) for name in each[:_MOST_NAMED])
    )


def components_report(evidence: Evidence, game: GameReport, facts: ScenarioInfo) -> Report:
    report = Report(
        f"{facts.title}: what is each piece worth?",
        facts.description,
        basis=basis(game, facts, checked=bool(evidence["checks"])),
    )
    report.basis["The method"] = (
        "At one random offer in each game, play goes on twice: with the piece taken, and with it barred to "
        "that seat alone. The difference is its surplus over the best other move, at the price paid, in "
        f"{game.margin_unit} "
        "of lead over the best rival. Most pieces lose a little when forced at a random moment. How often "
        "owners "
        "win is shown beside it, and is no measure of the piece: leaders can afford more."
    )
    names, pieces = piece_names(facts), evidence["pieces"]
    # A strong piece is snapped up, and so has few offers to try. Its second measurement has many more.
    pieces = pieces | {
        name: row | {key: pieces[name][key] for key in _IN_PLAY}
        for name, row in evidence["fresh"].items()
        if row["margin"].count > pieces[name]["margin"].count
    }
    tier = tiers(pieces, game.too_good)
    table = [
        {
            "id": name,
            "name": names[name],
            "kind": evidence["kinds"][name],
            "tier": tier[name],
            **piece_row(pieces[name]),
        }
        for name in ranked(pieces)
    ]
    report.summary |= {"components": table, "last_early_round": evidence["early"]}
    _add_tiers(report, table, evidence["fresh"], game, facts)
    for kind in dict.fromkeys(evidence["kinds"].values()):
        _add_kind(
            report,
            kind,
            [row for row in table if row["kind"] == kind and row["trials"]],
            game,
            evidence["early"],
        )
    if evidence["prices"]:
        _add_prices(report, evidence["prices"], names, tier, game)
    note = (
        "Effects are on the lead over the best rival, unless named otherwise. 'Taken' is out of the games "
        "that offered it. * is a stand-in."
    )
    report.sections.append(Section("components", f"All {len(table)} pieces, best first", note, table))
    if evidence["checks"]:
        add_checks(
            report, f"The effect of {names[evidence['headline']]}", game.margin_unit, evidence["checks"]
        )
    report.findings += game.caveat(facts)
    report.games_to_replay["The first game, as it came"] = 1
    return report


def _named(table: Sequence[Row], tier: str) -> str:
    names = [row["name"] for row in table if row["tier"] == tier]
    more = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    return f" {tier.capitalize()}: {listed(names[:_MOST_NAMED] + more)}." * bool(names)


def _add_tiers(
    report: Report, table: Sequence[Row], fresh: Mapping[str, Row], game: GameReport, facts: ScenarioInfo
) -> None:
    counts = Counter(row["tier"] for row in table)
    in_order = (TOO_GOOD, SOUND, NEVER, UNDECIDED, UNTRIED)
    sorted_out = listed(f"{counts[tier]} {tier}" for tier in in_order if counts[tier])
    report.findings.append(
        f"Among {counted(len(table), 'piece')}, we find {sorted_out}. A piece is too good if it adds "
        f"more than {game.too_good:g} to a seat's lead, in {game.margin_unit}, even at a random moment."
        f"{_named(table, TOO_GOOD)}{_named(table[::-1], NEVER)}"
    )
    again = [row for row in table if row["id"] in fresh and fresh[row["id"]]["margin"].count]
    for row in again:
        row["fresh_lead_effect"] = effect(fresh[row["id"]]["margin"])
    again.sort(key=lambda row: -row["fresh_lead_effect"].value)
    for row in table:
        row.setdefault("fresh_lead_effect", None)

    def told(rows: Sequence[Row]) -> str:
        return listed(f"{row['name']} at {row['fresh_lead_effect']}" for row in rows)

    best, worst = (
        again[: min(_MOST_NAMED, (len(again) + 1) // 2)],
        again[::-1][: min(_MOST_NAMED, len(again) // 2)],
    )
    if not best:
        report.findings.append("No piece was offered often enough to rank.")
        return
    owners = (
        f" The owners of {best[0]['name']} win {best[0]['owner_win_share']} of their games, and taking it "
        f"changes a seat's win share by {effect(fresh[best[0]['id']]['win_share'], 'share_change')} points."
    ) * (facts.players > 1)
    report.findings.append(
        f"On fresh seeds the best {'is' if len(best) == 1 else 'are'} {told(best)} "
        f"{game.margin_unit}.{owners}"
    )
    if worst:
        unused = [row["name"] for row in worst if not row["taken"].value > 0.01]
        caveat = (
            f" These players hardly ever take {listed(unused, 'or')}, and may not know how to use "
            f"{'it' if len(unused) == 1 else 'them'}." * bool(unused)
        )
        report.findings.append(f"The worst {'is' if len(worst) == 1 else 'are'} {told(worst)}.{caveat}")


def _add_kind(report: Report, kind: str, rows: Sequence[Row], game: GameReport, early: int) -> None:
    if not rows:
        return
    drawn = [*rows[: _MOST_DRAWN // 2], *rows[_MOST_DRAWN // 2 :][-_MOST_DRAWN // 2 :]]
    widths = [width for row in drawn if 0 < (width := row["lead_effect"].half_width) < math.inf]
    vaguest = _VAGUEST_DRAWN * median(widths or [0])
    series = {
        label: {row["name"]: row[column] for row in drawn if row[column].half_width <= vaguest}
        for label, column in (
            ("Any moment", "lead_effect"),
            (f"By round {early}", "lead_early"),
            ("When chosen", "lead_chosen"),
        )
    }
    good = sum(row["tier"] == TOO_GOOD for row in rows)
    never = sum(row["tier"] == NEVER for row in rows)
    flagged = [f"{count} {words}" for count, words in ((good, TOO_GOOD), (never, NEVER)) if count]
    title = f"{kind.replace('_', ' ').capitalize()}: {', '.join(flagged) or 'none shown to be mispriced'}"
    note = (
        "'When chosen' is only the offers that the players took of their own accord; the table has the "
        "late and the forced ones too, and any that are too vague to draw."
    )
    columns = (
        "name",
        "tier",
        "lead_effect",
        *(f"lead_{case}" for case in _CASES),
        "taken",
        "owner_win_share",
    )
    chart = charts.dots(
        {label: each for label, each in series.items() if each}, f"Effect on the lead ({game.margin_unit})"
    )
    report.sections.append(
        Section(kind, title, note, [{key: row[key] for key in columns} for row in rows], chart)
    )


def break_even(effects: Mapping[int, Estimate]) -> Estimate:
    """The price at which the effect first falls through 0; infinite if that lies beyond the prices tried."""

    def crossing(end: str) -> float:
        points = [(price, getattr(each, end)) for price, each in effects.items()]
        if not points or points[0][1] <= 0:
            return -math.inf
        for (cheaper, above), (dearer, below) in pairwise(points):
            if below <= 0:
                return float(cheaper + (dearer - cheaper) * above / (above - below))
        return math.inf

    return Estimate(crossing("value"), crossing("low"), crossing("high"))


def _with_range(price: Estimate) -> str:
    ends = {"at least": price.low, "at most": price.high}
    known = [f"{word} ${end:.2f}" for word, end in ends.items() if math.isfinite(end)]
    return f"${price.value:.2f} ({', '.join(known) or 'too few trials for a range'})"


def _add_prices(
    report: Report, prices: Sequence[Row], names: Mapping[str, str], tier: Mapping[str, str], game: GameReport
) -> None:
    told, report.summary["prices"] = [], []
    for each in prices:
        effects = {price: sample.mean("change") for price, sample in each["effects"] if sample.count > 1}
        even, name = break_even(effects), names[each["id"]]
        where = f"at {_with_range(even)}"
        if not math.isfinite(even.value):
            where = f"only above ${max(effects)}" if even.value > 0 else "at no price tried"
        now = f"{name} is {tier[each['id']]} at its {each['column']} of ${each['now']}"
        told.append(f"{now}, and breaks even {where}".replace("$-", "−$"))
        report.summary["prices"].append(
            {"id": each["id"], "column": each["column"], "now": each["now"], "break_even": even}
        )
        chart = charts.lines(
            {"": effects},
            f"Its {each['column']} ($)",
            f"Effect on the lead ({game.margin_unit})",
            level=(0, "Break-even"),
            from_zero=False,
        )
        note = (
            "Taken at a random moment when it can be afforded, against the best other move. A market row's "
            "price comes on top."
        )
        table = [{"price": price, "lead_effect": found} for price, found in effects.items()]
        report.sections.append(Section(f"price_{len(told)}", told[-1], note, table, chart))
    report.findings.append(f"{'; '.join(told)}.")
