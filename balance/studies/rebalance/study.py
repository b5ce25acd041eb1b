"""Which numbers should I change, and to what?"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar

from balance.base.flags import Flag
from balance.base.options import (
    Goals,
    Margin,
    NameList,
    StudyOptions,
)
from balance.base.values import DEFAULT_MARGIN, margin_share
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.scenarios.batch import GAMES_AND_SEATS, Batch
from balance.scenarios.factions import games_to_tell
from balance.scenarios.game_spec import Part
from balance.scenarios.goals import default_goals, parse_goals, why_no_factions_goal
from balance.scenarios.scenario import Scenario
from balance.scenarios.variables import (
    Steps,
    Variable,
    card_variables,
    faction_variables,
    moved,
    variables_named,
)
from balance.studies.rebalance.search import EditSearch
from balance.studies.shared.appraisal import (
    Runner,
    appraisal_in,
    look_closer,
    planned_trials,
    trial_batch,
    trials_of,
)
from balance.studies.shared.readings import Readings
from balance.studies.shared.robustness import has_one_network
from balance.studies.shared.training import Training
from balance_reports.evidence.goals import CARDS, FACTIONS, SEATS, STYLES, Confirmed, Goal, Reading
from balance_reports.page.report import Report
from balance_reports.sections.networks import TRAIN_LONGER
from balance_reports.studies.rebalance.evidence import DroppedEdit, Edit, Harm, RebalanceEvidence
from balance_reports.studies.rebalance.report import rebalance_report
from balance_sim.core.errors import GameStoppedError, require
from balance_sim.packs.tables.values import normalize
from balance_sim.packs.writing import pack_files
from balance_strategies.roster import DEFAULT, LEARNED, SEARCH, Strategy

# Each stage of confirming the edits plays this multiple of the check's size.
_WHOLE, _SURVEY, _CLOSER, _CARDS_ASIDE = 0.3, 0.8, 1.4, 0.25
_TRAINING_SHARE = 0.2

PACK_FOLDER = "pack"
_MORE_GAMES = 4  # A search that settled nothing is advised again with this many times its games.
# The first survey of the cards has this many trials, and every other stage plays a multiple of it.
_GAMES = 120_000


@dataclass(frozen=True)
class BeforeAndAfter:
    """Measures the pack before and after the edits.

    It covers more than the goals, so as to find what got worse.
    """

    lineup: str
    games: float
    goals: Collection[str]  # These are the goals' names.
    with_styles: bool = True

    def _whole(self, side: str, scenario: Scenario, seed: int) -> Readings[str]:
        batch = Batch(
            f"{side}@{self.lineup}", scenario, seed, max(2, int(self.games * _WHOLE)), GAMES_AND_SEATS
        )
        has_rivals = scenario.contest.has_rivals(scenario.players)
        has_styles = self.with_styles and has_rivals and Part.STYLES in scenario.game.parts
        has_factions = not why_no_factions_goal(scenario)
        return Readings({side: batch}, [STYLES] * has_styles + [FACTIONS] * has_factions)

    def _trials(self, scenario: Scenario, part: float) -> int:
        if Part.PIECES not in scenario.game.parts or not scenario.pieces.rows:
            return 0
        return max(2, int(self.games * part * (1 if CARDS in self.goals else _CARDS_ASIDE)))

    def planned(self, scenario: Scenario) -> list[Batch]:
        whole, trials = self._whole("", scenario, 0), self._trials(scenario, _SURVEY + _CLOSER)
        return [
            *whole.batches.values(),
            *whole.extra,
            *([planned_trials(scenario, trials)] if trials else []),
        ] * 2

    def run(
        self, run: Runner, before: Scenario, after: Scenario, edited: Collection[str]
    ) -> Confirmed | None:
        """Measure both sides, or return None if a game after the edits cannot be played to its end.

        `edited` are the pieces that get more trials, whether or not they are in doubt.
        """
        baseline = self._read(run, "before", before, edited, None)
        tolerance = baseline.cards.tolerance if baseline.cards else None
        try:
            found = (
                baseline if after.plays_like(before) else self._read(run, "after", after, edited, tolerance)
            )
        except GameStoppedError:
            return None
        return Confirmed(found=found, usual=baseline)

    def _read(
        self, run: Runner, side: str, scenario: Scenario, edited: Collection[str], tolerance: float | None
    ) -> Reading:
        seed = run.fresh_seed(f"check {self.lineup}")
        whole = self._whole(side, scenario, seed)
        found = whole.play(run)[side]
        if not self._trials(scenario, _SURVEY):
            return found
        survey = trial_batch(f"{side}@{self.lineup}-cards", scenario, seed, self._trials(scenario, _SURVEY))
        first = appraisal_in(run.play([trials_of(survey)]), survey, tolerance)
        more = look_closer(run, survey, first, self._trials(scenario, _CLOSER), also=edited)
        return found.model_copy(update={"cards": first.with_trials(more)})

    def for_players(self, lineup: str, players: Scenario, own: Scenario) -> BeforeAndAfter:
        """The same check for slower players, on as many games as they play in the same time."""
        slower = max(1, players.seconds_per_game / own.seconds_per_game)
        return replace(self, lineup=lineup, games=self.games / slower, with_styles=False)


def adaptable(scenario: Scenario) -> Strategy | None:
    """A network to train on the edited pack, or else a search, unless the players are searches already."""
    roster = scenario.game.roster
    if all(seat.network or seat.awaits_network for seat in scenario.seats):
        return scenario.seats[0]
    if roster.has(LEARNED) or scenario.strategy(DEFAULT).awaits_network:
        return scenario.strategy(LEARNED)
    return None if all(seat.kernel == SEARCH for seat in scenario.seats) else scenario.strategy(SEARCH)


def training_for(scenario: Scenario, start: Strategy | None, games: int, seed: int) -> Training | None:
    if start is None or not start.network:
        return None
    return Training(scenario, start, max(1, int(games * _TRAINING_SHARE)), seed)


class Options(StudyOptions):
    example: ClassVar = {"goal": "cards", "vary": "attractions.*.cost"}
    without: ClassVar = ("precision", "doubt")

    goal: Goals = []
    vary: Annotated[
        NameList,
        Flag(
            "KEYS",
            "What may change, as --set names it: 'attractions.*.cost'. May be repeated. Default: the prices, "
            "or for the goal factions, their own numbers.",
            repeats=True,
        ),
    ] = []
    margin: Margin = DEFAULT_MARGIN


def rebalance(request: Request[Options]) -> Result:
    """Find the fewest and smallest edits to `vary` that meet each `goal`, and write them as a pack."""
    scenario, options = request.setup.scenario(), request.options
    has_only_a_rate = scenario.contest.is_cooperative and Part.PIECES not in scenario.game.parts
    default = default_goals([scenario]) if has_only_a_rate else [CARDS]
    goals = parse_goals(options.goal or default, scenario, margin_share(options.margin))
    run = Run(request, scenario.game)
    count = run.games(scenario.default_games(_games_for(goals, scenario)))
    search = EditSearch(scenario, goals, *_variables(scenario, goals, options.vary), count)
    check = BeforeAndAfter("fresh", count, [goal.name for goal in goals])
    first, planned, start = search.first_batch(run.seed), check.planned(scenario), adaptable(scenario)
    if start:
        players = scenario.seated([start])
        planned += check.for_players("adapted", players, scenario).planned(players)
    training = training_for(scenario, start, count, 0)
    numbers = len({*search.card_variables, *search.goal_variables})
    plan = run.plan(
        f"{scenario.headline()}: {numbers} {'number' if numbers == 1 else 'numbers'} may change",
        [first, *search.planned, *planned],
        "It stops sooner if little needs to change, and plays more if an edit must be dropped",
        [training] if training else [],
        later_sides=2 if start and start.awaits_network else 0,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario, games=count) as folder:
        steps, evidence = _checked(run, search, check, search.run(run, first), is_default=not options.goal)
        for name, content in pack_files(search.edited(steps).pack, scenario.game.rules.schema).items():
            folder.write(f"{PACK_FOLDER}/{name}", content)
        return run.finish(_with_adapted(run, search, check, steps, evidence))


def _games_for(goals: Sequence[Goal], scenario: Scenario) -> int:
    """Each faction is in only some of the games, so it takes more of them to show that all are level."""
    needed = [games_to_tell(scenario, goal.high) / _WHOLE for goal in goals if goal.is_of_factions]
    return int(min(_MORE_GAMES * _GAMES, max([_GAMES, *needed])))


def _variables(
    scenario: Scenario, goals: Sequence[Goal], keys: Sequence[str]
) -> tuple[list[Variable], list[Variable]]:
    """The variables that may change for the goal `cards`, and those that may change for the other goals."""
    others = [goal.name for goal in goals if goal.name != CARDS]
    by_seat = SEATS in others and not scenario.contest.has_dealt_sides
    allowed = variables_named(scenario, keys, by_seat=by_seat) if keys else card_variables(scenario)
    for_cards = [variable for variable in allowed if variable.pieces] if len(others) < len(goals) else []
    for_others = [
        variable
        for name in others
        for variable in (not keys and _default_variables(scenario, name)) or allowed
    ]
    require(bool(allowed or for_others), "Say what may change with --vary, such as --vary start_money.")
    if not others:
        unused = [variable.keys[0] for variable in allowed if not variable.pieces]
        require(
            not unused,
            f"--vary {''.join(unused[:1])}: the goal 'cards' edits only the cards that players take. "
            "Add a --goal that this number serves.",
        )
    return for_cards, list(dict.fromkeys(for_others))


def _default_variables(scenario: Scenario, goal: str) -> list[Variable]:
    game = scenario.game
    if goal == FACTIONS and scenario.dealt:
        found = faction_variables(scenario)
        require(
            bool(found), "The factions have no whole numbers of their own. Say what may change with --vary."
        )
        return found
    if goal == SEATS and not scenario.contest.has_dealt_sides:  # A seat's handicap helps no dealt side.
        keys = [handicap.key for handicap in game.handicaps if handicap.key in scenario.pack.entries]
        return variables_named(scenario, keys[:1], by_seat=True)
    return variables_named(scenario, game.default_variables(goal, scenario.setup), by_seat=False)


def _checked(
    run: Run, search: EditSearch, check: BeforeAndAfter, steps: Steps, *, is_default: bool
) -> tuple[Steps, RebalanceEvidence]:
    """Confirm the edits.

    Whenever one is dropped the rest are played again, so that the evidence is of just those.
    """
    before = search.scenario
    while True:
        lineup = f"{check.lineup}-{len(search.dropped)}" if search.dropped else check.lineup
        own = replace(check, lineup=lineup).run(run, before, search.edited(steps), _pieces(steps))
        harms: dict[Variable, Harm] = search.harms(steps, own) if own else dict.fromkeys(steps, "stopped")
        if own and not harms:
            break
        search.drop(steps, harms)
        steps = search.screened(run, steps)
    return steps, RebalanceEvidence(
        goals=list(search.goals),
        is_default=is_default,
        varied=[name for variable in search.card_variables for name in variable.pieces],
        edits=_edits(before, steps),
        own=own,
        lineup=lineup,
        dropped=[
            DroppedEdit(edit=edit, harm=harm)
            for variable, (step, harm) in search.dropped.items()
            for edit in _edits(before, {variable: step})
        ],
    )


def _with_adapted(
    run: Run, search: EditSearch, check: BeforeAndAfter, steps: Steps, evidence: RebalanceEvidence
) -> RebalanceEvidence:
    before, after, start = search.scenario, search.edited(steps), adaptable(search.scenario)
    if not (steps and start):
        return evidence
    training = training_for(after, start, search.games, run.fresh_seed("training"))
    adapted = training.result_in(run).named("adapted") if training else start
    players = before.seated([start]).adapted()
    check = check.for_players("adapted", players, before)
    found = check.run(run, players, after.seated([adapted]).adapted(), _pieces(steps))
    return evidence.model_copy(
        update={
            "adapted": found,
            "stops_adapted": found is None,
            "adapted_by": "training" if training or start.awaits_network else "search",
            "training_games": training.games_played if training else 0,
        }
    )


def _pieces(steps: Steps) -> list[str]:
    return [name for variable in steps for name in variable.pieces]


def _edits(scenario: Scenario, steps: Steps) -> list[Edit]:
    return [_edit(scenario, key, *values) for key, values in moved(steps).items()]


def _edit(scenario: Scenario, key: str, before: int | list[int], after: int | list[int]) -> Edit:
    edit, pack = Edit(key=key, before=before, after=after), scenario.pack
    if key in pack.entries:
        return edit.model_copy(update={"is_stand_in": pack.entries[key].source == "estimated"})
    table, name, column = key.split(".", 2)
    row = next(piece for piece in pack.deck(table) if piece.id == name)
    is_guess = row.source == "estimated" or column in row.estimated_columns
    return edit.model_copy(update={"table": table, "id": name, "column": column, "is_stand_in": is_guess})


def present(folder: RunFolder, options: Options) -> Report:
    evidence, info = folder.evidence(RebalanceEvidence), folder.info
    seats = folder.manifest.record_of(folder.stored()).strategies
    report = rebalance_report(
        evidence, game_report(folder), info, PACK_FOLDER, has_one_network=has_one_network(seats, info)
    )
    if evidence.edits:
        # The pack has every change but those that gave one of the game's options a value.
        of_game = info.options.keys() - info.settings.keys()
        report.commands["Play the edited pack"] = next_command(
            folder,
            "simulate",
            pack=folder.shown_path / PACK_FOLDER,
            set=[change for change in options.set if normalize(change.partition("=")[0]) in of_game],
        )
    if not all(goal["met"] for goal in report.summary["goals"]) and report.advice != TRAIN_LONGER:
        games = _MORE_GAMES * (options.games or _GAMES)
        report.commands["Search again, on more games"] = next_command(folder, "rebalance", games=games)
    return report
