"""The engine's limits, and the words that packs are written in.

The engine and the strategies know these words, and no card by name.
"""

from enum import IntEnum

from balance_sim.core.kernel import enum_set, is_in, kernel

# These are the sizes of the engine's arrays. Compiled code checks no bounds, so a pack is checked against
# them.

MAX_PLAYERS = 4
MAX_ROUNDS = 40
MAX_CARDS = 128  # The limit applies to each table.
MAX_DICE = 40
DIE_FACES = 6
MAX_ROWS = 8  # The market can have this many rows.
MAX_MARKET_TURNS = 4
MAX_SCIENTISTS = 6
MAX_GRADE = 6
MAX_STORAGE = 30
MAX_PARK_SPACES = 40
MAX_EXHIBITS = 21  # The limit applies to each park.
MAX_LAB_SPACES = 12
MAX_BOARD_TILES = 16  # Printed tiles and level II tiles both count.
MAX_SLOTS = 6  # The limit applies to each lab tile.
MAX_SPECIALISTS = 10  # The limit applies to each player.
MAX_OBJECTIVES = 10  # One game can have this many objectives in play.
MAX_TWISTS = 12  # One game can have this many plot twists in play.
MAX_EFFECTS = 4  # The limit applies to each clause.
MAX_WRITTEN_CLAUSES = 6  # A cell of the column `ability` holds this many.
MAX_CLAUSES = MAX_WRITTEN_CLAUSES + 3  # The columns `once`, `each_round` and `ongoing` add one each.
# A row of five tables or of the lab board may have an ability, and one more is the empty ability.
MAX_ABILITIES = 5 * MAX_CARDS + MAX_BOARD_TILES + 1
MAX_HELD_ABILITIES = MAX_TWISTS + MAX_SPECIALISTS + MAX_LAB_SPACES + MAX_PARK_SPACES + 1
MAX_SETTING_CHANGES = 64  # The limit applies to all the plot twists of a pack together.
MAX_PRICES = 30  # The limit applies to a list of paddock or security prices.
MAX_PURCHASES = MAX_ROUNDS * MAX_MARKET_TURNS + MAX_EXHIBITS  # The limit applies to each player.
MAX_AMOUNT = 1000  # No price, count or number of points may be larger.
MAX_EFFECT_AMOUNT = 100

NONE = -1  # This stands for an empty space, or for no card.


class Dna(IntEnum):
    """The colours of DNA. The first three are basic, and the last three are advanced.

    Example:
        blue = game.players[game.seat].dna[Dna.BLUE]
    """

    BLUE = 0
    PINK = 1
    PURPLE = 2
    GREEN = 3
    RED = 4
    ORANGE = 5


DNA_KINDS = len(Dna)
BASIC_KINDS = int(Dna.GREEN)  # The basic kinds come first.
ADVANCED_KINDS = DNA_KINDS - BASIC_KINDS


class Face(IntEnum):
    """What a die shows, when it is not one colour of DNA. `BASIC` and `ADVANCED` are wild DNA.

    Example:
        gains_worker = move.kind == Move.CLAIM_DIE and move.dna == Face.WORKER
    """

    BASIC = 6
    ADVANCED = 7
    WORKER = 8
    PADDOCK = 9


_COLOURS = enum_set(Dna)
_DNA_FACES = enum_set((*Dna, Face.BASIC, Face.ADVANCED))


@kernel
def is_colour(kind: int) -> bool:
    """Whether a die's face shows one kind of DNA, and so is a `Dna`."""
    return is_in(kind, _COLOURS)


@kernel
def gives_dna(kind: int) -> bool:
    """Whether a die's face shows DNA, of one kind or wild."""
    return is_in(kind, _DNA_FACES)


class Deck(IntEnum):
    """The three decks of the market, and the three stacks of recipes.

    Example:
        hires = move.kind == Move.BUY and move.deck == Deck.SPECIALISTS
    """

    ATTRACTIONS = 0
    LAB_UPGRADES = 1
    SPECIALISTS = 2
    HERBIVORES = 3
    SMALL_CARNIVORES = 4
    LARGE_CARNIVORES = 5


DECKS = len(Deck)
MARKET_DECKS = int(Deck.HERBIVORES)  # The market's decks come first, and then the stacks of recipes.


class AttractionKind(IntEnum):
    """The kinds of attraction.

    Example:
        rides = game.players[game.seat].attraction_kinds[AttractionKind.RIDE]
    """

    RIDE = 0
    FOOD = 1
    MERCHANDISE = 2


class Family(IntEnum):
    """What an objective counts.

    Example:
        counts_dinosaurs = game.goals[0].objective.family == Family.DINOSAURS
    """

    EXCITEMENT = 0
    DINOSAURS = 1
    DNA = 2
    GATE_MONEY = 3
    PATRON_POINTS = 4
    LAB_UPGRADES = 5
    ATTRACTIONS = 6
    SPECIES = 7
    RIDES = 8
    FOOD = 9
    MERCHANDISE = 10
    LARGE_CARNIVORES = 11
    FULL_PADDOCKS = 12
    SAFE_ROUND = 13  # A round is safe if no patron is eaten.
    SPECIALISTS = 14
    SECURITY = 15


FAMILIES = len(Family)


@kernel
def attraction_family(kind: int) -> int:
    """The family of objectives that counts one kind of attraction."""
    if kind == AttractionKind.RIDE:
        return Family.RIDES.value
    if kind == AttractionKind.FOOD:
        return Family.FOOD.value
    if kind == AttractionKind.MERCHANDISE:
        return Family.MERCHANDISE.value
    return Family.ATTRACTIONS.value


