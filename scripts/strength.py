"""Measures how well `learned` and `expert` play, and what they cost, for docs/learning.md.

python scripts/strength.py wins     # about ten minutes on two cores
python scripts/strength.py search   # about a quarter of an hour
python scripts/strength.py challengers   # about five minutes
python scripts/strength.py cost     # on an idle machine
python scripts/strength.py games examples/games/pig.py examples/games/harbour/harbour.py:3
python scripts/strength.py open-spiel   # after: pip install open-spiel
"""

import resource
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any, cast

import numpy as np
import typer

from balance.base.values import thread_count
from balance.runs.engine.executor import ThreadExecutor
from balance.runs.engine.games import NO_TRACE, Engine
from balance.runs.engine.stepping import Adviser, Player, new_stepper
from balance.runs.players_check import sound_networks
from balance.runs.self_play import NETWORKS, Networks, SelfPlay, networks_in, seconds_to_train_on
from balance.runs.trainer import TRAINING_SECONDS
from balance.scenarios.options import ScenarioOptions
from balance.scenarios.scenario import Scenario
from balance_reports.page.numbers import shown
from balance_reports.stats.estimates import Sample
from balance_sim.core.chance import game_stream
from balance_sim.core.stepping import Stepper
from balance_strategies.kit.roster import OwnRoster
from balance_strategies.roster import DEFAULT, EXPERT, LEARNED, Strategy
from balance_strategies.training.recipe import VALUING_RECIPE

app = typer.Typer(add_completion=False)

_SEED = 20_261_225  # No training uses this seed.
_CHUNKS = 20
_EXAMPLES = Path(__file__).parents[1] / "examples/games"
_TRAINING_SECONDS = TRAINING_SECONDS / NETWORKS
_TIMED_SECONDS = 0.5
_EXPANSION = Path(__file__).parents[1] / "examples/dinosaur-island/night-safari"


def island(players: int = 3, objectives: str | None = "long", **options: Any) -> Scenario:
    chosen = {"objectives": objectives} if objectives else {}
    return ScenarioOptions(players=players, game_options=chosen, **options).scenario()


