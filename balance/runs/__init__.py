"""One run of a study, from its request to its published result."""
