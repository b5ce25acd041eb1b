"""The commands that are not studies: they read a run or a pack."""
