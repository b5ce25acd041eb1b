"""Every study, at a tiny size and on degenerate games, says nothing that its games cannot carry."""

import re

import pytest

import balance
from balance.runs.studies import STUDIES
from tests.advice.reading import RACE, claims, estimates, passages, walk
from tests.kit.games import HARBOUR
from tests.studies import CLANS, DYKE, GARDEN

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("undrawn")]

OWN = {"game": RACE, "players": 2}
RHINO = {"game": "rhino-hero"}
SHORT = {"players": 2, "objectives": "short"}
ONE_SIDED = OWN | {"set": "birthright=200"}
ONE_ROUND = OWN | {"set": "rounds=1"}
NO_CHOICE = OWN | {"set": "sprint=0"}
SOLO = OWN | {"players": 1}
CARDS = {"game": HARBOUR, "players": 2}
DEALT = {"game": CLANS, "strategy": "eager"}
CO_OP = {"game": DYKE, "strategy": "keen"}
PLANTED = {"game": GARDEN, "players": 2, "strategy": "greedy"}
SEATS = {"goal": "seats", "vary": "head_start"}
PAIR = {"twists": "paid_dice,free_bonus"}
LOG_HEADING = "players,hand,storeys,ending\n"


def log(*rows):
    def write(folder):
        (folder / "log.csv").write_text(LOG_HEADING + "".join(rows))
        return folder / "log.csv"

    return write


def stored(study, seed, **options):
    return lambda folder: (
        getattr(balance, study)(**options, seed=seed, out=folder / f"run{seed}", quiet=True).folder
    )


def two_runs(study, **options):
    return [stored(study, seed, **options) for seed in (4, 5)]


