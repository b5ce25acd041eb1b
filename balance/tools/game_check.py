"""The `game check` command, which looks for signs that a game's rules were typed wrongly.

Each function in `_CHECKS` raises if the game fails it, and otherwise yields lines that say what it checked.
Each `require_` function raises likewise, and otherwise returns how much it tried.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from balance.base.progress import Progress
from balance.base.values import Changes
from balance.kit._spec import OwnSpec
from balance.runs.engine.games import Engine
from balance.runs.engine.stepping import Adviser, diagnosis, new_stepper
from balance.runs.supported import require_supported
from balance.scenarios.game_spec import GameSpec, Part
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.registry import game_of
from balance.scenarios.scenario import Scenario
from balance.tools.game_survey import Survey
from balance_sim.core.chance import below, branch, game_stream
from balance_sim.core.errors import InputError, collected, require
from balance_sim.core.kernel import RuleError
from balance_sim.core.stepping import Stepper
from balance_sim.kit import inspecting
from balance_sim.kit.coverage import Coverage
from balance_sim.kit.examples import WorkedExample, examples_in, run_example
from balance_sim.kit.leaking_variables import require_open_variables
from balance_sim.kit.reading.definition import Definition
from balance_sim.kit.reading.functions import unused_names
from balance_sim.ruleset import Setup
from balance_strategies.roster import DEFAULT, SEARCH

_SEED = 1
_SECONDS, _MAX_GAMES = 0.1, 2000  # These limits are for each strategy in each set-up.
_UNCOMPILED_GAMES = 2
_POSITIONS = 3000  # What is hidden is dealt again in at least this many positions, over all the set-ups.
_ADVICE_SECONDS, _MIN_ASKED = 0.5, 120  # Each strategy is asked in them for this long, and at least so often.
_PLAIN_SHARE = 0.1  # An uncompiled game gets this share of those.
_EFFORT = 4  # Questions are tried this many times as often as before a study.
_NEEDED_BY = {
    Part.PIECES: "components",
    Part.HANDICAP: "fairness",
    Part.NETWORK: "train",
}


def _tables(scenario: Scenario, *, searching: bool) -> list[Scenario]:
    roster = scenario.game.roster
    names = ["random", DEFAULT, *(roster.styles if scenario.game.source else ())]
    tables = [
        scenario.seated([roster.without_training(scenario.strategy(name))]) for name in dict.fromkeys(names)
    ]
    return [table for table in tables if searching or table.seats[0].kernel != SEARCH]


def _uncompiled(scenario: Scenario) -> Scenario:
    source = scenario.game.source
    return replace(scenario, game=game_of(source.model_copy(update={"plain": True}))) if source else scenario


def _with(scenario: Scenario) -> str:
    return f"With {scenario.describe()} and '{scenario.seats[0].name}'"


def require_ending_and_repeating(scenario: Scenario) -> int:
    played = 0
    for table in _tables(scenario, searching=True):
        games = min(_MAX_GAMES, int(_SECONDS / table.seconds_per_game))
        if games < 2 and table.seats[0].kernel == SEARCH:
            continue
        engine, games = Engine(table), max(2, games)
        whole, later = engine.play(_SEED, 1, games), engine.play(_SEED, 1 + games // 2, games - games // 2)
        require(
            whole[games // 2 :].tobytes() == later.tobytes(),
            f"{_with(table)}, one seed gave two different games. Something is remembered outside the "
            "position: keep all that changes in Game.",
        )
        played += games
    return played


def require_same_uncompiled(scenario: Scenario) -> int:
    tables = _tables(scenario, searching=False)
    for table in tables:
        engines = Engine(table), Engine(_uncompiled(table), compiled=False)
        (results, moves), (plain_results, plain_moves) = (
            engine.traced(_SEED, 1, _UNCOMPILED_GAMES) for engine in engines
        )
        untraced = engines[0].play(_SEED, 1, _UNCOMPILED_GAMES)
        same = next(
            (n for n, pair in enumerate(zip(moves, plain_moves, strict=False)) if pair[0] != pair[1]), None
        )
        require(
            same is None and results.tobytes() == plain_results.tobytes() == untraced.tobytes(),
            f"{_with(table)}, the first games of seed {_SEED} go otherwise uncompiled, "
            f"{'in their results' if same is None else f'from move {same + 1}'}. Look for a number beyond "
            "64 bits, a whole number to a power below 0, or a variable that is read before it is set.",
        )
    return len(tables) * _UNCOMPILED_GAMES


def require_no_leak(scenario: Scenario, share: float = 1) -> tuple[int, int]:
    """Check that dealing again what the mover cannot see changes neither its moves nor a strategy's choice.

    Whole random games are tried, with this `share` of the usual effort. Return the positions and the games.
    """
    engine, games, positions = Engine(scenario), list[list[int]](), 0
    while positions < share * _POSITIONS and len(games) < share * _POSITIONS:
        games.append(engine.moves(_SEED, len(games) + 1))
        positions += len(games[-1])
    advisers = []
    for table in _tables(scenario, searching=bool(scenario.game.source)):
        if table.seats[0].kernel != "random":
            # A slow player is asked in fewer positions, which are spread by lot over all the games.
            affordable = _ADVICE_SECONDS * positions / len(games) / table.seconds_per_game
            advisers.append((Adviser(table, table.seats[0]), share * max(_MIN_ASKED, affordable)))
    real, other = new_stepper(scenario), new_stepper(scenario)
    for game, moves in enumerate(games, 1):
        for number, _ in enumerate(real.replay(game_stream(np.uint64(_SEED), game), moves), 1):
            stream = branch(np.uint64(_SEED), game, number)
            deal, lot = partial(other.determinize_from, real, stream), below(stream, 0, positions)
            try:
                deal()
                is_alike = real.legal_moves() == other.legal_moves() and all(
                    adviser.choose_afresh(real) == adviser.choose_afresh(other)
                    for adviser, asked in advisers
                    if lot < asked
                )
            except RuleError:
                raise diagnosis(scenario, _SEED, game, other, partial(_list_after, deal, other)) from None
            require(
                is_alike,
                f"With {scenario.describe()}, at move {number} of game {game} of seed {_SEED}, the moves or "
                "a strategy's choice depend on cards that the seat cannot see, or on a secret.",
            )
    return positions, len(games)


def _list_after(deal: Callable[[], None], game: Stepper) -> None:
    deal()
    game.legal_moves()


@dataclass(frozen=True)
class Checking:
    """What every check is given."""

    game: str | Path
    spec: GameSpec
    scenarios: list[Scenario]  # There is one for each player count, with each choice of the options.
    is_plain: bool

    @property
    def ends(self) -> list[Scenario]:
        """The first scenario and the last, for a check that is too slow for all of them."""
        return [self.scenarios[0], self.scenarios[-1]][: len(self.scenarios)]

    @cached_property
    def coverage(self) -> Coverage:
        """What has run so far, of a user's game."""
        assert self.own
        return Coverage(self.own, self.scenarios[0].pack)

    @property
    def own(self) -> Definition | None:
        """The definition of a user's game. A shipped game has none."""
        return self.spec.definition if isinstance(self.spec, OwnSpec) else None


