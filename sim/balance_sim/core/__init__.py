"""What every game is built from: records, chance, moves, and the loops that play and try them."""
