"""What is kept of a game: its history as it goes, and its result at the end."""

from typing import Annotated

from balance_sim.dinosaur_island.rules import limits
from balance_sim.play import Outcome
from balance_sim.records import Array, Medium, Small


class RoundSummary:
    """The parks as a round ends. Amounts are summed over the seats."""

    money: Medium
    excitement: Medium
    threat: Medium
    danger: Medium  # threat with the held die's pips
    security: Medium  # with this round's bonuses
    eaten: Medium
    leaders: Small  # a bit for each seat that would win if the game were scored now
    trailers: Small  # and for each that would come last


class Purchases:
    count: int
    in_round_1: int
    cards: Annotated[Array[Small], limits.MAX_PURCHASES]  # see `purchase_code`


class History:
    rounds: Annotated[Array[RoundSummary], limits.MAX_ROUNDS]
    purchases: Annotated[Array[Purchases], limits.MAX_PLAYERS]


class SeatResult:
    score: int
    win_share: float
    money: int
    start_points: int
    visitor_points: int
    eaten_points: int
    exhibit_points: int
    empty_exhibit_points: int
    attraction_points: int
    objective_points: int
    money_points: int
    ability_points: int
    final_points: int
    dinosaurs: int
    large_carnivores: int
    exhibits: int
    empty_exhibits: int
    attractions: int
    lab_upgrades: int
    workers: int
    excitement: int
    threat: int
    security: int
    eaten: int
    objectives: int
    specialists: int
    dice_claimed: int
    cold_storages: int
    bought_in_round_1: int


class GoalResult:
    card: Small
    claimed_round: Small
    claimers: Small


class Result(Outcome):
    rounds: int
    reached_limit: bool
    solo_bonus: bool
    twist_count: int
    twists: Annotated[Array[Small], limits.MAX_TWISTS]
    goals: Annotated[Array[GoalResult], limits.MAX_OBJECTIVES]
    seats: Annotated[Array[SeatResult], limits.MAX_PLAYERS]
    history: History
