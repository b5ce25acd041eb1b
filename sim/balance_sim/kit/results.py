"""The verb `result`: who has won a finished game, and the reward that each seat's player seeks.

Without `side`, each seat is a side of its own.
"""

import math

from balance_sim.core.kernel import call_rule, kernel
from balance_sim.core.play import Standing
from balance_sim.core.records import copy_record
from balance_sim.kit.records import Components, GameState, Result, State
from balance_sim.kit.running.dispatch import Rule


@kernel
def ask_rule(game: GameState, pack: Components, rule: int, argument: int) -> float:
    return call_rule(pack.rules, game, pack, game, rule, argument)


@kernel
def ranked_score(game: GameState, pack: Components, seat: int) -> float:
    """Return a seat's score, with its sign turned if the lowest wins, so that more is better."""
    score = ask_rule(game, pack, Rule.SCORE.value, seat)
    return 0.0 - score if pack.lowest_wins else score


@kernel
def result(state: State, pack: Components, row: Result) -> None:
    game = state.game
    row.rounds, row.moves, row.is_cut_off = game.kit.last_round, game.kit.moves_made, game.is_cut_off
    for seat in range(pack.players):
        row.scores[seat] = ranked_score(game, pack, seat)
    if pack.is_cooperative:
        _judge_the_table(game, pack, row)
    else:
        _judge_the_sides(game, pack, row)
    for seat in range(pack.players if game.cut_off else 0):
        row.leads[seat] = _lead(row, pack, seat)
    for index in range(pack.deal_count):
        row.dealt[index] = pack.dealable[game.dealt[index]]
    for index in range(pack.figure_count):
        row.figures[index] = ask_rule(game, pack, pack.figure_rules[index], pack.figure_seats[index])


@kernel
def standing(state: State, pack: Components, found: Standing) -> None:
    """A co-op that has no score is followed by its progress."""
    game, is_by_progress = state.game, pack.has_progress and not pack.has_score
    for seat in range(pack.players):
        found.scores[seat] = (
            ask_rule(game, pack, Rule.PROGRESS.value, 0) if is_by_progress else ranked_score(game, pack, seat)
        )
        for part in range(pack.part_count):
            found.parts[part] += ask_rule(game, pack, pack.part_rules[part], seat)
    found.has_chances, game.has_chances = game.has_chances, False
    copy_record(found.chances, game.chances)


@kernel
def _judge_the_table(game: GameState, pack: Components, row: Result) -> None:
    """Give every seat the same result. Any win earns more than any loss, and a near loss more than a rout."""
    has_won, score = ask_rule(game, pack, Rule.HAS_WON.value, 0), 0.0
    for seat in range(pack.players):
        score += row.scores[seat] / pack.players
    row.progress = ask_rule(game, pack, Rule.PROGRESS.value, 0) if pack.has_progress else score
    if has_won:
        reward = (3 + _squashed(score)) / 4 if pack.has_score else 1.0
    else:
        reward = _squashed(row.progress) / 2
    for seat in range(pack.players):
        row.sides[seat], row.seats[seat].win_share, row.rewards[seat] = 0, has_won, reward


@kernel
def _squashed(amount: float) -> float:
    """Map any number to between 0 and 1. The logarithm keeps large ones apart, whatever their unit."""
    size = math.log1p(abs(amount))
    return (1 + math.copysign(size / (1 + size), amount)) / 2


