"""What every strategy is built from: choosing, weights, and users' code."""
