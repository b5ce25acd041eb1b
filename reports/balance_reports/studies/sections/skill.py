"""Says how much better than chance a study's players are, and warns if it is little."""

from collections.abc import Mapping, Sequence

from balance_reports.document.numbers import hedged, percent
from balance_reports.document.prose import listed
from balance_reports.document.report import Report
from balance_reports.measure.skill import SkillEvidence
from balance_reports.stats.estimates import Estimate

_BARELY = 0.15  # of the way from an equal share to winning every game
_RANDOM = "random"
_WHY = (
    "Either the choices matter little, or such play misses what does. A deeper search, or a trained network, "
    "would show which."
)


def add_skill(report: Report, evidence: SkillEvidence) -> None:
    level = 1 / evidence.players
    bar = level + _BARELY * (1 - level) if evidence.players > 1 else 0
    report.summary["skill"] = [
        {"strategy": name, "against_random": result, "barely_better": _is_weak(result, bar)}
        for name, result in evidence.results.items()
    ]
    # Whoever seats `random` knows that it is no better than chance.
    results = {name: result for name, result in evidence.results.items() if name != _RANDOM}
    if not results:
        report.warnings.append("Warning: these players move at random, so this says little of real play.")
        return
    report.basis["Players"] += f" {_found(results, list(results), evidence.players)}"
    weak = [name for name, result in results.items() if _is_weak(result, bar)]
    untold = [name for name, result in results.items() if _is_weak(result, bar) is None]
    if weak:
        report.warnings.append(
            f"Warning: {_subject(weak)} at best barely better than chance. "
            f"{_found(results, weak, evidence.players)} {_WHY}"
        )
    if untold:
        report.warnings.append(
            f"Warning: {_subject(untold)} not shown to be much better than chance. "
            f"{_found(results, untold, evidence.players)}"
        )


def _is_weak(result: Estimate, bar: float) -> bool | None:
    """None if the games cannot tell."""
    return False if result.low > bar else True if result.high <= bar else None


def _subject(names: Sequence[str]) -> str:
    return f"{listed(map(repr, names))} {'is' if len(names) == 1 else 'are'}"


def _found(results: Mapping[str, Estimate], names: Sequence[str], players: int) -> str:
    if players == 1:
        gains = listed(f"'{name}' changes the score by {hedged(results[name])}" for name in names)
        return f"In place of a random player, on the same luck, {gains}."
    wins = listed(f"'{name}' wins {hedged(results[name])}" for name in names)
    return f"Alone among random players, {wins}, where {percent(1 / players)} is chance."
