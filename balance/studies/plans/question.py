"""Plays `plans`: it screens every card and move, tries pairs, and confirms its picks on fresh seeds.

Training for each restriction would take too long. So one seat first trains with restrictions that are drawn
by lot in each game, and that seat plays the screening. Only the costliest bans get a training of their own.
"""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, zip_longest
from math import prod
from typing import ClassVar

from balance.runs.questions import Budget, Question
from balance.runs.run import Run
from balance.runs.sensitivity import HeadlineProbe
from balance.scenarios.reduction import Reduction
from balance.scenarios.scenario import Scenario
from balance.studies.shared.restrictions import (
    MAX_SEEDS,
    MIN_ADAPTING_SECONDS,
    RestrictedSeat,
    elements_of,
    planned_training,
    played_to_the_end,
    plays_in,
)
from balance_reports.evidence.restrictions import RestrictedPlay, restricted_play
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.sections.answers import Answer
from balance_reports.studies.plans.answers import (
    BROKEN_CARDS,
    COMBINATIONS,
    DEAD_CARDS,
    DOMINANT_PLAN,
    answers_of,
)
from balance_reports.studies.plans.evidence import (
    PairPlay,
    PlansEvidence,
    Stage,
    pair_play,
    pair_screen,
)
from balance_reports.studies.plans.verdicts import HABIT, SELDOM, Verdicts
from balance_reports.studies.plans.wording import Wording, name_of
from balance_strategies.roster import Strategy

# These shares of the time go to the training by lot, and to that for the costliest bans.
_BY_LOT_SHARE, _ADAPTING_SHARE = 0.12, 0.44
_SECONDS_PER_BAN, _MIN_BANS, _MAX_BANS = 24, 4, 16  # These say how many bans get a training.
_MAX_SPARE = 2  # Where fewer need one, each trains for at most this many times as long.
# Each screened restriction, the games by lot and those of the free table have these multiples of the seeds.
_SCREENED, _BY_LOT, _TABLE = 0.3, 6, 3
_LOTS_PER_GAME = 1.5  # About this many things are barred in a game by lot, and as many are required.
_MAX_LOT = 0.2  # No one thing is barred in more than this share of those games.
_MEETING = 0.002  # Free play says nothing of two cards that would meet in less than this share of games.
_MAX_PAIRED = 120  # Pairs are sought among this many cards, which are those that are taken most.
# At most this many are picked: pairs from each source, pairs to confirm, plans, staples and dead cards.
_TRIED_PAIRS, _PAIRS, _PLANS, _STAPLES, _DEAD = 3, 3, 4, 3, 6
# A study of few seeds tests fewer things: an element, and a pick of each sort, for this many seeds.
_SEEDS_PER_ELEMENT, _SEEDS_PER_PICK = 3, 40
_ARMS = ((0, 1), (0,), (1,), ())  # In each arm of a pair, the seat may have the cards in these places.

Pair = tuple[str, str, bool]  # A pair has two ids, and whether the seat must take the cards.


