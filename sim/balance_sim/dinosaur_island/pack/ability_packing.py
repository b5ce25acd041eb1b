"""Writes abilities into the record that the kernels read."""

from collections.abc import Sequence
from typing import Any

from balance_sim.dinosaur_island.pack.abilities.model import ParsedClause, ParsedEffect
from balance_sim.dinosaur_island.pack.schema import AbilityRow
from balance_sim.dinosaur_island.pack.setting_packing import write_changeable
from balance_sim.dinosaur_island.rules.clauses import NO_ABILITY, Ability, Clause, ClauseEffect, When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.setting_changes import Changeable
from balance_sim.dinosaur_island.rules.vocabulary import DNA_DISCOUNTS, Effect
from balance_sim.enum_sets import enum_set
from balance_sim.packs.model import Pack


def ability_rows(pack: Pack) -> list[Any]:
    """The row of each ability, in the order of `Components.abilities`. Copies share one."""
    rows = (row for rows in pack.tables.values() for row in rows if isinstance(row, AbilityRow))
    return [None, *(row for row in rows if row.copies and row.clauses)]


class AbilityWriter:
    def __init__(self, record: Components, pack: Pack) -> None:
        self._record, self._setting_changes = record, 0
        rows = ability_rows(pack)
        self._numbers = {id(row): number for number, row in enumerate(rows)}
        for number in range(NO_ABILITY + 1, len(rows)):
            self._write_ability(record.abilities[number], rows[number].clauses)

    def number_of(self, row: AbilityRow) -> int:
        return self._numbers.get(id(row), NO_ABILITY)

    def _write_ability(self, ability: Ability, clauses: Sequence[ParsedClause]) -> None:
        effects = [effect for clause in clauses for effect in clause.effects]
        ability.clause_count = len(clauses)
        ability.whens = enum_set(clause.when for clause in clauses if not clause.rival)
        ability.rival_whens = enum_set(clause.when for clause in clauses if clause.rival)
        ability.counts = enum_set(count for clause in clauses for count in clause.counts)
        self._record.counts |= ability.counts
        ability.varies = any(clause.varies for clause in clauses if clause.when == When.ONGOING)
        ability.has_drawback = any(map(_is_drawback, effects))
        self._record.interacting |= any(clause.is_event or clause.varies for clause in clauses)
        self._record.interacting |= any(
            effect.effect in DNA_DISCOUNTS or effect.classes for effect in effects
        )
        for number, clause in enumerate(clauses):
            self._write_clause(ability.clauses[number], clause)

    def _write_clause(self, record: Clause, clause: ParsedClause) -> None:
        record.when, record.rival, record.classes = clause.when, clause.rival, enum_set(clause.classes)
        record.condition, record.threshold = clause.condition, clause.threshold
        record.count = NONE if clause.count is None else clause.count
        record.effect_count = len(clause.effects)
        for index, effect in enumerate(clause.effects):
            self._write_effect(record.effects[index], effect)

    def _write_effect(self, record: ClauseEffect, effect: ParsedEffect) -> None:
        record.effect, record.amount, record.classes = effect.effect, effect.amount, enum_set(effect.classes)
        record.count, record.per = NONE if effect.count is None else effect.count, effect.per
        if effect.effect == Effect.SET:
            self._record.interacting = True
            record.amount = self._setting_changes
            change = self._record.setting_changes[self._setting_changes]
            change.setting = Changeable[effect.setting.upper()]
            write_changeable(change.to, effect.setting, effect.value)
            self._setting_changes += 1


def _is_drawback(effect: ParsedEffect) -> bool:
    return effect.amount > 0 if effect.effect == Effect.THREAT else effect.amount < 0
