"""Reports whether a study's main finding holds for other players."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, lower_first, upper_first
from balance_reports.page.report import Report, Section, Statement
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import Holding, differs, holding

_OWN = "own"  # This lineup is the study's own players, on fresh seeds.
_LINEUPS = {_OWN: "these players", "novice": "novices", "mixed": "mixed styles", "expert": "experts"}
_SKILLS = ("novice", "expert")
MIN_CHECK_GAMES = 10  # With fewer games, the intervals are too rough to compare.


def has_other_players(checks: Collection[str]) -> bool:
    """Whether the lineups that were checked include any but the study's own."""
    return any(lineup != _OWN for lineup in checks)


def checked_share(wins: Sample) -> Estimate:
    """A share whose degrees of freedom tell `add_checks` how many games it is from, as a mean's do."""
    return replace(wins.share(), df=wins.count - 1)


def add_checks(
    report: Report,
    what: str,
    unit: str,
    found: Mapping[str, Estimate],
    *,
    claim: str = "",
    written: Callable[[Estimate], str] | None = None,
) -> Statement:
    """Add the checks' section, and return how far to trust the finding.

    `found` has the finding's size with each lineup. `what` names the finding in the summary, and `claim`
    names it for a reader, if that differs.
    """
    own, claim = found[_OWN], claim or what
    large_enough = [lineup for lineup in found if min(own.df, found[lineup].df) + 1 >= MIN_CHECK_GAMES]
    words: dict[str, Holding] = {
        lineup: holding(own, found[lineup]) if lineup in large_enough else "cannot tell"
        for lineup in _LINEUPS
        if lineup != _OWN and lineup in found
    }
    report.summary["checks"] = {
        "headline": what,
        "effect": own,
        **{lineup: {"effect": found[lineup], "finding": word} for lineup, word in words.items()},
    }
    apart = [lineup for lineup in _SKILLS if lineup in large_enough and differs(own, found[lineup])]
    if "expert" in found:
        report.summary["checks"]["depends_on_skill"] = bool(apart)
    write = written or (
        lambda effect: f"{hedged(effect)} {'' if effect.kind == 'share_change' else unit}".rstrip()
    )
    too_few = f"The fresh games are too few to check {lower_first(claim)}"
    if not words:
        again = f"On fresh games {lower_first(claim)} is {write(own)}"
        return report.trust.plus(f"{again if large_enough else too_few}.")

    sentence = upper_first(_sentence(claim, own, words)) if large_enough else too_few
    note = (
        f"{what}, on fresh games. It holds if it surely keeps a third of its size. Mixed styles are drawn by "
        "lot for each game. Experts think for longer, so they play fewer games."
    )
    named = {_LINEUPS[lineup].capitalize(): effect for lineup, effect in found.items()}
    table = [
        {"table": name, "effect": effect, "finding": words.get(lineup, "")}
        for lineup, (name, effect) in zip(found, named.items(), strict=True)
    ]
    chart = charts.dots({"": named}, f"Its size ({unit})" if unit else "Its size")
    report.sections.append(Section("checks", sentence, note, table, chart, is_pick=True))
    sizes = listed(f"{write(found[lineup])} for {_LINEUPS[lineup]}" for lineup in (_OWN, *apart))
    return Statement(
        f"{sentence}.", f"Its size depends on skill: on fewer, fresh games it is {sizes}." if apart else ""
    )


def _sentence(claim: str, own: Estimate, words: Mapping[str, Holding]) -> str:
    def among(word: Holding, joiner: str = "and") -> str:
        return listed((_LINEUPS[lineup] for lineup, outcome in words.items() if outcome == word), joiner)

    if own.kind == "share" and not own.value:
        others = f", but not for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is 0% on fresh games{others}"
    if not own.excludes(0):
        appears = f", but it shows for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is not clear on fresh games{appears}"
    if set(words.values()) == {"holds"}:
        who = "at every level of skill" if set(_SKILLS) <= words.keys() else f"for {among('holds')} too"
        return f"{claim} holds {who}"
    decided = listed(f"{word} for {among(word)}" for word in ("reverses", "shrinks", "holds") if among(word))
    undecided = (
        f"the games are too few to tell for {among('cannot tell', 'or')}" if among("cannot tell") else ""
    )
    if not decided:
        return f"{claim} shows again on fresh games, but {undecided}"
    return f"{claim} {decided}" + (f"; {undecided}" if undecided else "")
