"""The table as a spectator sees it, panel by panel, for a replay to draw."""

from collections.abc import Callable
from typing import Any

from balance_sim.core.kernel import is_in
from balance_sim.core.passages import Board
from balance_sim.core.records import copy_record, new_structure
from balance_sim.core.stepping import Stepper
from balance_sim.dinosaur_island.rules import gains, market, scoring
from balance_sim.dinosaur_island.rules.clauses import When
from balance_sim.dinosaur_island.rules.objectives import counts_one_round, progress
from balance_sim.dinosaur_island.rules.state import (
    DISCARDED,
    OPENING,
    Game,
    Goal,
    Phase,
    Player,
    Question,
    State,
)
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, MARKET_DECKS, NONE, Deck, Dna, Family
from balance_sim.dinosaur_island.text.details import die_details
from balance_sim.dinosaur_island.text.pieces import explain
from balance_sim.dinosaur_island.text.wording import Wording, marked
from balance_sim.ruleset import Setup

_FIGURES = ("points", "money", "excitement", "seats", "threat", "security")
_TABLE_PANELS = ("twists", "objectives", "dice", "market", "recipes")
_COLOURS = [kind.name.lower() for kind in Dna]
_WAITS_FOR = {Question.FIRE: Deck.SPECIALISTS, Question.COVER: Deck.LAB_UPGRADES}