# Each case has a study, its arguments and its options. These have too few games to decide anything.
TINY = {
    "one game": ("simulate", [], OWN | {"games": 1}),
    "three games of five seats": ("simulate", [], ONE_ROUND | {"players": 5, "games": 3}),
    "one solo game": ("simulate", [], SOLO | {"games": 1}),
    "one game of unequal players": ("simulate", [], OWN | {"strategy": "eager,random", "games": 1}),
    "one island": ("simulate", [], SHORT | {"games": 1}),
    "two solo islands": ("simulate", [], {"players": 1, "games": 2}),
    "a checkup of two games": ("checkup", [], OWN | {"strategy": "balanced", "games": 2}),
    "one tower": ("simulate", [], RHINO | {"games": 1}),
    "fairness by one game": ("fairness", [], ONE_SIDED | {"games": 1}),
    "fairness of three towers": ("fairness", [], RHINO | {"all": True, "games": 3}),
    "a change in one game": ("compare", [], OWN | {"with_": "rounds=9", "games": 1}),
    "changes in two games": ("compare", [], OWN | {"with_": "head_start=[0..200:100,0]", "games": 2}),
    "a card in two games": ("compare", [], SHORT | {"with_": "attractions.food.cost=0", "games": 2}),
    "a solo change": ("compare", [], SOLO | {"with_": "sprint=9", "goal": "score=high", "games": 2}),
    "two runs of one game": ("compare", two_runs("simulate", **OWN, games=1), {}),
    "two runs of fairness": ("compare", two_runs("fairness", **OWN, games=2), {}),
    "cards by one game": ("components", [], CARDS | {"games": 1}),
    "a price by four games": ("components", [], CARDS | {"price": "stall", "games": 4}),
    "island cards by two games": ("components", [], SHORT | {"games": 2}),
    "roofs by two games": ("components", [], RHINO | {"games": 2}),
    "edits by two games": ("rebalance", [], CARDS | {"games": 2}),
    "seats mended by eight games": ("rebalance", [], ONE_SIDED | SEATS | {"games": 8}),
    "a length mended by eight games": (
        "rebalance",
        [],
        OWN | {"goal": "rounds=5..6", "vary": "rounds", "games": 8},
    ),
    "clans by three games": ("factions", [], DEALT | {"games": 3}),
    "a co-op by two games": ("difficulty", [], CO_OP | {"goal": "wins=55%..65%", "games": 2}),
    "plans by two seeds": ("plans", [], PLANTED | {"games": 2}),
    "a match of one seed": ("tournament", ["eager", "idle"], OWN | {"games": 1}),
    "a ladder of two seeds": (
        "tournament",
        ["idle", "random", "eager"],
        OWN | {"players": 5, "ladder": True, "games": 2},
    ),
    "length by one game": ("length", [], {"players": 2, "games": 1}),
    "twists by two games": ("twists", [], SHORT | PAIR | {"games": 2}),
    "collapse by one game": ("collapse", [], {"players": 5, "games": 1}),
    "a log of one game": ("calibrate", [log("3,5,1,collapse\n")], {}),
}
# These have games enough, and the last item is what must be said: a pattern for the answer and the advice.
DEGENERATE = {
    "seat 1 always wins": (
        "simulate",
        [],
        ONE_SIDED | {"games": 40},
        "Going first is a big advantage.*Level",
    ),
    "a checkup in which every game is a tie": (
        "checkup",
        [],
        OWN | {"set": "die=1", "strategy": "balanced", "games": 1000},
        "Ties are common.*Add a tie-break",
    ),
    "one round": ("simulate", [], ONE_ROUND | {"games": 40}, "cannot tell.*Play about"),
    "every game is a tie": ("simulate", [], OWN | {"set": "die=1", "games": 40}, "cannot tell.*Play about"),
    "always the same score": ("simulate", [], SOLO | {"set": "die=1", "games": 40}, r"score is 12\."),
    "islands of one round": ("simulate", [], SHORT | {"set": "round_limit=1", "games": 40}, "cannot tell"),
    "no handicap is enough": ("fairness", [], ONE_SIDED | {"games": 600}, "advantage.*Look for another way"),
    "fairness undecided": ("fairness", [], NO_CHOICE | {"games": 30}, "cannot tell.*Play more games before"),
    "a change that decides the game": (
        "compare",
        [],
        OWN | {"with_": "head_start=[200,0]", "games": 200},
        "to 100%.*Keep",
    ),
    "a change that hardly shows": (
        "compare",
        [],
        OWN | {"with_": "sprint=4", "games": 40},
        "Play more games",
    ),
    "both options meet the goal": (
        "compare",
        [],
        OWN | {"with_": "rounds=5", "goal": "rounds=1..9", "games": 200},
        "needs no change",
    ),
    "one seat can buy any card": (
        "components",
        [],
        CARDS | {"set": ["start_coins=[900,0]", "rounds=2"], "games": 200},
        "out of line with their decks.*No new price is confirmed",
    ),
    "no card can be paid for": (
        "components",
        [],
        CARDS | {"set": "cards.*.cost=99", "games": 200},
        "cannot tell whether any piece.*Find out why",
    ),
    "no edit levels the seats": (
        "rebalance",
        [],
        ONE_SIDED | SEATS | {"games": 2000},
        "does not have level seats.*Let other numbers change",
    ),
    "no edit touches the goal": (
        "rebalance",
        [],
        OWN | {"goal": "rounds=5..6", "vary": "die", "games": 2000},
        "does not have rounds from 5 to 6.*Let other numbers change",
    ),
    "a clan that always wins": (
        "factions",
        [],
        DEALT | {"set": "clans.wolf.pips=200", "games": 300},
        "Wolf is too strong.*Weaken Wolf",
    ),
    "a co-op never won": (
        "difficulty",
        [],
        CO_OP | {"set": "height=-9", "games": 40},
        "Nobody won.*Find out",
    ),
    "a co-op always won": ("difficulty", [], CO_OP | {"set": "height=99", "games": 40}, "very easy.*harder"),
    "plans with no choice": (
        "plans",
        [],
        PLANTED | {"set": "offer=1", "games": 300},
        "choices make little difference.*Nothing here calls",
    ),
    "a clean sweep": (
        "tournament",
        ["idle", "eager"],
        OWN | {"set": "die=1", "games": 15},
        "eager dominates.*Judge",
    ),
    "seats decide every match": (
        "tournament",
        ["idle", "eager"],
        ONE_SIDED | {"games": 15},
        "Play more games",
    ),
    "a ladder upside down": (
        "tournament",
        ["eager", "idle"],
        OWN | {"set": "die=1", "ladder": True, "games": 15},
        "with eager",
    ),
    "nothing to tune": ("tune", [], NO_CHOICE | {"games": 200}, "not clearly different.*Give tuning more"),
    "nothing to tune alone": (
        "tune",
        [],
        SOLO | {"set": "sprint=0", "games": 200},
        "not clearly different.*Give",
    ),
    "nothing to learn": ("train", [], ONE_SIDED | {"games": 64}, "not clearly different.*Give training more"),
    "every length is one round": (
        "length",
        [],
        {"players": 2, "set": "round_limit=1", "games": 30},
        "1, 1 and 1",
    ),
    "twists in one round": (
        "twists",
        [],
        SHORT | PAIR | {"set": "round_limit=1", "games": 60},
        "Play more games",
    ),
    "no tower falls": (
        "collapse",
        [],
        {"players": 5, "set": "towers_fall=false", "games": 40},
        "Look beyond",
    ),
    "every logged tower fell at once": (
        "calibrate",
        [log("3,5,0,collapse\n" * 40)],
        {},
        "shakier.*Use the fit",
    ),
}

