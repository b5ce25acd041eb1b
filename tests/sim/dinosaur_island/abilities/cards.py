"""Tables on which a few plain cards have the abilities under test."""

from balance_sim.dinosaur_island.rules.state import Phase
from tests.sim.dinosaur_island.table import Table

HELD = "recruiter"  # a specialist with two workers and nothing else
TWIST = "rich_start"


def holding(ability, *changes, seat=0, **options):
    """The first choice of a game in which one seat has just been given a specialist with that ability."""
    table = Table(changes=[f"specialists.{HELD}.ability={ability}", *changes], **options)
    return table.give(HELD, seat=seat)


def hiring(ability, *changes, **options):
    """Seat 0's turn in the market. `buy(HELD)` costs $2 of its $15."""
    return Table(changes=[f"specialists.{HELD}.ability={ability}", *changes], **options).begin(Phase.MARKET)


def twisted(ability, *changes, **options):
    cells = [f"twists.{TWIST}.once=none", f"twists.{TWIST}.ability={ability}"]
    return Table(twists=TWIST, changes=[*cells, *changes], **options)


def gained(table, seat=0):
    """Points on the track over the 10 at the start."""
    return table.players[seat].points - 10


def turns(table, phase):
    """The seats in the order in which they move, when all pass."""
    if phase != table.game.phase:
        table.begin(phase)
    seats = []
    while table.asking:
        seats.append(int(table.game.seat))
        table.play(min(table.moves("pass")))
    return seats
