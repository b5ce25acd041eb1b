"""How good trained players are: against the file's strategies, a search, and a challenger.

The challenger is one of their networks, trained on only to beat them. What it gains is a lower bound on their
distance from an equilibrium, which needs no knowledge of the game.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_high
from typing import cast

from balance.base.values import derived_seed
from balance.runs.engine.executor import Executor
from balance.runs.matches import Match, Stages, seeds_within
from balance.runs.playing import Reductions, Stage
from balance.runs.self_play import Networks, SelfPlay, networks_in, plays_for_stakes
from balance.scenarios.reduction import Played
from balance.scenarios.scenario import Scenario
from balance.scenarios.seatings import lone_orders_in
from balance_reports.evidence.checks import CHALLENGER, LOOK_AHEAD, PlayersCheck, Rival
from balance_reports.evidence.matches import known_level
from balance_reports.evidence.model import merge, without_networks
from balance_reports.evidence.progress import judged_by
from balance_reports.stats.estimates import Estimate, Sample, paired_change
from balance_strategies.kit.roster import OwnRoster
from balance_strategies.roster import Strategy

OnWork = Callable[[int, float], None]  # This is given the games and the seconds of each piece of work.

_SHARE_OF_TRAINING, _MAX_SECONDS = 0.2, 120  # A check takes this much of one core.
# These shares of a check go to training the challenger, to the search's match, and to all other matches.
_CHALLENGING, _SEARCHING, _MATCHES = 0.55, 0.3, 0.15
_RANKING = 0.15  # Setting the networks against each other takes this share besides.
_TRAINING_ON = 0.5  # Players who were beaten train on for this share of their training.
_MIN_SEEDS, _MAX_SEEDS = 30, 4000
_LEAST_NETWORKS = 2  # This many are never dropped, so that their differences still show as doubt.
_DUEL_SECONDS = 4
_WINS_MARGIN = 0.08  # A rival must gain more than this share of the wins to count as stronger.
_LEAST_WINS_MARGIN = 0.02
_SCORE_MARGIN = 0.1  # For a score, the margin is this many standard deviations of one game's.


def check_seconds(training_seconds: float) -> float:
    """Roughly how long the check of a training takes on one core, unless it trains on."""
    return min(_MAX_SECONDS, _SHARE_OF_TRAINING * training_seconds)


def check_players(
    training: SelfPlay, networks: Networks, executor: Executor, on_work: OnWork, *, may_train_on: bool = True
) -> tuple[Networks, PlayersCheck]:
    """Measure the result of a training, and return the networks to keep with what was found of them.

    A network that is clearly weaker than the others is dropped. If the challenger or a strategy of the file
    is clearly stronger than the rest, they train on once with it among their rivals, and are measured again
    on other seeds.
    """
    scenario, seconds = training.scenario, check_seconds(training.total_seconds)
    if may_train_on:
        networks = sound_networks(training, networks, executor, on_work)
    trial = PlayersTrial(scenario, networks, seconds, derived_seed(training.seed, "check"))
    found, rivals = trial.play(executor, on_work)
    league = tuple(rivals[rival.name] for rival in found.stronger_rivals if rival.name != LOOK_AHEAD)
    if not (league and may_train_on):
        return networks, found
    longer = replace(
        training,
        seconds=training.seconds * _TRAINING_ON,
        seed=derived_seed(training.seed, "training on"),
        start=networks,
        league=league,
    )
    *_, networks = longer.run(executor, on_work)
    again = PlayersTrial(scenario, networks, seconds, derived_seed(training.seed, "second check"))
    found, mixing = again.play(executor, on_work)[0], _with_sharpness(networks, 1.0)
    is_exploited = any(rival.name == CHALLENGER for rival in found.stronger_rivals)
    if is_exploited and networks[0].traits["sharpness"] > 1:
        # Sharp play is what a challenger exploits first, but in a long game the slips of mixing cost more.
        other = replace(again, networks=mixing).play(executor, on_work)[0]
        if _best_gain(other) < _best_gain(found):
            networks, found = mixing, other
    return networks, found.model_copy(update={"has_trained_on": True})


def _with_sharpness(networks: Networks, sharpness: float) -> Networks:
    return tuple(network._replace(traits=network.traits | {"sharpness": sharpness}) for network in networks)


def _best_gain(check: PlayersCheck) -> float:
    return max(rival.gain.value for rival in check.rivals if rival.name != LOOK_AHEAD)


def sound_networks(training: SelfPlay, networks: Networks, executor: Executor, on_work: OnWork) -> Networks:
    """The networks, less any that is surely worse than the better half by more than the margin.

    Now and then a training settles on a poor plan before it has met a good one, and more of it seldom helps.
    An equal share is no fair measure here, since in some games every stranger at a table does badly.
    """
    if len(networks) <= _LEAST_NETWORKS:
        return networks
    seconds = _RANKING * check_seconds(training.total_seconds)
    trial = PlayersTrial(training.scenario, networks, seconds, derived_seed(training.seed, "ranking"))
    found = trial.of_each_network(executor, on_work)
    least = median_high(rival.gain.value for rival in found.rivals) - found.margin
    pairs = zip(networks, found.rivals, strict=True)
    return tuple(network for network, rival in pairs if not rival.gain.high < least)


def is_stronger(
    scenario: Scenario, player: Strategy, other: Strategy, seed: int, executor: Executor, on_work: OnWork
) -> bool:
    """Whether a trained player surely does better than another, in its place at a table of that other."""
    orders = lone_orders_in(scenario.contest, scenario.players)
    seeds = max(_MIN_SEEDS, seeds_within(_DUEL_SECONDS, _MAX_SEEDS, scenario, [player, other], orders))
    matches = [Match(scenario, [each, other], orders, seed, seeds) for each in (other, player)]
    stages = Stages(dict(enumerate(matches)), plays_for_stakes(scenario, networks_in(scenario, player)))
    return stages.gain(_play([stages.change], executor, on_work)).low > 0


def of_these_networks(played: Played) -> Played:
    """The evidence for a question about these very networks, to which their differences add no doubt."""
    return Played({reduction: without_networks(found) for reduction, found in played.items()})


def _play(reductions: Reductions, executor: Executor, on_work: OnWork) -> Played:
    """Play games that belong to no run, since what they show is kept with the players."""
    last_games = {reduction: min(batch.games for batch in reduction.batches) for reduction in reductions}
    tasks, played = Stage(last_games, (), keep_rows=False).tasks(0, max(last_games.values()), 0), Played()
    for task, (content, _) in executor.in_order(tasks):
        for reduction, found in task.unpack(content):
            played[reduction] = merge(played[reduction], found) if reduction in played else found
        on_work(sum(last - task.first_game + 1 for last in task.last_games.values()), task.seconds)
    return of_these_networks(played)


@dataclass(frozen=True)
class PlayersTrial:
    """Each rival takes each place in turn at a table of the players. In a co-op it takes the whole table."""

    scenario: Scenario
    networks: Networks
    seconds: float  # All of it takes about this long on one core.
    seed: int

    @cached_property
    def _challenge(self) -> SelfPlay:
        """Where there are no rivals to exploit, the challenger simply trains for longer."""
        scenario, start = self.scenario, (self.networks[self.seed % len(self.networks)],)
        challenge = SelfPlay(
            scenario, self.seconds * _CHALLENGING, derived_seed(self.seed, CHALLENGER), start
        )
        rival = challenge.player(self.networks) if scenario.contest.has_rivals(scenario.players) else None
        return replace(challenge, rival=rival)

    @cached_property
    def _players(self) -> Strategy:
        return self._challenge.player(self.networks)

    def _match(self, rival: Strategy, seconds: float) -> Match:
        scenario, entrants = self.scenario, [rival, self._players]
        orders = lone_orders_in(scenario.contest, scenario.players)
        seeds = max(_MIN_SEEDS, seeds_within(seconds, _MAX_SEEDS, scenario, entrants, orders))
        return Match(scenario, entrants, orders, self.seed, seeds)

    def play(self, executor: Executor, on_work: OnWork) -> tuple[PlayersCheck, dict[str, Strategy]]:
        """Return what was found, and the rivals by name."""
        scenario, lessons = self.scenario, list[int]()

        def on_lesson(games: int, seconds: float) -> None:
            lessons.append(games)
            on_work(games, seconds)

        *_, trained = self._challenge.run(executor, on_lesson)
        # A best reply to players who never adapt has no need to mix its moves.
        challenger = _with_sharpness(trained, self._challenge.recipe.sharpness)
        rivals = {name: scenario.strategy(name) for name in cast(OwnRoster, scenario.game.roster).rules}
        rivals |= {LOOK_AHEAD: self._players.looking_ahead(), CHALLENGER: self._challenge.player(challenger)}
        each = self.seconds * _MATCHES / len(rivals)
        matches = {
            name: self._match(rival, self.seconds * _SEARCHING if name == LOOK_AHEAD else each)
            for name, rival in rivals.items()
        }
        found = self._measure(matches, self._match(self._players, each), executor, on_work)
        return found.model_copy(update={"challenger_games": sum(lessons)}), rivals

    def of_each_network(self, executor: Executor, on_work: OnWork) -> PlayersCheck:
        """Measure each of the players' own networks as a rival, in their order."""
        each = self.seconds / (len(self.networks) + 1)
        matches = {
            str(number): self._match(self._challenge.player([network]), each)
            for number, network in enumerate(self.networks)
        }
        return self._measure(matches, self._match(self._players, each), executor, on_work)

    def _measure(
        self, matches: dict[str, Match], own: Match, executor: Executor, on_work: OnWork
    ) -> PlayersCheck:
        """`own` has the players in the rival's place. It sets the level, unless the rules do."""
        contest, players = self.scenario.contest, self.scenario.players
        is_for_stakes = plays_for_stakes(self.scenario, self.networks)
        column = judged_by(contest, players, is_for_stakes=is_for_stakes)
        is_score = column == "score"
        level = 0.0 if is_for_stakes else None if is_score else known_level(contest, players)
        if level is not None:  # One place shows how much a game's result varies.
            own = replace(own, orders=own.orders[:1])
        results = {name: match.result(column) for name, match in matches.items()}
        changes = {name: match.change_from(own, column) for name, match in matches.items() if level is None}
        usual = [own.result(column)] if is_score or level is None else []
        played = _play([*results.values(), *changes.values(), *usual], executor, on_work)

        def estimate(sample: Sample) -> Estimate:
            return sample.mean() if is_score else sample.share()

        def gain(name: str) -> Estimate:
            if level is None:
                change = paired_change(played[changes[name]], is_share=not is_score)
            else:
                change = estimate(played[results[name]]).shifted(
                    -level, "change" if is_score else "share_change"
                )
            return change.times(contest.sign) if is_score else change

        margin = _WINS_MARGIN
        if is_score:
            margin = _SCORE_MARGIN * math.sqrt(played[usual[0]].variance)
        elif contest.is_cooperative:  # A few points matter more in a game that is seldom won, or seldom lost.
            margin = max(_LEAST_WINS_MARGIN, 2 * _WINS_MARGIN * math.sqrt(played[usual[0]].variance))
        return PlayersCheck(
            players=players,
            contest=contest,
            level=estimate(played[usual[0]])
            if level is None
            else Estimate(level, level, level, "amount" if is_score else "share"),
            margin=margin,
            rivals=[
                Rival(name=name, result=estimate(played[result]), gain=gain(name))
                for name, result in results.items()
            ],
        )
