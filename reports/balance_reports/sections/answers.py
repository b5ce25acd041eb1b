"""The answer to one question about a game, which both its own study and `checkup` report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from balance_reports.evidence.gauge import Gauge
from balance_reports.page.report import GameLink, Section, Statement

Outcome = Literal["fine", "problem", "undecided", "not applicable"]


@dataclass(frozen=True)
class Answer:
    id: str
    verdict: Outcome
    # The sentence names its subject and stands alone, as one line of a list. The detail has the figures.
    statement: Statement
    advice: Statement = field(default_factory=Statement)  # It says what to try, in the game's terms.
    # Each figure that the verdict rests on has a key that outlasts an edit, such as a card's id. The most
    # severe one ranks a problem, and the next checkup compares all of them.
    gauges: Mapping[str, Gauge] = field(default_factory=dict)
    sections: Sequence[Section] = ()  # The first is the evidence that is shown with a problem.
    games: Mapping[str, GameLink] = field(default_factory=dict)  # Each is keyed by what to watch for.
    # These are the ids of the cards or factions at fault. Answers that blame the same are one problem.
    blames: Sequence[str] = ()
    warning: str = ""  # This casts doubt on the other answers too, so it stands at the top of the page.
