"""The games as compiled rules. This package knows no strategy, file of results or chart."""
