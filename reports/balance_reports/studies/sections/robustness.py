"""Whether a study's headline finding holds for other players."""

from collections.abc import Collection, Mapping

from balance_reports.document import charts
from balance_reports.document.numbers import shown
from balance_reports.document.prose import listed, lower_first
from balance_reports.document.report import Report, Section
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import differs, holding

_OWN = "own"  # the study's own players, on fresh seeds
_LINEUPS = {_OWN: "These players", "novice": "Novices", "mixed": "Mixed styles", "expert": "Experts"}
_AT = {
    "novice": "at a table of novices",
    "mixed": "at a mixed table of styles",
    "expert": "at a table of experts",
}
_SKILLS = {"novice": "novices", "expert": "experts"}
_OF_AN_EFFECT = {
    "holds": "it holds",
    "shrinks": "it shrinks",
    "reverses": "it reverses",
    "cannot tell": "we cannot tell",
}
_OF_NONE = {**_OF_AN_EFFECT, "holds": "none shows either", "reverses": "an effect appears"}


def has_other_players(checks: Collection[str]) -> bool:
    """Whether the lineups that were checked include any but the study's own."""
    return any(lineup != _OWN for lineup in checks)


def add_checks(report: Report, what: str, unit: str, found: Mapping[str, Estimate]) -> None:
    """`what` names the finding, and `found` has its size with each lineup."""
    own = found[_OWN]
    words = {lineup: holding(own, found[lineup]) for lineup in _AT if lineup in found}
    report.summary["checks"] = {
        "headline": what,
        "effect": own,
        **{lineup: {"effect": found[lineup], "finding": word} for lineup, word in words.items()},
    }
    size, said = f"{shown(own)} {unit}".rstrip(), _OF_AN_EFFECT
    if not own.excludes(0):
        size, said = f"{size}, which is no clear effect", _OF_NONE
    others = {lineup: f"{_AT[lineup]} {said[word]}" for lineup, word in words.items()}
    phrases = [size, *(f"{phrase}, at {shown(found[lineup])}" for lineup, phrase in others.items())]
    finding = f"In a separate check on fresh seeds, {lower_first(what)} is {'; '.join(phrases)}."
    if "expert" in found:
        apart = [who for lineup, who in _SKILLS.items() if lineup in found and differs(own, found[lineup])]
        report.summary["checks"]["depends_on_skill"] = bool(apart)
        if apart:
            finding += f" Its size depends on skill: it clearly differs for {listed(apart, 'and for')}."
    report.findings.append(finding)
    if not others:
        return
    note = (
        f"{what}, on fresh seeds. It holds if it surely keeps a third of its size, and shrinks if it surely "
        "loses a third."
    )
    if "mixed" in found:
        note += " A mixed table draws its styles by lot for each game."
    if "expert" in found:
        note += " Experts think for longer, so they play fewer games."
    table = [{"table": name, "effect": each, "finding": words.get(name, "")} for name, each in found.items()]
    series = {"": {_LINEUPS[lineup]: each for lineup, each in found.items()}}
    chart = charts.dots(series, f"Effect ({unit})" if unit else "Effect")
    report.sections.append(Section("checks", f"{what}: {'; '.join(others.values())}", note, table, chart))
