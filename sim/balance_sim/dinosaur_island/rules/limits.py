"""The sizes of the engine's arrays. Compiled code checks no bounds, so a pack is checked against these."""

MAX_PLAYERS = 4
MAX_ROUNDS = 40
MAX_CARDS = 128  # in each table
MAX_DICE = 40
DIE_FACES = 6
MAX_ROWS = 8  # in the market
MAX_MARKET_TURNS = 4
MAX_SCIENTISTS = 6
MAX_GRADE = 6
MAX_STORAGE = 30
MAX_PARK_SPACES = 40
MAX_EXHIBITS = 21  # in one park
MAX_LAB_SPACES = 12
MAX_BOARD_TILES = 16  # printed and level II
MAX_SLOTS = 6  # on one lab tile
MAX_SPECIALISTS = 10  # kept by one player
MAX_OBJECTIVES = 10  # in one game
MAX_TWISTS = 12  # in one game
MAX_EFFECTS = 4  # in one clause
MAX_WRITTEN_CLAUSES = 6  # in the column `ability`
MAX_CLAUSES = MAX_WRITTEN_CLAUSES + 3  # with one for each of `once`, `each_round` and `ongoing`
MAX_ABILITIES = 5 * MAX_CARDS + MAX_BOARD_TILES + 1  # a row of any table may have one; and the empty one
MAX_HELD_ABILITIES = MAX_TWISTS + MAX_SPECIALISTS + MAX_LAB_SPACES + MAX_PARK_SPACES + 1
MAX_SETTING_CHANGES = 64  # on all the plot twists of a pack
MAX_PRICES = 30  # in a list of paddock or security prices
MAX_PURCHASES = MAX_ROUNDS * MAX_MARKET_TURNS + MAX_EXHIBITS  # by one player
MAX_AMOUNT = 1000  # any price, count or number of points
MAX_EFFECT_AMOUNT = 100

NONE = -1  # an empty space, or no card
