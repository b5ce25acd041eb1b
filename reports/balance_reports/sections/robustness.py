"""Whether a study's main finding holds for other players."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, lower_first, upper_first
from balance_reports.page.report import Report, Section, Statement
from balance_reports.stats.estimates import Estimate, Sample
from balance_reports.stats.verdicts import Holding, differs, holding

_OWN = "own"  # the study's own players, on fresh seeds
_LINEUPS = {_OWN: "these players", "novice": "novices", "mixed": "mixed styles", "expert": "experts"}
_SKILLS = ("novice", "expert")
MIN_CHECK_GAMES = 10  # The intervals of fewer are too rough to set against each other.


def has_other_players(checks: Collection[str]) -> bool:
    """Whether the lineups that were checked include any but the study's own."""
    return any(lineup != _OWN for lineup in checks)


def checked_share(wins: Sample) -> Estimate:
    """A share that tells `add_checks` how many games it is from, as Student's intervals do."""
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
    """Returns how far to trust the finding. `found` has its size with each lineup.

    `what` names it for programs, and `claim` for a reader, if that is otherwise.
    """
    own, claim = found[_OWN], claim or what
    telling = [lineup for lineup in found if min(own.df, found[lineup].df) + 1 >= MIN_CHECK_GAMES]
    words: dict[str, Holding] = {
        lineup: holding(own, found[lineup]) if lineup in telling else "cannot tell"
        for lineup in _LINEUPS
        if lineup != _OWN and lineup in found
    }
    report.summary["checks"] = {
        "headline": what,
        "effect": own,
        **{lineup: {"effect": found[lineup], "finding": word} for lineup, word in words.items()},
    }
    apart = [lineup for lineup in _SKILLS if lineup in telling and differs(own, found[lineup])]
    if "expert" in found:
        report.summary["checks"]["depends_on_skill"] = bool(apart)
    write = written or (lambda each: f"{hedged(each)} {'' if each.kind == 'share_change' else unit}".rstrip())
    too_few = f"The fresh games are too few to check {lower_first(claim)}"
    if not words:
        again = f"On fresh games {lower_first(claim)} is {write(own)}"
        return report.trust.plus(f"{again if telling else too_few}.")

    sentence = upper_first(_sentence(claim, own, words)) if telling else too_few
    note = (
        f"{what}, on fresh games. It holds if it surely keeps a third of its size. Mixed styles are drawn by "
        "lot for each game. Experts think for longer, so they play fewer games."
    )
    named = {_LINEUPS[lineup].capitalize(): each for lineup, each in found.items()}
    table = [
        {"table": name, "effect": each, "finding": words.get(lineup, "")}
        for lineup, (name, each) in zip(found, named.items(), strict=True)
    ]
    chart = charts.dots({"": named}, f"Its size ({unit})" if unit else "Its size")
    report.sections.append(Section("checks", sentence, note, table, chart, is_pick=True))
    sizes = listed(f"{write(found[lineup])} for {_LINEUPS[lineup]}" for lineup in (_OWN, *apart))
    return Statement(
        f"{sentence}.", f"Its size depends on skill: on fewer, fresh games it is {sizes}." if apart else ""
    )


def _sentence(claim: str, own: Estimate, words: Mapping[str, Holding]) -> str:
    def among(word: Holding, joiner: str = "and") -> str:
        return listed((_LINEUPS[lineup] for lineup, each in words.items() if each == word), joiner)

    if own.kind == "share" and not own.value:
        others = f", but not for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is 0% on fresh games{others}"
    if not own.excludes(0):
        appears = f", but it shows for {among('reverses')}" if among("reverses") else ""
        return f"{claim} is not clear on fresh games{appears}"
    if set(words.values()) == {"holds"}:
        who = "at every level of skill" if set(_SKILLS) <= words.keys() else f"for {among('holds')} too"
        return f"{claim} holds {who}"
    told = listed(f"{word} for {among(word)}" for word in ("reverses", "shrinks", "holds") if among(word))
    untold = f"the games are too few to tell for {among('cannot tell', 'or')}" if among("cannot tell") else ""
    if not told:
        return f"{claim} shows again on fresh games, but {untold}"
    return f"{claim} {told}" + (f"; {untold}" if untold else "")
