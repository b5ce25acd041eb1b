"""Turns a chunk of results into the columns that are stored."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from balance_sim.dinosaur_island.pack.packing import deck_rows, goal_rows, goals_kept
from balance_sim.dinosaur_island.pack.validation import BOUGHT_TABLES
from balance_sim.dinosaur_island.rules.scoring import CODES_PER_DECK, purchase_code
from balance_sim.dinosaur_island.rules.vocabulary import DECKS
from balance_sim.ruleset import Columns, Labels, Setup, seat_columns

TABLES = ("games", "seats", "rounds", "claims")
ENDINGS = ("objectives", "round_limit")
_SOLO_ENDINGS = ("last_round",)
_ROUND_TOTALS = ("money", "excitement", "threat", "danger", "security", "eaten")


def labels(setup: Setup) -> dict[str, list[str]]:
    """The values that each column of labels can take.

    Cards with no copies are included, since a run may have been made to see the game without one.
    """
    tables = setup.pack.tables
    return {
        "ending": [*ENDINGS, *_SOLO_ENDINGS],
        "twists": [row.id for row in tables["twists"]],
        "objectives": [row.id for row in tables["solo_cards" if setup.players == 1 else "objectives"]],
        "bought": [row.id for table in BOUGHT_TABLES for row in tables[table]],
    }


def rows(setup: Setup, results: NDArray[Any], first_game: int, _: Collection[str]) -> dict[str, Columns]:
    numbers = np.arange(first_game, first_game + len(results))
    seats = results["seats"][:, : setup.players]
    goals = results["goals"][:, : goals_kept(setup)]
    story = _Story(results, seats)
    objective_ids = [row.id for row in goal_rows(setup)]
    games: Columns = {
        "game": numbers,
        **_outcome(results, seats),
        "lead_changes": story.lead_changes(),
        "comeback": story.comeback(),
        "sudden_end": ((goals["claimed_round"] == results["rounds"][:, None]).sum(axis=1) >= 2)
        & ~results["reached_limit"],
        "twists": _listed(
            results["twists"], results["twist_count"], [t.id for t in setup.pack.deck("twists")]
        ),
        "objectives": _listed(results["goals"]["card"], np.full(len(results), goals.shape[1]), objective_ids),
    }
    claims: Columns = {
        "game": np.repeat(numbers, goals.shape[1]),
        "objective": Labels(goals["card"].ravel(), objective_ids),
        "claimed_round": goals["claimed_round"].ravel(),
        "claimers": goals["claimers"].ravel(),
    }
    return {
        "games": games,
        "seats": {**seat_columns(numbers, seats), "bought": _bought(setup, results)},
        "rounds": story.columns(numbers),
        "claims": claims,
    }


def _outcome(results: NDArray[Any], seats: NDArray[Any]) -> Columns:
    scores, solo = np.sort(seats["score"], axis=1), seats.shape[1] == 1
    return {
        "rounds": results["rounds"].copy(),
        "ending": Labels(results["reached_limit"].astype(np.int8), _SOLO_ENDINGS if solo else ENDINGS),
        "winning_score": scores[:, -1],
        "lowest_score": scores[:, 0],
        **({"bonus": results["solo_bonus"]} if solo else {"margin": scores[:, -1] - scores[:, -2]}),
        "mean_score": scores.mean(axis=1),
        "eaten": seats["eaten"].sum(axis=1),
        "dinosaurs": seats["dinosaurs"].sum(axis=1),
        "decisions": results["decisions"].copy(),
    }


def _listed(codes: NDArray[Any], lengths: NDArray[Any], names: list[str]) -> Labels:
    width = max(1, int(lengths.max()))
    return Labels(codes[..., :width].reshape(-1, width), names or [""], lengths.ravel())


def _bought(setup: Setup, results: NDArray[Any]) -> Labels:
    names = [""] * (DECKS * CODES_PER_DECK)
    for deck, cards in enumerate(deck_rows(setup.pack)):
        for card, row in enumerate(cards):
            names[purchase_code(deck, card)] = row.id
    purchases = results["history"]["purchases"][:, : setup.players]
    return _listed(purchases["cards"], purchases["count"], names)


class _Story:
    """Who led each game after each round."""

    def __init__(self, results: NDArray[Any], seats: NDArray[Any]) -> None:
        self.lengths = results["rounds"]
        self.rounds = results["history"]["rounds"][:, : self.lengths.max()]
        self.played = np.arange(self.rounds.shape[1]) < self.lengths[:, None]
        self.leaders = self.rounds["leaders"].copy()
        self.winners = self.leaders[np.arange(len(results)), self.lengths - 1]
        self.players = seats.shape[1]

    def lead_changes(self) -> NDArray[Any]:
        """The number of rounds in each game after which none of the previous leaders still leads."""
        changed = (self.leaders[:, 1:] & self.leaders[:, :-1] == 0) & self.played[:, 1:]
        return np.asarray(changed.sum(axis=1))

    def comeback(self) -> NDArray[Any]:
        """The share of the win that went to a seat that was last, and not also first, at half-time."""
        half_time = self.rounds[np.arange(len(self.lengths)), np.maximum(1, self.lengths // 2) - 1]
        behind = half_time["trailers"] & ~half_time["leaders"]
        return np.asarray(np.bitwise_count(behind & self.winners) / np.bitwise_count(self.winners))

    def columns(self, numbers: NDArray[Any]) -> Columns:
        leaders, winners = self.leaders[self.played], np.repeat(self.winners, self.lengths)
        joint = np.bitwise_count(leaders).astype(np.int64) * np.bitwise_count(winners)
        return {
            "game": np.repeat(numbers, self.lengths),
            "round": np.nonzero(self.played)[1] + 1,
            "rounds": np.repeat(self.lengths, self.lengths),
            **{f"total_{name}": self.rounds[name][self.played] for name in _ROUND_TOTALS},
            "leader_win_share": np.bitwise_count(leaders & winners) / joint,
        }
