"""The report on a tournament, as a round robin or a ladder."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from balance_reports.evidence.matches import MatchEvidence, are_judged_apart, known_level
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.charts import heat_map
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.prose import counted, heading, listed, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Row, Section, Statement, more_games
from balance_reports.sections.basis import new_report
from balance_reports.sections.networks import add_networks
from balance_reports.stats.estimates import MIN_GAMES, Estimate, paired_change
from balance_reports.stats.verdicts import find_cycle, holm

_MAX_SHOWN = 4  # The key figures show at most this many strategies.


@dataclass(frozen=True)
class _Wording:
    """How the strategies were seated, which depends on who wins together."""

    place: str  # A strategy holds one of these at a time.
    seating: str
    edges: str = "at the tables that they share"
    rung: str = "{}, alone against {}"
    lone: str = "a lone"

    @property
    def axis(self) -> str:
        return "Games won (%)" if self is _IN_A_CO_OP else f"Wins for each {self.place} held (%)"


_PLAY_MORE = more_games("Play more games before you pick the strongest.", "--games sets how many.")
_BY_SEAT = _Wording(
    "seat", "Every strategy held every seat equally often, against the same rivals and the same luck."
)
_BY_SIDE = _Wording(
    "side",
    "Partners played the same strategy. Every strategy held every side equally often, against the same "
    "rivals and the same luck.",
    rung="{}, against {}",
    lone="a side of",
)
_ON_DEALT_SIDES = _Wording(
    "seat",
    "The sides are dealt, so every strategy sat alone, in every seat, at a table of each strategy. All had "
    "the same partners, rivals and luck. Partners win together, so level is what the average one wins.",
    "among the same players",
    "{}, alone among {}",
)
_IN_A_CO_OP = _Wording(
    "table",
    "Each strategy played all the seats by itself, with the same luck.",
    "on the same deals",
    "wins for {}",
    "the strategy",
)


def _wording(info: ScenarioInfo) -> _Wording:
    if info.contest.is_cooperative:
        return _IN_A_CO_OP
    if are_judged_apart(info.contest, info.players):
        return _ON_DEALT_SIDES
    return _BY_SIDE if info.contest.has_fixed_sides else _BY_SEAT


def _start_report(title: str, game: GameReport, info: ScenarioInfo, unit: str) -> Report:
    report = new_report(title, game, info)
    report.trust = Statement(
        "Every strategy had the same seats and the same deals, so none had a head start.",
        "A person might play a style better than its program does.",
    )
    report.basis["Players"] = (
        f"{unit} One seed with all its {'games' if info.contest.is_cooperative else 'orders'} is the unit of "
        "each interval. A strategy is one program's way of playing a style; a person might play that "
        "style better."
    )
    report.games["The first game"] = GameLink(1)
    return report


def tournament_report(match: MatchEvidence, game: GameReport, info: ScenarioInfo, margin: float) -> Report:
    unit = f"Each seed was played in {match.orders} seating orders."
    if info.contest.is_cooperative:
        unit = "Each strategy played each seed at a table of its own."
    report = _start_report("which strategy wins?", game, info, unit)
    names = [entrant.name for entrant in match.entrants]
    shares = {entrant.name: entrant.win_share.share() for entrant in match.entrants}
    report.summary["strategies"] = [{"name": name, "win_share": share} for name, share in shares.items()]
    ranked = dict(sorted(shares.items(), key=lambda item: -item[1].value))
    beats = _beats(match, names)
    _add_win_shares(report, match, ranked, beats, info, margin)
    _add_lineups(report, match, info)
    _add_match_ups(report, match, list(ranked), beats, info)
    if _sources(match):
        _add_profiles(report, match, list(ranked), game)
    return report


def judge_with(name: str, info: ScenarioInfo) -> Statement:
    """Advise a strategy but no change of rules, since a tournament cannot tell a fault from weak rivals."""
    cards = " The components study shows whether any card is out of line for it." if info.has_pieces else ""
    others = "the others" if info.contest.is_cooperative else "these rivals"
    return Statement(
        f"Judge the game with {name}.",
        f"Its wins show that it plays better than {others}, and not that the game is at fault.{cards}",
    )


def _beats(match: MatchEvidence, names: Sequence[str]) -> dict[str, set[str]]:
    """Whom each strategy beats, after correcting for the number of pairs."""
    beats: dict[str, set[str]] = {name: set() for name in names}
    decided = holm([paired_change(duel.edge, is_share=True).p_value for duel in match.duels])
    for duel, sure in zip(match.duels, decided, strict=True):
        if sure:
            winner, loser = (duel.one, duel.other) if duel.edge.average > 0 else (duel.other, duel.one)
            beats[names[winner]].add(names[loser])
    return beats


def _add_win_shares(
    report: Report,
    match: MatchEvidence,
    ranked: Mapping[str, Estimate],
    beats: Mapping[str, set[str]],
    info: ScenarioInfo,
    margin: float,
) -> None:
    fair, (best, *_, worst) = match.level(info.contest, info.players), ranked
    words, second = _wording(info), list(ranked)[1]
    named = list(ranked) if len(ranked) <= _MAX_SHOWN else [*list(ranked)[: _MAX_SHOWN - 1], worst]
    report.key_figures += [
        KeyFigure(brief(ranked[name]), f"wins for {name}") for name in named if not ranked[name].is_vague
    ]
    peers = [name for name in ranked if name != best and name not in beats[best]]
    dominates = not peers and ranked[best].low > fair + margin
    report.summary |= {"dominant": best if dominates else None, "strongest": None if peers else best}
    wins = f"wins {hedged(ranked[best])} of its games, where {percent(fair)} is level"
    if words is _IN_A_CO_OP:
        wins = f"wins {hedged(ranked[best])} of its games"
    if not peers and words is _IN_A_CO_OP:
        title, detail = (
            f"The strategy {best} wins most often",
            f"It {wins}, and {second} {hedged(ranked[second])}.",
        )
        report.advice = judge_with(best, info)
    elif not peers:
        title = f"The strategy {best} {'dominates' if dominates else 'is ahead'}"
        detail, report.advice = f"It beats every rival, and {wins}.", judge_with(best, info)
    elif betters := [name for name in peers if best in beats[name]]:
        title, detail = "No strategy beats all the others", f"{best} {wins}, but loses to {listed(betters)}."
        report.advice = Statement("Judge the game with more than one of them.")
    elif all(fair - margin <= share.low and share.high <= fair + margin for share in ranked.values()):
        title, detail = "The strategies are level", f"The best, {best}, {wins}."
        report.advice = Statement("Judge the game with any of them.")
    else:
        title = "No strategy clearly dominates"
        detail = f"{best} {wins}, but is not shown to beat {listed(peers, 'or')}."
        report.advice = _PLAY_MORE
    report.answer = Statement(f"{title}.", detail)
    add_networks(report, {f"the wins of {name}": ranked[name] for name in (best, *peers)}, info)
    chart = charts.bars({"": ranked}, words.axis, level=(100 * fair, "Equal share"), margin=100 * margin)
    if words is _IN_A_CO_OP:
        chart = charts.bars({"": ranked}, words.axis)
    table = [{"name": name, "win_share": share} for name, share in ranked.items()]
    report.sections.append(Section("strategies", title, words.seating, table, chart))


def _lineup_rows(match: MatchEvidence, place: str) -> list[Row]:
    names = [entrant.name for entrant in match.entrants]
    return [
        {
            "table": " + ".join(
                f"{count} {names[entrant]}" for entrant, count in Counter(lineup.lineup).items()
            ),
            "strategy": names[lineup.entrant],
            f"{place}s": lineup.lineup.count(lineup.entrant),
            "win_share": lineup.win_share.share(),
        }
        for lineup in match.lineups
    ]


def _add_lineups(report: Report, match: MatchEvidence, info: ScenarioInfo) -> None:
    words = _wording(info)
    if not (table := _lineup_rows(match, words.place)):
        return
    report.summary["tables"] = table
    if words is _ON_DEALT_SIDES:
        report.sections.append(_among_each(match, table, words))
        return
    series: dict[str, dict[str, Estimate]] = {}
    for row in table:
        series.setdefault(row["strategy"], {})[row["table"].replace(" + ", "\n")] = row["win_share"]
    title = f"Each mix of {words.place}s, taken apart"
    if len(series) == 2:
        lone = [
            f"a lone {row['strategy']} wins {hedged(row['win_share'])}"
            for row in table
            if row[f"{words.place}s"] == 1
        ]
        report.findings.append(f"Against a table of the other, {listed(lone)}.")
        title = f"Against a table of the other, {lone[0]}"
    level = 100 * match.level(info.contest, info.players)
    chart = charts.bars(series, words.axis, level=(level, "Equal share"))
    note = (
        f"There are more {words.place}s than strategies, so some strategy holds several. Each mix is played "
        "in every order."
    )
    report.sections.append(Section("tables", title, note, table, chart))


def _among_each(match: MatchEvidence, table: Sequence[Row], words: _Wording) -> Section:
    names = [entrant.name for entrant in match.entrants]
    series: dict[str, dict[str, Estimate]] = {name: {} for name in names}
    for lineup in match.lineups:
        ((others, _),) = Counter(lineup.lineup).most_common(1)
        series[names[lineup.entrant]][f"Among {names[others]}"] = lineup.win_share.share()
    note = "Each bar is one seat's wins, when all the other seats play the strategy that its row names."
    return Section("tables", "Each table, taken apart", note, table, charts.bars(series, words.axis))


def _add_match_ups(
    report: Report, match: MatchEvidence, ranked: list[str], beats: Mapping[str, set[str]], info: ScenarioInfo
) -> None:
    names = [entrant.name for entrant in match.entrants]
    edges = {}
    for duel in match.duels:
        edges[names[duel.one], names[duel.other]] = edge = paired_change(duel.edge, is_share=True)
        edges[names[duel.other], names[duel.one]] = edge.times(-1)
    table: list[Row] = [
        {
            "strategy": one,
            "against": other,
            "edge": edges[one, other],
            "decided": other in beats[one] or one in beats[other],
        }
        for one in ranked
        for other in ranked
        if one != other
    ]
    cycle = find_cycle(beats)
    report.summary |= {"match_ups": table, "cycle": cycle}
    title = "No match-up is decided"
    if cycle:
        title = f"There is a cycle: {' beats '.join([*cycle, cycle[0]])}"
    elif len(ranked) == 2 and beats[ranked[0]]:
        title = f"{ranked[0]} beats {ranked[1]}"
    elif any(beats.values()):
        title = "No strategies are seen to beat each other in a ring, like rock, paper and scissors"
    if are_judged_apart(info.contest, info.players):  # Each has one figure, so there can be no cycle.
        title = "How much more often each strategy wins than each other"
    elif len(ranked) > 2:
        report.findings.append(f"{title}.")
    cells = {one: {other: edges[one, other] for other in ranked if other != one} for one in ranked}
    undecided = {(row["strategy"], row["against"]) for row in table if not row["decided"]}
    note = (
        "The percentage points of wins by which the row's strategy outdoes the column's "
        f"{_wording(info).edges}. Grey is undecided, after correcting for the number of pairs."
    )
    chart = heat_map(cells, "", columns=ranked, greyed=undecided)
    report.sections.append(Section("match_ups", title, note, table, chart))


def _sources(match: MatchEvidence) -> list[str]:
    """The sources of wins to show.

    One from which nobody ever scores, such as an unused handicap, is left out.
    """
    profiles = [entrant.profile for entrant in match.entrants]
    return [key for key in profiles[0] if any(profile[key].squares for profile in profiles)]


def _add_profiles(report: Report, match: MatchEvidence, ranked: list[str], game: GameReport) -> None:
    found = {
        entrant.name: {key: entrant.profile[key].mean() for key in _sources(match)}
        for entrant in match.entrants
    }
    profiles = {name: found[name] for name in ranked}
    table = [{"strategy": name, **profile} for name, profile in profiles.items()]
    report.summary["profiles"] = table
    best, worst = profiles[ranked[0]], profiles[ranked[-1]]
    gaps = {key: abs(best[key].value - worst[key].value) for key in best}
    apart = [key for key in best if gaps[key] > best[key].half_width + worst[key].half_width]
    title = f"{ranked[0]} and {ranked[-1]} do not clearly differ in how they earn their wins"
    if apart and match.entrants[0].win_share.count >= MIN_GAMES:
        key = max(apart, key=gaps.__getitem__)
        title = (
            f"{ranked[0]} differs from {ranked[-1]} most in {key.replace('_', ' ')}: "
            f"{brief(best[key])} against {brief(worst[key])} {game.profile_unit}"
        ).rstrip()
    report.findings.append(f"{title}.")
    cells = {heading(source): {name: profiles[name][source] for name in ranked} for source in best}
    report.sections.append(Section("profiles", title, game.profile_note, table, heat_map(cells, "")))


@dataclass(frozen=True)
class _Rung:
    """One step of a ladder: a strategy against the one below it. The fields are keys of `summary.json`."""

    strategy: str
    below: str
    seeds: int
    win_share: Estimate  # This is for the strategy alone at a table of the one below it.
    weaker_alone: Estimate  # In a co-op, both figures are of the strategies' own tables.


def ladder_report(matches: Sequence[MatchEvidence], game: GameReport, info: ScenarioInfo) -> Report:
    words = _wording(info)
    is_co_op = words is _IN_A_CO_OP
    unit = "Each rung played each seed in every seating order." if words is _BY_SEAT else words.seating
    report = _start_report("how far does skill beat luck?", game, info, unit)
    rungs, fair = [_rung(match) for match in matches], known_level(info.contest, info.players)
    table = [vars(rung) for rung in rungs]
    climbers = [matches[0].entrants[0], *(match.entrants[1] for match in matches)]
    report.summary |= {
        "strategies": [
            {"name": climber.name, "win_share": climber.win_share.share()} for climber in climbers
        ],
        "rungs": table,
    }
    edges = {
        rung: rung.win_share.shifted(-fair, "share_change")
        if fair
        else paired_change(match.duels[0].edge, is_share=True).times(-1)
        for rung, match in zip(rungs, matches, strict=True)
    }
    decided = [
        rung
        for rung, is_sure in zip(rungs, holm([edges[rung].p_value for rung in rungs]), strict=True)
        if is_sure and rung.seeds >= MIN_GAMES
    ]
    proven = [rung for rung in decided if edges[rung].value > 0]
    report.summary["strongest"], clear = proven[-1].strategy if proven else None, len(proven)
    title = (
        f"Of the {counted(len(rungs), 'step')} up in skill, {clear or 'none'} clearly "
        f"{'pays' if clear < 2 else 'pay'}"
    )
    if len(rungs) == 1:
        title = f"The step up {'clearly pays' if clear else 'loses' if decided else 'does not clearly pay'}"
    least = min(rungs, key=lambda rung: edges[rung].value)
    step = _step_text(least, matches[rungs.index(least)], info)
    report.answer = Statement(
        f"{title}.", f"On the step that pays least, {step}." if len(rungs) > 1 else f"{upper_first(step)}."
    )
    if proven:
        report.advice = Statement(
            f"Judge the game with {proven[-1].strategy}.", "It is the highest that beats the one below it."
        )
    elif len(decided) == len(rungs):  # Each strategy loses to the one below it.
        report.summary["strongest"], report.advice = rungs[0].below, judge_with(rungs[0].below, info)
    else:
        report.advice = _PLAY_MORE
    undecided = (rung for rung in rungs if rung not in decided)
    steps = {f"the edge of {rung.strategy} over {rung.below}": edges[rung] for rung in undecided}
    add_networks(report, steps, info, are_apart=True)
    report.key_figures += [
        KeyFigure(brief(rung.win_share), words.rung.format(rung.strategy, rung.below))
        for rung in rungs
        if not rung.win_share.is_vague
    ]
    if not are_judged_apart(info.contest, info.players):
        report.findings.append(
            f"{upper_first(words.lone)} {least.below} wins {hedged(least.weaker_alone)} against "
            f"{least.strategy}. The nearer that is to level, the more luck decides."
        )
    labelled = {f"{rung.strategy}\nand {rung.below}": rung for rung in rungs}
    alone = "" if is_co_op or words is _BY_SIDE else ", alone"
    series = {
        f"The stronger{alone}": {label: rung.win_share for label, rung in labelled.items()},
        f"The weaker{alone}": {label: rung.weaker_alone for label, rung in labelled.items()},
    }
    level = (100 * fair, "Equal share") if fair else None
    chart = charts.bars(series, words.axis if is_co_op else "Share of wins (%)", level=level)
    apart = "a pair of bars is from the equal share" if fair else "apart a pair of bars is"
    note = f"The further {apart}, the less luck can make up for that step in skill."
    report.sections.append(Section("ladder", title, note, table, chart))
    return report


def _step_text(rung: _Rung, match: MatchEvidence, info: ScenarioInfo) -> str:
    words = _wording(info)
    wins = f"{words.lone} {rung.strategy} wins {hedged(rung.win_share)}"
    if words is _IN_A_CO_OP:
        return f"{wins} of its games, and {rung.below} {hedged(rung.weaker_alone)}"
    if words is _ON_DEALT_SIDES:
        usual = next(lineup.win_share for lineup in match.lineups if not any(lineup.lineup))
        return f"{wins} among {rung.below}, where {rung.below} itself wins {hedged(usual.share())}"
    return f"{wins} against {rung.below}, where {percent(match.level(info.contest, info.players))} is level"


def _rung(match: MatchEvidence) -> _Rung:
    below, above = match.entrants
    alone = {
        lineup.entrant: lineup.win_share
        for lineup in match.lineups
        if lineup.lineup.count(lineup.entrant) == 1
    }
    weaker, stronger = (
        alone.get(place, entrant.win_share).share() for place, entrant in enumerate(match.entrants)
    )
    return _Rung(above.name, below.name, above.win_share.count, stronger, weaker)
