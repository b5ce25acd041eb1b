"""The answers of `plans`: a dominant plan, cards that are too good or dead, and pairs."""

from collections.abc import Sequence

from balance_reports.evidence.gauge import Gauge
from balance_reports.page.prose import counted, first_few, listed, upper_first
from balance_reports.page.report import GameLink, Statement, more_games
from balance_reports.sections.answers import Answer, Outcome
from balance_reports.sections.basis import too_few
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.studies.plans.evidence import PairPlay
from balance_reports.studies.plans.sections import (
    costs_section,
    dead_section,
    pair_name,
    pairs_section,
    plans_sections,
)
from balance_reports.studies.plans.verdicts import Plan, Verdict
from balance_reports.studies.plans.wording import Wording

DOMINANT_PLAN, BROKEN_CARDS = "dominant_plan", "broken_cards"
DEAD_CARDS, COMBINATIONS = "dead_cards", "combinations"
_MAX_NAMED = 4
_DEAD_WEIGHT = (
    1 / 2
)  # A dead card is only wasted, so the flaw is as large as the share of the cards that are.
_NO_CARDS = Statement("The game has no cards to take.")


def answers_of(words: Wording) -> list[Answer]:
    return [dominant_plan(words), broken_cards(words), dead_cards(words), combinations(words)]


def dominant_plan(words: Wording) -> Answer:
    verdicts = words.verdicts
    verdict, statement, advice = _on_dominance(words)
    stake, keys = verdicts.stake, verdicts.dominant
    gauges = {
        name: Gauge(
            label=f"Lost without {words.names[name]}",
            figure=ban.cost,
            fine=(-stake, verdicts.dominant_cost),
            worst=(-stake, stake),
        )
        for name, ban in verdicts.candidates.items()
        if name in verdicts.settled or ban.cost.high <= verdicts.dominant_cost
    }
    sort = verdicts.sorts[keys[0]] if keys else verdicts.evidence.elements[0].sort
    members = {
        element.id: element.members for element in verdicts.evidence.elements if element.sort != "move"
    }
    return Answer(
        DOMINANT_PLAN,
        verdict,
        statement,
        advice,
        gauges,
        [costs_section(words, sort), *plans_sections(words)],
        _games_of_plans(words),
        [card for name in keys for card in members.get(name, ())],
    )


def _on_dominance(words: Wording) -> tuple[Outcome, Statement, Statement]:
    verdicts, seat = words.verdicts, words.seat
    evidence = verdicts.evidence
    if (seeds := evidence.usual.result.count) < FEW_GAMES:
        return "undecided", too_few(seeds, "whether there is a dominant plan"), more_games("Play more games.")
    if keys := verdicts.dominant:
        return "problem", _dominance(words), _against_dominance(words, keys[0])
    if verdicts.stake <= verdicts.dominant_cost:
        sentence = "These players win too seldom to tell one plan from another."
        return "undecided", Statement(sentence), Statement("Ask again at an easier setting.")
    if not verdicts.choices_matter:
        return _without_skill(words, "plan", "dominate")
    if doubtful := verdicts.may_dominate:
        name = doubtful[0]
        ban = verdicts.bans[name]
        sentence = f"A plan that rests on {words.names[name]} may dominate{_least_spared(words, name)}."
        statement = Statement(sentence, words.without(name))
        if ban.is_adapted:
            return "undecided", statement, more_games("Play more games, with players who train for longer.")
        statement = statement.plus(f"{upper_first(seat)} that had adapted might lose less.")
        if evidence.can_adapt:
            return "undecided", statement, Statement("Give the players more time to train, and ask again.")
        return "undecided", statement, Statement(f"Have people try to win without {words.names[name]}.")
    viable = [plan for plan in verdicts.plans if verdicts.is_viable(plan)]
    if len(viable) > 1:
        titles = listed(map(words.title, viable))
        sentence = f"No plan dominates: {titles} do about as well as each other."
        if any(plan.play.cost.low > verdicts.margin for plan in viable if not plan.is_usual):
            sentence = f"No plan dominates: {titles} can {'both' if len(viable) == 2 else 'all'} win."
        return "fine", Statement(sentence), Statement()
    needed = [
        name for name in verdicts.settled if verdicts.verdict(name) in (Verdict.TOO_GOOD, Verdict.MATTERS)
    ]
    needed = [name for name in needed if verdicts.sorts[name] == "card"] or needed
    if not needed:
        return "fine", Statement("No plan dominates."), Statement()
    sentence = f"No plan dominates; what {seat} misses most is {words.names[needed[0]]}"
    beside = ", staples aside" if verdicts.staples else ""
    return "fine", Statement(f"{sentence}{beside}.", words.without(needed[0])), Statement()


