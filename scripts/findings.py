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
[much stronger player](strategies.md#how-strong) exists. Take them as questions for a playtest, and not as
facts about the published games. `python scripts/findings.py` writes this page."""


@dataclass(frozen=True)
class Entry:
    heading: str
    study: str
    options: dict[str, Any] = field(default_factory=dict)
    chart: str = ""
    note: str = ""  # what the replays show; no figures, which would go stale


ENTRIES = {
    "fairness": Entry(
        "Is the start money fair?",
        "fairness",
        {"all": True},
        "setups",
        "Only one recipe of each class shows in a round. These players want the herbivore or the large "
        "carnivore, so the late seats often start a round behind, and lose the race for objectives.",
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
        "\n".join(findings).replace("*", r"\*"),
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
