"""How a seat picks a move: a kernel from (game, pack, legal moves, mind) to an index into the moves."""