@kernel
def _judge_the_sides(game: GameState, pack: Components, row: Result) -> None:
    players = pack.players
    for seat in range(players):
        row.sides[seat] = int(ask_rule(game, pack, Rule.SIDE.value, seat)) if pack.has_sides else seat
    # Until the winners are known, `rewards` holds each seat's tie-break, or whether it has won.
    rule = Rule.HAS_WON.value if pack.names_winners else Rule.TIE_BREAK.value
    for seat in range(players):
        is_asked = pack.names_winners or pack.has_tie_break
        row.rewards[seat] = ask_rule(game, pack, rule, seat) if is_asked else 0.0
    best, best_tie_break, winners, count = -math.inf, -math.inf, 0, 0
    for seat in range(players):  # The tests are joined with `&`, since nobody could guess who has won.
        rank, tie_break = _rank(row, pack, seat)
        is_better = (rank > best) | (rank == best) & (tie_break > best_tie_break)
        best, best_tie_break = max(best, rank), tie_break if is_better else best_tie_break
        leads = (rank == best) & (tie_break == best_tie_break)
        wins, kept = int(leads & ((rank > 0) | (not pack.names_winners))), int(is_better) - 1
        winners = winners & kept | wins << seat
        count = (count & kept) + wins * int(not pack.has_sides or _is_first_of_side(row, seat))
    for seat in range(players):
        row.seats[seat].win_share = (winners >> seat & 1) / max(1, count)
    for seat in range(players):
        is_for_score = players == 1 and not pack.names_winners
        row.rewards[seat] = row.scores[seat] if is_for_score else _reward(row, pack, seat)


@kernel
def _rank(row: Result, pack: Components, seat: int) -> tuple[float, float]:
    if not pack.has_sides:
        return row.scores[seat], row.rewards[seat]
    noted = _side_average(row, seat, pack.players, False)
    if pack.names_winners:
        return 1.0 if noted > 0 else 0.0, 0.0
    return _side_average(row, seat, pack.players, True), noted


@kernel
def _is_first_of_side(row: Result, seat: int) -> bool:
    for other in range(seat):
        if row.sides[other] == row.sides[seat]:
            return False
    return True


@kernel
def _side_average(row: Result, seat: int, players: int, of_scores: bool) -> float:
    """Return the average over a seat's side, of the scores or else of what `rewards` holds.

    A number that the partners share comes back unrounded, so that sides of different sizes can tie.
    """
    own = row.scores[seat] if of_scores else row.rewards[seat]
    total, count, is_shared = 0.0, 0, True
    for other in range(players):
        if row.sides[other] == row.sides[seat]:
            number = row.scores[other] if of_scores else row.rewards[other]
            total, count, is_shared = total + number, count + 1, is_shared and number == own
    return own if is_shared else total / count


@kernel
def side_score(row: Result, pack: Components, seat: int) -> float:
    """Return the score of a seat's side, of which more is better."""
    is_alone = not (pack.has_sides or pack.is_cooperative)
    return row.scores[seat] if is_alone else _side_average(row, seat, pack.players, True)


@kernel
def best_rival(row: Result, pack: Components, seat: int) -> float:
    """Return the score of the best other side, or 0 if there is no other."""
    best = -math.inf
    for other in range(pack.players):
        if row.sides[other] != row.sides[seat]:
            best = max(best, side_score(row, pack, other))
    return 0.0 if best == -math.inf else best


@kernel
def _lead(row: Result, pack: Components, seat: int) -> float:
    """Return how far a seat's side is ahead of its average rival. With no rival, that is how far it came."""
    total, rivals = 0.0, 0
    for other in range(pack.players):
        if row.sides[other] != row.sides[seat]:
            total, rivals = total + row.scores[other], rivals + 1
    return row.progress if pack.is_cooperative else side_score(row, pack, seat) - total / max(1, rivals)


@kernel
def margin(row: Result, pack: Components, seat: int) -> float:
    """Return the lead of a seat's side, or if scores decide nothing, its wins in per cent."""
    if pack.names_winners:
        return 100 * row.seats[seat].win_share
    return side_score(row, pack, seat) - best_rival(row, pack, seat)


@kernel
def _reward(row: Result, pack: Components, seat: int) -> float:
    """Return a reward from 0 to 1. Half is for the win, and half for the lead, which is the less noisy."""
    own, rival = side_score(row, pack, seat), best_rival(row, pack, seat)
    lead = (own - rival) / (abs(own) + abs(rival) + 1)
    return (row.seats[seat].win_share + (1 + lead) / 2) / 2