DECISIONS = (
    "confirmed",
    "clear",
    "decided",
    "dominant",
    "strongest",
    "advised",
    "best",
    "too_good",
    "ready_to_print",
    "barely_better",
)
NOUNS = "round|game|move|storey|roof|visitor|time|piece|figure|playtest|step|pair|seed|objective"
NOT_ENGLISH = re.compile(
    rf"(?<![\d.,/])(?<!to )(?<!and )(?<!seat )(?<!Seat )1 ({NOUNS})s\b|\b1 ({NOUNS}) (are|were)\b"
    r"|\b(nan|inf|None)\b|is unknown\b(?!,)|\bthe the\b| [.,;] |\.\. |,\.|from (\S+) to \5(?![\d.,%])"
)
GENERAL_CLAIM = re.compile(
    r"\b(Most|most|best(?! for)|holds|takes(?! 30)|(?<!clearly )dominates|beats|advantage|on average|usually"
    r"|Keep|Use|Choose|deal|Print|looks the strongest|does use)\b"
)
BARE_EXTREME = re.compile(r"(?<!and )(?<!between )(?<!anywhere from )(?<![\d.])(0|100)%")


def play(case, folder):
    study, arguments, options, *_ = case
    arguments = [argument(folder) if callable(argument) else argument for argument in arguments]
    return getattr(balance, study)(*arguments, **options, seed=1, threads=1, out=folder / "run", quiet=True)


def assert_sound(result):
    """What holds of every report, whatever its games."""
    for place, found in estimates(result.summary).items():
        low, high = found["low"], found["high"]
        if "win_share" in place or place.endswith("edge"):
            assert low is not None and high is not None, place
        if low is not None and high is not None:
            assert low <= found["value"] <= high, place
            # A player among its own copies wins exactly its share of each seed.
            assert low < high or place == ".start_win_share", place
    for text in (*claims(result), *passages(result)):
        assert text.startswith("balance ") or not NOT_ENGLISH.search(text), text
    assert "weaken" not in " ".join(result.findings)


def test_every_study_is_covered():
    assert {case[0] for case in DEGENERATE.values()} == STUDIES.keys()
    # However little these two learn, they measure the result on many games.
    assert {case[0] for case in TINY.values()} == STUDIES.keys() - {"tune", "train"}


@pytest.mark.parametrize("case", TINY.values(), ids=TINY)
def test_a_handful_of_games_decides_nothing(case, tmp_path):
    result = play(case, tmp_path)
    assert_sound(result)
    for place, value in walk(result.summary):
        key = place.rpartition(".")[2]
        assert key not in DECISIONS or not value, place
        assert key != "verdict" or value in ("undecided", "not applicable"), place
        assert key != "finding" or value == "cannot tell", place
        assert key != "opinion" or value == "undecided", place
    assert re.search(r"(Play|Log) (more|about [\d,]+) games|Do not judge", result.summary["advice"])
    for claim in claims(result):
        assert not GENERAL_CLAIM.search(claim), claim
        assert not BARE_EXTREME.search(claim), claim


@pytest.mark.parametrize("case", DEGENERATE.values(), ids=DEGENERATE)
def test_a_degenerate_game_is_told_as_it_is(case, tmp_path):
    result = play(case, tmp_path)
    assert_sound(result)
    assert re.search(case[-1], f"{result.summary['answer']} {result.summary['advice']}")
