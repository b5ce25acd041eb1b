"""The report of `rebalance`."""
