"""What every game is built from: records, random streams, moves, and the loops that play games and trials."""
