"""Rebuilds docs/findings.md and its charts, in about half an hour on two cores.

python scripts/findings.py [FOLDER]

The runs stay in FOLDER. One that is already there is reported again, and not played again.
"""

import shutil
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

import balance
from balance.base.flags import command_line

DOCS = Path(__file__).parent.parent / "docs"
_SEED = 2026
_WIDTH = 116
_SAID_IN_THE_OPENING = "cards and tiles in play are our guesses"
_OPENING = """# Findings

What the studies show with the shipped packs, in the reports' own words. Brackets are 95% intervals, and cover
only the luck of the games. **These describe programs playing a deck that is mostly stand-ins.** The players
are `balanced`, and the [much stronger](learning.md#how-strong) `expert` checks the headlines. Take them as
questions for a playtest, and not as facts about the published games.
`python scripts/findings.py` writes this page."""


@dataclass(frozen=True)
class Entry:
    heading: str
    study: str
    options: dict[str, Any] = field(default_factory=dict)
    chart: str = ""
    note: str = ""  # The note says what the figures mean. It quotes none, since they would go stale.


ENTRIES = {
    "fairness": Entry(
        "Is the start money fair?",
        "fairness",
        {"all": True, "games": 20_000},
        "setups",
    ),
    "edge": Entry(
        "Where does seat 1's edge come from?",
        "compare",
        {
            "with_": [
                "More recipes on show: face_up_recipes=2..5",
                "Snake order for research: research_order=snake",
                "First market in reverse: market_order=reverse;order_rounds=1",
                "Rotating order: turn_order=rotate",
                "VP for later seats: final_points=[0,3,5]",
            ],
            "games": 10_000,
        },
        note="The single face-up recipe of each class is only a part of it: however many are on show, "
        "about half of the edge remains, or more. Seat 1 also has the first pick of the dice and of the "
        "market, and a change to either order takes away about as much, or more.",
    ),
    "length": Entry("How long does a game run?", "length", {"games": 5000}),
    "twists": Entry("What do the plot twists do?", "twists", {"games": 3000}),
    "components": Entry("Which cards are mispriced?", "components"),
    "rebalance": Entry("What should they cost?", "rebalance"),
    "styles": Entry("Which way of playing wins?", "tournament", {"objectives": "long", "games": 300}),
    "collapse": Entry("How often does Rhino Hero's tower fall?", "collapse", chart="odds"),
}


def seats_table(summary: dict[str, Any]) -> str:
    """A Markdown table of each seat's win share with each change."""
    changes = summary["changes"]
    seats = [f"seat {seat['seat']}" for seat in changes[0]["seats"]]
    lines = [f"| with | {' | '.join(seats)} | seat 1's change |", "|---|" + "--:|" * (len(seats) + 1)]
    for change in changes:
        shares = " | ".join(_percent(seat["win_share"], ".1f", "%") for seat in change["seats"])
        moved = _percent(change["seats"][0]["win_share_change"], "+.1f", "")
        lines.append(f"| {change['name']} | {shares} | {moved} |")
    return "\n".join(lines)


def checks_table(checks: dict[str, Any]) -> str:
    """A Markdown table of the headline figure, by who played."""
    effects = {"balanced": checks["effect"]}
    effects |= {name: checks[name]["effect"] for name in ("novice", "expert") if checks.get(name)}
    is_share = any(word in checks["headline"] for word in ("share", "rate"))
    cells = (_percent(effect, ".1f", "%") if is_share else _number(effect) for effect in effects.values())
    return "\n".join(
        [
            f"| on fresh seeds | {' | '.join(f'`{name}`' for name in effects)} |",
            "|---|" + "--:|" * len(effects),
            f"| {checks['headline']} | {' | '.join(cells)} |",
        ]
    )


def edits_table(result: balance.Result) -> str:
    """A Markdown table of each edited card against its deck, in VP, for `balanced` and for the adapted
    network.
    """
    cards = {card["id"]: card for card in result.tables["cards"].to_dict("records")}
    lines = ["| card | edit | VP against its deck: `balanced` | adapted `learned` |", "|---|---|--:|--:|"]
    for edit in result.tables["edits"].to_dict("records"):
        card = cards[edit["key"].split(".")[1]]
        moved = (
            f"{card[f'against_deck_{before}']:+.1f} to {card[f'against_deck_{after}']:+.1f}".replace("-", "−")
            for before, after in (("before", "after"), ("adapted_before", "adapted"))
        )
        change = f"{edit['number']} {edit['before']} to {edit['after']}"
        lines.append(f"| {edit['what']} | {change} | {' | '.join(moved)} |".replace("*", r"\*"))
    return "\n".join(lines)


def _number(estimate: dict[str, float]) -> str:
    return f"{estimate['value']:+.2f} (±{(estimate['high'] - estimate['low']) / 2:.2f})".replace("-", "−")


def _percent(estimate: dict[str, float], form: str, unit: str) -> str:
    half_width = (estimate["high"] - estimate["low"]) / 2
    return f"{100 * estimate['value']:{form}}{unit} (±{100 * half_width:.1f})".replace("-", "−")


def section(name: str, entry: Entry, runs: Path) -> str:
    folder, options = runs / name, {**entry.options, "seed": _SEED}
    result = (
        balance.report(folder) if folder.exists() else getattr(balance, entry.study)(**options, out=folder)
    )
    said = (finding for finding in result.findings if _SAID_IN_THE_OPENING not in finding)
    findings = (textwrap.fill(f"- {finding}", _WIDTH, subsequent_indent="  ") for finding in said)
    parts = [
        f"## {entry.heading}",
        f"`{command_line(entry.study, **options)}`",
        "\n".join(findings).replace("*", r"\*"),
    ]
    if entry.study == "compare":
        parts.append(seats_table(result.summary))
    elif entry.study == "rebalance":
        parts.append(edits_table(result))
    elif result.summary.get("checks"):
        parts.append(checks_table(result.summary["checks"]))
    if entry.chart:
        (DOCS / "charts").mkdir(exist_ok=True)
        shutil.copy(folder / "charts" / f"{entry.chart}.svg", DOCS / "charts" / f"{name}.svg")
        parts.append(f"![{entry.heading}](charts/{name}.svg)")
    return "\n\n".join([*parts, textwrap.fill(entry.note, _WIDTH)]).rstrip()


def main(runs: Annotated[Path, typer.Argument()] = Path("balance-runs/findings")) -> None:
    sections = [section(name, entry, runs) for name, entry in ENTRIES.items()]
    (DOCS / "findings.md").write_text("\n\n".join([_OPENING, *sections]) + "\n", "utf-8")


if __name__ == "__main__":
    typer.run(main)
