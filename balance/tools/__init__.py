"""The commands that are not studies, such as those that read a run or a pack."""
