"""How a seat picks a move. A strategy is a kernel: (game, pack, legal moves, mind) -> an index into the moves."""