def _example_setup(checking: Checking, game: Definition, example: WorkedExample) -> Setup:
    """An example is about the game's own numbers, so it ignores --pack and --set."""
    given = example.given
    players = game.players[0] if given.players is None else given.players
    options, settings = _in_words(given.options), _in_words(given.settings)
    options |= {"factions": ",".join(given.factions)} if given.factions else {}
    try:
        with collected():
            asked = ScenarioOptions(
                checking.game, players, "random", None, settings, options, checking.is_plain
            )
            return asked.scenario().setup
    except InputError as error:
        raise game.script.mistake(example.line, f"this example cannot be set up. {error}") from None


def _in_words(values: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value.name.lower() if isinstance(value, Enum) else value for key, value in values.items()}


def worked_examples(checking: Checking) -> Iterator[str]:
    if not (game := checking.own):
        return
    examples = examples_in(game)
    failures = [
        f"The example '{example.title}' fails.\n{problem}"
        for example in examples
        if (problem := run_example(game, example, _example_setup(checking, game, example), checking.coverage))
    ]
    count = (
        f"{len(failures)} of {len(examples)} worked examples failed. The rules or the example may be wrong."
    )
    require(not failures, "\n\n".join([count, *failures]))
    if not examples:
        yield (
            "There is no worked example, so nothing compared these rules with your rulebook. "
            "Add some of its examples, as functions marked @example."
        )
    else:
        few = {1: "The worked example holds:", 2: "Both worked examples hold:"}
        heading = few.get(len(examples), f"All {len(examples)} worked examples hold:")
        yield "\n    ".join([heading, *(f"{example.title}." for example in examples)])


def _studiable(checking: Checking) -> Iterable[str]:
    require_supported(checking.scenarios, lambda: None)
    return ()


def _ending(checking: Checking) -> Iterator[str]:
    games = sum(map(require_ending_and_repeating, checking.scenarios))
    yield f"Every game ended, and went the same way when played again with the same luck: {games:,} games."


