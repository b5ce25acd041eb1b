"""Every study, with the options that it takes. Its command and its Python function both follow from this."""

from collections.abc import Sequence
from dataclasses import dataclass

from balance.base.flags import FLAGS, Argument, Flag, Panel, flags
from balance.scenarios.registry import game_flag, game_options
from balance_sim.packs.tables.values import normalize

_SIZE = ("games", "precision", "keep_rows")
_RUN = (
    "doubt",
    "seed",
    "threads",
    "cluster",
    "name",
    "note",
    "out",
    "dry_run",
    "json",
    "png",
    "open",
    "quiet",
)


@dataclass(frozen=True)
class Study:
    name: str
    question: str
    example: str
    own: tuple[Flag, ...]  # the keywords of its function, after the request
    argument: Argument | None = None
    game: str | None = None  # the only one that it studies
    without: tuple[str, ...] = ()  # the shared options that it does not take

    @property
    def module(self) -> str:
        """The name of its module, which is slow to import."""
        return f"balance.{normalize(self.game or 'studies')}.{self.name}"

    def setup_flags(self, own_game: Sequence[Flag] = ()) -> list[Flag]:
        """The options that describe its scenario. One of its own takes the place of any of the same name.

        `own_game` has the options of a user's game, if one is named.
        """
        options = {
            flag.keyword: flag for flag in (*game_options(self.game), *(() if self.game else own_game))
        }
        shared = (
            game_flag(self.game),
            FLAGS["players"],
            *options.values(),
            *flags("strategy", "pack", "set", "plain_python"),
        )
        left_out = {*self.without, *(flag.keyword for flag in self.own)}
        return [flag for flag in shared if flag.keyword not in left_out]

    def command_flags(self, own_game: Sequence[Flag] = ()) -> list[Flag]:
        return [
            *self.setup_flags(own_game),
            *self.own,
            *flags(*(each for each in _RUN if each not in self.without)),
        ]


_GENERAL = (
    Study(
        "simulate",
        "What happens in this set-up?",
        "--players 3 --objectives long",
        flags(*_SIZE, "no_rows", "margin"),
    ),
    Study(
        "fairness",
        "Are the seats level, and what would level them?",
        "--players 4 --objectives short",
        flags("all", "lever", *_SIZE, "margin"),
    ),
    Study(
        "compare",
        "What does my change do?",
        "--with start_money_step=0..4",
        flags("with_", "goal", "retune", "tune_games", *_SIZE, "trust"),
        Argument("listed", "RUN", "Or two finished runs, by folder or by name.", many=True),
    ),
    Study(
        "components",
        "Which cards and tiles are worth more or less than they cost?",
        "--price mascot",
        flags("price", *_SIZE),
    ),
    Study(
        "rebalance",
        "Which numbers should I change, and to what?",
        "--goal cards --vary 'attractions.*.cost'",
        flags("goal", "vary", "games", "keep_rows", "margin"),
        without=("doubt",),
    ),
    Study(
        "tournament",
        "Which strategy wins?",
        "balanced reckless mine.py --objectives long",
        flags("ladder", *_SIZE, "margin"),
        Argument(
            "listed",
            "STRATEGY",
            "Built-in names, or .toml, .py or .npz files. Default: the game's styles.",
            many=True,
        ),
        without=("strategy",),
    ),
    Study(
        "tune",
        "Which weights play this pack best?",
        "--pack my-box --games 500k",
        flags("against", "keep", "games", "keep_rows"),
    ),
    Study(
        "train",
        "What is strong play for this pack, or this game?",
        "--pack my-box --objectives long",
        (
            Flag("strategy", "NAME", "Start from a .npz file that train wrote. Default: learned."),
            Flag(
                "games",
                "N",
                "Games of self-play. Default: about three minutes on two cores.",
                panel=Panel.GAMES,
            ),
            *flags("keep_rows"),
        ),
        without=("doubt",),
    ),
)

_EVERY_COUNT = Flag("players", "N", "Study only this player count. Default: all of them.", int)
_OF_ONE_GAME = (
    Study(
        "length",
        "How long do short, medium and long games run, and which objectives make them so?",
        "--playtests our-games.csv",
        (
            _EVERY_COUNT,
            Flag(
                "playtests",
                "LOG",
                "Your real games: players, objectives, rounds, and perhaps winning_score and minutes.",
            ),
            Flag(
                "pace",
                "MINUTES",
                "Minutes a player takes for a round. Default: your playtests', or else 6.",
                float,
            ),
            *flags(*_SIZE),
        ),
        game="dinosaur-island",
        without=("objectives",),
    ),
    Study(
        "twists",
        "What does each plot twist, and each pair, do to the game?",
        "--twists paid_dice,free_bonus",
        (
            Flag(
                "twists", "IDS", "A combination to study in depth, with commas. May be repeated.", list[str]
            ),
            Flag("published_only", "", "Leave the stand-in twists out."),
            *flags("goal", *_SIZE, "margin"),
        ),
        game="dinosaur-island",
    ),
    Study(
        "collapse",
        "How likely is Rhino Hero's tower to fall, by hand size and player count?",
        "--target 40%",
        (
            _EVERY_COUNT,
            Flag("hand", "N", "The starting hand to mark, in place of the official one."),
            Flag("target", "P%", "The collapse rate to find a hand for. Default: 50%.", panel=Panel.GAMES),
            *flags(*_SIZE, "margin"),
        ),
        game="rhino-hero",
    ),
    Study(
        "calibrate",
        "What do my own games of Rhino Hero say about the collapse model?",
        "our-games.csv",
        (),
        Argument(
            "log",
            "LOG",
            "A table with the columns players, hand, storeys, ending. Or a row a turn.",
        ),
        game="rhino-hero",
        without=("players", "hand", "plain_python", "doubt"),
    ),
)

STUDIES = {study.name: study for study in (*_GENERAL, *_OF_ONE_GAME)}
