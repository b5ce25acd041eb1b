"""The players of any game that a user wrote. Each is compiled once for all such games."""