def play(scenario: Scenario, seeds: int) -> Any:
    engine, size = Engine(scenario), -(-seeds // _CHUNKS)
    with ThreadPoolExecutor(thread_count(None)) as pool:
        firsts = range(1, seeds + 1, size)
        return np.concatenate(
            [*pool.map(lambda first: engine.play(_SEED, first, min(size, seeds + 1 - first)), firsts)]
        )


def lone_results(
    scenario: Scenario, strategy: Strategy, rival: Strategy, seeds: int
) -> tuple[Sample, Sample]:
    """The wins and scores of a lone strategy among rivals, over every seat. Each seed is one observation."""
    seats = range(scenario.players)
    tables = (scenario.seated([strategy if other == seat else rival for other in seats]) for seat in seats)
    played = (play(table, seeds) for table in tables)
    own = [(rows["seats"]["win_share"][:, seat], rows["scores"][:, seat]) for seat, rows in enumerate(played)]
    shares, scores = np.mean(own, axis=0)
    return Sample.of_values(shares), Sample.of_values(scores)


def alone(scenario: Scenario, strategy: str, rival: str, seeds: int) -> str:
    return shown(
        lone_results(scenario, scenario.strategy(strategy), scenario.strategy(rival), seeds)[0].share()
    )


@app.command()
def wins(seeds: int = 3000) -> None:
    setups = {
        f"{players} players, {length}": island(players, length)
        for players in (2, 3, 4)
        for length in ("short", "medium", "long")
    }
    setups["3 players, long, Night Safari"] = island(pack=_EXPANSION)
    setups["3 players, long, snake order"] = island(set=["research_order=snake", "market_order=snake"])
    for name, scenario in setups.items():
        found = (alone(scenario, strategy, DEFAULT, seeds) for strategy in (LEARNED, EXPERT))
        tables = (play(scenario.played_by(strategy), seeds // 3) for strategy in (LEARNED, EXPERT))
        stalled = (f"{table['reached_limit'].mean():.1%}" for table in tables)
        print(
            f"| {name} | {1 / scenario.players:.1%} | {' | '.join(found)} | {', '.join(stalled)} |",
            flush=True,
        )
    print("expert among learned:", alone(island(), EXPERT, LEARNED, seeds // 3), flush=True)
    for strategy in (DEFAULT, LEARNED, EXPERT):
        scores = play(island(1, None).played_by(strategy), seeds)["scores"][:, 0]
        print(f"solo, {strategy}:", shown(Sample.of_values(scores).mean()), flush=True)
    for players in (2, 3, 4, 5):
        scenario = ScenarioOptions("rhino-hero", players).scenario()
        found = (alone(scenario, strategy, DEFAULT, 20 * seeds) for strategy in (LEARNED, EXPERT))
        print(f"| Rhino Hero, {players} players | {1 / players:.1%} | {' | '.join(found)} |", flush=True)


@app.command()
def search(seeds: int = 200) -> None:
    print("search among expert:", alone(island(), "search", EXPERT, seeds))


@app.command()
def challengers(games: int = 30_000, seeds: int = 700) -> None:
    """Train the shipped network on, only alone among each player, and then seat it there as that player."""
    scenario, recipe = island(), replace(VALUING_RECIPE, least_replicas=1, value=100)
    seconds = seconds_to_train_on(scenario, games) / scenario.players  # It has only one seat of each game.
    for name in (LEARNED, EXPERT):
        rival = scenario.strategy(name)
        training = SelfPlay(scenario, seconds, 1, networks_in(scenario, rival), rival=rival, recipe=recipe)
        challenger = rival.with_network(training.player(finished(training)).network_file)
        wins = lone_results(scenario, challenger, rival, seeds)[0]
        print(f"a challenger among {name}:", shown(wins.share()), flush=True)


@app.command()
def cost(laps: int = 9) -> None:
    """Time whole tables of each strategy on one thread.

    They take turns, so a change in the machine's speed hits all.
    """
    for name, scenario, games in (
        ("Dinosaur Island, 3 players, long", island(), 3000),
        ("Rhino Hero, 3 players", ScenarioOptions("rhino-hero").scenario(), 300_000),
    ):
        counts = {DEFAULT: games, LEARNED: games // 5, EXPERT: games // 25}
        engines = {strategy: Engine(scenario.played_by(strategy)) for strategy in counts}
        times: dict[str, list[float]] = {strategy: [] for strategy in counts}
        for lap in range(laps):
            for strategy, count in counts.items():
                start = time.perf_counter()
                engines[strategy].play(_SEED, 1 + lap * count, count)
                times[strategy].append((time.perf_counter() - start) / count)
        for strategy in counts:
            ratio = median(np.divide(times[strategy], times[DEFAULT]))
            rate = 1 / median(times[strategy])
            print(f"{name}, {strategy}: {rate:,.0f} games a second, {ratio:.1f} times {DEFAULT}")


def finished(training: SelfPlay) -> Networks:
    with closing(ThreadExecutor(thread_count(None), lambda: None)) as executor:
        *_, networks = training.run(executor, lambda *_: None)
        return sound_networks(training, networks, executor, lambda *_: None)


def trained(scenario: Scenario, seconds: float, count: int, seed: int) -> tuple[SelfPlay, Networks]:
    """Train as a first study does, and say what that took once everything was compiled."""
    finished(SelfPlay(scenario, 0, seed, count=1))
    training = SelfPlay(scenario, seconds, seed, count=count)
    began, used = time.perf_counter(), time.process_time()
    networks = finished(training)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"\n{scenario.game.rules.title}, {scenario.describe()}: "
        f"{count} x {training.decisions:,} decisions in "
        f"{time.perf_counter() - began:.0f} s, or {time.process_time() - used:.0f} s of one core. "
        f"{len(networks)} kept. The process has peaked at {peak:,.0f} MB.",
        flush=True,
    )
    return training, networks


def seconds_of(table: Scenario) -> tuple[float, float]:
    """What a game and a decision take on one thread."""
    engine, count = Engine(table), 1
    scratch = engine.scratch()
    while True:
        began = time.thread_time()
        results = engine.run(_SEED, 1, count, NO_TRACE, scratch)[0]
        if (seconds := time.thread_time() - began) >= _TIMED_SECONDS:
            return seconds / count, seconds / max(1, results["decisions"].sum())
        count *= 2


def outcome(scenario: Scenario, player: Strategy, rival: Strategy, seeds: int) -> str:
    """With no rivals in the game, the player has the whole table."""
    contest = scenario.contest
    if contest.has_rivals(scenario.players):
        shares, scores = lone_results(scenario, player, rival, seeds)
    else:
        rows = play(scenario.seated([player]), seeds)
        shares, scores = map(Sample.of_values, (rows["seats"]["win_share"][:, 0], rows["scores"][:, 0]))
    won = "" if contest.is_for_score(scenario.players) else f"wins {shown(shares.share())}, "
    return f"{won}score {shown(scores.mean())}"


@app.command()
def games(
    files: list[str],
    seconds: float = _TRAINING_SECONDS,
    networks: int = NETWORKS,
    seeds: int = 2000,
    expert_seeds: int = 400,
    challengers: bool = True,
    fresh_challenger: bool = True,
    seed: int = 1,
    change: list[str] | None = None,
) -> None:
    """Train players for each game's file, and measure them. FILE:3 is for three players.

    --seconds is what each network trains for on one core. A lowest score that wins has a minus sign.
    """
    for file in files:
        path, _, count = file.partition(".py:")
        game, seats = (f"{path}.py", int(count)) if count else (file, None)
        scenario = ScenarioOptions(game, seats, "random", set=change or ()).scenario()
        training, found = trained(scenario, seconds, networks, seed)
        learned = training.player(found)
        players = {LEARNED: (learned, seeds)}
        players |= {EXPERT: (learned.looking_ahead(), expert_seeds)} if expert_seeds else {}
        own = {name: scenario.strategy(name) for name in cast(OwnRoster, scenario.game.roster).rules}
        if scenario.contest.has_rivals(scenario.players):
            rivals = own or {"random": scenario.strategy("random")}
            for name, (player, size) in players.items():
                for rival, strategy in (rivals | ({LEARNED: learned} if name == EXPERT else {})).items():
                    print(f"{name} among {rival}: {outcome(scenario, player, strategy, size)}", flush=True)
            starts = {LEARNED: found[:1]} | ({"nothing": ()} if fresh_challenger else {})
            for origin, start in starts.items() if challengers else ():
                rivalry = SelfPlay(scenario, seconds, seed + 1, start, count=1, rival=learned)
                result = outcome(scenario, rivalry.player(finished(rivalry)), learned, seeds)
                print(f"a challenger that starts from {origin}, among {LEARNED}: {result}", flush=True)
        else:
            for name, (player, size) in (players | {name: (own[name], seeds) for name in own}).items():
                print(f"a table of {name}: {outcome(scenario, player, player, size)}", flush=True)
        for name, player in (own | {name: player for name, (player, _) in players.items()}).items():
            print(f"a table of {name}: {1 / seconds_of(scenario.seated([player]))[0]:,.0f} games a second")


def field_of(scenario: Scenario, game: Stepper, name: str) -> list[Any]:
    """A field's value, or each seat's."""
    leaves = cast(OwnRoster, scenario.game.roster).definition.fitting(scenario.pack).leaves
    own = (leaf for leaf in leaves if leaf.field == name and leaf.seat < scenario.players)
    return [leaf.value_in(game.state) for leaf in own]


def details_of(scenario: Scenario, move: int) -> Sequence[int]:
    return cast(OwnRoster, scenario.game.roster).definition.moves.values_of(move)


def oh_hell_card(scenario: Scenario, card: int) -> int:
    """OpenSpiel numbers the cards by rank and then by suit. Which suit is which makes no difference."""
    rows: Any = scenario.pack.tables["cards"]
    suits = list(dict.fromkeys(row.suit for row in rows))
    return int((rows[card].rank - min(row.rank for row in rows)) * len(suits) + suits.index(rows[card].suit))


def oh_hell_deal(scenario: Scenario, game: Stepper) -> list[int]:
    hands, [dealer], [trump] = (field_of(scenario, game, name) for name in ("hand", "dealer", "trump"))
    cards = [*(card for turn in zip(*hands, strict=True) for card in turn), trump]
    return [len(hands[0]), dealer, *(oh_hell_card(scenario, card) for card in cards)]


def oh_hell_action(scenario: Scenario, move: int) -> int:
    _, card, tricks = details_of(scenario, move)
    return len(scenario.pack.tables["cards"]) + tricks if card < 0 else oh_hell_card(scenario, card)


def against_bot(
    scenario: Scenario,
    expert: Strategy,
    new_bot: Callable[[int], Any],
    new_state: Callable[[], Any],
    deal: Callable[[Scenario, Stepper], list[int]],
    action_of: Callable[[Scenario, int], int],
    count: int,
    bot_time: float,
) -> None:
    """Play each game in both engines at once, with `expert` alone in each seat in turn."""
    game, allowed = new_stepper(scenario), seconds_of(scenario.seated([expert]))[1]

    def one_game(number: int, bot: Any, times: list[float]) -> float:
        state, seat = new_state(), number % scenario.players
        player = Player(scenario, expert, _SEED, number // scenario.players, seat, lambda: None)
        game.start(game_stream(np.uint64(_SEED), number // scenario.players))
        for action in deal(scenario, game):
            state.apply_action(action)
        while not game.is_over:
            moves = {action_of(scenario, move): move for move in game.legal_moves()}
            # The kit does not ask a question that has only one answer.
            while (state.current_player(), state.legal_actions()) != (game.seat, sorted(moves)):
                [forced] = state.legal_actions()
                state.apply_action(forced)
            if len(moves) == 1:
                [action] = moves
            elif game.seat == seat:
                action = action_of(scenario, player.choose(game))
            else:
                began = time.thread_time()
                action = bot.step(state)
                times.append(time.thread_time() - began)
            state.apply_action(action)
            game.apply(moves[action])
        return float(game.result().seats[seat].win_share)

    simulations = 20
    for _ in range(3):
        bot, times = new_bot(simulations), list[float]()
        for number in range(min(count, 10)):
            one_game(count + number, bot, times)
        simulations = max(2, round(simulations * bot_time * allowed / np.mean(times)))
    bot, times = new_bot(simulations), []
    shares = np.reshape([one_game(number, bot, times) for number in range(count)], (-1, scenario.players))
    won = shown(Sample.of_values(shares.mean(axis=1)).share())
    print(
        f"{EXPERT}, at {allowed * 1e3:.3f} ms a move, wins {won} "
        f"among OpenSpiel's bots, at {np.mean(times) * 1e3:.3f} ms and {simulations:,} simulations a move",
        flush=True,
    )


def kuhn_policy(scenario: Scenario, player: Strategy) -> dict[str, list[tuple[int, float]]]:
    """The chances of passing and betting, under OpenSpiel's names for the twelve situations."""
    adviser, game, policy = Adviser(scenario, player), new_stepper(scenario), {}
    for number, history in product(range(50), ("", "p", "b", "pb")):
        game.start(game_stream(np.uint64(_SEED), number))
        for letter in history:
            game.apply(game.legal_moves()["pb".index(letter)])
        adviser.choose_afresh(game)
        chances = adviser.workspace["search_context"]["chances"][:2].tolist()
        policy[f"{field_of(scenario, game, 'hand')[game.seat][0]}{history}"] = list(enumerate(chances))
    return policy


@app.command()
def open_spiel(
    seconds: float = _TRAINING_SECONDS,
    networks: int = NETWORKS,
    seeds: int = 300,
    seed: int = 1,
    bot_time: float = 1,
) -> None:
    """Set `expert` against OpenSpiel's C++ searches at equal time a move, and have it judge Kuhn poker.

    --bot-time 10 gives those searches ten times as long.
    """
    import pyspiel

    def players_of(file: str, players: int) -> tuple[Scenario, SelfPlay, Networks]:
        scenario = ScenarioOptions(_EXAMPLES / file, players, "random").scenario()
        return scenario, *trained(scenario, seconds, networks, seed)

    evaluator, theirs = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.load_game("connect_four")
    scenario, training, found = players_of("connect_four.py", 2)
    against_bot(
        scenario,
        training.player(found).looking_ahead(),
        lambda simulations: pyspiel.MCTSBot(theirs, evaluator, 2**0.5, simulations, 1000, True, seed, False),
        theirs.new_initial_state,
        lambda *_: [],
        lambda scenario, move: details_of(scenario, move)[0],
        seeds * scenario.players,
        bot_time,
    )
    scenario, training, found = players_of("oh_hell/oh_hell.py", 3)
    against_bot(
        scenario,
        training.player(found).looking_ahead(),
        partial(pyspiel.ISMCTSBot, seed, evaluator, 10.0),  # Exploration is on the scale of the bonus.
        pyspiel.load_game("oh_hell(players=3)").new_initial_state,
        oh_hell_deal,
        oh_hell_action,
        seeds * scenario.players,
        bot_time,
    )
    scenario, training, found = players_of("kuhn_poker/kuhn_poker.py", 2)
    policies = (kuhn_policy(scenario, training.player([network])) for network in found)
    losses = (pyspiel.exploitability(pyspiel.load_game("kuhn_poker"), policy) for policy in policies)
    print("each network is exploitable, a hand, by", ", ".join(f"{loss:.3f}" for loss in losses))


if __name__ == "__main__":
    app()
