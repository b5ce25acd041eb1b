"""What is wrong with my game?"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Annotated, Any, ClassVar

from balance.base.files import game_folders
from balance.base.flags import Files, Flag, Panel
from balance.base.options import GameCount, Integer, Margin, NameList, NameOrPath, StudyOptions
from balance.base.values import DEFAULT_MARGIN, margin_share
from balance.runs.commands import next_command
from balance.runs.publish import game_report
from balance.runs.questions import Budget, Question
from balance.runs.request import Request
from balance.runs.result import Result
from balance.runs.run import Run
from balance.runs.store.folder import RunFolder
from balance.runs.studies import STUDIES
from balance.scenarios.game_spec import Part
from balance.scenarios.scenario import Scenario
from balance.studies.checkup.earlier import NONE, READINGS, earlier_readings, keep_earlier, kept_earlier
from balance.studies.checkup.questions import Luck, OrdinaryGames, PlayerCounts, cost_of, games_within
from balance.studies.difficulty.question import Difficulty
from balance.studies.factions import Factions
from balance.studies.plans.question import Plans
from balance.studies.simulate import RunawayLeader
from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.kit.game import report_of
from balance_reports.page.game import GameReport
from balance_reports.page.prose import counted, listed
from balance_reports.page.report import Report, Statement
from balance_reports.sections.answers import Answer
from balance_reports.studies.checkup.answers import stopped_answer
from balance_reports.studies.checkup.evidence import Asked, CheckupEvidence, Readings
from balance_reports.studies.checkup.ranking import corrected
from balance_reports.studies.checkup.report import checkup_report, line_of, readings_of
from balance_sim.core.errors import GameStoppedError, InputError, require
from balance_strategies.roster import DEFAULT, LEARNED

Kind = type[Question[Any]]

_SECONDS = 200.0  # By default, all the questions take about this long on one core.
# Each question has about this many of those seconds, if all of them apply and none is settled early.
_SHARES: Mapping[Kind, float] = {
    OrdinaryGames: 14,
    Luck: 10,
    PlayerCounts: 14,
    Factions: 24,
    Difficulty: 60,
    RunawayLeader: 6,
    Plans: 100,
}
_GAMES_OWN_SHARE = 40  # This is for each question that a shipped game adds.
_FIRST_LOOK = 1 / 4  # A first look takes this part of a question's share.
_MAX_GROWTH = 2  # With the time that others leave, a question gets at most this many times its share.
# A small table learns a co-op most easily, and the players of other counts are adapted from it.
_CO_OP_PLAYERS = 2
_MORE_GAMES = 4  # This many times the games halve every interval.
_MIN_GAMES = 40_000  # A stronger player is seated only if it could play this many games in all the time.
# These studies go further into each problem.
_NEXT = {
    "seats": ("fairness", "Look for a fairer rule"),
    "factions": ("factions", "Look closer at the factions"),
    "difficulty": ("difficulty", "Find the setting for the win rate that you want"),
    "runaway_leader": ("simulate", "See how the lead changes hands"),
    "broken_cards": ("components", "Price the cards"),
    "dead_cards": ("components", "Price the cards"),
    "dominant_plan": ("plans", "Look closer at the ways to win"),
    "combinations": ("plans", "Look closer at the ways to win"),
}


class Options(StudyOptions):
    example: ClassVar = {"game": "harbour/harbour.py"}
    without: ClassVar = ("precision", "doubt")

    players: Annotated[
        Integer,
        Flag("N", "Check only this player count. Default: 3, or 2 in a co-op, with a look at others."),
    ] = None
    strategy: Annotated[
        NameList,
        Flag(
            "NAME",
            "A built-in name, or a .toml, .py or .npz file. Default: the strongest that is quick enough.",
            adds_up=True,
            files=Files.STRATEGIES,
        ),
    ] = []
    margin: Margin = DEFAULT_MARGIN
    games: Annotated[
        GameCount,
        Flag("N", "Games for judging the seats. The other questions grow and shrink with them.", Panel.GAMES),
    ] = None
    since: Annotated[
        NameOrPath,
        Flag(
            "RUN",
            f"Compare with this checkup, or with '{NONE}'. Default: the game's last one.",
            is_stored=False,
        ),
    ] = ""


@dataclass(frozen=True)
class _Design:
    """The questions that apply, and how they share the time."""

    whole: Budget
    shares: Mapping[Kind, float]  # These are in seconds.

    def _question(self, kind: Kind, look: int, seconds: float) -> Question[Any]:
        name = f"{_id_of(kind)}-{look}-"
        return kind(replace(self.whole, seconds=seconds, name=name, seed=self.whole.fresh_seed(name)))

    @property
    def first_looks(self) -> list[Question[Any]]:
        return [
            self._question(kind, 1, _FIRST_LOOK * share)
            for kind, share in self.shares.items()
            if kind.has_first_look
        ]

    def second_looks(self, kinds: Sequence[Kind]) -> list[Question[Any]]:
        """The questions that are still open share the time that the first looks leave."""
        spent = _FIRST_LOOK * sum(share for kind, share in self.shares.items() if kind.has_first_look)
        wanted = sum(self.shares[kind] for kind in kinds)
        growth = min(_MAX_GROWTH, (self.whole.seconds - spent) / wanted) if kinds else 0
        return [self._question(kind, 2, growth * self.shares[kind]) for kind in kinds]


def checkup(request: Request[Options]) -> Result:
    """Ask every question that applies to the game, and rank the problems.

    Run again after an edit, it also says what got better and what got worse.
    """
    options, setup = request.options, request.setup
    require(
        len(set(options.strategy)) < 2,
        "A checkup seats one strategy in every seat, so give --strategy one name.",
    )
    strongest = LEARNED if Part.NETWORK in setup.spec().parts else DEFAULT
    scenario = replace(setup, strategy=options.strategy[:1] or strongest).scenario()
    if scenario.contest.is_cooperative and not options.players:
        with suppress(InputError):  # The game, or its set-up, is not for so few.
            scenario = scenario.replace(players=_CO_OP_PLAYERS)
    require(not scenario.is_mixed, "A checkup seats one strategy in every seat, so it cannot play 'mixed'.")
    resumed = request.resumed
    earlier = kept_earlier(resumed) if resumed else earlier_readings(options.since, scenario, options.out)
    run = Run(request, scenario.game)
    games = run.games(games_within(_SHARES[OrdinaryGames], scenario))
    seconds = _SECONDS * games * cost_of(scenario) / _SHARES[OrdinaryGames]
    others = [] if options.players else _other_counts(scenario)
    kinds = _kinds(scenario.game.name, is_shipped=not scenario.game.source)
    why_not = {kind: kind.why_not(scenario) for kind in kinds}
    if not others:
        why_not[PlayerCounts] = "No other player count was played."
    design = _Design(
        Budget(scenario, others, seconds, margin_share(options.margin), "", run.seed),
        {kind: share * seconds / _SECONDS for kind, share in kinds.items() if not why_not[kind]},
    )
    first = design.first_looks
    planned = [*first, *design.second_looks(list(design.shares))]
    strategy = scenario.seat_names[0]
    asks = sum(len(kind.asks) for kind in design.shares)
    beside = f", and a look at {listed(other.players for other in others)}" if others else ""
    plan = run.plan(
        f"{scenario.headline()}{beside}: up to {counted(asks, 'question')}, played by {strategy}",
        [batch for question in planned for batch in question.batches],
        "A question that a first look settles leaves its time to the others",
        [training for question in planned for training in question.trainings],
        tries_random=True,
        affordable=_SECONDS / _MIN_GAMES,
    )
    if options.dry_run:
        return plan
    with run.recording(scenario.slug(), games=games) as folder:
        keep_earlier(folder, earlier)
        asker = _Asker(run, design.whole, asks)
        settled = [type(question) for question in first if asker.ask(question, is_last=False)]
        for question in design.second_looks([kind for kind in design.shares if kind not in settled]):
            asker.ask(question, is_last=True)
        asked = [asker.asked.get(kind) or Asked(id=_id_of(kind), why_not=why_not[kind]) for kind in kinds]
        readings = Readings(
            name=folder.name,
            started=folder.manifest.started,
            players=scenario.players,
            strategy=strategy,
            answers=readings_of(_all_answers(asked, kinds, asker.game, asker.info, design.whole.margin)),
        )
        folder.keep_evidence(readings, READINGS)
        return run.finish(CheckupEvidence(asked=asked, earlier=earlier))


def _kinds(game: str, *, is_shipped: bool) -> dict[Kind, float]:
    """Every question for that game, with its share of the time."""
    own = [
        kind
        for folder in game_folders()
        if is_shipped and folder.name == game.replace("-", "_") and (folder / "questions.py").is_file()
        for kind in import_module(f"balance.{folder.name}.questions").QUESTIONS
    ]
    return {**_SHARES, **dict.fromkeys(own, _GAMES_OWN_SHARE)}


def _id_of(kind: Kind) -> str:
    return next(iter(kind.asks))


def _other_counts(scenario: Scenario) -> list[Scenario]:
    """The game for other numbers of players. If each needs a training, only for the fewest and the most."""
    others = []
    for players in scenario.game.rules.players:
        with suppress(InputError):  # The set-up does not allow that many, or is another game for one.
            others += [scenario.replace(players=players)] if players != scenario.players else []
    others = [other for other in others if other.contest.is_cooperative == scenario.contest.is_cooperative]
    return [others[0], others[-1]] if scenario.awaits_network and others[2:] else others


class _Asker:
    """Plays the questions, and prints each answer once it is known."""

    def __init__(self, run: Run, budget: Budget, questions: int) -> None:
        scenario, source = budget.scenario, budget.scenario.game.source
        self.game = (
            report_of(scenario.game.figures, source.file, scenario.contest)
            if source
            else scenario.game.report
        )
        self.info = run.with_players(scenario).info()
        self.asked: dict[Kind, Asked] = {}
        self._run, self._margin, self._questions = run, budget.margin, questions

    def ask(self, question: Question[Any], *, is_last: bool) -> bool:
        """Play the question, and return whether that has settled all its answers."""
        kind = type(question)
        try:
            asked = Asked(id=_id_of(kind), found=json.loads(question.play(self._run).model_dump_json()))
        except GameStoppedError as error:
            asked = Asked(id=_id_of(kind), stopped=str(error))
        self.asked[kind] = asked
        answers = corrected(_answers(kind, asked, self.game, self.info, self._margin), self._questions)
        if not (is_last or asked.stopped or all(map(_is_settled, answers))):
            return False
        for answer in answers:
            if answer.verdict != "not applicable":
                self._run.progress.say(line_of(answer))
        return True


def _is_settled(answer: Answer) -> bool:
    """Whether more games would add nothing. That takes precision, and not just a verdict."""
    gauges = answer.gauges.values()
    if answer.verdict == "problem" and gauges:
        return max(gauges, key=lambda gauge: gauge.severity).is_settled
    return answer.verdict != "undecided" and all(gauge.is_settled for gauge in gauges)


def _answers(
    kind: Kind, asked: Asked, game: GameReport, info: ScenarioInfo, margin: float
) -> Sequence[Answer]:
    if asked.found is not None:
        return kind.answers(kind.evidence.model_validate(asked.found), game, info, margin)
    if asked.why_not:
        return [Answer(name, "not applicable", Statement(asked.why_not)) for name in kind.asks]
    return [stopped_answer(name, question, asked.stopped) for name, question in kind.asks.items()]


def _all_answers(
    asked: Sequence[Asked], kinds: Mapping[Kind, float], game: GameReport, info: ScenarioInfo, margin: float
) -> list[Answer]:
    """One answer for each id. Where two questions could give it, it is from the one that applies."""
    by_id, answers = {_id_of(kind): kind for kind in kinds}, dict[str, Answer]()
    for own in asked:
        for answer in _answers(by_id[own.id], own, game, info, margin):
            if answer.id not in answers or answer.verdict != "not applicable":
                answers[answer.id] = answer
    return list(answers.values())


def present(folder: RunFolder, options: Options) -> Report:
    evidence, game, info = folder.evidence(CheckupEvidence), game_report(folder), folder.info
    kinds = _kinds(folder.manifest.game, is_shipped=not folder.manifest.source)
    answers = _all_answers(evidence.asked, kinds, game, info, margin_share(options.margin))
    # Where two questions have the same id, the one that was asked gives the wording.
    asked = {own.id for own in evidence.asked if not own.why_not}
    worded = [*reversed(list(kinds)), *(kind for kind in kinds if _id_of(kind) in asked)]
    questions = {name: question for kind in worded for name, question in kind.asks.items()}
    report = checkup_report(answers, questions, evidence.earlier, game, info)
    strategy = (options.strategy or info.strategies)[0]
    if any(row["verdict"] == "undecided" for row in report.summary["questions"]):
        more = _MORE_GAMES * (options.games or 1)
        report.commands["Play more games for what is undecided"] = next_command(folder, "checkup", games=more)
    for row in report.summary["questions"]:
        study, purpose = _NEXT.get(row["id"], ("", ""))
        if (
            row["verdict"] in ("problem", "undecided")
            and study in STUDIES
            and (study != "fairness" or info.has_handicap)
        ):
            report.commands[purpose] = next_command(folder, study, strategy=strategy, players=info.players)
    return report