def _least_spared(words: Wording, name: str) -> str:
    """The end of a sentence, for a card whose ban would be the costliest but for the staples'."""
    verdicts = words.verdicts
    if name != verdicts.most_missed or not set(verdicts.staples) & set(verdicts.cards):
        return ""
    return f": staples aside, it is the card that {words.seat} can least do without"


def _dominance(words: Wording) -> Statement:
    verdicts = words.verdicts
    first, *others = keys = verdicts.dominant
    sentence = f"One plan dominates, and it rests on {words.names[first]}{_least_spared(words, first)}."
    statement = Statement(sentence, words.without(first))
    if others:
        statement = statement.plus(f"It needs {words.listed(others)} too.")
    statement = statement.plus(f"Strong players {words.description(verdicts.usual_plan)}.")
    return statement.plus(words.card_texts(keys))


def _against_dominance(words: Wording, name: str) -> Statement:
    others = first_few([words.names[other] for other in words.verdicts.substitutes(name)[:2]], 2)
    return Statement(
        f"Weaken {words.names[name]}, or strengthen {others}.",
        f"That is what {words.seat} turns to instead, and it is not enough.",
    )


def told_plan(words: Wording, plan: Plan) -> str:
    """Sentences on what a plan's players take, and how it fares."""
    text = f"In {words.title(plan)}, players {words.description(plan)}."
    return (
        f"{text} That is how they play when free." if plan.is_usual else f"{text} It {words.standing(plan)}."
    )


def _games_of_plans(words: Wording) -> dict[str, GameLink]:
    plans = words.verdicts.plans
    links = {
        f"Seat 1 wins by {words.title(plan)}": words.win_by(plan.play, words.keys(plan)) for plan in plans
    }
    return {why: link for why, link in links.items() if link}


def broken_cards(words: Wording) -> Answer:
    verdicts = words.verdicts
    if not verdicts.cards:
        return Answer(BROKEN_CARDS, "not applicable", _NO_CARDS)
    verdict, statement, advice = _on_broken(words)
    stake, found = verdicts.stake, verdicts.too_good
    gauges = {
        name: Gauge(
            label=f"Lost without {words.names[name]}",
            figure=ban.cost,
            fine=(-stake, verdicts.too_good_from(name)),
            worst=(-stake, stake),
        )
        for name, ban in verdicts.settled.items()
        if name in found or (name in verdicts.comparable and ban.cost.low <= verdicts.too_good_from(name))
    }
    links = {
        f"Seat 1 wins with {words.names[name]}": words.win_by(verdicts.evidence.usual, [name])
        for name in found[:1]
    }
    games = {why: link for why, link in links.items() if link}
    return Answer(
        BROKEN_CARDS, verdict, statement, advice, gauges, [costs_section(words, "card")], games, found
    )


def _on_broken(words: Wording) -> tuple[Outcome, Statement, Statement]:
    verdicts = words.verdicts
    if (seeds := verdicts.evidence.usual.result.count) < FEW_GAMES:
        return "undecided", too_few(seeds, "whether any card is too good"), more_games("Play more games.")
    if found := verdicts.too_good:
        first = found[0]
        each = words.amount(verdicts.bans[first].cost.times(1 / verdicts.usual.times(first)))
        statement = Statement(f"{words.are(found)} too good.", words.without(first))
        statement = statement.plus(
            f"That is about {each} each time it is taken, over twice the average card."
        )
        advice = Statement(f"Weaken {words.names[first]}, or make it harder to get.")
        return "problem", statement.plus(words.card_texts(found[:_MAX_NAMED])), advice
    if not verdicts.choices_matter:
        return _without_skill(words, "card", "be too good")
    if doubtful := verdicts.may_be_too_good:
        detail = f"{_some(words, doubtful)} could not be judged either way."
        statement = Statement("No card is shown to be too good.", detail)
        return "undecided", statement, more_games("Play more games.")
    return "fine", Statement("No card is too good."), Statement()


def dead_cards(words: Wording) -> Answer:
    verdicts = words.verdicts
    if not verdicts.cards:
        return Answer(DEAD_CARDS, "not applicable", _NO_CARDS)
    dead = [name for name in verdicts.dead if name in verdicts.cards]
    verdict, statement, advice = _on_dead(words, dead)
    gauges = {
        name: Gauge(
            label=f"Lost by taking {words.names[name]}",
            figure=verdicts.loss_by(name),
            fine=(-verdicts.stake, verdicts.dead_from),
            worst=(-verdicts.stake, verdicts.stake),
            weight=_DEAD_WEIGHT * max(1, len(dead)) / len(verdicts.cards),
        )
        for name in verdicts.seldom_wanted
        if name in dead or verdicts.loss_by(name).low <= verdicts.dead_from
    }
    sections = [dead_section(words)] if verdicts.seldom_wanted else []
    games = {
        f"Seat 1 has to take {words.names[name]}": GameLink(play.profile.use(name).taken_in, play.scenario)
        for name in dead[:1]
        if (play := verdicts.requirements[name]).profile.use(name).taken_in
    }
    return Answer(DEAD_CARDS, verdict, statement, advice, gauges, sections, games, dead)


