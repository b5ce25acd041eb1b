"""The studies. Each is a module with a function of its own name that plays, and `present`, which does not."""
