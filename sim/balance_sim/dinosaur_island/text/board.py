"""The table as a spectator sees it, panel by panel, for a replay to draw."""

from collections.abc import Callable
from typing import Any

from balance_sim.dinosaur_island.rules import market
from balance_sim.dinosaur_island.rules.limits import NONE
from balance_sim.dinosaur_island.rules.objectives import progress
from balance_sim.dinosaur_island.rules.state import DISCARDED, OPENING, Phase, Player, State
from balance_sim.dinosaur_island.rules.vocabulary import DECKS, MARKET_DECKS, Deck
from balance_sim.dinosaur_island.text.details import die_details
from balance_sim.dinosaur_island.text.pieces import explain
from balance_sim.dinosaur_island.text.wording import Wording, marked
from balance_sim.passages import Board
from balance_sim.records import new_structure

_FIGURES = ("points", "score_if_ended", "money", "excitement", "seats", "threat", "security", "workers")


class Spectator:
    def __init__(self, state: State, words: Wording, twists: list[Any]) -> None:
        self._state, self._game, self._words, self._pack = state, state.game, words, words.record
        self._twists, self._nobody = twists, new_structure(Player)
        self._texts: dict[int, dict[str, str]] = {}
        self._kept: dict[str, tuple[bytes, Board]] = {}

    def board(self) -> Board:
        game, players = self._game, [self._player(seat) for seat in range(self._pack.players)]
        board = {
            "twists": [self._piece(self._twists[game.twists[index]]) for index in range(game.twist_count)],
            **self._unless_kept(
                "dice", (game.dice, bytes([game.round_number, game.phase, game.held_die + 1])), self._dice
            ),
            "objectives": [self._objective(index, players) for index in range(game.goal_count)],
            **self._unless_kept("cards", (game.decks, game.settings), self._cards),
        }
        for player in players:
            board |= self._unless_kept(str(player.seat), (player,), self._holdings, player)
        return board

    def _unless_kept(
        self, name: str, records: tuple[Any, ...], make: Callable[..., Board], *given: Any
    ) -> Board:
        """Most events change one seat at most."""
        content = b"".join(map(bytes, records))
        if self._kept.get(name, (None,))[0] != content:
            self._kept[name] = content, make(*given)
        return self._kept[name][1]

    def _player(self, seat: int) -> Player:
        """With the work that the rules keep sealed from its rivals."""
        game, state = self._game, self._state
        is_working = game.phase == Phase.WORKERS and game.turn != OPENING
        done = (game.order[(state.first_worker + turn) % self._pack.players] for turn in range(game.turn - 1))
        return state.sealed[seat] if is_working and seat in done else game.players[seat]

    def _piece(self, row: Any) -> dict[str, str]:
        if id(row) not in self._texts:
            self._texts[id(row)] = {
                "name": marked(row),
                "text": explain(row),
                "kind": getattr(row, "kind", ""),
            }
        return self._texts[id(row)]

    def _card(self, deck: int, card: int) -> dict[str, str]:
        return self._piece(self._words.decks[deck][card])

    def _dice(self) -> Board:
        return {
            "dice": [self._die(index) for index in range(self._game.die_count) if self._game.round_number]
        }

    def _die(self, index: int) -> dict[str, Any]:
        game = self._game
        is_held = game.phase != Phase.RESEARCH and index == game.held_die
        return die_details(self._words, game, index) | {
            "claimed": bool(game.dice[index].claimed),
            "held": is_held,
        }

    def _objective(self, index: int, players: list[Player]) -> dict[str, Any]:
        goal = self._game.goals[index]
        needed = int(goal.objective.threshold)
        is_solo_score = bool(self._pack.solo_rounds) and goal.claimed_round > 0
        return {
            "text": self._words.goal(self._game, index),
            "points": int(goal.objective.points),
            "needed": needed,
            "closed": goal.claimed_round > 0 or goal.claimed_round == DISCARDED,
            "claimed": [bool(each.claimed[index]) or is_solo_score for each in players],
            "progress": [min(needed, int(progress(each, goal.objective))) for each in players],
        }

    def _cards(self) -> Board:
        decks, shown = self._game.decks, range(self._pack.rules.face_up_recipes)
        recipes = (
            (deck, decks[deck].showing[place]) for deck in range(MARKET_DECKS, DECKS) for place in shown
        )
        return {
            "market": [
                [self._offer(deck, row) for deck in range(MARKET_DECKS)]
                for row in range(self._pack.row_count)
            ],
            "recipes": [self._card(deck, card) for deck, card in recipes if card != NONE],
        }

    def _offer(self, deck: int, row: int) -> dict[str, Any] | None:
        """At the whole price, for a player with no discount."""
        card, row_price = self._game.decks[deck].showing[row], self._game.settings.row_prices[row]
        if card == NONE:
            return None
        return {
            **self._card(deck, card),
            "price": int(market.price_of(self._pack, self._nobody, deck, card, row_price)),
        }

    def _holdings(self, player: Player) -> Board:
        position, seat = self._words.holdings(self._game, player), player.seat + 1
        tiles = (player.lab[space] for space in range(self._pack.lab_spaces))
        return {
            f"figures {seat}": {name: position[name] for name in _FIGURES},
            f"dna {seat}": [
                (kind, held, position["storage"][kind]) for kind, held in position["dna"].items()
            ],
            f"park {seat}": {
                "exhibits": position["exhibits"],
                "attractions": [
                    self._card(Deck.ATTRACTIONS, player.attractions[place])
                    for place in range(player.attraction_count)
                ],
            },
            f"lab {seat}": [self._card(Deck.LAB_UPGRADES, tile) for tile in tiles if tile != NONE],
            f"specialists {seat}": [
                self._card(Deck.SPECIALISTS, player.specialists[place])
                for place in range(player.specialist_count)
            ],
        }
