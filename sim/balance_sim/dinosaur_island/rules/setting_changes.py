"""The settings that a plot twist can change. A game has its own copy of them, which all kernels read."""

from enum import IntEnum
from typing import Annotated

from balance_sim.core.kernel import kernel
from balance_sim.core.records import Array, copy_record
from balance_sim.dinosaur_island.rules.vocabulary import MAX_PRICES, MAX_ROWS


class TurnOrder(IntEnum):
    """How clean-up orders the players for the next round."""

    SCORE = 0
    FIXED = 1
    ROTATE = 2


class PhaseOrder(IntEnum):
    """How a phase goes round the turn order."""

    FORWARD = 0
    REVERSE = 1
    SNAKE = 2


class GameSettings:
    patrons: int
    hooligans: int
    gate_price: int
    food_price: int
    pass_money: int
    stack_purchase_price: int
    turn_order: int
    research_order: int
    market_order: int
    order_rounds: int
    row_prices: Annotated[Array[int], MAX_ROWS]
    paddock_prices: Annotated[Array[int], MAX_PRICES]  # The prices begin with a paddock of size 1.
    # The prices begin at level 1, and the last one fills the rest of the array.
    security_prices: Annotated[Array[int], MAX_PRICES]


class Changeable(IntEnum):
    """The name of a field of `GameSettings`."""

    PATRONS = 0
    HOOLIGANS = 1
    GATE_PRICE = 2
    FOOD_PRICE = 3
    PASS_MONEY = 4
    STACK_PURCHASE_PRICE = 5
    TURN_ORDER = 6
    RESEARCH_ORDER = 7
    MARKET_ORDER = 8
    ORDER_ROUNDS = 9
    ROW_PRICES = 10
    PADDOCK_PRICES = 11
    SECURITY_PRICES = 12


class SettingChange:
    setting: int
    to: GameSettings  # Only the field that `setting` names is filled.


@kernel
def change_setting(settings: GameSettings, change: SettingChange) -> None:
    setting, to = change.setting, change.to
    if setting == Changeable.PATRONS:
        settings.patrons = to.patrons
    elif setting == Changeable.HOOLIGANS:
        settings.hooligans = to.hooligans
    elif setting == Changeable.TURN_ORDER:
        settings.turn_order = to.turn_order
    elif setting == Changeable.RESEARCH_ORDER:
        settings.research_order = to.research_order
    elif setting == Changeable.MARKET_ORDER:
        settings.market_order = to.market_order
    elif setting == Changeable.ORDER_ROUNDS:
        settings.order_rounds = to.order_rounds
    else:
        _change_price(settings, setting, to)


@kernel
def _change_price(settings: GameSettings, setting: int, to: GameSettings) -> None:
    if setting == Changeable.GATE_PRICE:
        settings.gate_price = to.gate_price
    elif setting == Changeable.FOOD_PRICE:
        settings.food_price = to.food_price
    elif setting == Changeable.PASS_MONEY:
        settings.pass_money = to.pass_money
    elif setting == Changeable.STACK_PURCHASE_PRICE:
        settings.stack_purchase_price = to.stack_purchase_price
    elif setting == Changeable.ROW_PRICES:
        copy_record(settings.row_prices, to.row_prices)
    elif setting == Changeable.PADDOCK_PRICES:
        copy_record(settings.paddock_prices, to.paddock_prices)
    elif setting == Changeable.SECURITY_PRICES:
        copy_record(settings.security_prices, to.security_prices)
