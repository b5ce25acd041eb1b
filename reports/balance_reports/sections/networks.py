"""Says where networks that were trained apart disagree, which is a doubt that more games do not remove."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from balance_reports.evidence.goals import CARDS, SEATS, Goal, Reading
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.numbers import rounded
from balance_reports.page.prose import listed
from balance_reports.page.report import Report, Statement
from balance_reports.stats.estimates import Estimate

TRAIN_LONGER = Statement(
    "Train the players for longer before you decide.",
    "Their networks disagree, and more games would only measure each one's habits more sharply. "
    "The command train goes on from where they are.",
)
_IF_THEY_AGREE = "That helps only as far as the networks agree. Where they do not, train them for longer."
# A disagreement is worth a sentence of its own from this many points of a share, or this part of an amount.
_NOTABLE_SHARE, _NOTABLE_PART = 0.02, 0.1

Named = Mapping[str, Estimate]  # Each figure is keyed by its name in a sentence.


def networks_basis(info: ScenarioInfo) -> dict[str, str]:
    if info.networks == 1:
        return {}
    is_default = set(info.strategies) == {"balanced"}
    return {
        "Networks": "'balanced' is the default player, which for this game is 'learned'. "
        * is_default
        + f"{info.networks} networks, which taught themselves the game apart, played in turn. Each has "
        "habits of its own, so every interval counts the spread between them too."
    }


def named_worths(values: Named, labels: Mapping[str, str]) -> Named:
    return {f"the worth of {labels.get(piece, piece)} against its deck": own for piece, own in values.items()}


def behind_goals(goals: Iterable[Goal], found: Reading, labels: Mapping[str, str]) -> Named:
    """The figures by which those goals judge a reading."""
    figures: dict[str, Estimate] = {}
    for goal in goals:
        if goal.name == SEATS:
            names = found.sides or [f"seat {seat}" for seat in range(1, len(found.gaps) + 1)]
            figures |= {f"the edge of {name}": gap for name, gap in zip(names, found.gaps, strict=True)}
        elif goal.is_of_factions:
            figures |= {f"the edge of {name}": gap for name, gap in found.factions.items()}
        elif goal.name == CARDS and found.cards:
            figures |= named_worths(found.cards.undecided, labels)
        elif goal.label:
            figures[f"the figure “{goal.label}”"] = goal.figure(found)
    return figures


def add_networks(report: Report, figures: Named, info: ScenarioInfo, *, are_apart: bool = False) -> None:
    """Tell of any disagreement on the figures that the advice rests on, and amend advice to play more.

    `are_apart` says that each figure has a verdict of its own, so that more games may still decide the rest.
    """
    disputed = [own for own in figures.values() if own.by_network]
    is_undecided = report.advice.asks_for_games or report.advice == TRAIN_LONGER
    add_disagreement(report, figures, however_small=is_undecided)
    if is_undecided and disputed and not (are_apart and len(disputed) < len(figures)):
        report.advice = TRAIN_LONGER
    elif is_undecided and (disputed or info.networks > 1):
        report.advice = report.advice.plus(_IF_THEY_AGREE)


def add_disagreement(report: Report, figures: Named, *, however_small: bool = False) -> None:
    """Give each network's figure for the one on which they are furthest apart, if they clearly disagree."""
    ranges = {
        name: max(own.by_network) - min(own.by_network) for name, own in figures.items() if own.by_network
    }
    notable = [name for name in ranges if however_small or ranges[name] >= _notable(figures[name])]
    if not notable:
        return
    name = max(notable, key=lambda name: (figures[name].scale, ranges[name]))  # Shares come first.
    # Each figure gets the decimals that tell it from the others.
    sharp = replace(figures[name], low=0.0, high=ranges[name] / 2)
    each = listed(rounded(replace(sharp, value=own)) for own in sharp.by_network)
    # One other figure is often just the other seat's.
    others = f" They also disagree on {len(notable) - 1} other such figures." if notable[2:] else ""
    report.findings.append(f"The networks, which were trained apart, disagree on {name}: {each}.{others}")


def _notable(figure: Estimate) -> float:
    return _NOTABLE_SHARE if figure.scale > 1 else _NOTABLE_PART * abs(figure.value)
