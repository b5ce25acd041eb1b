"""What a report says of how good the players of a user's game are."""

from collections.abc import Sequence
from dataclasses import replace

from balance_reports.evidence.checks import CHALLENGER, LOOK_AHEAD, PlayersCheck, Rival, SkillEvidence
from balance_reports.page.numbers import hedged, percent, shown
from balance_reports.page.prose import counted, listed, upper_first
from balance_reports.page.report import Report, Statement
from balance_reports.sections.basis import UNCHECKED

# A player is barely better than chance within this fraction of the way from an equal share to winning every
# game.
BARELY = 0.15
_RANDOM = "random"
_WHY = "Either the choices matter little, or such play misses what does."
# One seat seldom turns a lopsided game of hidden roles, so the check cannot show that a side is badly played.
_NO_TALK = (
    "But these players cannot talk or plan as a side, and they forget earlier votes and choices, so a side "
    "that wins by deduction may do far better with people."
)
_STRONGEST_FOUND = "No clearly stronger player was found, but the answer was not checked with weaker ones."
_BEATEN = "Stronger players were found, and the answer was not checked with them."
_TRY_LEARNED = "--strategy learned would show which."


def add_skill(report: Report, evidence: SkillEvidence) -> None:
    if evidence.check:
        add_players_check(report, evidence.check, evidence.checked, evidence.seated)
    if evidence.results:
        _add_against_random(report, evidence)


def add_players_check(report: Report, check: PlayersCheck, name: str, seated: str = "") -> None:
    column, challenger = "score" if check.is_by_score else "win_share", check.rivals[-1]
    report.summary["players_check"] = {
        "challenger_win_share": None if check.is_by_score else challenger.result,
        "level": check.level.value,
        "verdict": check.verdict,
        "margin": check.margin,
        "rivals": [{"name": rival.name, column: rival.result, "gain": rival.gain} for rival in check.rivals],
        "trained_on": check.has_trained_on,
        "seated": seated or None,
    }
    line = f"{_figures(check, name)} {_verdict(check, name, seated)}"
    if check.contest.has_dealt_sides:
        line += f" {_NO_TALK}"
    # Findings that rest on beaten players need a warning, and those of the player that beat them do not.
    if check.verdict == "beaten" and not seated:
        report.warnings.append(f"Warning: the computer players are not the best that was found. {line}")
        trust = _BEATEN
    else:
        report.trust, trust = report.trust.plus(line), _STRONGEST_FOUND
    if report.trust.sentence == UNCHECKED and not check.is_never_won:
        report.trust = replace(report.trust, sentence=trust)
    again = f"'{name}' was beaten at first, so it trained on and was measured afresh. " * check.has_trained_on
    report.basis["The players' strength"] = (
        f"{again}The look-ahead is '{LOOK_AHEAD}', a search with the same networks. The "
        f"{'challenger' if _has_rivals(check) else 'network that trained for longer'} went on from one of "
        f"them for {counted(check.challenger_games, 'game')}, and more might find more. A rival counts as "
        f"stronger if its gain is beyond luck, and comes to more than {_margin(check)}."
    )


def _has_rivals(check: PlayersCheck) -> bool:
    return check.contest.has_rivals(check.players)


def _called(check: PlayersCheck, rival: Rival) -> str:
    challenger = "the challenger" if _has_rivals(check) else "the longer training"
    return {LOOK_AHEAD: f"the look-ahead ('{LOOK_AHEAD}')", CHALLENGER: challenger}.get(
        rival.name, repr(rival.name)
    )


def _figures(check: PlayersCheck, name: str) -> str:
    challenger = "a challenger trained to beat it" if _has_rivals(check) else "a network trained for longer"
    names = {LOOK_AHEAD: "the same player with look-ahead", CHALLENGER: challenger}
    verb, contest = "scores" if check.is_by_score else "wins", check.contest
    results = listed(
        f"{names.get(rival.name, repr(rival.name))} {'' if place else f'{verb} '}{shown(rival.result)}"
        for place, rival in enumerate(check.rivals)
    )
    lower = ", and lower is better" if check.is_by_score and contest.lowest_wins else ""
    if not _has_rivals(check):
        return f"'{name}' {verb} {shown(check.level)}{lower}. In its place, {results}."
    if check.level.half_width:
        level = f"it wins {shown(check.level)} itself"
    else:
        level = "0 is breaking even" if check.is_by_score else f"{percent(check.level.value)} is level"
    where = "As one side against" if contest.has_fixed_sides else "Alone at a table of"
    return f"{where} '{name}', where {level}{lower}, {results}."


