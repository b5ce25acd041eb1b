"""Tells a game of a user's from its moves, by what each changes in the position."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from balance_sim.chance import Stream
from balance_sim.own_game.kit.cards import Deck
from balance_sim.own_game.kit.fields import NONE, Players
from balance_sim.own_game.kit.position import Position
from balance_sim.own_game.reading.definition import Definition
from balance_sim.own_game.reading.leaves import Leaf
from balance_sim.own_game.running.plain import PlainRules
from balance_sim.own_game.stepping import Stepper
from balance_sim.own_game.wording import move_text, spaced, value_json, value_text
from balance_sim.passages import Board, Passage, Watch
from balance_sim.ruleset import Setup

_MOST_CHANGES = 30  # that are told of one move


def narrate(
    game: Definition, setup: Setup, stream: Stream, moves: Sequence[int], watch: Watch | None = None
) -> list[Passage]:
    return _Narrator(game, setup, watch).tell(stream, moves)


class _Narrator:
    def __init__(self, game: Definition, setup: Setup, watch: Watch | None) -> None:
        self.game, self.setup, self.watch = game, setup, watch
        self.stepper = Stepper(game, setup, self._noting_rolls())
        self.position = self.stepper.position
        self.leaves = [
            each for each in game.leaves if each.seat < setup.players and each.shape.kind is not Players
        ]
        self.passages, self.rolls = [Passage("Set-up", 0, "set_up")], list[int]()

    def _noting_rolls(self) -> PlainRules:
        def roll(position: Any, sides: int = 6) -> int:
            self.rolls.append(Position.roll(position, sides))
            return self.rolls[-1]

        return PlainRules(
            self.game, type("Game", (self.game.position_struct,), {"__slots__": (), "roll": roll})
        )

    def tell(self, stream: Stream, moves: Sequence[int]) -> list[Passage]:
        self.stepper.begin(stream)
        self._say("The game is set up.", event="deal", rolls=list(self.rolls))
        self.rolls.clear()
        for place, move in enumerate(moves):
            number = self.position.round_number
            if len(self.passages) == 1 or number != self.passages[-1].round:
                self._show_position()
                self.passages.append(Passage(f"Round {number}", number, "play"))
            self._make(place, move)
        self._show_position()
        self._tell_ending()
        return self.passages

    def _values(self) -> list[Any]:
        return [leaf.value_in(self.position) for leaf in self.leaves]

    def _say(self, text: str, **details: Any) -> None:
        passage = self.passages[-1]
        passage.note(text, **details)
        if self.watch:
            passage.boards[passage.last] = self._board()

    def _make(self, place: int, move: int) -> None:
        seat, before, text = (
            self.position.seat,
            self._values(),
            move_text(self.game.moves, move, self.setup.pack),
        )
        self.stepper.make(move)
        told = [f"rolls {', '.join(map(str, self.rolls))}"] if self.rolls else []
        pack, changes = self.setup.pack, []
        for leaf, old, new in zip(self.leaves, before, self._values(), strict=True):
            if old != new:
                changes.append(self._change_json(leaf, old, new))
            if change := self._change(leaf, old, new):
                owner = "" if leaf.seat in (NONE, seat) else f"seat {leaf.seat + 1}'s "
                told.append(f"{owner}{_name(leaf)} {change}")
        if len(told) > _MOST_CHANGES:
            told[_MOST_CHANGES:] = [f"and {len(told) - _MOST_CHANGES} more changes"]
        outcome = f" ({'; '.join(told)})" if told else ""
        form, made = self.game.moves, {"event": "move", "number": place + 1, "seat": seat + 1, "move": text}
        details = {
            name: value_json(detail.shape, value, pack)
            for (name, detail), value in zip(form.details.items(), form.values_of(move), strict=True)
        }
        self._say(
            f"Seat {seat + 1}: {text}{outcome}.",
            **made,
            details=details,
            rolls=list(self.rolls),
            changes=changes,
        )
        passage, others = self.passages[-1], self.watch.alternatives.get(place, ()) if self.watch else ()
        passage.alternatives[passage.last] = [move_text(form, each, pack) for each in others]
        self.rolls.clear()

    def _change_json(self, leaf: Leaf, old: Any, new: Any) -> dict[str, Any]:
        sides = {"before": old, "after": new}
        if isinstance(old, list):
            sides = {
                "gains": [*(Counter(new) - Counter(old)).elements()],
                "loses": [*(Counter(old) - Counter(new)).elements()],
            }
        told = {name: value_json(leaf.shape, each, self.setup.pack) for name, each in sides.items()}
        return {"field": leaf.name, "seat": None if leaf.seat == NONE else leaf.seat + 1, **told}

    def _text(self, leaf: Leaf, value: Any) -> str:
        return (
            f"{len(value)} cards"
            if leaf.shape.kind is Deck
            else value_text(leaf.shape, value, self.setup.pack)
        )

    def _change(self, leaf: Leaf, old: Any, new: Any) -> str:
        if not isinstance(old, list):
            return f"{self._text(leaf, old)} → {self._text(leaf, new)}" if old != new else ""
        if leaf.shape.kind is Deck:
            return f"now has {len(new)} cards" if len(new) > len(old) else ""
        moved = {"gains": Counter(new) - Counter(old), "loses": Counter(old) - Counter(new)}
        if len(old) > 1 and not new:
            return "is emptied"
        return " and ".join(
            f"{verb} {self._text(leaf, [*cards.elements()])}" for verb, cards in moved.items() if cards
        )

    def _show_position(self) -> None:
        positions = self.passages[-1].positions
        if "describe" in self.game.functions.optional:
            positions.append({"seat": None, "text": self._described()})
            return
        for seat in range(NONE, self.setup.players):
            if fields := self._fields(seat):
                text = "; ".join(f"{name} {values}" for name, values in fields.items())
                owner = None if seat == NONE else seat + 1
                positions.append({"seat": owner, "text": f"{f'Seat {owner}' if owner else 'Table'}: {text}"})

    def _fields(self, seat: int) -> dict[str, str]:
        """Of one seat, or of the table. An array's cells are told together."""
        fields: dict[str, list[str]] = {}
        for leaf in (each for each in self.leaves if each.seat == seat):
            value = leaf.value_in(self.position)
            is_cell = isinstance(leaf.path[-1], int) and not isinstance(value, list)
            name = _name(leaf).rpartition("[")[0] if is_cell else _name(leaf)
            fields.setdefault(name, []).append(self._text(leaf, value))
        return {name: ", ".join(values) for name, values in fields.items()}

    def _board(self) -> Board:
        if "describe" in self.game.functions.optional:
            return {"picture": self._described()}
        seats = {f"fields {seat + 1}": self._fields(seat) for seat in range(self.setup.players)}
        return {"fields": self._fields(NONE), **seats}

    def _described(self) -> str:
        script = self.game.script
        copy = self.game.position_struct.from_buffer_copy(self.position)
        try:
            return str(script.names["describe"](copy, self.stepper.own_pack))
        except Exception as error:  # of the game's own code
            raise script.mistake(script.line_of_error(error), script.told(error)) from None

    def _tell_ending(self) -> None:
        row, players = self.stepper.result(), self.setup.players
        self.passages.append(Passage("The end", int(row.rounds), "scoring"))
        for seat in range(players):
            score, share = float(row.scores[seat]), float(row.seats[seat].win_share)
            outcome = (
                "" if players == 1 or not share else ", and wins" if share == 1 else ", and shares the win"
            )
            text = f"Seat {seat + 1} scores {score:g}{outcome}."
            self._say(text, seat=seat + 1, score=score, win_share=share)


def _name(leaf: Leaf) -> str:
    """A player's field goes without the name of the list of players."""
    is_players = leaf.seat != NONE and "." in leaf.name
    return spaced((leaf.name.partition(".")[2] if is_players else leaf.name).replace(".", " "))
