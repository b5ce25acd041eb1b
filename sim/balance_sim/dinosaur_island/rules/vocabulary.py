"""The words that packs are written in. The engine and the strategies know these, and no card by name."""

from enum import IntEnum


class Dna(IntEnum):
    BLUE = 0
    PINK = 1
    PURPLE = 2
    GREEN = 3
    RED = 4
    ORANGE = 5


DNA_KINDS = len(Dna)
BASIC_KINDS = int(Dna.GREEN)  # the basic kinds come first
ADVANCED_KINDS = DNA_KINDS - BASIC_KINDS


class Face(IntEnum):
    """What a die shows, when it is not one kind of DNA."""

    BASIC = 6
    ADVANCED = 7
    WORKER = 8
    PADDOCK = 9


class Deck(IntEnum):
    ATTRACTIONS = 0
    LAB_UPGRADES = 1
    SPECIALISTS = 2
    HERBIVORES = 3
    SMALL_CARNIVORES = 4
    LARGE_CARNIVORES = 5


DECKS = len(Deck)
MARKET_DECKS = int(Deck.HERBIVORES)  # the market's decks come first, then the stacks of recipes


class AttractionKind(IntEnum):
    RIDE = 0
    FOOD = 1
    MERCHANDISE = 2


class Family(IntEnum):
    """What an objective counts."""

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
    SAFE_ROUND = 13  # no patron eaten
    SPECIALISTS = 14
    SECURITY = 15


FAMILIES = len(Family)


class Effect(IntEnum):
    # Gains: received at once, and kept.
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
    # Perks: in force while the card is, or for the round when a lab slot gives them.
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
    # Perks that act before the worker phase, and so cannot come from a lab slot.
    ATTRACTION_DISCOUNT = 22
    DIE_MONEY = 23
    STORAGE_EXCITEMENT = 24
    DIE_COPIES = 25
    WORKER_SCIENTISTS = 26
    STACK_PURCHASES = 27
    # Rules of the whole table, for plot twists.
    SPECIALIST_LIMIT = 28
    DICE = 29
    DISCARD_ROWS = 30
    LATE_HOOLIGANS = 31
    # Work, for lab slots.
    REFINE = 32
    CREATE = 33
    TOOL_BENCH = 34
    BUY_SECURITY = 35
    REPEAT = 36


PERKS = int(Effect.REFINE)  # the length of an array that any gain, perk or rule can index


def effects_between(first: Effect, last: Effect) -> tuple[Effect, ...]:
    return tuple(effect for effect in Effect if first <= effect <= last)


GAINS = effects_between(Effect.MONEY, Effect.BONUS)
PLAYER_PERKS = effects_between(Effect.SEATS, Effect.STACK_PURCHASES)
TABLE_RULES = effects_between(Effect.SPECIALIST_LIMIT, Effect.LATE_HOOLIGANS)
LAB_EFFECTS = (
    *effects_between(Effect.MONEY, Effect.PADDOCK_DISCOUNT),
    *effects_between(Effect.REFINE, Effect.REPEAT),
)

# What each word does, with {n} for its amount.
MEANINGS = {
    Effect.MONEY: "${n}",
    Effect.BASIC_DNA: "any {n} basic DNA",
    Effect.ADVANCED_DNA: "any {n} advanced DNA",
    Effect.STORAGE: "storage +{n}",
    Effect.SECURITY: "security +{n}, free",
    Effect.PADDOCK: "paddock +{n}, free",
    Effect.EXCITEMENT: "excitement +{n}",
    Effect.WORKERS: "workers +{n}",
    Effect.FREE_HIRE: "the next {n} hired free",
    Effect.BONUS: "{n} free bonus (security, a paddock or basic DNA)",
    Effect.SEATS: "seats +{n}",
    Effect.PATRON_SEATS: "seats for patrons only +{n}",
    Effect.CHEF_SEATS: "with a food attraction, seats for patrons only +{n}",
    Effect.VISITORS: "visitors drawn +{n}",
    Effect.SEND_BACK: "return {n} of the visitors drawn, hooligans first",
    Effect.REDRAWS: "redraw up to {n} hooligans",
    Effect.DOUBLING: "patrons score double at {n} attraction",
    Effect.GUARDS: "security +{n} in the park phase",
    Effect.RESCUES: "{n} fewer eaten",
    Effect.HOOLIGAN_FEE: "hooligans pay ${n}",
    Effect.SECURITY_DISCOUNT: "security costs ${n} less",
    Effect.PADDOCK_DISCOUNT: "paddocks cost ${n} less",
    Effect.ATTRACTION_DISCOUNT: "attractions cost ${n} less",
    Effect.DIE_MONEY: "claiming a die pays ${n}",
    Effect.STORAGE_EXCITEMENT: "the round's first cold storage gives excitement +{n}",
    Effect.DIE_COPIES: "copy {n} rival's DNA die a round",
    Effect.WORKER_SCIENTISTS: "{n} worker a round may act as a scientist",
    Effect.STACK_PURCHASES: "{n} purchase a game from a face-down stack",
    Effect.SPECIALIST_LIMIT: "specialist limit changes by {n}",
    Effect.DICE: "dice in the game change by {n}",
    Effect.DISCARD_ROWS: "rows discarded at clean-up change by {n}",
    Effect.LATE_HOOLIGANS: "no hooligans in round 1, and at most {n} in round 2",
    Effect.REFINE: "refine two basic DNA into one advanced",
    Effect.CREATE: "create a dinosaur",
    Effect.TOOL_BENCH: "buy security +1 or a paddock +1, ${n} off",
    Effect.BUY_SECURITY: "buy security +1, ${n} off",
    Effect.REPEAT: "repeat the first slot of another tile",
}
