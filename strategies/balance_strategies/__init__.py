"""How a seat picks a move: a kernel from the position and its legal moves to an index into them."""
