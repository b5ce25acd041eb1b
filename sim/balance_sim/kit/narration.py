"""Narrates a user's game as it is played, from what each move changes in the position."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.kernel import RuleError
from balance_sim.core.passages import Board, Narrator, Passage, Standing, View
from balance_sim.kit.board import Cell, Spectator
from balance_sim.kit.dealing import who_is_what
from balance_sim.kit.public.cards import Deck
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.shapes import CARD
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import move_text, value_json
from balance_sim.ruleset import Setup

_MAX_CHANGES = 30  # A move's sentence lists at most this many changes.


class KitNarrator(WatchedStepper, Narrator):
    def __init__(self, game: Definition, setup: Setup, with_views: bool) -> None:
        super().__init__(game, setup, with_views)
        self.spectator = Spectator(self.game, setup)
        self.pieces = [row.id for table in game.functions.takers for row in setup.pack.tables[table]]

    def _start(self, stream: Stream) -> None:
        super()._start(stream)
        self.passages[-1].note("The game is set up.", event="deal", rolls=list(self.rolls))
        for seat in who_is_what(self.game, self.setup, self.state.game, self.pack):
            self.passages[-1].note(seat.pop("text"), event="dealt", **seat)
        if self.with_views:
            self._show(self._board(self.spectator.cells) | {"reference": self.spectator.reference()})

    def _open_round(self) -> None:
        number = self.position.round_number
        if len(self.passages) == 1 or number != self.passages[-1].round:
            self._show_position()
            self.passages.append(Passage(f"Round {number}", number, "play"))

    def _show(self, board: Board, before: bytes = b"", chooser: int | None = None) -> None:
        passage = self.passages[-1]
        passage.views[passage.last] = View(board, bytes(self.position), before, chooser)

    def _apply(self, move: int) -> None:
        self._open_round()
        form, pack, passage = self.game.moves, self.setup.pack, self.passages[-1]
        seat, text = self.position.seat, move_text(form, move, pack)
        piece = self._ask(Rule.PIECE, move) if self.with_views and self.pieces else None
        before = self.game.position_struct.from_buffer_copy(self.position)
        super()._apply(move)
        was, now = bytes(before), bytes(self.position)
        changed = [cell for cell in self.spectator.cells if was[cell.span] != now[cell.span]]
        phrases, changes = [f"rolls {', '.join(map(str, self.rolls))}"] if self.rolls else [], []
        of_rivals = []
        for cell in changed:
            old, new = cell.leaf.value_in(before), cell.leaf.value_in(self.position)
            if old != new:
                changes.append(self._change_json(cell.leaf, old, new))
            if not (change := self._change(cell, old, new)):
                continue
            if cell.leaf.seat in (NONE, seat):
                phrases.append(f"{cell.name} {change}")
            else:
                of_rivals.append(f"seat {cell.leaf.seat + 1}'s {cell.name} {change}")
        phrases += of_rivals
        if len(phrases) > _MAX_CHANGES:
            phrases[_MAX_CHANGES:] = [f"and {len(phrases) - _MAX_CHANGES} more changes"]
        outcome = f" ({'; '.join(phrases)})" if phrases else ""
        details = list(zip(form.details.items(), form.values_of(move), strict=True))
        passage.note(
            " ".join([f"Seat {seat + 1}: {text}{outcome}.", *self.said]),
            event="move",
            number=len(self.history) + 1,
            seat=seat + 1,
            move=text,
            details={name: value_json(detail.shape, value, pack) for (name, detail), value in details},
            rolls=list(self.rolls),
            changes=changes,
        )
        if self.with_views:
            named = [
                card
                for (_, detail), value in details
                if detail.shape.kind == CARD and value != NONE
                for card in self.spectator.cards(detail.shape, [value])
            ]
            had_chance = self.rolls or any(cell.leaf.shape.kind is Deck for cell in changed)
            self._show(self._board(changed) | {"named": named}, was, None if had_chance else seat)
            if piece is not None and piece != NONE:
                passage.pieces[passage.last] = self.pieces[int(piece)]

    def _ask(self, rule: Rule, argument: int) -> float | None:
        """Call a rule on a copy of the position, which the rule may change.

        Return None if the rule fails, as a score may before the game is over.
        """
        copy = self.game.position_struct.from_buffer_copy(self.position)
        with suppress(RuleError):
            return ask_rule(copy, self.pack, rule, argument)
        return None

    def _change_json(self, leaf: Leaf, old: Any, new: Any) -> dict[str, Any]:
        sides = {"before": old, "after": new}
        if isinstance(old, list):
            sides = {
                "gains": [*(Counter(new) - Counter(old)).elements()],
                "loses": [*(Counter(old) - Counter(new)).elements()],
            }
        values = {name: value_json(leaf.shape, side, self.setup.pack) for name, side in sides.items()}
        return {"field": leaf.name, "seat": None if leaf.seat == NONE else leaf.seat + 1, **values}

    def _change(self, cell: Cell, old: Any, new: Any) -> str:
        text = self.spectator.text
        if not isinstance(old, list):
            return f"{text(cell, old)} → {text(cell, new)}" if old != new else ""
        if cell.leaf.shape.kind is Deck:
            return f"now has {text(cell, new)}" if len(new) > len(old) else ""
        moved = {"gains": Counter(new) - Counter(old), "loses": Counter(old) - Counter(new)}
        if len(old) > 1 and not new:
            return "is emptied"
        return " and ".join(
            f"{verb} {text(cell, [*cards.elements()])}" for verb, cards in moved.items() if cards
        )

    def _show_position(self) -> None:
        positions = self.passages[-1].positions
        if "describe" in self.game.functions.optional:
            positions.append({"seat": None, "text": self._described()})
            return
        for seat in range(NONE, self.setup.players):
            if text := self.spectator.in_words(self.position, seat):
                owner = None if seat == NONE else seat + 1
                positions.append({"seat": owner, "text": f"{f'Seat {owner}' if owner else 'Table'}: {text}"})

    def _board(self, changed: Iterable[Cell]) -> Board:
        board = {"named": [], **self.spectator.panels(self.position, changed)}
        for seat in range(self.setup.players):
            score = self._ask(Rule.SCORE, seat)
            board[f"score {seat + 1}"] = "" if score is None else _number(score)
        if "describe" in self.game.functions.optional:
            board["picture"] = self._described()
        return board

    def _described(self) -> str:
        script = self.game.script
        copy = self.game.position_struct.from_buffer_copy(self.position)
        try:
            return str(script.names["describe"](copy, self.own_pack))
        except Exception as error:  # The game's own code may raise anything.
            raise script.mistake(script.line_of_error(error), script.error_text(error)) from None

    def _tell_ending(self) -> None:
        self._show_position()
        row, players = self.result(), self.setup.players
        ending, standings = Passage("The end", int(row.rounds), "scoring"), []
        self.passages.append(ending)
        for seat in range(players):
            score, share = float(row.scores[seat]), float(row.seats[seat].win_share)
            outcome = (
                "" if players == 1 or not share else ", and wins" if share == 1 else ", and shares the win"
            )
            text = f"Seat {seat + 1} scores {_number(score)}{outcome}."
            ending.note(text, seat=seat + 1, score=score, win_share=share)
            tie_break = self._ask(Rule.TIE_BREAK, seat) or 0.0
            rank = score, tie_break
            standings.append(Standing(seat + 1, share, rank, f"{_number(score)} VP", _number(tie_break)))
        ending.conclude(standings, "the game's tie-break decides")
        if self.with_views:
            self._show({"named": []})


def _number(score: float) -> str:
    return f"{score:.12g}"
