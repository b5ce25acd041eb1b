"""Tells how a user's game ended: who scored what, and who won with whom."""

from collections.abc import Callable
from enum import IntEnum
from itertools import count, islice
from statistics import fmean

from balance_sim.core.errors import listed
from balance_sim.core.passages import Passage, Standing
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.functions import OwnFigure
from balance_sim.kit.reading.returns import returned_by
from balance_sim.kit.records import Result
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.sides import side_names
from balance_sim.kit.wording import spaced
from balance_sim.ruleset import Setup

Ask = Callable[[int, int], float | None]  # This calls a rule, by its number and with an argument.


def ending_of(game: Definition, setup: Setup, row: Result, ask: Ask) -> Passage:
    winning, seats = game.functions.winning, range(setup.players)
    ending, names = Passage("The end", int(row.rounds), "scoring"), side_names(game, setup.pack)
    names_winners, standings = "has_won" in winning.functions, []
    figures = _figures(game, row, setup.players)
    if names_winners:
        _note_how(ending, game, figures)
    sign = -1 if winning.lowest_wins else 1
    for seat in seats:
        side = [other for other in seats if row.sides[other] == row.sides[seat]]
        score, share = sign * float(row.scores[seat]) + 0.0, float(row.seats[seat].win_share)
        name = names.get(int(row.sides[seat]))
        partners = [] if winning.is_cooperative else [other + 1 for other in side if other != seat]
        outcome = _outcome(share, partners, names_winners) if setup.players > 1 or names_winners else ""
        outcome += " with the table" * (winning.is_cooperative and setup.players > 1)
        deeds = filter(
            None,
            [f"scores {number_text(score)}{_parts(figures, seat)}" if winning.has_score else "", outcome],
        )
        ending.note(
            f"Seat {seat + 1}{f' ({name})' if name else ''} {', and '.join(deeds)}.",
            seat=seat + 1,
            **({"score": score} if winning.has_score else {}),
            win_share=share,
            **({"side": int(row.sides[seat])} if winning.has_sides else {}),
        )
        points = f"{number_text(score)} VP"
        if names_winners:
            text = ("Won" if share else "Lost") + (f", with {points}" if winning.has_score else "")
            standings.append(Standing(seat + 1, share, (share, 0.0), text))
            continue
        ranked = _average([float(row.scores[other]) for other in side])
        tie_break = _average([ask(Rule.TIE_BREAK, other) or 0.0 for other in side])
        if any(row.scores[other] != ranked for other in side):
            points = f"{sign * ranked + 0.0:.4g} VP a seat"
        standings.append(Standing(seat + 1, share, (ranked, tie_break), points, number_text(tie_break)))
    ending.conclude(standings, "the game's tie-break decides")
    return ending


def _average(numbers: list[float]) -> float:
    return numbers[0] if len(set(numbers)) == 1 else fmean(numbers)


def _outcome(share: float, partners: list[int], names_winners: bool) -> str:
    if not share:
        return "loses" if names_winners else ""
    if share < 1:
        return "its side shares the win" if partners and not names_winners else "shares the win"
    return f"wins with seat{'s' if partners[1:] else ''} {listed(partners)}" if partners else "wins"


def _figures(game: Definition, row: Result, players: int) -> dict[OwnFigure, list[float]]:
    """Return each figure's value for each seat, or its one value for the game."""
    values = (float(row.figures[index]) for index in count())
    return {figure: [*islice(values, players if figure.by_seat else 1)] for figure in game.functions.figures}


def _parts(figures: dict[OwnFigure, list[float]], seat: int) -> str:
    parts = [
        f"{figure.label}: {own[seat]:g}" for figure, own in figures.items() if figure.is_part and own[seat]
    ]
    return f" ({'; '.join(parts)})" if parts else ""


def _note_how(ending: Passage, game: Definition, figures: dict[OwnFigure, list[float]]) -> None:
    """Give each figure of the whole game that is an enum's member, since one of them says how it ended."""
    for figure, (value, *_) in figures.items():
        if not figure.by_seat and (shape := returned_by(game, figure.name)).kind is IntEnum:
            for member in (member for member in shape.cls if member == value):
                ending.note(f"{figure.label}: {spaced(member.name).capitalize()}.")


def number_text(number: float) -> str:
    return f"{number:.12g}"
