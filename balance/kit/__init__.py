"""The names that a strategy of your own may use: `balance.kit.dinosaur_island` and `balance.kit.rhino_hero`."""