class Effect(IntEnum):
    """What an ability, a lab slot or a bonus gives.

    The numbers are public. So a new member takes the next number, and joins one of the groups below.

    Example:
        fetches_money = move.kind == Move.USE_TILE and move.effect == Effect.MONEY
    """

    MONEY = 0
    BASIC_DNA = 1
    ADVANCED_DNA = 2
    STORAGE = 3
    SECURITY = 4
    PADDOCK = 5
    EXCITEMENT = 6
    WORKERS = 7
    FREE_HIRE = 8
    BONUS = 9
    SEATS = 10
    PATRON_SEATS = 11
    CHEF_SEATS = 12
    VISITORS = 13
    SEND_BACK = 14
    REDRAWS = 15
    DOUBLING = 16
    GUARDS = 17
    RESCUES = 18
    HOOLIGAN_FEE = 19
    SECURITY_DISCOUNT = 20
    PADDOCK_DISCOUNT = 21
    ATTRACTION_DISCOUNT = 22
    DIE_MONEY = 23
    STORAGE_EXCITEMENT = 24
    DIE_COPIES = 25
    WORKER_SCIENTISTS = 26
    STACK_PURCHASES = 27
    SPECIALIST_LIMIT = 28
    DICE = 29
    DISCARD_ROWS = 30
    LATE_HOOLIGANS = 31
    REFINE = 32
    CREATE = 33
    TOOL_BENCH = 34
    BUY_SECURITY = 35
    REPEAT = 36
    POINTS = 37
    THREAT = 38
    BLUE = 39  # The colours are in the order of `Dna`.
    PINK = 40
    PURPLE = 41
    GREEN = 42
    RED = 43
    ORANGE = 44
    BASIC_DISCOUNT = 45
    ADVANCED_DISCOUNT = 46
    SET = 47


COLOUR_GAINS = tuple(Effect[kind.name] for kind in Dna)
# A gain is received at once, and kept.
GAINS = (
    Effect.MONEY,
    Effect.BASIC_DNA,
    Effect.ADVANCED_DNA,
    Effect.STORAGE,
    Effect.SECURITY,
    Effect.PADDOCK,
    Effect.EXCITEMENT,
    Effect.WORKERS,
    Effect.FREE_HIRE,
    Effect.BONUS,
    Effect.POINTS,
    Effect.THREAT,
    *COLOUR_GAINS,
)
# A perk is in force while its card is, or for the round when a lab slot gives it.
SEAT_PERKS = (Effect.SEATS, Effect.PATRON_SEATS, Effect.CHEF_SEATS)
VISITOR_PERKS = (
    Effect.VISITORS,
    Effect.SEND_BACK,
    Effect.REDRAWS,
    Effect.DOUBLING,
    Effect.GUARDS,
    Effect.RESCUES,
    Effect.HOOLIGAN_FEE,
)
WORK_DISCOUNTS = (Effect.SECURITY_DISCOUNT, Effect.PADDOCK_DISCOUNT)
DNA_DISCOUNTS = (Effect.BASIC_DISCOUNT, Effect.ADVANCED_DISCOUNT)
# These perks act before the worker phase, and so cannot come from a lab slot.
EARLY_PERKS = (
    Effect.ATTRACTION_DISCOUNT,
    Effect.DIE_MONEY,
    Effect.STORAGE_EXCITEMENT,
    Effect.DIE_COPIES,
    Effect.WORKER_SCIENTISTS,
    Effect.STACK_PURCHASES,
)
# These effects change the whole game, and only a plot twist has them.
TWIST_RULES = (Effect.SPECIALIST_LIMIT, Effect.DICE, Effect.DISCARD_ROWS, Effect.LATE_HOOLIGANS)
# Only a lab slot has these effects.
WORK = (Effect.REFINE, Effect.CREATE, Effect.TOOL_BENCH, Effect.BUY_SECURITY, Effect.REPEAT)

PLAYER_PERKS = (*SEAT_PERKS, *VISITOR_PERKS, *WORK_DISCOUNTS, *DNA_DISCOUNTS, *EARLY_PERKS)
LAB_GIFTS = (*GAINS, *SEAT_PERKS, *VISITOR_PERKS, *WORK_DISCOUNTS)  # A slot simply gives its amount of these.
LAB_EFFECTS = (*LAB_GIFTS, *WORK)
PERKS = max(PLAYER_PERKS + TWIST_RULES) + 1  # Any perk or twist's rule can index an array of this length.

_GAINS = enum_set(GAINS)
_COLOUR_GAINS = enum_set(COLOUR_GAINS)
_SEAT_PERKS = enum_set(SEAT_PERKS)
_VISITOR_PERKS = enum_set(VISITOR_PERKS)
_ONGOING = enum_set(PLAYER_PERKS + TWIST_RULES)
_TWIST_RULES = enum_set(TWIST_RULES)
_LAB_GIFTS = enum_set(LAB_GIFTS)


@kernel
def is_gain(effect: int) -> bool:
    return is_in(effect, _GAINS)


@kernel
def is_colour_gain(effect: int) -> bool:
    return is_in(effect, _COLOUR_GAINS)


@kernel
def colour_of(effect: int) -> int:
    """The `Dna` that a colour's effect gives."""
    return effect - Effect.BLUE.value


@kernel
def is_seat_perk(effect: int) -> bool:
    return is_in(effect, _SEAT_PERKS)


@kernel
def is_visitor_perk(effect: int) -> bool:
    return is_in(effect, _VISITOR_PERKS)


@kernel
def is_ongoing(effect: int) -> bool:
    """Whether an effect is a perk or a twist's rule, and so has a place in `perks`."""
    return is_in(effect, _ONGOING)


@kernel
def is_twist_rule(effect: int) -> bool:
    return is_in(effect, _TWIST_RULES)


@kernel
def is_lab_gift(effect: int) -> bool:
    return is_in(effect, _LAB_GIFTS)
