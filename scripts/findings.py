"""Rebuilds docs/findings.md and its charts, in about a quarter of an hour on two cores.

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
_SAID_IN_THE_OPENING = "All of this rests on stand-ins"
_OPENING = """# Findings

What the studies show with the shipped packs, in the reports' own words. Brackets are 95% intervals, and cover
only the luck of the games. **These describe programs playing a deck that is mostly stand-ins**, and a
[much stronger player](learning.md#how-strong) checks only the headlines. Take them as questions for a
playtest, and not as facts about the published games. `python scripts/findings.py` writes this page."""


@dataclass(frozen=True)
class Entry:
    heading: str
    study: str
    options: dict[str, Any] = field(default_factory=dict)
    chart: str = ""
    note: str = ""  # what the figures mean; none of its own, which would go stale
    seats_table: bool = False  # of a comparison, in place of its findings


ENTRIES = {
    "fairness": Entry(
        "Is the start money fair?",
        "fairness",
        {"all": True},
        "setups",
    ),
    "edge": Entry(
        "Where does seat 1's edge come from?",
        "compare",
        {
            "with_": [
                "face_up_recipes=2..5",
                "research_order=snake",
                "market_order=reverse;order_rounds=1",
                "turn_order=rotate",
                "final_points=[0,3,5]",
            ],
            "games": 20_000,
        },
        note="The single face-up recipe of each class is only a part of it: however many are on show, "
        "about half of the edge remains, or more. Seat 1 also has the first pick of the dice and of the "
        "market, and a change to either order takes away about as much, or more.",
        seats_table=True,
    ),
    "length": Entry("How long does a game run?", "length"),
    "twists": Entry("What do the plot twists do?", "twists"),
    "components": Entry(
        "Which cards are mispriced?",
        "components",
        note="A piece that is never worth taking is so for these players. A person may use it better.",
    ),
    "styles": Entry("Which way of playing wins?", "tournament", {"objectives": "long"}),
    "collapse": Entry("How often does Rhino Hero's tower fall?", "collapse", chart="odds"),
}


def seats_table(summary: dict[str, Any]) -> str:
    """Each seat's win share with each change."""
    changes = summary["changes"]
    seats = [f"seat {each['seat']}" for each in changes[0]["seats"]]
    lines = [f"| with | {' | '.join(seats)} | seat 1's change |", "|---|" + "--:|" * (len(seats) + 1)]
    for change in changes:
        shares = " | ".join(_percent(each["win_share"], ".1f", "%") for each in change["seats"])
        moved = _percent(change["seats"][0]["win_share_change"], "+.1f", "")
        lines.append(f"| `{change['with']}` | {shares} | {moved} |")
    return "\n".join(lines)


def _percent(estimate: dict[str, float], form: str, unit: str) -> str:
    half_width = (estimate["high"] - estimate["low"]) / 2
    return f"{100 * estimate['value']:{form}}{unit} (±{100 * half_width:.1f})".replace("-", "−")


def section(name: str, entry: Entry, runs: Path) -> str:
    folder, options = runs / name, {**entry.options, "seed": _SEED}
    result = (
        balance.report(folder) if folder.exists() else getattr(balance, entry.study)(**options, out=folder)
    )
    said = (each.partition(_SAID_IN_THE_OPENING)[0].strip() for each in result.findings)
    findings = (textwrap.fill(f"- {each}", _WIDTH, subsequent_indent="  ") for each in said if each)
    parts = [
        f"## {entry.heading}",
        f"`{command_line(entry.study, **options)}`",
        seats_table(result.summary) if entry.seats_table else "\n".join(findings).replace("*", r"\*"),
    ]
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
