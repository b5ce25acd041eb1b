"""Why and when a co-operative game is lost."""

import math
from dataclasses import replace

from balance_reports.evidence.rows import quantile
from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import counted, listed, upper_first
from balance_reports.page.report import GameLink, Row, Section
from balance_reports.stats.estimates import FEW_GAMES, Estimate, unpaired_change
from balance_reports.studies.difficulty.evidence import Cause, Cell, DifficultyEvidence
from balance_reports.studies.difficulty.words import count_label, games_of, own_players, rate, with_players

NO_CAUSES = (
    "The game's file does not say why a game is lost. To see that here, give it a @figure that returns the "
    "ending."
)
_MAX_CAUSES, _MAX_NAMED = 8, 3  # A chart has this many ways to lose, and a sentence this many.
_MAX_POINTS = 20  # A curve has no more points than this.
_MIN_ROUNDS = 4  # A shorter game has no early part.
_EARLY_SHARE = 0.05  # Early losses are worth a sentence if surely more than this share of all games are.


def _shares(found: DifficultyEvidence, cell: Cell) -> dict[Cause, Estimate]:
    """Each cause's share of the lost games, with the largest first."""
    shares = {cause: cell.lost_to(cause).share() for cause in found.causes} if cell.losses else {}
    return dict(sorted(shares.items(), key=lambda pair: -pair[1].value))


def of_all_games(cell: Cell, cause: Cause) -> Estimate:
    return cell.lost_to(cause).out_of(cell.wins).share()


def commonest(found: DifficultyEvidence, cell: Cell) -> Cause | None:
    """The way to lose that is surely commoner than any other, including those that the file does not name."""
    shares = _shares(found, cell)
    if cell.losses < FEW_GAMES or not shares:
        return None
    first, *others = shares
    unnamed = 1 - sum(share.value for share in shares.values())
    is_clear = shares[first].low > unnamed and all(shares[first].exceeds(shares[other]) for other in others)
    return first if is_clear else None


def why_lost(found: DifficultyEvidence, cell: Cell) -> str:
    """A sentence without its full stop, or nothing if the file does not say or the losses are too few."""
    shares = {cause: share for cause, share in _shares(found, cell).items() if share.value}
    if cell.losses < FEW_GAMES or not shares:
        return ""
    start = upper_first(with_players(cell.players))
    if cause := commonest(found, cell):
        if shares[cause].value == 1:
            return f"{start}, every loss is “{cause.label}”"
        return f"{start}, the commonest loss is “{cause.label}”, in {hedged(shares[cause])} of lost games"
    each = listed(f"“{cause.label}” in {hedged(shares[cause])}" for cause in list(shares)[:_MAX_NAMED])
    return f"{start}, the loss is {each} of lost games"


def extra_losses(found: DifficultyEvidence, easy: Cell, hard: Cell) -> tuple[Cause | None, str]:
    """The way to lose that grows most from one set-up to a harder one, and a text on all the ways."""
    rises = {
        cause: unpaired_change(
            *(cell.lost_to(cause).out_of(cell.wins) for cell in (hard, easy)), is_share=True
        )
        for cause in found.causes
    }
    cause = max(rises, key=lambda cause: rises[cause].value, default=None)
    if cause is None or rises[cause].low <= 0:
        return None, ""
    there, here = (hedged(of_all_games(cell, cause)) for cell in (hard, easy))
    text = (
        f"The loss “{cause.label}” ends {there} of {games_of(hard.players)}, and {here} of "
        f"{games_of(easy.players)}."
    )
    others = [other for other, share in _shares(found, hard).items() if other != cause and share.value]
    if each := [f"“{own.label}” ends {hedged(of_all_games(hard, own))}" for own in others[: _MAX_NAMED - 1]]:
        text += f" {upper_first(with_players(hard.players))}, {listed(each)}. That mix depends on who plays."
    return cause, text


