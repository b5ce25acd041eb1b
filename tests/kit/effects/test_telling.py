"""What a replay says of cards' effects."""

import numpy as np

from balance.tools.game import STARTERS
from balance_sim.kit.watched import WatchedStepper
from balance_sim.kit.wording import move_text
from tests.kit.games import table


def said_after_a_gust(card):
    scenario = table(STARTERS / "duel/game.py", plain=True, factions="ox,tiger")
    stepper = WatchedStepper(scenario.game.definition, scenario.setup)
    stepper.set_up(np.uint64(1))
    ids, player = [row.id for row in scenario.pack.tables["cards"]], stepper.position.players[0]
    player.wind = 5
    for name in ("gust", card):
        player.hand.add(ids.index(name))
    stepper.begin()
    for name in ("play gust", f"repeat {card.replace('_', ' ')}"):
        texts = {move_text(stepper.game.moves, move, scenario.pack): move for move in stepper.legal_moves()}
        stepper.apply(next(move for text, move in texts.items() if text.lower() == name))
    return [said.text for said in stepper.said]


def test_a_card_that_is_played_twice_is_told_twice_unless_its_words_are_only_counted():
    assert said_after_a_gust("splice") == ["Splice, for seat 1: Gain 3 line."] * 2
    assert said_after_a_gust("glass_line") == []
