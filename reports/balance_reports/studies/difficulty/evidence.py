"""How often each set-up of a co-operative game is won, and how and when it is lost."""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import polars as pl
from pydantic import Field

from balance_reports.evidence.figures import ScenarioRows
from balance_reports.evidence.goals import WINS, Goal, Outcome, Reading
from balance_reports.evidence.model import Evidence
from balance_reports.evidence.scenario_info import FigureInfo
from balance_reports.evidence.sums import Sums, Tally
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample, unpaired_change
from balance_reports.stats.verdicts import largest

WIDE_GAP = 0.15  # Two player counts whose win rates differ by more than this play as different games.
SELDOM, NEARLY_ALWAYS = 0.2, 0.8  # A game is too hard or too easy if nobody's win rate is between these.

_WON = "is won"  # No figure can have this name.
_CLOCKS = ("rounds", "moves")  # A game that is all one round is timed in moves.
_NOT_LOST = -1
_OF_AN_ENDING = re.compile(r"\b(end(ing|s|ed)?|outcome|result|cause|reason|why)\b|\blos[set]", re.IGNORECASE)
_OF_A_LOSS = re.compile(r"\b(los[set]|fail|defeat)", re.IGNORECASE)
_LOSS_PREFIX = re.compile(r"^los[set] ?[:,-] *(?=\S)", re.IGNORECASE)


def _is_won(rows: ScenarioRows) -> pl.Series:
    return (rows.tables["seats"].filter(pl.col("seat") == 1)["win_share"] > 0).alias(_WON)


def win_rate(rows: ScenarioRows) -> Sample:
    return rows.overall(rows.scan("games").with_columns(_is_won(rows)), wins=pl.col(_WON))["wins"]


def endings(rows: ScenarioRows, figures: Sequence[str]) -> Sums:
    """Tally the wins with each of those figures and with the game's length, and when games were lost."""
    lost_in = {
        f"lost in {clock}": pl.when(pl.col(_WON)).then(_NOT_LOST).otherwise(pl.col(clock).cast(pl.Int64))
        for clock in _CLOCKS
    }
    games = rows.scan("games").with_columns(_is_won(rows), *(pl.col(name).cast(pl.Int64) for name in figures))
    games = games.with_columns(**lost_in)
    columns = [*([_WON, name] for name in ("rounds", *figures)), *([name] for name in lost_in)]
    return Sums(games=rows.games, tallies=[Tally.of(rows, "games", *own, query=games) for own in columns])


class Cause(Evidence):
    """One way to lose: a value of a figure of the game's file."""

    label: str
    figure: str
    value: int


class Rates(Evidence):
    """The wins of each kind of player in one set-up."""

    players: int
    batch: str  # This names the games of the study's own players.
    wins: Sample
    novices: Sample | None = None
    experts: Sample | None = None

    @property
    def strongest(self) -> Sample:
        """The wins of the experts, unless looking ahead surely did worse than the study's own players."""
        is_worse = not self.experts or self.wins.share().exceeds(self.experts.share())
        return self.wins if is_worse or not self.experts else self.experts


class Cell(Rates):
    options: dict[str, Any]
    option: str = ""  # This option differs from the usual set-up's, if any does.
    strategy: str  # This strategy is the study's own players here.
    strategies: dict[str, Sample] = Field(default_factory=dict)  # These are the wins of the file's.
    endings: Sums

    @property
    def losses(self) -> int:
        return round(self.wins.count - self.wins.total)

    def lost_to(self, cause: Cause) -> Sample:
        """The lost games that had this cause, out of all that were lost."""
        found = self.endings.shares("games", cause.figure, (_WON, False))
        return found.get(cause.value, Sample.of_events(0, self.losses))

    def lost_by(self, clock: str) -> dict[int, Sample]:
        """The games that were lost by each round or move, out of all the games."""
        found = self.endings.shares("games", f"lost in {clock}")
        found.pop(_NOT_LOST, None)
        return {time: found[time].with_any_of([found[at] for at in found if at <= time]) for time in found}

    def rounds(self, *, won: bool) -> dict[int, int]:
        """How many of the won games, or of the lost ones, ended in each round."""
        counts = self.endings.counts("games", _WON, "rounds")
        return {rounds: count for (is_won, rounds), count in counts.items() if is_won == won}

    def first_game(self, *, won: bool, cause: Cause | None = None) -> int:
        order = [pl.col(_WON) != won, *([pl.col(cause.figure) != cause.value] if cause else [])]
        return self.endings.first_game(*order)

    def values_of(self, figure: str, *, won: bool) -> set[int]:
        return {value for is_won, value in self.endings.counts("games", _WON, figure) if is_won == won}


