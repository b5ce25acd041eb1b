"""Judges the evidence of `plans`: each card, move and pair, the distinct plans, and whether one dominates.

Every threshold is a part of the stake, which is what a free seat wins, and is never less than the margin.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import combinations
from typing import TypeVar

import numpy as np

from balance_reports.evidence.contest import Contest
from balance_reports.evidence.restrictions import Profile, RestrictedPlay
from balance_reports.stats.estimates import FEW_GAMES, Estimate
from balance_reports.stats.verdicts import holm
from balance_reports.studies.plans.evidence import PairPlay, PlansEvidence, Stage

Key = TypeVar("Key")

# These are parts of the stake. From a win share of 50%, they are 17, 10 and 5 points.
_DOMINANT, _LARGE, _CLEAR = 1 / 3, 1 / 5, 1 / 10
HABIT = 2 / 3  # A seat that chooses something in this share of its games makes a habit of it.
SELDOM, _NEVER = 1 / 4, 1 / 20  # These are shares of the games in which it had the chance.
_RARE = 0.02  # What a seat can choose in fewer of its games than this cannot be judged by them.
# A card is the game's goal if nearly every seat takes it, but only after this part of the rounds.
_NEARLY_ALL, _LATE, _MIN_ROUNDS = 0.9, 1 / 3, 5
_NOTHING = 1 / 20  # A seat that keeps no more than this part of its score, or of its cards, has none.
# A plan takes something up if it chooses it this many times as often as usual, and this much more besides.
_MORE, _MORE_BESIDES = 1.3, 0.25
_LESS, _OFTEN = 0.4, 0.5  # It gives up what usually comes so often a game, if it keeps that part at most.
_REPLACED = 1 / 4  # Substitutes make up at least this part of what was barred.
_MAIN_MOVE = 1 / 5  # A kind of move is a plan only if it is at least this share of the decisions.
_FAR_MORE = 1 / 2  # Where a pair meets, it is worth at least this much more than its two cards add up to.
_TOO_GOOD = 2  # A card that is too good is worth this many times the average of the others that are taken.
_MANY = 2  # A seat takes a common card at least this many times in a game.
_MAX_PLANS = 5


class Verdict(StrEnum):
    DOMINANT = "dominant"
    TOO_GOOD = "too good"
    STAPLE = "staple"
    MATTERS = "matters"
    OPTIONAL = "optional"
    DEAD = "dead"
    NOT_USED = "not used"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Plan:
    """A way of playing: that of a free seat, or one that a restriction brought out."""

    play: RestrictedPlay
    barred: str = ""
    required: str = ""
    # These are the ids of what it chooses far more often than a free seat does, and far less.
    takes_up: Sequence[str] = ()
    gives_up: Sequence[str] = ()

    @property
    def is_usual(self) -> bool:
        return not (self.barred or self.required)

    def has_more_than(self, other: "Plan") -> bool:
        mine, theirs = self.play.profile, other.play.profile
        return any(theirs.times(name) <= _LESS * mine.times(name) for name in self.takes_up)


def surely_above(figures: Mapping[Key, tuple[Estimate, float]]) -> list[Key]:
    """The keys of the estimates that lie above their thresholds, after Holm's correction."""
    p_values = [
        figure.shifted(-least, "change").p_value if figure.low > least else 1.0
        for figure, least in figures.values()
    ]
    return [key for key, stands in zip(figures, holm(p_values), strict=True) if stands]


