"""Plays as `balanced` does, but favours any card that scores at the end for something that it already has."""

from balance.kit.dinosaur_island import NONE, Move, When, ability_of, count_of


def end_points(game, pack, ability):
    me = game.players[game.seat]
    points = 0
    for number in range(ability.clause_count):
        clause = ability.clauses[number]
        if clause.when == When.AT_END:
            for index in range(clause.effect_count):
                effect = clause.effects[index]
                times = 1 if effect.count == NONE else count_of(game, pack, me, effect.count) // effect.per
                points += effect.amount * times
    return points


def choose(game, pack, moves):
    for move in moves:
        if move.kind == Move.BUY or move.kind == Move.TAKE_RECIPE:
            move.worth += end_points(game, pack, pack.abilities[ability_of(pack, move.deck, move.card)])
