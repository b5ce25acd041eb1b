"""The evidence and the report of `rebalance`."""
