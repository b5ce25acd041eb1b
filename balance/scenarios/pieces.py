"""The pieces that players can take in a scenario."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from balance.games.spec import GameSpec
from balance_sim.packs import dominance
from balance_sim.packs.model import Pack, Piece


@dataclass(frozen=True)
class Pieces:
    """Every mapping is by id."""

    rows: Mapping[str, Piece]
    tables: Mapping[str, str]
    decks: dict[str, str]  # the kind of piece, among which each is judged
    tried_as: Mapping[str, str]  # itself, unless the rules cannot tell it from another

    @staticmethod
    def of(game: GameSpec, pack: Pack) -> "Pieces":
        found = {row.id: (table, row) for table, row in game.rules.pieces_in(pack)}
        others = game.rules.tried_as(pack)
        for name, twin in others.items():
            table = found[twin][0]
            found[name] = table, next(row for row in pack.deck(table) if row.id == name)
        return Pieces(
            {name: row for name, (_, row) in found.items()},
            {name: table for name, (table, _) in found.items()},
            {name: game.kind_in(table) for name, (table, _) in found.items()},
            {name: others.get(name, name) for name in found},
        )

    def _by_table(self) -> Iterable[list[Piece]]:
        found = defaultdict(list)
        for name, row in self.rows.items():
            found[self.tables[name]].append(row)
        return found.values()

    @cached_property
    def twins(self) -> dict[str, str]:
        return {name: twin for rows in self._by_table() for name, twin in dominance.twins(rows).items()}

    @cached_property
    def strictly_better(self) -> list[tuple[str, str]]:
        return [pair for rows in self._by_table() for pair in dominance.strictly_better(rows)]
