"""Plays each case compiled, uncompiled, and on Python's own lists and objects.

For a long run: python -m tests.kit.fuzzing.comparing FIRST_SEED FILES
There, the files of odd seeds ask questions.
"""

import re
import sys
import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np

from balance_sim.core.chance import game_stream
from balance_sim.core.errors import InputError
from balance_sim.core.kernel import RuleError
from balance_sim.kit.probe import PlainStepper
from balance_sim.kit.reading.definition import definition_of
from balance_sim.kit.running.compiled import compiled_address
from balance_sim.kit.running.plain import plain_rules
from tests.kit.fuzzing.grammar import game_code, new_case
from tests.kit.games import table

CASES, POSITIONS = 12, 12  # in a file, and for a case
COSTS = (1, 2, 5)
PACK = SimpleNamespace(cards=[SimpleNamespace(cost=cost) for cost in COSTS])
FAILS = "fails"
MAX_LINES = 20_000  # which Python may run for one move


class Pile(list):
    add = list.append


def values_of(game):
    def listed(player):
        return player.coins, player.mood, list(player.hand), list(player.dice)

    lists = list(game.row), list(map(list, game.grid)), list(game.pile), list(map(listed, game.players))
    return *lists, game.total, game.share, game.flag, game.suit, game.owner


def in_python(names, position, case):
    """`names` are those of the file as Python itself runs it."""
    game, lines = names["Game"](), iter(range(MAX_LINES))
    game.row, game.grid, pile, players, *numbers = values_of(position)
    game.total, game.share, game.flag, suit, game.owner = numbers
    game.seat, game.roll, game.pile, game.suit = position.seat, position.roll, Pile(pile), names["Suit"](suit)
    game.players = [names["Player"]() for _ in players]
    for player, (coins, mood, hand, dice) in zip(game.players, players, strict=True):
        player.coins, player.mood, player.hand, player.dice = coins, mood, Pile(hand), dice

    def ask(_, case, optional=False):
        options = list(dict.fromkeys([*case, *[-1] * optional]))
        return options[next(answers) % len(options) if options[1:] else 0]

    game.ask, game.ask_all, answers = ask, lambda case: [ask(seat, case) for seat in range(3)], count()

    def count_line(*_):
        next(lines)
        return count_line

    tracer = sys.gettrace()
    sys.settrace(count_line)
    try:
        names[f"case_{case}"](game, PACK)
    except (ArithmeticError, LookupError, ValueError, TypeError, NameError, AssertionError, StopIteration):
        return FAILS
    finally:
        sys.settrace(tracer)
    return values_of(game)


def in_the_kit(stepper, stream, case):
    stepper.start(stream)
    try:
        stepper.apply(stepper.legal_moves()[case])
        for answer in range(MAX_LINES if stepper.game.script.questions.asks else 0):
            if not stepper.position.asked__.used:
                break
            moves = stepper.legal_moves()
            stepper.apply(moves[answer % len(moves)])
    except RuleError:
        return FAILS
    return values_of(stepper.position)


def refused_cases(code, error):
    """Those that have the lines which it names. A refusal without such a line is a fault."""
    lines = [int(line) for line in re.findall(r"^fuzzed\.py, line (\d+):", str(error), re.MULTILINE)]
    above = [re.findall(r"^def (\w+)", "\n".join(code.split("\n")[:line]), re.MULTILINE) for line in lines]
    assert above, error
    assert all(names[-1].startswith("case_") for names in above), error
    return {int(names[-1].removeprefix("case_")) for names in above}


def compare(seed, folder, asks=False):
    """Counts what became of a file's cases and moves, and lists those that went otherwise than in Python."""
    rng, counts, faults = Random(seed), Counter(), []
    cases = [new_case(rng, asks) for _ in range(CASES)]
    while True:
        code = game_code(cases)
        try:
            game = definition_of("fuzzed.py", code)
            address = compiled_address(game)
            break
        except InputError as error:
            refused = refused_cases(code, error)
            counts["cases refused"] += len(refused)
            cases = [case for number, case in enumerate(cases) if number not in refused]
    (folder / "cards.csv").write_text("id,cost\n" + "".join(f"card_{cost},{cost}\n" for cost in COSTS))
    (folder / "fuzzed.py").write_text(code)
    setup, names = table(folder / "fuzzed.py", plain=True).setup, {}
    exec(code, names)
    plain, compiled = PlainStepper(game, setup), PlainStepper(game, setup)
    compiled.pack.rules = address
    for number, case in enumerate(cases):
        counts["cases played"] += 1
        for stream in (game_stream(np.uint64(seed), start) for start in range(POSITIONS)):
            plain.start(stream)
            right = in_python(names, plain.position, number)
            results = [in_the_kit(stepper, stream, number) for stepper in (plain, compiled)]
            failure = plain_rules(plain.game).take_failure()
            has_line = failure and game.script.line_of_error(failure.error)
            if results == [FAILS, FAILS] and has_line:
                counts["moves that Python fails too" if right == FAILS else "moves refused"] += 1
            elif results == [right, right] and right != FAILS:
                counts["moves alike"] += 1
            else:
                faults.append(f"{case}\nPython:   {right}\nplain:    {results[0]}\ncompiled: {results[1]}")
                break
    return counts, faults


if __name__ == "__main__":
    first, files = map(int, sys.argv[1:])
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first, first + files):
            counts, faults = compare(seed, Path(scratch), asks=seed % 2)
            total += counts + Counter(faults=len(faults))
            print(*faults, f"up to seed {seed}: {dict(total)}", sep="\n\n", flush=True)