@dataclass(frozen=True)
class _Size:
    seeds: int  # Each pick is confirmed on this many.
    elements: int
    most_bans: int

    def picks(self, most: int) -> int:
        return min(most, 1 + self.seeds // _SEEDS_PER_PICK)

    @property
    def tested(self) -> int:
        return min(self.elements, max(_MIN_BANS, self.seeds // _SEEDS_PER_ELEMENT))

    @property
    def bans(self) -> int:
        return self.picks(min(self.most_bans, self.tested))

    def times(self, factor: float) -> int:
        return max(2, round(factor * self.seeds))

    def in_all(self, *, has_pairs: bool) -> int:
        """The most seeds that are played in every place. A tenth more are for the free seats."""
        tried, confirmed = (has_pairs * len(_ARMS) * self.picks(most) for most in (_TRIED_PAIRS, _PAIRS))
        screened = (2 * self.tested + 3 * tried) * self.times(_SCREENED)
        fresh = (self.bans + sum(map(self.picks, (_PLANS, _STAPLES, _DEAD))) + confirmed + 4) * self.seeds
        return round(1.1 * (screened + fresh)) + has_pairs * self.times(_BY_LOT) + self.times(_TABLE)


class Plans(Question[PlansEvidence]):
    asks: ClassVar = {
        DOMINANT_PLAN: "Is there one best way to win?",
        BROKEN_CARDS: "Is any card too good?",
        DEAD_CARDS: "Is any card dead?",
        COMBINATIONS: "Do any cards work too well together?",
    }
    evidence = PlansEvidence
    has_first_look = False

    def __init__(self, budget: Budget, seeds: int | None = None) -> None:
        """Each pick is confirmed on that many `seeds`, or by default on as many as the budget allows."""
        super().__init__(budget)
        self._elements = {element.id: element for element in elements_of(budget.scenario)}
        members = {name: element.members for name, element in self._elements.items()}
        self._seat = seat = RestrictedSeat(budget.scenario, budget.name, members)
        has_pairs, count = len(self._cards) > 1, len(self._elements)
        bans = min(_MAX_BANS, max(_MIN_BANS, int(budget.seconds / _SECONDS_PER_BAN)))
        each = _ADAPTING_SHARE * budget.seconds / (bans + 1)
        self._adapting = each if seat.can_adapt and each >= MIN_ADAPTING_SECONDS else 0
        playing = budget.seconds * (1 - (_BY_LOT_SHARE + _ADAPTING_SHARE) * bool(self._adapting))

        def is_too_long(seeds: int) -> bool:
            return _Size(seeds, count, bans).in_all(has_pairs=has_pairs) * seat.seconds_per_seed > playing

        self.size = _Size(
            seeds or max(2, bisect(range(1, MAX_SEEDS + 1), False, key=is_too_long)), count, bans
        )
        self._table = seat.seatings("table", seat.usual, budget.seed, self.size.times(_TABLE))
        self.batches = [next(iter(self._table.values())), seat.planned(self.size.in_all(has_pairs=has_pairs))]
        self.trainings = planned_training(
            self._adapting and _BY_LOT_SHARE * budget.seconds + (self.size.bans + 1) * self._adapting
        )
        # Once the question is played, this measures the first of the bans that were confirmed.
        self.probe: HeadlineProbe | None = None

    @staticmethod
    def why_not(scenario: Scenario) -> str:
        if elements_of(scenario):
            return ""
        return "The game has no cards to take, and only one kind of move, so there is nothing to go without."

    @staticmethod
    def answers(
        found: PlansEvidence, game: GameReport, info: ScenarioInfo, margin: float
    ) -> Sequence[Answer]:
        return answers_of(Wording(Verdicts(found, info.contest, margin), game, info))

    @property
    def _cards(self) -> list[str]:
        return [name for name, element in self._elements.items() if element.sort == "card"]

    def _judged(self, found: PlansEvidence) -> Verdicts:
        return Verdicts(found, self.budget.scenario.contest, self.budget.margin)

    def _under(self, player: Strategy, barred: Sequence[str] = (), required: Sequence[str] = ()) -> Strategy:
        if not (barred or required):
            return player
        how = [f"with {name_of(self._elements[name])}" for name in required]
        how += [f"without {name_of(self._elements[name])}" for name in barred]
        return self._seat.restricted(
            player,
            " and ".join(how),
            barred=tuple(member for name in barred for member in self._elements[name].members),
            required=tuple(self._elements[name].members for name in required),
        )

    def _by_lot(self, player: Strategy) -> Strategy:
        count = sum(element.sort != "deck" for element in self._elements.values())
        chance = min(_MAX_LOT, _LOTS_PER_GAME / count)
        return self._seat.restricted(player, "with restrictions by lot", by_lot=chance)

    def play(self, run: Run) -> PlansEvidence:
        seat, size, budget = self._seat, self.size, self.budget
        column, members = seat.column(run), dict(seat.members)
        table = run.reduce(Reduction(restricted_play, self._table, self._table, members, column))
        player = seat.usual
        if self._adapting:
            trained = seat.adapted(run, self._by_lot(player), _BY_LOT_SHARE * budget.seconds)
            player = trained.restricted(None).named(f"{player.name}, trained on")
        seats = {"seat": player, "random": budget.scenario.strategy("random")}
        first = seat.reductions(run, "usual", seats, seat.usual, budget.fresh_seed("usual"), size.seeds)
        usual, at_random = plays_in(run.play(first.values()), first).values()
        # If not all can be tested, the decks and the moves come first, and then the commonest cards.
        order = sorted(members, key=lambda name: (name in self._cards, -table.profile.share(name)))
        tested = order[: size.tested]
        to_require = [name for name in tested if usual.profile.share(name) < HABIT]
        screened = self._stage(run, "screening", player, tested, to_require, size.times(_SCREENED))
        found = PlansEvidence(
            elements=list(self._elements.values()),
            usual=usual,
            at_random=at_random,
            screened=screened,
            confirmed=Stage(bans={}, requirements={}),
            pairs=[],
            unfinished=[name for name in tested if name not in screened.bans],
            can_adapt=seat.can_adapt,
        )
        found = found.model_copy(update={"confirmed": self._confirm(run, player, self._judged(found))})
        return found.model_copy(update={"pairs": self._pairs(run, player, self._judged(found), order)})

    def _stage(
        self,
        run: Run,
        stage: str,
        player: Strategy,
        barred: Iterable[str],
        required: Iterable[str],
        seeds: int,
    ) -> Stage:
        players = {f"without-{name}": self._under(player, barred=[name]) for name in barred}
        players |= {f"with-{name}": self._under(player, required=[name]) for name in required}
        wanted = self._seat.reductions(run, stage, players, player, self.budget.fresh_seed(stage), seeds)
        plays = plays_in(played_to_the_end(run, wanted.values()), wanted)
        return Stage(bans=_named(plays, "without-"), requirements=_named(plays, "with-"))

    def _confirm(self, run: Run, player: Strategy, screened: Verdicts) -> Stage:
        seat, size, stage = self._seat, self.size, screened.evidence.screened
        costliest = _costliest(screened)[: size.bans]
        plans = [plan for plan in screened.plans_in(stage) if not plan.is_usual][: size.picks(_PLANS)]
        barred = [plan.barred for plan in plans if plan.barred and plan.barred not in costliest]
        barred += [name for name in screened.necessary if name in stage.bans][: size.picks(_STAPLES)]
        required = [plan.required for plan in plans if plan.required]
        required += screened.dead_in(stage)[: size.picks(_DEAD)]
        others = self._stage(run, "fresh", player, barred, required, size.seeds)
        players = {name: self._under(player, barred=[name]) for name in costliest}
        seed = self.budget.fresh_seed("bans")
        seconds = self._adapting * min(_MAX_SPARE, (size.bans + 1) / (len(players) + 1))
        wanted = seat.once_adapted(run, players, player, seconds, seed, size.seeds)
        bans = plays_in(played_to_the_end(run, wanted.values()), wanted, is_adapted=bool(self._adapting))
        if top := next(iter(bans), None):
            label = f"The cost of going without {name_of(self._elements[top])}"
            self.probe = HeadlineProbe([wanted[top]], lambda played: {label: played[wanted[top]].cost})
        return Stage(bans=others.bans | bans, requirements=others.requirements)

    def _pairs(self, run: Run, player: Strategy, judged: Verdicts, order: Sequence[str]) -> list[PairPlay]:
        """Pairs come from free play, from games by lot, and from the cards that a seat misses most."""
        seat, size = self._seat, self.size
        ids = [name for name in order if name in self._cards and name not in judged.staples][:_MAX_PAIRED]
        if len(ids) < 2:
            return []
        cards, column = {name: seat.members[name] for name in ids}, seat.column(run)
        lots = seat.seatings(
            "by-lot", self._by_lot(player), self.budget.fresh_seed("lots"), size.times(_BY_LOT)
        )
        free, by_lot = (Reduction(pair_screen, seatings, cards, column) for seatings in (self._table, lots))
        played = played_to_the_end(run, [free, by_lot])
        missed = [name for name, ban in judged.bans.items() if name in ids and ban.cost.low > judged.margin]
        sources = [
            [
                (*pair, False)
                for pair in played[free].best(ids)
                if prod(map(judged.usual.share, pair)) >= _MEETING
            ],
            [
                (*pair, min(map(judged.uptake, pair)) < SELDOM)
                for pair in (played[by_lot].best(ids) if by_lot in played else ())
            ],
            [(one, other, False) for one, other in combinations(missed[:3], 2)],
        ]
        tried = dict.fromkeys(
            (min(one, other), max(one, other), is_required)
            for source in sources
            for one, other, is_required in source[: size.picks(_TRIED_PAIRS)]
        )
        screened = self._play_pairs(run, "pair-screening", player, tried, size.times(_SCREENED))

        def promise(pair: PairPlay) -> float:
            """How many standard errors lie between it and the nearest reason to call it no pair."""
            figures = [pair.interaction, *pair.gains]
            return min(figure.value / (figure.error or 1) for figure in figures)

        best: dict[tuple[str, ...], Pair] = {}
        for pair in sorted(screened, key=promise, reverse=True):
            best.setdefault(pair.ids, (pair.ids[0], pair.ids[1], pair.is_required))
        return self._play_pairs(run, "pair", player, list(best.values())[: size.picks(_PAIRS)], size.seeds)

    def _play_pairs(
        self, run: Run, stage: str, player: Strategy, pairs: Iterable[Pair], seeds: int
    ) -> list[PairPlay]:
        seat, seed, wanted = self._seat, self.budget.fresh_seed(stage), {}
        for number, (*ids, is_required) in enumerate(pairs, start=1):
            arms = []
            for arm in _ARMS:
                allowed = [ids[place] for place in arm]
                own = self._under(
                    player, [name for name in ids if name not in allowed], allowed * is_required
                )
                arms.append(
                    seat.seatings(f"{stage}-{number}-{'+'.join(allowed) or 'neither'}", own, seed, seeds)
                )
            cards = {name: seat.members[name] for name in ids}
            wanted[Reduction(pair_play, arms, cards, seat.column(run))] = is_required
        played = played_to_the_end(run, wanted)
        return [
            played[own].model_copy(update={"is_required": is_required, "scenario": own.batches[0].name})
            for own, is_required in wanted.items()
            if own in played
        ]


def _named(plays: Mapping[str, RestrictedPlay], prefix: str) -> dict[str, RestrictedPlay]:
    return {name.removeprefix(prefix): play for name, play in plays.items() if name.startswith(prefix)}


def _costliest(screened: Verdicts) -> list[str]:
    """The bans that may cost more than the margin, in the order in which they deserve a training.

    Three lists take turns, so that the moves and decks crowd out no card, nor the common cards a rare one.
    """
    # Networks that disagree about a card are a reason to look closer, so only the luck of the games counts.
    least = {name: replace(ban.loss, by_network=()).mean().low for name, ban in screened.bans.items()}
    costly = [
        name
        for name, ban in screened.bans.items()
        if least[name] > 0 and ban.cost.high > screened.margin
        if not screened.is_unused(name) and name not in screened.necessary
    ]
    cards = [name for name in costly if name in screened.comparable]
    turns = zip_longest(
        cards,
        [name for name in costly if name in screened.candidates and name not in cards],
        sorted(cards, key=lambda name: -least[name] / screened.usual.times(name)),
    )
    rest = sorted(costly, key=lambda name: screened.sorts[name] != "card")
    return list(dict.fromkeys([*(name for turn in turns for name in turn if name), *rest]))
