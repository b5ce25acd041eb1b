"""Tells, in a replay, each time that an ability acts."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from balance_sim.dinosaur_island.pack.packing import ability_rows
from balance_sim.dinosaur_island.rules.abilities import clause_end_points
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.components import Components
from balance_sim.dinosaur_island.rules.counts import amount_of, holds
from balance_sim.dinosaur_island.rules.state import JOURNAL_LENGTH, JournalEntry, Player, State
from balance_sim.dinosaur_island.rules.vocabulary import Effect
from balance_sim.dinosaur_island.text.pieces import clause_text, effect_text
from balance_sim.dinosaur_island.text.wording import marked
from balance_sim.ruleset import Setup


class AbilityNarrator:
    def __init__(self, setup: Setup, state: State, pack: Components) -> None:
        self._state, self._pack, self._rows = state, pack, ability_rows(setup.pack)
        # The outer key is a seat, and the inner key is an ability, a clause and a copy.
        self._in_force: dict[int, dict[tuple[int, int, int], str]] = {}
        self._settings: dict[str, Any] = {}  # Each setting has the value that was last reported.
        state.journal.is_kept = True

    def acts(self) -> Iterator[tuple[int | None, str]]:
        """What abilities have done since this was last asked, and for which seat, from 1."""
        journal = self._state.journal
        count, journal.count = int(journal.count), 0
        entries = [journal.entries[index] for index in range(min(count, JOURNAL_LENGTH))]
        for (seat, ability), acted in groupby(entries, lambda entry: (int(entry.seat), int(entry.ability))):
            row = self._rows[ability]
            if effects := [self._effect_text(row, entry) for entry in acted if self._is_news(row, entry)]:
                yield seat + 1, f"{marked(row)} acts for seat {seat + 1}: {', '.join(effects)}."
        if count > JOURNAL_LENGTH:
            yield None, f"{count - JOURNAL_LENGTH} more effects act."

    def _is_news(self, row: Any, entry: JournalEntry) -> bool:
        """Whether an effect is worth reporting.

        A twist sets a setting for every seat, and perhaps every round, so only a change is.
        """
        effect = row.clauses[entry.clause].effects[entry.effect]
        if effect.effect != Effect.SET:
            return True
        told, self._settings[effect.setting] = self._settings.get(effect.setting), effect.value
        return bool(told != effect.value)

    def _effect_text(self, row: Any, entry: JournalEntry) -> str:
        clause = row.clauses[entry.clause]
        effect = clause.effects[entry.effect]
        text = effect_text(effect, clause, int(entry.amount))
        if entry.given == entry.amount:
            return text
        if effect.effect == Effect.MONEY:
            return f"{text} (has ${abs(entry.given)})"
        return f"{text} ({'room for' if entry.amount > 0 else 'can lose'} {abs(entry.given)})"

    def changes_in_force(self, player: Player) -> Iterator[str]:
        """The ongoing clauses with a condition or a count that now give a seat something else."""
        told = self._in_force.get(int(player.seat), {})
        now = self._in_force[int(player.seat)] = {}
        copies: Counter[tuple[int, int]] = Counter()
        for ability, number in self._clauses(player, When.ONGOING) if player.varies else ():
            copies[ability, number] += 1
            row, key = self._rows[ability], (ability, number, copies[ability, number])
            if not row.clauses[number].varies:
                continue
            text = now[key] = self._now_in_force(player, ability, number)
            if text != told.get(key, ""):
                yield f"{marked(row)} now gives seat {player.seat + 1}: {text or 'nothing'}."

    def _now_in_force(self, player: Player, ability: int, number: int) -> str:
        game, record = self._state.game, self._pack.abilities[ability].clauses[number]
        clause = self._rows[ability].clauses[number]
        if not holds(game, self._pack, player, record):
            return ""
        amounts = (
            int(amount_of(game, self._pack, player, record.effects[i])) for i in range(record.effect_count)
        )
        pairs = zip(clause.effects, amounts, strict=True)
        return ", ".join(effect_text(effect, clause, amount) for effect, amount in pairs if amount)

    def final_scoring(self, player: Player) -> Iterator[str]:
        for ability, number in self._clauses(player, When.AT_END):
            row, record = self._rows[ability], self._pack.abilities[ability].clauses[number]
            points = clause_end_points(self._state.game, self._pack, player, record)
            reason = clause_text(row.clauses[number])
            yield f"{marked(row)} scores {points} VP for seat {player.seat + 1} ({reason})."

    def _clauses(self, player: Player, when: When) -> Iterator[tuple[int, int]]:
        for ability in (int(player.abilities[index]) for index in range(player.ability_count)):
            for number, clause in enumerate(self._rows[ability].clauses):
                if clause.when == when:
                    yield ability, number