def _compiling(checking: Checking) -> Iterator[str]:
    if checking.is_plain:
        yield "Nothing was compiled, so the fast form of the rules was not checked."
    else:
        games = sum(map(require_same_uncompiled, checking.ends))
        yield f"The fast, compiled form of the rules played as the file does: {games:,} games."


def _secrecy(checking: Checking) -> Iterator[str]:
    game, share = checking.own, (_PLAIN_SHARE if checking.is_plain else 1) / len(checking.scenarios)
    tried = [require_no_leak(scenario, share) for scenario in checking.scenarios]
    positions, games = map(sum, zip(*tried, strict=True))
    hides = not game or any(leaf.is_hidden for leaf in game.leaves)
    yield (
        f"No move or choice depended on {'what the seat cannot see' if hides else 'the luck to come'}: "
        f"{positions:,} positions of {games:,} games."
    )
    if game and hides:
        yield "No seat's view showed what is hidden from it, and what it remembered was true."
    if count := sum(require_open_variables(game, end.setup, _EFFORT) for end in checking.ends if game):
        yield f"No question gave a secret away to the seat that was asked: {count:,} questions."


def cards_and_lines(checking: Checking) -> Iterator[str]:
    if game := checking.own:
        tables = [table for scenario in checking.scenarios for table in _tables(scenario, searching=True)]
        survey = Survey(game, checking.coverage, tables)
        yield from survey.about_cards()
        yield survey.about_what_ran(len(examples_in(game)))


_CHECKS: dict[str, Callable[[Checking], Iterable[str]]] = {
    "Running the worked examples": worked_examples,
    "Checking who wins": _studiable,
    "Compiling, and playing games": _ending,
    "Comparing the compiled rules with the file": _compiling,
    "Looking for leaked secrets": _secrecy,
    "Looking for lost cards and rules that never run": cards_and_lines,
}


def check_game(
    game: str | Path, *, pack: str | Path | None = None, set: Changes = (), plain_python: bool = False
) -> list[str]:
    """Return the lines that say what was checked. A game that fails a check raises an error."""
    first = ScenarioOptions(game, None, "random", pack, set, plain_python=plain_python).scenario()
    with collected():  # Each set-up reads the files again, and would repeat the first one's notices.
        spec, scenarios = first.game, _scenarios(game, first, pack, set, plain_python)
    checking, notes = Checking(game, spec, scenarios, plain_python), []
    progress, steps = Progress(), 1 + len(_CHECKS)
    if isinstance(spec, OwnSpec):
        with progress.step("Trying a few games", 0, steps):
            spec.costs_at(first.setup)  # These two calls find most mistakes within seconds.
            spec.rules.pack_record(first.setup)
            notes = [
                note for end in checking.ends for note in inspecting.notes_on(spec.definition, end.setup)
            ]
    counts = sorted({scenario.players for scenario in scenarios})
    lines = [f"Checked {spec.rules.title}, with {', '.join(map(str, counts))} playing:"]
    for done, (doing, check) in enumerate(_CHECKS.items(), 1):
        with progress.step(doing, done, steps):
            lines += [f"- {line}" for line in check(checking)]
    return lines + [f"Note: {note}" for note in dict.fromkeys([*notes, *_advice(spec, first.setup)])]


def _scenarios(
    game: str | Path, first: Scenario, pack: str | Path | None, changes: Changes, plain: bool
) -> list[Scenario]:
    """A scenario for each player count, with each choice of the options."""
    spec, scenarios = first.game, []
    for players in spec.rules.players:
        variants = spec.variants if players > 1 or spec.source else {}
        for values in product(*variants.values()):
            options: dict[str, Any] = dict(zip(variants, values, strict=True))
            scenarios.append(
                ScenarioOptions(game, players, "random", pack, changes, options, plain).scenario()
            )
    return scenarios


def _advice(spec: GameSpec, setup: Setup) -> list[str]:
    if not isinstance(spec, OwnSpec):
        return []
    script, winning = spec.definition.script, spec.definition.functions.winning
    has_cards = any(leaf.shape.table and not leaf.shape.is_dealt for leaf in spec.definition.leaves)
    is_of_use = {
        Part.PIECES: has_cards,
        Part.HANDICAP: not (winning.is_cooperative or spec.measures_at(setup).contest.has_dealt_sides),
    }
    return [
        *(
            f"{script.place(script.line_of(name))}: nothing uses {name}."
            for name in unused_names(script, winning.functions)
        ),
        *(
            f"'{study}' cannot run yet. {spec.how_to_add(part)}"
            for part, study in _NEEDED_BY.items()
            if part not in spec.parts and is_of_use.get(part, True)
        ),
    ]
