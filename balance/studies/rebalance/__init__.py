"""The study `rebalance`, with the searches and checks that only it uses."""