def _on_dead(words: Wording, dead: Sequence[str]) -> tuple[Outcome, Statement, Statement]:
    verdicts = words.verdicts
    if (seeds := verdicts.evidence.usual.result.count) < FEW_GAMES:
        return "undecided", too_few(seeds, "whether any card is dead"), more_games("Play more games.")
    if dead:
        statement = Statement(f"{words.are(dead)} dead.", words.forced(dead[0]))
        advice = Statement(
            f"Give players a reason to take {words.names[dead[0]]}, or cut it.",
            "A card that is only meant as a penalty, or for a starting hand, can stay as it is.",
        )
        return "problem", statement.plus(words.card_texts(dead[:_MAX_NAMED])), advice
    if not verdicts.choices_matter:
        return _without_skill(words, "card", "be dead")
    if doubtful := verdicts.may_be_dead:
        detail = f"{_some(words, doubtful)} could not be judged either way."
        return "undecided", Statement("No card is shown to be dead.", detail), more_games("Play more games.")
    return "fine", Statement("No card is dead."), Statement()


def _without_skill(words: Wording, what: str, does: str) -> tuple[Outcome, Statement, Statement]:
    """The answer where the players are not shown to beat random moves, so that their choices prove little."""
    if words.verdicts.is_luck:
        sentence = f"No {what} is shown to {does}, and choices make little difference."
        return "fine", Statement(sentence, "Random moves do about as well as the players' own."), Statement()
    sentence = f"No {what} is shown to {does}, but nor are these players shown to beat random moves."
    return "undecided", Statement(sentence), more_games("Play more games, with stronger players.")


def _some(words: Wording, ids: Sequence[str]) -> str:
    return first_few([words.names[name] for name in ids], _MAX_NAMED)


def combinations(words: Wording) -> Answer:
    verdicts = words.verdicts
    evidence, stake = verdicts.evidence, verdicts.stake
    if sum(sort == "card" and name not in verdicts.staples for name, sort in verdicts.sorts.items()) < 2:
        return Answer(COMBINATIONS, "not applicable", Statement("The game has no two cards to combine."))
    verdict, statement, advice = _on_pairs(words, verdicts.pairs)
    gauges = {
        "+".join(pair.ids): Gauge(
            label=f"Extra for {pair_name(words, pair)}",
            figure=pair.interaction,
            fine=(-2 * stake, verdicts.pair_from(pair)),
            worst=(-2 * stake, stake),
        )
        for pair in evidence.pairs
        if pair in verdicts.pairs or pair.interaction.low <= verdicts.pair_from(pair)
    }
    games = {
        f"Seat 1 wins with {words.listed(pair.ids)}": GameLink(pair.won_in, pair.scenario)
        for pair in verdicts.pairs[:1]
        if pair.won_in
    }
    sections = [pairs_section(words, statement.sentence.rstrip("."))] if evidence.pairs else []
    blames = [name for pair in verdicts.pairs for name in pair.ids]
    return Answer(COMBINATIONS, verdict, statement, advice, gauges, sections, games, blames)


def _on_pairs(words: Wording, pairs: Sequence[PairPlay]) -> tuple[Outcome, Statement, Statement]:
    verdicts = words.verdicts
    if (seeds := verdicts.evidence.usual.result.count) < FEW_GAMES:
        return "undecided", too_few(seeds, "whether any cards make a pair"), more_games("Play more games.")
    if pairs:
        first, *others = pairs
        statement = Statement(
            f"{words.are(first.ids)} worth far more together than apart.", words.pair(first)
        )
        if others:
            statement = statement.plus(f"So are {listed(pair_name(words, pair) for pair in others)}.")
        advice = Statement(
            f"Decide whether you meant {words.listed(first.ids)} to work so well together.",
            "If not, limit what one does for the other. A higher price would also hurt each card by itself.",
        )
        return "problem", statement.plus(words.card_texts(first.ids)), advice
    if doubtful := [pair for pair in verdicts.evidence.pairs if not verdicts.is_no_pair(pair)]:
        detail = f"{pair_name(words, doubtful[0])} could not be judged either way."
        sentence = "No two cards are shown to be worth far more together."
        return "undecided", Statement(sentence, detail), more_games("Play more games.")
    count = len(verdicts.evidence.pairs)
    detail = f"The {counted(count, 'pair')} that looked likeliest proved ordinary." if count else ""
    return "fine", Statement("No two cards were found to be worth far more together.", detail), Statement()
