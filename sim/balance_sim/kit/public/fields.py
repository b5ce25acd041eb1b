"""The types that a field may have, besides numbers, enums, cards and the game's own classes."""

from dataclasses import dataclass
from typing import Annotated, Any

NONE = -1  # This value stands for no seat, or for no card.


@dataclass(frozen=True)
class Of:
    """The arguments in a type's square brackets."""

    item: Any
    sizes: tuple[Any, ...] = ()


class Bracketed:
    def __class_getitem__(cls, arguments: Any) -> Any:
        item, *sizes = arguments if isinstance(arguments, tuple) else (arguments,)
        return Annotated[cls, Of(item, tuple(sizes))]


class Seat(int):
    """The type of a field or a move's detail that holds a seat's number, from 0, or NONE.

    A field starts as NONE. Prefer it to `int`, since a network can then tell its own seat from a rival's.

    Example:
        class Game(Position):
            leader: Seat
    """


class Array(Bracketed):
    """A list of fixed length. The brackets hold the type of an entry, and then a length for each axis.

    In place of a length, an `IntEnum` gives an entry for each member, and the class of a table's rows gives
    one for each row. Replays then label the entries by name. A grid has `neighbours(x, y, diagonal=False)`.

    Example:
        class Game(Position):
            dice: Array[int, 5]
            board: Array[Seat, 7, 6]  # Read it as game.board[column][row].
            water: Array[int, Place]  # Read it as game.water[place].
    """


class Players(Bracketed):
    """A list with one entry for each seat. The brackets hold the type of an entry.

    `game.players.pass_left("hand")` gives each seat's `hand` to the next seat, and `pass_right` to the one
    before. Without a field's name, they pass the entries themselves.

    Example:
        class Player:
            coins: int = 3

        class Game(Position):
            players: Players[Player]  # Read it as game.players[seat].coins.
    """


class Dealt(Bracketed):
    """The type of a seat's faction or role. The brackets name the class of a table's rows.

    Before `set_up`, the kit deals each seat one of the table's copies, by lot or as `--factions` says. If the
    rows in play depend on the number of players, give the table the columns `copies_4`, `copies_5` and so on.

    Example:
        class Player:
            faction: Dealt[Faction]  # Read it as pack.factions[player.faction].start_gold.
    """


class PerSeat:
    """The type of a setting that has a whole number for each seat. A single number stands for every seat.

    Example:
        class Settings:
            start_coins: PerSeat = 4  # Read it as pack.start_coins[seat].
    """


class Table(Bracketed):
    """The type of a setting that holds the rows of a CSV file. The brackets name the class of a row.

    The file has the setting's name, and lies beside the game's file. A card is the number of its row, from 0.
    `pack.cards.castle` is the card whose id is `castle`, and `pack.cards.all` is every card. A column or a
    setting may be a card of any table, or a `list` of cards, of numbers or of an enum's members. A card's
    starting value may be an id, as in `pawn: Place = "harbour"`.

    Example:
        class Card:
            cost: int

        class Settings:
            cards: Table[Card]  # Read cards.csv as pack.cards[card].cost.
    """
