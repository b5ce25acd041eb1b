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
MAX_EFFECTS = 4  # in one cell of a card
MAX_PRICES = 30  # in a list of paddock or security prices
MAX_PURCHASES = MAX_ROUNDS * MAX_MARKET_TURNS + MAX_EXHIBITS  # by one player
MAX_AMOUNT = 1000  # any price, count or number of points
MAX_EFFECT_AMOUNT = 100

NONE = -1  # an empty space, or no card