def lost_game(found: DifficultyEvidence, cell: Cell) -> dict[str, GameLink]:
    """A game that was lost in the commonest way, if any was lost."""
    cause = next((cause for cause, share in _shares(found, cell).items() if share.value), None)
    why = f"A loss {with_players(cell.players)}{f': {cause.label}' if cause else ''}"
    return {why: GameLink(cell.first_game(won=False, cause=cause), cell.batch)} if cell.losses else {}


def cause_rows(found: DifficultyEvidence, cell: Cell) -> list[Row]:
    return [
        {"cause": cause.label, "share_of_losses": share, "share_of_games": of_all_games(cell, cause)}
        for cause, share in _shares(found, cell).items()
    ]


def causes_section(found: DifficultyEvidence) -> list[Section]:
    cells = [cell for cell in found.usual.values() if cell.losses]
    if not (cells and found.causes):
        return []
    shown = list(_shares(found, found.hardest))[:_MAX_CAUSES]
    series = {
        count_label(cell.players) * bool(cells[1:]): {
            cause.label: of_all_games(cell, cause) for cause in shown
        }
        for cell in cells
    }
    note = f"These are the games of {own_players(found)}. The chart counts all of them, won or lost."
    if len({cause.figure for cause in found.causes}) > 1:
        note += " The reasons are the yes/no figures of the game's file, so a loss may have several, or none."
    rows = [{"players": cell.players, **row} for cell in cells for row in cause_rows(found, cell)]
    chart = charts.bars(series, "Share of all games lost this way (%)") if cells[1:] or shown[1:] else None
    return [Section("losses", why_lost(found, found.hardest) or "How games are lost", note, rows, chart)]


def timing_rows(found: DifficultyEvidence, cell: Cell) -> list[Row]:
    unit = found.clock.removesuffix("s")
    return [{unit: time, "lost_by_then": lost.share()} for time, lost in cell.lost_by(found.clock).items()]


def timing_section(found: DifficultyEvidence) -> list[Section]:
    curves = {players: cell.lost_by(found.clock) for players, cell in found.usual.items() if cell.losses}
    if not curves:
        return []
    unit, hard = found.clock.removesuffix("s"), found.hardest
    first, last = min(map(min, curves.values())), max(map(max, curves.values()))
    stride = math.ceil((last - first + 1) / _MAX_POINTS)
    series = {
        count_label(players) * (len(curves) > 1): {
            time: curve[max(at for at in curve if at <= time)].share()
            for time in range(first, max(curve) + stride, stride)
            if time >= min(curve)
        }
        for players, curve in curves.items()
    }
    curve, title = curves[hard.players], "When games are lost"
    if hard.losses >= FEW_GAMES:
        half = next(time for time, lost in curve.items() if 2 * lost.total >= hard.losses)
        share = "every loss comes in" if len(curve) == 1 else "half of the losses have come by"
        title = f"{upper_first(with_players(hard.players))}, {share} {unit} {half}"
    note = f"Each figure is out of all the games of {own_players(found)}, won or lost."
    if len(curves) > 1 and unit == "round":
        note += " A round with more players has more turns in it."
    rows = [
        {"players": players, **row} for players in curves for row in timing_rows(found, found.usual[players])
    ]
    chart = charts.lines(series, upper_first(unit), "Games lost by then (%)")
    return [Section("lost_by", title, note, rows, replace(chart, is_telling=last > first))]


def early_losses(found: DifficultyEvidence) -> list[str]:
    """A sentence on the games that are lost before a won one is half over, if there are many."""
    cell = found.hardest
    won = cell.rounds(won=True)
    if found.clock != "rounds" or sum(won.values()) < FEW_GAMES:
        return []
    length = quantile(won, 1 / 2)
    early = [lost for time, lost in cell.lost_by("rounds").items() if time <= length // 2]
    if length < _MIN_ROUNDS or not early or early[-1].share().low <= _EARLY_SHARE:
        return []
    return [
        f"Of all {games_of(cell.players)}, {rate(early[-1])} are already lost by round {length // 2}, "
        f"where a win takes about {counted(length, 'round')}."
    ]
