"""Whether a study's headline finding holds for other players."""

from collections.abc import Mapping

from balance_reports.document import charts
from balance_reports.document.report import Report, Section
from balance_reports.stats.estimates import Estimate
from balance_reports.stats.verdicts import holding

OWN = "own"  # the study's own players, on fresh seeds
_TABLES = {OWN: "These players", "novice": "Novices", "mixed": "Mixed styles"}
_AT = {"novice": "at a table of novices", "mixed": "at a mixed table of styles"}
_OF_AN_EFFECT = {
    "holds": "it holds",
    "shrinks": "it shrinks",
    "reverses": "it reverses",
    "cannot tell": "we cannot tell",
}
_OF_NONE = {**_OF_AN_EFFECT, "holds": "none shows either", "reverses": "an effect appears"}


def add_checks(report: Report, what: str, unit: str, found: Mapping[str, Estimate]) -> None:
    """`what` names the finding, and `found` has its size at each table."""
    words = {table: holding(found[OWN], found[table]) for table in _AT if table in found}
    table = [{"table": name, "effect": each, "finding": words.get(name, "")} for name, each in found.items()]
    report.summary["checks"] = {
        "headline": what,
        "effect": found[OWN],
        **{name: {"effect": found[name], "finding": word} for name, word in words.items()},
    }
    clear = found[OWN].excludes(0)
    said = _OF_AN_EFFECT if clear else _OF_NONE
    size = f"{found[OWN]} {unit}".rstrip() + ", which is no clear effect" * (not clear)
    phrases = [f"{_AT[name]} {said[word]}, at {found[name]}" for name, word in words.items()]
    report.findings.append(
        f"In a separate check on fresh seeds, {what[0].lower()}{what[1:]} is {size}; {'; '.join(phrases)}."
    )
    title = f"{what}: " + "; ".join(f"{_AT[name]} {said[word]}" for name, word in words.items())
    note = (
        f"{what}, on fresh seeds. It holds if it surely keeps a third of its size, and shrinks if it surely "
        "loses a third. A mixed table draws its styles by lot for each game."
    )
    chart = charts.dots(
        {"": {_TABLES[name]: each for name, each in found.items()}}, f"Effect ({unit})" if unit else "Effect"
    )
    report.sections.append(Section("checks", title, note, table, chart))
