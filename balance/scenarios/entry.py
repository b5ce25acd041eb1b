"""A game as the command line knows it, before any of its rules are loaded."""

from dataclasses import dataclass

from balance.base.flags import Flag


@dataclass(frozen=True)
class GameEntry:
    name: str  # for --game: lower case, with hyphens
    spec_at: str  # its `GameSpec`, as "module:name". That is loaded only to play, so that --help is quick
    options: tuple[Flag, ...] = ()  # its own. Each reaches its rules in `Setup.options`; None if not given
