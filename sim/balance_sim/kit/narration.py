"""Narrates a user's game as it is played, from what its rules say and what each move changes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from balance_sim.core.chance import Stream
from balance_sim.core.errors import listed
from balance_sim.core.kernel import RuleError
from balance_sim.core.passages import Board, Narrator, Passage, View
from balance_sim.core.stepping import Stepper
from balance_sim.kit.board import Cell, Spectator
from balance_sim.kit.census import Card
from balance_sim.kit.dealing import who_is_what
from balance_sim.kit.ending import ending_of, number_text
from balance_sim.kit.memory.packing import hidden_leaves
from balance_sim.kit.public import journal
from balance_sim.kit.public.cards import MAX_CARDS, Deck
from balance_sim.kit.public.fields import NONE
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.leaves import Leaf
from balance_sim.kit.reading.questions.waiting import waiting_in
from balance_sim.kit.reading.shapes import CARD, PILES, Shape
from balance_sim.kit.results import ask_rule
from balance_sim.kit.running.dispatch import Rule
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import choice_text, has_text, move_text, value_json, value_text
from balance_sim.ruleset import Setup

_MAX_CHANGES = 30  # A move's sentence lists at most this many changes.
_MAX_ANSWERS = 3  # A question with no more answers than this is told with all of them.


class KitNarrator(WatchedStepper, Narrator):
    def __init__(self, game: Definition, setup: Setup, with_views: bool) -> None:
        super().__init__(game, setup, with_views)
        self.spectator = Spectator(self.game, setup, self.own_pack)
        # These are the cards that a pile or a field has shown, and those whose text has been given.
        self._seen, self._explained = set[Card](), set[Card]()
        self._games: dict[bytes, Stepper] = {}
        # The journal tells what the rules show. No seat follows it, unless a review needs their memory.
        self.pack.remembers, self.pack.followers = bool(self.pack.hidden_count), 0
        self._hidden = hidden_leaves(self.game, setup.players)
        self._cell_at = {cell.leaf.offset: cell for cell in self.spectator.cells}
        self.pieces = [row.id for table in game.functions.takers for row in setup.pack.tables[table]]

    def keep_memory(self) -> Mapping[bytes, Stepper]:
        self.pack.followers = self.setup.players
        return self._games

    def _start(self, stream: Stream) -> None:
        super()._start(stream)
        self.passages[-1].note("The game is set up.", event="deal", rolls=list(self.rolls))
        for seat in who_is_what(self.game, self.setup, self.state.game, self.pack):
            dealt = [
                leaf for leaf in self.game.leaves if leaf.shape.is_dealt and leaf.seat == seat["seat"] - 1
            ]
            text, rows = (
                seat.pop("text"),
                [(leaf.shape.table, leaf.value_in(self.position)) for leaf in dealt],
            )
            text = text.replace(" plays", " secretly plays", any(leaf.is_hidden for leaf in dealt))
            self.passages[-1].note(text, event="dealt", **seat, **self._new_cards(rows))
        self._note_seen(self.spectator.cells)
        cards = [card for said in self.said for card in said.cards]
        if texts := [said.text for said in self.said]:
            self.passages[-1].note(" ".join(texts), said=texts, **self._new_cards(cards))
        if showings := self._showings():
            self.passages[-1].note(" ".join(showings), shown=showings)
        if self.with_views:
            panels = {"named": self._texts(cards), "reference": self.spectator.reference()}
            self._show(self._board(self.spectator.cells) | panels)

    def _open_round(self) -> None:
        number = self.position.round_number
        if len(self.passages) == 1 or number != self.passages[-1].round:
            self._show_position()
            self.passages.append(Passage(f"Round {number}", number, "play"))

    def _show(self, board: Board, before: bytes = b"", chooser: int | None = None) -> None:
        passage = self.passages[-1]
        passage.views[passage.last] = View(board, bytes(self.position), before, chooser)
        if self.pack.remembers and self.pack.followers:
            self._games[bytes(self.position)] = self.copy()

    def _apply(self, move: int) -> None:
        self._open_round()
        form, pack, passage = self.game.moves, self.setup.pack, self.passages[-1]
        seat, text = self.position.seat, move_text(form, move, pack)
        choice, question = self._choice(move)
        piece = self._ask(Rule.PIECE, move) if self.with_views and self.pieces else None
        before = self.game.position_struct.from_buffer_copy(self.position)
        super()._apply(move)
        was, now = bytes(before), bytes(self.position)
        changed = [cell for cell in self.spectator.cells if was[cell.span] != now[cell.span]]
        self._note_seen(changed)
        values = [(cell, cell.leaf.value_in(before), cell.leaf.value_in(self.position)) for cell in changed]
        phrases = self._phrases(values, NONE if question == "sealed" else seat)
        texts = [said.text for said in self.said]
        is_told = not all(said.is_effect for said in self.said)
        shown = [f"rolls {', '.join(map(str, self.rolls))}"] * bool(self.rolls) + ([] if texts else phrases)
        after = [f"({'; '.join(phrases)})"] if texts and phrases and not is_told else []
        details = list(zip(form.details.items(), form.values_of(move), strict=True))
        cards = [(detail.shape.table, value) for (_, detail), value in details if detail.shape.kind == CARD]
        cards += [card for said in self.said for card in said.cards]
        showings = self._showings()
        if question == "sealed" and (texts or phrases or not self.position.asked__.answered >> seat & 1):
            choice += ". All have chosen"  # What follows is the outcome, which is not this seat's secret.
        passage.note(
            " ".join(
                [f"{choice} ({'; '.join(shown)})." if shown else f"{choice}.", *texts, *after, *showings]
            ),
            event="move",
            number=len(self.history) + 1,
            seat=seat + 1,
            move=text,
            details={name: value_json(detail.shape, value, pack) for (name, detail), value in details},
            rolls=list(self.rolls),
            changes=[self._change_json(cell.leaf, old, new) for cell, old, new in values if old != new],
            **({"question": question} if question else {}),
            **({"said": texts} if texts else {}),
            **({"shown": showings} if showings else {}),
            **({"changed": f"Seat {seat + 1}: {'; '.join(phrases)}."} if is_told and phrases else {}),
            **self._new_cards(cards),
        )
        if self.with_views:
            had_chance = self.rolls or any(cell.leaf.shape.kind is Deck for cell in changed)
            self._show(
                self._board(changed) | {"named": self._texts(cards)}, was, None if had_chance else seat
            )
            if piece is not None and piece != NONE:
                passage.pieces[passage.last] = self.pieces[int(piece)]

    def _choice(self, move: int) -> tuple[str, str]:
        """Tell the move that is about to be made, and say what kind of question it answers, if any."""
        who, script = f"Seat {self.seat + 1}", self.game.script
        question = waiting_in(self.position, self.own_pack, script.questions.stops, script.names)
        legal = question.answers if question else self.legal_moves()
        told = partial(choice_text, self.game.moves, legal=legal, pack=self.setup.pack)
        text = told(move)
        if question and question.is_sealed:
            return f"{who}, in secret: {text}", "sealed"
        if not question or script.questions.is_scripted:  # In a script, every move is an answer.
            return f"{who}: {text}", "open" if question else ""
        answers = list(map(told, legal)) if 1 < len(legal) <= _MAX_ANSWERS else []
        offered = f" “{', '.join(answers[:-1])} or {answers[-1]}?”" if answers else ""
        return f"{who} is asked{offered} and answers: {text}", "open"

    def _showings(self) -> list[str]:
        """Tell what the rules have just shown, and to whom."""
        noted, seen = self.state.game.memory.journal, dict[tuple[int, int, int], list[int]]()
        events = noted.events[: noted.count] if self.state.game.memory.is_kept else []
        first = 0
        for place, event in enumerate(events):
            if event.kind == journal.SEEN and event.pile != journal.FACE_UP:
                is_pile = self._hidden[event.pile].shape.kind in PILES
                earlier, value = divmod(event.card, MAX_CARDS) if is_pile else (0, event.card)
                first = first if earlier else place
                seen.setdefault((first, event.pile, event.other), []).append(value)
        audiences = dict[tuple[int, str], int]()
        for (_, pile, audience), values in seen.items():
            shape = self._hidden[pile].shape
            key = pile, value_text(shape, values if shape.kind in PILES else values[0], self.setup.pack)
            audiences[key] = audiences.get(key, 0) | audience
        return [self._showing(self._hidden[pile], what, bits) for (pile, what), bits in audiences.items()]

    def _showing(self, leaf: Leaf, what: str, audience: int) -> str:
        seats = [seat + 1 for seat in range(self.setup.players) if audience >> seat & 1]
        who = f"Seats {listed(seats)} see" if seats[1:] else f"Seat {seats[0]} sees"
        who = "All see" if len(seats) == self.setup.players > 1 else who
        owner = "the" if leaf.seat == NONE else f"seat {leaf.seat + 1}'s"
        place = f"{owner} {self._cell_at[leaf.offset].name}"
        return f"{who} {what} in {place}." if leaf.shape.kind in PILES else f"{who} {place}: {what}."

    def _phrases(self, values: Iterable[tuple[Cell, Any, Any]], seat: int) -> list[str]:
        """Describe each change, with the mover's and the table's first."""
        phrases, of_rivals = [], []
        for cell, old, new in values:
            if not (change := self._change(cell, old, new)):
                continue
            if cell.leaf.seat in (NONE, seat):
                phrases.append(f"{cell.marked(cell.name)} {change}")
            else:
                of_rivals.append(f"seat {cell.leaf.seat + 1}'s {cell.marked(cell.name)} {change}")
        phrases += of_rivals
        if len(phrases) > _MAX_CHANGES:
            phrases[_MAX_CHANGES:] = [f"and {len(phrases) - _MAX_CHANGES} more changes"]
        return phrases

    def _note_seen(self, cells: Iterable[Cell]) -> None:
        for leaf in (cell.leaf for cell in cells if cell.leaf.shape.table):
            value = [] if leaf.shape.kind is Deck else leaf.value_in(self.position)
            self._seen |= {
                (leaf.shape.table, card) for card in (value if isinstance(value, list) else [value])
            }

    def _real(self, cards: Iterable[Card]) -> list[Card]:
        tables = self.setup.pack.tables
        return [(table, card) for table, card in dict.fromkeys(cards) if 0 <= card < len(tables[table])]

    def _texts(self, cards: Iterable[Card]) -> list[dict[str, str]]:
        texts = (self.spectator.card(Shape(CARD, table=table), card) for table, card in self._real(cards))
        return [card for card in texts if card["text"]]

    def _new_cards(self, cards: Sequence[Card]) -> dict[str, Any]:
        """A card's text is given when it is first named. One that has only numbers waits for the end."""
        tables, new = (
            self.setup.pack.tables,
            self._real(card for card in cards if card not in self._explained),
        )
        self._seen.update(new)
        new = [(table, card) for table, card in new if has_text(tables[table][card])]
        self._explained.update(new)
        return {"new_cards": self._texts(new)} if new else {}

    def apply(self, move: int) -> None:
        super().apply(move)
        others = self._real(sorted(self._seen - self._explained)) if self.is_over else []
        tables = {card[0] for card in others if self._texts([card])}
        cards = (
            self.spectator.card(Shape(CARD, table=table), card) for table, card in others if table in tables
        )
        if lines := [f"[{': '.join(filter(None, (card['name'], card['text'])))}]" for card in cards]:
            heading = "The other cards of this game:" if self._explained else "The cards of this game:"
            self.passages[-1].positions.append({"seat": None, "text": "\n".join([heading, *lines])})

    def _ask(self, rule: int, argument: int) -> float | None:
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
        for seat in range(self.setup.players if self.game.functions.winning.has_score else 0):
            score = self._ask(Rule.SCORE, seat)
            board[f"score {seat + 1}"] = "" if score is None else number_text(score)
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
        self.passages.append(ending_of(self.game, self.setup, self.result(), self._ask))
        if self.with_views:
            self._show({"named": []})