@dataclass(frozen=True)
class Verdicts:
    evidence: PlansEvidence
    contest: Contest
    margin_share: float

    @property
    def usual(self) -> Profile:
        return self.evidence.usual.profile

    @property
    def usual_plan(self) -> Plan:
        return Plan(self.evidence.usual)

    @cached_property
    def sorts(self) -> dict[str, str]:
        return {element.id: element.sort for element in self.evidence.elements}

    @cached_property
    def cards(self) -> list[str]:
        return [name for name, sort in self.sorts.items() if sort == "card"]

    @cached_property
    def bans(self) -> dict[str, RestrictedPlay]:
        """Each ban's play on fresh seeds, or failing that in the screening. The costliest comes first."""
        latest = self.evidence.screened.bans | self.evidence.confirmed.bans
        return dict(sorted(latest.items(), key=lambda item: -item[1].loss.average))

    @cached_property
    def requirements(self) -> dict[str, RestrictedPlay]:
        return self.evidence.screened.requirements | self.evidence.confirmed.requirements

    @cached_property
    def settled(self) -> dict[str, RestrictedPlay]:
        """The bans on fresh seeds, and with a seat that has adapted unless none can."""
        evidence = self.evidence
        return {
            name: ban
            for name, ban in self.bans.items()
            if name in evidence.confirmed.bans and (ban.is_adapted or not evidence.can_adapt)
        }

    @cached_property
    def stake(self) -> float:
        """A free seat's wins. For a score it is a standard deviation, or half the average if that is more."""
        usual = self.evidence.usual
        if usual.is_share:
            return usual.result.average
        return max(math.sqrt(usual.result.variance), abs(usual.result.average) / 2) or 1.0

    @property
    def margin(self) -> float:
        return self.margin_share * (1 if self.evidence.usual.is_share else 2 * self.stake)

    def _part(self, part: float) -> float:
        return max(self.margin, part * self.stake)

    @property
    def dominant_cost(self) -> float:
        return self._part(_DOMINANT)

    @property
    def large_cost(self) -> float:
        return self._part(_LARGE)

    @property
    def choices_matter(self) -> bool:
        return self.evidence.at_random.cost.low > self.margin

    @property
    def is_luck(self) -> bool:
        """Whether random moves surely do nearly as well as the players' own."""
        is_winnable = self.stake > self._part(_CLEAR)
        return (
            is_winnable and not self.choices_matter and self.evidence.at_random.cost.high < self._part(_CLEAR)
        )

    def uptake(self, name: str) -> float:
        """The share of the games in which a free seat chooses it, out of those in which it can."""
        chances = self.requirements[name].profile.share(name) if name in self.requirements else 1
        return self.usual.share(name) / (max(chances, self.usual.share(name)) or 1)

    def is_unused(self, name: str) -> bool:
        is_known = name in self.requirements or not self.usual.share(name)
        return is_known and self.uptake(name) < _NEVER

    def _is_spare(self, name: str) -> bool:
        return (
            self.bans[name].cost.value < self.large_cost if name in self.bans else not self.usual.share(name)
        )

    def substitutes(self, name: str) -> list[str]:
        """What a seat turns to without it: things of the same sort, which a free seat could do without."""
        profile, usual = self.bans[name].profile, self.usual
        rises = {
            other: profile.times(other) - usual.times(other)
            for other, sort in self.sorts.items()
            if sort == self.sorts[name] and profile.times(other) > _MORE * usual.times(other)
            if other != name and self._is_spare(other)
        }
        is_enough = sum(rises.values()) >= _REPLACED * usual.times(name)
        return sorted(rises, key=lambda other: -rises[other]) if is_enough else []

    @cached_property
    def necessary(self) -> list[str]:
        """What the rules leave no way around, however well a seat adapts."""
        evidence = self.evidence
        found = [
            name
            for name, ban in self.bans.items()
            if self.usual.share(name) >= HABIT and ban.cost.low > self.large_cost
            if self._is_goal(name) or self._is_only_source(name)
        ]
        cards = {card for element in evidence.elements if element.id in found for card in element.members}
        decks = (element for element in evidence.elements if element.sort == "deck")
        return [
            *found,
            *evidence.unfinished,
            *(deck.id for deck in decks if cards.intersection(deck.members)),
        ]

    def _is_goal(self, name: str) -> bool:
        """A plan is chosen early. What everyone builds up to is what the plans are for."""
        usual = self.usual
        rounds = usual.rounds / usual.games
        is_late = rounds >= _MIN_ROUNDS and usual.first_round(name) - 1 > _LATE * rounds
        return self.sorts[name] == "card" and usual.share(name) >= _NEARLY_ALL and is_late

    def _is_only_source(self, name: str) -> bool:
        """Whether a seat without it gets no cards, scores nothing, or can never meet the terms for a win."""
        ban, usual, contest = self.bans[name], self.usual, self.contest
        kept, usually = (sum(map(own.times, self.cards)) for own in (ban.profile, usual))
        if self.sorts[name] == "move" and kept < _NOTHING * usually:
            return True
        # A seat that has yet to adapt may simply not know another way.
        if name not in self.settled:
            return False
        if contest.is_cooperative or not contest.has_score:
            return ban.result.average < _NOTHING**2 * self.stake
        score, usual_score = (own.score / own.games for own in (ban.profile, usual))
        return not contest.lowest_wins and usual_score > 0 and score < _NOTHING * usual_score

    def _worth(self, name: str) -> float:
        """What its ban costs for each time that a free seat chooses it."""
        return self.bans[name].cost.value / self.usual.times(name)

    def _average_worth(self, cards: Sequence[str]) -> float:
        lost = sum(self.bans[name].cost.value for name in cards)
        return lost / (sum(map(self.usual.times, cards)) or 1)

    @cached_property
    def common(self) -> list[str]:
        """The cards that every plan takes many of, such as money, and that are each of ordinary worth.

        A seat that must do without a card which is worth more still takes them, so they set no plan apart.
        """
        usual, cards = self.usual, [name for name in self.bans if name in self.cards]
        costly = [
            name
            for name, ban in self.settled.items()
            if name in cards and name not in self.necessary
            if usual.share(name) >= HABIT and ban.cost.value > self.large_cost
        ]
        return [
            name
            for name in costly
            if usual.share(name) >= _NEARLY_ALL and usual.times(name) >= _MANY
            if self._worth(name) < _TOO_GOOD * self._average_worth([own for own in cards if own != name])
            if any(
                self._worth(other) > self._worth(name)
                and self.bans[other].profile.times(name) > _LESS * usual.times(name)
                for other in costly
            )
        ]

    def _may_be_a_plan(self, name: str) -> bool:
        usual = self.usual
        if self.sorts[name] == "move" and self._is_one_of_several(name):
            return False
        return usual.share(name) >= HABIT and name not in (*self.necessary, *self.common)

    def _is_one_of_several(self, move: str) -> bool:
        """Whether good play mixes a kind of move with others, as it does walking with acting."""
        usual = self.usual
        has_partner = any(
            self.sorts[name] == "move" and usual.share(name) >= HABIT and ban.cost.low > self.large_cost
            for name, ban in self.bans.items()
            if name not in (move, *self.necessary)
        )
        return usual.use(move).times < (HABIT if has_partner else _MAIN_MOVE) * usual.decisions

    @cached_property
    def candidates(self) -> dict[str, RestrictedPlay]:
        """The bans of habits that could be a plan, unless nothing was found to take their place."""
        habits = filter(self._may_be_a_plan, self.bans)
        found = [name for name in habits if name not in self.settled or self.substitutes(name)]
        # What is worth most each time that it is chosen is the heart of a plan, and the rest only serves it.
        found.sort(key=lambda name: -self._worth(name))
        return {name: self.bans[name] for name in found}

    @cached_property
    def dominant(self) -> list[str]:
        """What the dominant plan rests on: the game offers another way, and a seat that takes it loses."""
        adapted = {name: ban for name, ban in self.candidates.items() if ban.is_adapted}
        return surely_above({name: (ban.cost, self.dominant_cost) for name, ban in adapted.items()})

    @property
    def may_dominate(self) -> list[str]:
        return [name for name, ban in self.candidates.items() if ban.cost.high > self.dominant_cost]

    @cached_property
    def staples(self) -> list[str]:
        """What is necessary or common, and the decks and moves whose large loss nothing makes up for."""
        irreplaceable = (
            name
            for name, ban in self.settled.items()
            if self.sorts[name] != "card" and ban.cost.low > self.large_cost and name not in self.candidates
            if self.usual.share(name) >= HABIT
        )
        return list(dict.fromkeys([*self.necessary, *self.common, *irreplaceable]))

    @cached_property
    def comparable(self) -> list[str]:
        """The cards whose worths can be set against each other.

        A card that owes most of its worth to a pair is judged with that pair instead.
        """
        paired = [
            name
            for pair in self.pairs
            for name, alone in zip(pair.ids, pair.worths_when_together, strict=True)
            if alone < pair.interaction.value
        ]
        taken = (name for name in self.bans if name in self.cards and self.usual.share(name) >= _RARE)
        return [name for name in taken if name not in (*self.staples, *paired)]

    def too_good_from(self, name: str) -> float:
        """The cost of a ban at which a card is worth much each time it is taken, and far more than others."""
        average = self._average_worth([other for other in (*self.comparable, *self.common) if other != name])
        return max(self.margin, self.usual.times(name) * max(self.large_cost, _TOO_GOOD * average))

    @cached_property
    def too_good(self) -> list[str]:
        cards = {name: ban for name, ban in self.settled.items() if name in self.comparable}
        return surely_above({name: (ban.cost, self.too_good_from(name)) for name, ban in cards.items()})

    @property
    def may_be_too_good(self) -> list[str]:
        untested = [name for name in self.untested if name in self.cards and self.usual.share(name)]
        return [
            name for name in self.comparable if self.bans[name].cost.high > self.too_good_from(name)
        ] + untested

    @property
    def most_missed(self) -> str:
        """The card whose confirmed ban costs most, staples aside."""
        return next((name for name in self.settled if name in self.cards and name not in self.staples), "")

    def loss_by(self, name: str) -> Estimate:
        """What a requirement costs in the games in which the seat has the chance to meet it."""
        forced = self.requirements[name]
        return forced.cost.times(1 / forced.profile.share(name))

    @cached_property
    def _offered(self) -> list[str]:
        """The cards and moves that were required, and that the seat then had enough chances to choose."""
        met = (name for name, forced in self.requirements.items() if forced.profile.share(name) >= _RARE)
        return [name for name in met if self.sorts[name] != "deck"]

    @cached_property
    def dead_from(self) -> float:
        """The loss at which a requirement clearly costs more than that of something which players want.

        Any requirement costs the better choice that it displaces, which is no fault of what is required.
        """
        wanted = [self.loss_by(name).value for name in self._offered if self.uptake(name) >= SELDOM]
        return _CLEAR * self.stake + max(0.0, float(np.median(wanted or [0])))

    def _is_seldom_wanted(self, name: str) -> bool:
        """Even a useless card is often taken as a last resort, so it need only be mostly passed over."""
        return name in self._offered and self.uptake(name) < 1 / 2

    @cached_property
    def seldom_wanted(self) -> list[str]:
        """The cards that a free seat passes over in most of the games in which it could take them."""
        return [name for name in self.requirements if name in self.cards and self._is_seldom_wanted(name)]

    @property
    def may_be_dead(self) -> list[str]:
        untested = [name for name in self.untested if name in self.cards and self.usual.share(name) < SELDOM]
        return [
            name
            for name in self.seldom_wanted
            if self.loss_by(name).high > self.dead_from and name not in self._matter
        ] + untested

    def _is_missed(self, name: str) -> bool:
        """Whether its ban may matter, or surely costs much in the few games in which it would be chosen."""
        cost = self.bans[name].cost
        return cost.high >= self.margin or cost.low > _CLEAR * self.stake * self.usual.times(name)

    def dead_in(self, stage: Stage) -> list[str]:
        """The cards and moves that a seat seldom wants, never needs, and loses by. The worst comes first."""
        losses = {
            name: (self.loss_by(name), self.dead_from)
            for name in stage.requirements
            if self._is_seldom_wanted(name)
            if self.is_unused(name) or (name in self.bans and not self._is_missed(name))
        }
        return sorted(surely_above(losses), key=lambda name: -losses[name][0].value)

    @cached_property
    def dead(self) -> list[str]:
        return self.dead_in(self.evidence.confirmed) if self.stake else []

    @cached_property
    def _matter(self) -> list[str]:
        return surely_above({name: (ban.cost, self.margin) for name, ban in self.settled.items()})

    @cached_property
    def untested(self) -> list[str]:
        """What a small study had no games for."""
        return [name for name in self.sorts if name not in (*self.bans, *self.evidence.unfinished)]

    def verdict(self, name: str) -> Verdict:
        if self.evidence.usual.result.count < FEW_GAMES:
            return Verdict.UNDECIDED
        for verdict, names in (
            (Verdict.DOMINANT, self.dominant),
            (Verdict.STAPLE, self.staples),
            (Verdict.TOO_GOOD, self.too_good),
            (Verdict.DEAD, self.dead),
            (Verdict.MATTERS, self._matter),
        ):
            if name in names:
                return verdict
        if self.is_unused(name):
            return Verdict.NOT_USED
        is_optional = name in self.bans and self.bans[name].cost.high < self.margin
        return Verdict.OPTIONAL if is_optional else Verdict.UNDECIDED

    def pair_from(self, pair: PairPlay) -> float:
        """The interaction at which two cards are worth far more together."""
        return max(_LARGE * self.stake * pair.together.average, _FAR_MORE * sum(pair.worths_when_together))

    def pairs_among(self, pairs: Sequence[PairPlay]) -> list[PairPlay]:
        """Those that are surely worth far more together, and better than either card alone or neither."""
        figures = {
            place: (pair.interaction, self.pair_from(pair))
            for place, pair in enumerate(pairs)
            if pair.together.total >= FEW_GAMES / 2
            if all(gain.low > 0 for gain in pair.gains)
        }
        return sorted(
            (pairs[place] for place in surely_above(figures)), key=lambda own: -own.interaction.value
        )

    @cached_property
    def pairs(self) -> list[PairPlay]:
        return self.pairs_among(self.evidence.pairs)

    def is_no_pair(self, pair: PairPlay) -> bool:
        return pair.interaction.high < max(self.pair_from(pair), self.margin)

    def _departure(self, play: RestrictedPlay, barred: str = "", required: str = "") -> Plan | None:
        """The plan of a restricted seat, if it gives something up and takes up another thing of that sort."""
        profile, usual = play.profile, self.usual
        gives_up = [
            name
            for name in self.sorts
            if usual.times(name) >= _OFTEN and profile.times(name) <= _LESS * usual.times(name)
        ]
        takes_up = [
            name
            for name, sort in self.sorts.items()
            if profile.share(name) >= SELDOM
            and profile.times(name) >= _MORE * usual.times(name) + _MORE_BESIDES
            if self._is_spare(name) and any(self.sorts[other] == sort for other in gives_up)
        ]
        if not takes_up or barred in self.staples or any(name in self.necessary for name in gives_up):
            return None
        takes_up.sort(key=lambda name: (self.sorts[name] != "card", usual.times(name) - profile.times(name)))
        return Plan(play, barred, required, takes_up, gives_up)

    def plans_in(self, stage: Stage) -> list[Plan]:
        """The distinct plans. A free seat's is the first, unless it is only a mix of the others."""
        if not self.choices_matter:
            return []
        found = [self._departure(play, barred=name) for name, play in stage.bans.items()]
        found += [self._departure(play, required=name) for name, play in stage.requirements.items()]

        def rank(plan: Plan) -> tuple[bool, bool, float]:
            is_mix = max(map(plan.play.profile.share, plan.takes_up)) < HABIT
            return plan.barred not in self.dominant[:1], is_mix, plan.play.cost.value

        plans: list[Plan] = []
        for plan in sorted(filter(None, found), key=rank):
            if all(plan.has_more_than(other) and other.has_more_than(plan) for other in plans):
                plans.append(plan)
        plans.sort(key=lambda plan: plan.play.cost.value)
        usual = [] if self._is_mix_of(plans) else [self.usual_plan]
        return [*usual, *plans][:_MAX_PLANS]

    def _is_mix_of(self, plans: Sequence[Plan]) -> bool:
        for one, other in combinations(filter(self.is_viable, plans), 2):
            swapped = [
                set(first.takes_up) & set(last.gives_up) for first, last in ((one, other), (other, one))
            ]
            if all(swapped) and any(self.usual.share(name) < HABIT for name in set.union(*swapped)):
                return True
        return False

    @cached_property
    def plans(self) -> list[Plan]:
        return self.plans_in(self.evidence.confirmed)

    def is_viable(self, plan: Plan) -> bool:
        return plan.is_usual or plan.play.cost.high < self.large_cost
