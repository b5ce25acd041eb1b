"""The classes and decorators that a game's file imports."""