class Spectator:
    def __init__(self, state: State, words: Wording, twists: list[Any]) -> None:
        self._state, self._words, self._pack = state, words, words.record
        self._twists, self._nobody, self._unsealed = twists, new_structure(Player), new_structure(Game)
        self._texts: dict[int, dict[str, str]] = {}
        self._drawn_from: dict[object, object] = {}
        self._progress: dict[int, list[int]] = {}  # Each seat has a count for each objective.

    def unsealed(self) -> Game:
        """The game, with the work that the rules keep sealed from a seat's rivals."""
        game = self._state.game
        if game.phase != Phase.WORKERS or game.turn < 2:
            return game
        copy_record(self._unsealed, game)
        for seat in (game.order[place] for place in range(game.turn - 1)):
            copy_record(self._unsealed.players[seat], self._state.sealed[seat])
        return self._unsealed

    def board(self, game: Game) -> Board:
        """The panels that may have changed since the last board."""
        board: Board = {}

        def draw(panels: Callable[..., Board], sources: tuple[Any, ...], *seat: int) -> None:
            content = [source if isinstance(source, int) else bytes(source) for source in sources]
            if self._drawn_from.get((panels, seat)) != content:
                self._drawn_from[panels, seat] = content
                board.update(panels(game, *seat))

        draw(self._twist_cards, (game.twists,))
        draw(self._dice, (game.dice, game.phase, game.held_die, self._is_rolled(game)))
        draw(self._cards, (game.decks, game.settings))
        for seat in range(self._pack.players):
            player = game.players[seat]
            # A clause that scores at the end may count what the rivals hold.
            scored = game.players if is_in(When.AT_END.value, player.whens) else player
            draw(
                self._holdings,
                (scored, game.goals, game.goal_count, game.phase, self._waiting(game, seat)),
                seat,
            )
        if board:
            board["objectives"] = [self._objective(game, index) for index in range(game.goal_count)]
        return board

    def _piece(self, row: Any) -> dict[str, str]:
        if id(row) not in self._texts:
            self._texts[id(row)] = {"name": marked(row), "text": explain(row)}
        return self._texts[id(row)]

    def _card(self, deck: int, card: int) -> dict[str, str]:
        return self._piece(self._words.decks[deck][card])

    def _twist_cards(self, game: Game) -> Board:
        return {
            "twists": [self._piece(self._twists[game.twists[index]]) for index in range(game.twist_count)]
        }

    def _is_rolled(self, game: Game) -> bool:
        """Until this round's roll, the record holds blank dice or the last round's."""
        if game.phase == Phase.RESEARCH:
            return game.turn > self._pack.players
        return game.phase != Phase.SET_UP

    def _dice(self, game: Game) -> Board:
        dice = [
            die_details(self._words, game, index)
            | {"claimed": bool(game.dice[index].claimed), "held": index == game.held_die}
            for index in range(game.die_count if self._is_rolled(game) else 0)
        ]
        return {"dice": dice}

    def _objective(self, game: Game, index: int) -> dict[str, Any]:
        goal, seats = game.goals[index], range(self._pack.players)
        status = "" if goal.claimed_round == 0 else "scored" if self._pack.solo_rounds else "closed"
        return {
            "text": self._words.goal(game, index),
            "points": goal.objective.points,
            "needed": goal.objective.threshold,
            "status": "discarded" if goal.claimed_round == DISCARDED else status,
            "claimed": [game.players[seat].claimed[index] for seat in seats],
            "progress": [self._progress[seat][index] for seat in seats],
        }

    def _progress_of(self, game: Game, player: Player, goal: Goal) -> int:
        objective = goal.objective
        is_scoring_alone = self._pack.solo_rounds and game.phase == Phase.CLEAN_UP and game.turn != OPENING
        if is_scoring_alone and counts_one_round(objective.family):  # The visitors have gone home by now.
            return objective.threshold * goal.met_in_park
        if objective.family == Family.SAFE_ROUND:  # All parks are found safe at once, but claim it in turn.
            return 0
        return min(objective.threshold, progress(player, objective))

    def _cards(self, game: Game) -> Board:
        decks, shown = game.decks, range(self._pack.rules.face_up_recipes)
        recipes = (
            (deck, decks[deck].showing[place]) for deck in range(MARKET_DECKS, DECKS) for place in shown
        )
        return {
            "market": [
                [self._offer(game, deck, row) for deck in range(MARKET_DECKS)]
                for row in range(self._pack.row_count)
            ],
            "recipes": [self._card(deck, card) for deck, card in recipes if card != NONE],
        }

    def _offer(self, game: Game, deck: int, row: int) -> dict[str, Any] | None:
        """A card of the market at its full price, for a player with no discount."""
        card, row_price = game.decks[deck].showing[row], game.settings.row_prices[row]
        if card == NONE:
            return None
        return {
            **self._card(deck, card),
            "price": int(market.price_of(self._pack, self._nobody, deck, card, row_price)),
        }

    def _waiting(self, game: Game, seat: int) -> int:
        """The deck of a card that the seat has bought, and has yet to make room for; or NONE."""
        return _WAITS_FOR.get(Question(game.question), NONE) if seat == game.seat else NONE

    def _holdings(self, game: Game, seat: int) -> Board:
        player, pack = game.players[seat], self._pack
        self._progress[seat] = [
            self._progress_of(game, player, game.goals[index]) for index in range(game.goal_count)
        ]
        tiles = (player.lab[space] for space in range(pack.lab_spaces))
        held: dict[int, list[dict[str, Any]]] = {
            Deck.LAB_UPGRADES: [self._card(Deck.LAB_UPGRADES, tile) for tile in tiles if tile != NONE],
            Deck.SPECIALISTS: [
                self._card(Deck.SPECIALISTS, player.specialists[place])
                for place in range(player.specialist_count)
            ],
        }
        if (deck := self._waiting(game, seat)) != NONE:
            held[deck].append({**self._card(deck, game.card), "is_waiting": True})
        exhibits, visitors = (
            [player.exhibits[index] for index in range(player.exhibit_count)],
            player.visitors,
        )
        panels = {
            "figures": {
                **{name: getattr(player, name) for name in _FIGURES},
                "score": scoring.final_score(game, pack, player),
                "is_final": game.phase == Phase.OVER,
                "workers": gains.workers(pack, player),
            },
            "dna": [(colour, player.dna[kind], player.storage[kind]) for kind, colour in enumerate(_COLOURS)],
            "visitors": {
                "patrons": visitors.patrons,
                "hooligans": visitors.hooligans,
                "eaten": visitors.eaten,
            },
            "park": {
                "exhibits": [
                    self._card(Deck.HERBIVORES, exhibit.recipe)
                    | {"dinosaurs": exhibit.dinosaurs, "paddock": exhibit.paddock}
                    for exhibit in exhibits
                ],
                "attractions": [
                    self._card(Deck.ATTRACTIONS, player.attractions[place])
                    for place in range(player.attraction_count)
                ],
            },
            "lab": held[Deck.LAB_UPGRADES],
            "specialists": held[Deck.SPECIALISTS],
        }
        return {f"{name} {seat + 1}": content for name, content in panels.items()}


def observation(setup: Setup, stepper: Stepper, seat: int) -> dict[str, Any]:
    """In the worker phase, a seat sees its own work, and its rivals' parks as the phase began."""
    state, words, game = stepper.state, Wording(setup, stepper.pack), new_structure(Game)
    copy_record(game, state.game)
    if game.phase == Phase.WORKERS and seat != game.seat:
        # The last seat's work is never sealed, since every other seat has finished by then.
        if game.turn < setup.players:
            copy_record(game.players[game.seat], state.before_work)
        if game.players[seat].place < game.turn - 1:
            copy_record(game.players[seat], state.sealed[seat])
    board = Spectator(state, words, setup.pack.deck("twists")).board(game)
    return {
        "phase": Phase(game.phase).name.lower(),
        "turn_order": [game.order[place] + 1 for place in range(setup.players)],
        **{name: board[name] for name in _TABLE_PANELS},
        "seats": [words.holdings(game, game.players[owner]) for owner in range(setup.players)],
    }
