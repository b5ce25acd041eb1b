"""Puts the cards, moves and plans of `plans` into words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from balance_reports.evidence.restrictions import Element, Profile, RestrictedPlay
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import brief, from_to, percent
from balance_reports.page.prose import heading, listed, upper_first
from balance_reports.page.report import GameLink
from balance_reports.sections.pieces import piece_names
from balance_reports.stats.estimates import Estimate
from balance_reports.studies.plans.evidence import PairPlay
from balance_reports.studies.plans.verdicts import HABIT, Plan, Verdicts

_MAX_TOLD = 5  # The description of a plan names this many things at most.
_MOST_GAMES, _NEARLY_ALL = 1 / 2, 0.9
_MIN_ROUNDS = 3  # A shorter game has no "when".


def name_of(element: Element) -> str:
    """Its name within a sentence."""
    if element.sort == "move":
        return f"the move “{element.name.replace('_', ' ')}”"
    return f"{heading(element.name)} cards" if element.sort == "deck" else element.name


@dataclass(frozen=True)
class Wording:
    verdicts: Verdicts
    game: GameReport
    info: ScenarioInfo

    @cached_property
    def names(self) -> dict[str, str]:
        cards = piece_names(self.info)
        return {own.id: cards.get(own.id) or name_of(own) for own in self.verdicts.evidence.elements}

    @cached_property
    def texts(self) -> dict[str, str]:
        return {row["id"]: row["text"] for rows in self.info.pieces.values() for row in rows}

    @property
    def is_share(self) -> bool:
        return self.verdicts.evidence.usual.is_share

    @property
    def seat(self) -> str:
        """Whoever is restricted."""
        contest = self.info.contest
        if self.info.players == 1:
            return "the player"
        return "the table" if contest.is_cooperative else "a side" if contest.has_fixed_sides else "a seat"

    @property
    def unit(self) -> str:
        return "percentage points" if self.is_share else self.game.margin_unit

    def listed(self, ids: Iterable[str]) -> str:
        return listed(self.names[name] for name in ids)

    def is_plural(self, ids: Sequence[str]) -> bool:
        return len(ids) > 1 or self.verdicts.sorts[ids[0]] == "deck"

    def are(self, ids: Sequence[str]) -> str:
        """The start of a sentence, such as "Crown is"."""
        return f"{upper_first(self.listed(ids))} {'are' if self.is_plural(ids) else 'is'}"

    def take(self, name: str) -> str:
        return "make" if self.verdicts.sorts[name] == "move" else "take"

    def card_texts(self, ids: Iterable[str]) -> str:
        """A sentence for each of them that is a card, with what it does."""
        known = (name for name in ids if self.texts.get(name, "nothing") not in ("", "nothing"))
        told = (f"{self.names[name]}: {self.texts[name]}" for name in known)
        return " ".join(text if text.endswith((".", ".”")) else f"{text}." for text in told)

    def amount(self, change: Estimate) -> str:
        """The size of a change, with its unit."""
        size = brief(change).lstrip("+−")
        return size if self.is_share else f"{size} {self.unit}"

    def change(self, play: RestrictedPlay) -> str:
        """A phrase such as "its wins go from 52% to 20%"."""
        moved = from_to(play.when_free, play.with_it)
        return f"its wins go {moved}" if self.is_share else f"its average score goes {moved}"

    def without(self, name: str) -> str:
        """A sentence on what the ban costs."""
        ban = self.verdicts.bans[name]
        adapted = ", even once it has adapted" if ban.is_adapted and ban.cost.low > 0 else ""
        return f"If {self.seat} may never {self.take(name)} {self.names[name]}, {self.change(ban)}{adapted}."

    def forced(self, name: str) -> str:
        """A sentence on what the requirement costs, in the games in which it bites."""
        take, uptake = self.take(name), self.verdicts.uptake(name)
        loss = self.amount(self.verdicts.loss_by(name))
        how_often = (
            f"{take} {self.names[name]} in {percent(uptake)} of the games in which they can"
            if uptake
            else f"never {take} {self.names[name]}"
        )
        return f"Players {how_often}, and having to do so once costs about {loss}."

    def pair(self, pair: PairPlay) -> str:
        """Sentences on what two cards are worth together and apart."""
        both, *alone = pair.worths
        parts = listed(
            f"{brief(own).split(' ')[0]} for {self.names[name]}"
            for name, own in zip(pair.ids, alone, strict=True)
        )
        what = "wins" if self.is_share else "result"
        how = "Taking both at the first chance" if pair.is_required else "Being allowed both"
        text = f"{how} adds {self.amount(both)} to the {what} of {self.seat}, against {parts} alone."
        if (share := pair.together.average) < _NEARLY_ALL:
            extra = self.amount(pair.interaction.times(1 / share))
            text += f" They meet in {percent(share)} of games, and there the pairing is worth about {extra}."
        return text

    def keys(self, plan: Plan) -> list[str]:
        """What sets a plan apart from the others."""
        verdicts = self.verdicts
        if not plan.is_usual:
            return self._plainest(plan.takes_up)
        viable = [other for other in verdicts.plans if verdicts.is_viable(other)]
        dropped = {name for other in (viable if viable[1:] else verdicts.plans) for name in other.gives_up}
        habits = (name for name in verdicts.bans if name in dropped and verdicts.usual.share(name) >= HABIT)
        return self._plainest(verdicts.dominant or list(habits))

    def _plainest(self, ids: Sequence[str]) -> list[str]:
        """The first two of the cards among them, or failing any, of the decks or else the moves."""
        by_sort = (
            [name for name in ids if self.verdicts.sorts[name] == sort] for sort in ("card", "deck", "move")
        )
        return next(filter(None, by_sort), [])[:2]

    def title(self, plan: Plan) -> str:
        """A name such as "the Harbour plan"."""
        keys = self.keys(plan)
        words = [self.names[name].removeprefix("the move ").removesuffix(" cards") for name in keys]
        is_either = not plan.is_usual and max(map(plan.play.profile.share, keys)) < HABIT
        return f"the {listed(words, 'or' if is_either else 'and') or 'usual'} plan"

    def told(self, plan: Plan) -> list[str]:
        """What the description of a plan names, in the order in which its players first choose them."""
        profile, keys, sorts = plan.play.profile, self.keys(plan), self.verdicts.sorts
        common = sorted((name for name in sorts if profile.share(name) >= _MOST_GAMES), key=profile.times)[
            ::-1
        ]
        wanted = [sorts[keys[0]]] if keys else ["card", "deck", "move"]
        alike = next(filter(None, ([name for name in common if sorts[name] == sort] for sort in wanted)), [])
        named = [name for name in dict.fromkeys([*keys, *alike]) if profile.share(name)]
        return sorted(named[:_MAX_TOLD], key=profile.first_round)

    def description(self, plan: Plan) -> str:
        """A phrase such as "take Farm (about 3, from round 1) and Mill (once, in round 6)"."""
        if not (told := self.told(plan)):
            return "have no habit that shows in most games"
        parts = (f"{self.names[name]} ({self.how_often(plan.play.profile, name)})" for name in told)
        return f"{self.take(told[0])} {listed(parts)}"

    def how_often(self, profile: Profile, name: str) -> str:
        use = profile.use(name)
        if not use.games:
            return "never"
        times = round(use.times / use.games)
        parts = [{1: "once", 2: "twice"}.get(times, f"{times} times")]
        if profile.rounds >= _MIN_ROUNDS * profile.games:
            parts.append(f"{'in' if times == 1 else 'from'} round {max(1, round(profile.first_round(name)))}")
        if profile.share(name) < _NEARLY_ALL:
            parts.append(f"in {percent(profile.share(name))} of games")
        return ", ".join(parts)

    def standing(self, plan: Plan) -> str:
        """How a plan that is not the usual one fares, as the end of a sentence."""
        cost, play = plan.play.cost, plan.play
        own, free = brief(play.with_it), brief(play.when_free)
        result = f"wins {own}" if self.is_share else f"scores {own}"
        if cost.low > self.verdicts.margin:
            return f"{result}, against {free} in free play"
        if self.verdicts.is_viable(plan):
            return f"{result}, {'better than' if cost.high < 0 else 'much like'} the {free} of free play"
        return f"{result}, which these games cannot tell from the {free} of free play"

    def win_by(self, play: RestrictedPlay, ids: Sequence[str]) -> GameLink | None:
        """A game that the seat won from the first place, and in which it chose the first of those."""
        number = play.profile.use(ids[0]).won_in if ids else 0
        return GameLink(number, play.scenario) if number else None
