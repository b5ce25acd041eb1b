"""Says how much better than chance a study's players are, and warns if it is little."""

from balance_reports.document.numbers import brief
from balance_reports.document.prose import listed
from balance_reports.document.report import Report
from balance_reports.measure.skill import SkillEvidence

_BARELY = 0.15  # of the way from an equal share to winning every game


def add_skill(report: Report, evidence: SkillEvidence) -> None:
    level = 1 / evidence.players
    bar = level + _BARELY * (1 - level) if evidence.players > 1 else 0
    doubtful = {name: each for name, each in evidence.results.items() if not each.low > bar}
    report.summary["skill"] = [
        {"strategy": name, "against_random": each, "barely_better": name in doubtful}
        for name, each in evidence.results.items()
    ]
    if evidence.players > 1:
        wins = listed(f"'{name}' wins {brief(each)}" for name, each in evidence.results.items())
        found = f"Alone among random players, {wins}, where {level:.0%} is chance."
    else:
        gains = listed(f"'{name}' scores {brief(each)}" for name, each in evidence.results.items())
        found = f"Beside a random player on the same luck, {gains}."
    report.basis["Players"] += f" {found}"
    if evidence.results.keys() == {"random"}:
        report.warnings.append("Warning: these players move at random, so this says little of real play.")
    elif doubtful:
        verb = "are" if any(each.high <= bar for each in doubtful.values()) else "may be"
        report.warnings.append(
            f"Warning: these players {verb} barely better than chance. {found} Either the choices matter "
            "little, or the players miss what does: try --strategy search, or 'balance train'.",
        )