def _margin(check: PlayersCheck) -> str:
    if check.is_by_score:
        return f"{float(f'{check.margin:.2g}'):,g} a game"
    return f"{100 * check.margin:.0f} percentage points"


def _verdict(check: PlayersCheck, name: str, seated: str) -> str:
    if check.is_never_won:
        return f"Nobody wins, so that does not show how good '{name}' is."
    if check.verdict == "unbeaten":
        return f"No rival is clearly stronger, and a gain of {_margin(check)} is ruled out."
    if check.verdict == "undecided":
        return f"No rival is clearly stronger, but a gain of {_margin(check)} is not ruled out."
    stronger = [_called(check, rival) for rival in check.stronger_rivals]
    found = f"{upper_first(listed(stronger))} {'is' if len(stronger) == 1 else 'are'} clearly stronger"
    if seated:
        who = "it" if stronger == [repr(seated)] else repr(seated)
        return f"{found}, so {who} played these games. Whether that can be beaten too was not tested."
    advice = f"Train '{name}' for longer, with the command train"
    advice += f", or give --strategy {check.stronger}" if check.stronger else ""
    return f"{found}, so better play may change the findings. {advice}."


def _add_against_random(report: Report, evidence: SkillEvidence) -> None:
    chance = {"random": evidence.chance} if evidence.chance else {}
    report.summary["skill"] = [
        {"strategy": name, "against_random": result, **chance, "barely_better": _is_weak(evidence, name)}
        for name, result in evidence.results.items()
    ]
    # Whoever seats `random` knows that it is no better than chance.
    names = [name for name in evidence.results if name != _RANDOM]
    if not names:
        report.warnings.append("Warning: these players move at random, so this says little of real play.")
        return
    report.basis["Players"] += f" {_skill_sentence(evidence, names)}"
    weak = [name for name in names if _is_weak(evidence, name)]
    undecided = [name for name in names if _is_weak(evidence, name) is None]
    if weak:
        report.warnings.append(
            f"Warning: {_subject(weak)} at best barely better than chance. "
            f"{_skill_sentence(evidence, weak)} {_WHY}{'' if evidence.check else f' {_TRY_LEARNED}'}"
        )
    if undecided:
        report.warnings.append(
            f"Warning: {_subject(undecided)} not shown to be much better than chance. "
            f"{_skill_sentence(evidence, undecided)}"
        )
    if (weak or undecided) and evidence.contest.has_dealt_sides and report.summary.get("verdict") == "unfair":
        report.advice = Statement(
            "Try better players before you change the sides.",
            "Weak play can hurt one side far more than another. Try --strategy learned.",
        )


def _is_weak(evidence: SkillEvidence, name: str) -> bool | None:
    """Whether a strategy is at best barely better than chance, or None if the games cannot tell.

    Any sure gain will do for one that has no rival, or that has random partners.
    """
    result, bar, level = evidence.results[name], 0.0, 1 / evidence.players
    if evidence.chance:
        result = evidence.gains[name]
        bar = BARELY * (1 - evidence.chance.value) if evidence.contest.has_fixed_sides else 0
    elif evidence.players == 1:
        result = result.times(evidence.contest.sign)
    else:
        bar = level + BARELY * (1 - level)
    return False if result.low > bar else True if result.high <= bar else None


def _subject(names: Sequence[str]) -> str:
    return f"{listed(map(repr, names))} {'is' if len(names) == 1 else 'are'}"


def _skill_sentence(evidence: SkillEvidence, names: Sequence[str]) -> str:
    results, contest = evidence.results, evidence.contest
    if contest.is_for_score(evidence.players):
        gains = listed(f"'{name}' changes the score by {hedged(results[name])}" for name in names)
        return f"In place of a random player, on the same luck, {gains}."
    wins = listed(f"'{name}' wins {hedged(results[name])}" for name in names)
    if not evidence.chance:
        return f"Alone among random players, {wins}, where {percent(1 / evidence.players)} is chance."
    chance = hedged(evidence.chance)
    if contest.is_cooperative:
        return f"On the same luck, {wins} of games, and random play wins {chance}."
    where = "As one side against" if contest.has_fixed_sides else "Alone among"
    return f"{where} random players, {wins}, where random play wins {chance}."