def causes_of(figures: Sequence[FigureInfo], cells: Sequence[Cell]) -> list[Cause]:
    """The ways to lose: the values of the figure that names the ending, or else the yes/no figures.

    A figure tells why a game was lost if no won game has the same value. That takes some won games to show,
    so without them only its name can say.
    """
    has_wins = sum(cell.wins.total for cell in cells) >= FEW_GAMES
    named, yes_or_no = [], []
    for figure in figures:
        won, lost = (
            set().union(*(cell.values_of(figure.name, won=is_won) for cell in cells))
            for is_won in (True, False)
        )
        words = f"{figure.name.replace('_', ' ')} {figure.label}"
        if figure.names:
            is_ending, separates = bool(_OF_AN_ENDING.search(words)), has_wins and not won & lost
            labels = {value: figure.names.get(value, str(value)) for value in sorted(lost)}
            causes = [Cause(label=label, figure=figure.name, value=value) for value, label in labels.items()]
            named += [((separates, is_ending), causes)] if is_ending or separates else []
        elif 1 in lost - won and (has_wins or _OF_A_LOSS.search(words)):
            label = _LOSS_PREFIX.sub("", figure.label)
            cause = Cause(label=label[:1].upper() + label[1:], figure=figure.name, value=1)
            yes_or_no.append((0 in lost, cause))
    # A figure that is true of every loss says no more than that the game was lost.
    partial = [cause for is_partial, cause in yes_or_no if is_partial]
    ending = max(named, key=lambda pair: (len(pair[1]) > 1, pair[0]))[1] if named else []
    return ending if ending[1:] else partial or ending or [cause for _, cause in yes_or_no]


class Tried(Evidence):
    """One value of one setting, as the search played it."""

    players: int
    setting: str  # This is its name in a sentence.
    value: int | str
    wins: Sample
    is_adapted: bool


class Fitted(Rates):
    """The value that came nearest to the goal at one player count, on fresh seeds."""

    setting: str  # It is empty if the game came nearest as it stands.
    value: int | str
    usual: int | str
    changes: list[str]  # These are as --set takes them.
    rounds: Sample

    def outcome(self, goal: Goal) -> Outcome:
        found = Reading(gaps=[], figures={WINS: self.wins})
        return goal.outcome(found, found) if self.wins.count >= FEW_GAMES else "undecided"


class Search(Evidence):
    goal: Goal
    keys: list[str]  # These numbers of the pack might change, as --vary names them.
    settings: list[str]  # These name all that might change, with the options.
    tried: list[Tried]
    fitted: list[Fitted]


class Gap(Evidence):
    """The player counts that are easiest and hardest for one kind of player."""

    easiest: int
    hardest: int
    easy: Sample
    hard: Sample
    size: Estimate  # Its interval allows for its being the widest of several.


def widest_gap(wins: dict[int, Sample]) -> Gap:
    gaps = {(a, b): unpaired_change(wins[a], wins[b], is_share=True) for a, b in permutations(wins, 2)}
    easiest, hardest = max(gaps, key=lambda pair: gaps[pair].value)
    # Each pair comes in both orders, and the correction is for two-sided intervals already.
    size = largest([gap for (a, b), gap in gaps.items() if (wins[a].average, a) > (wins[b].average, b)])
    return Gap(easiest=easiest, hardest=hardest, easy=wins[easiest], hard=wins[hardest], size=size)


class DifficultyEvidence(Evidence):
    cells: list[Cell]  # The first is the set-up that the study was asked about.
    causes: list[Cause]
    strategy: str  # The user named these players. If it is empty, they are the strongest quick ones.
    is_trained: bool  # The study's own players were trained for it.
    has_progress: bool  # The file has the function `progress`, which guides the training.
    adapts_to_options: bool = False
    # The hardest player count has its wins here on fresh seeds, after its players had trained further.
    trained_on: dict[int, Sample] = Field(default_factory=dict)
    left_out: list[str] = Field(default_factory=list)  # These set-ups were not played.
    search: Search | None = None

    @property
    def main(self) -> Cell:
        return self.cells[0]

    @property
    def usual(self) -> dict[int, Cell]:
        """The set-ups with the usual options, by player count."""
        cells = sorted(self.cells, key=lambda cell: cell.players)
        return {cell.players: cell for cell in cells if not cell.option}

    @property
    def hardest(self) -> Cell:
        return min(self.usual.values(), key=lambda cell: (cell.wins.average, cell is not self.main))

    @property
    def clock(self) -> str:
        """What the games' length is counted in."""
        rounds = {count for cell in self.cells for won in (True, False) for count in cell.rounds(won=won)}
        return "rounds" if max(rounds) > 1 else "moves"
