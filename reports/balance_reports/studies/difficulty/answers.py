"""Whether a co-operative game is too easy or too hard, and whether that depends on the player count."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from balance_reports.evidence.gauge import Gauge
from balance_reports.page import charts
from balance_reports.page.numbers import percent
from balance_reports.page.prose import counted, listed, lower_first, upper_first
from balance_reports.page.report import Row, Section, Statement
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import MORE_GAMES, too_few
from balance_reports.sections.networks import TRAIN_LONGER
from balance_reports.stats.estimates import FEW_GAMES, Sample, unpaired_change
from balance_reports.studies.difficulty.evidence import (
    NEARLY_ALWAYS,
    SELDOM,
    WIDE_GAP,
    Cell,
    DifficultyEvidence,
    Gap,
    widest_gap,
)
from balance_reports.studies.difficulty.losses import (
    causes_section,
    commonest,
    extra_losses,
    lost_game,
    why_lost,
)
from balance_reports.studies.difficulty.words import (
    NOVICES,
    by_skill,
    count_label,
    games_of,
    option_label,
    others_win,
    own_players,
    rate,
    with_players,
)

DIFFICULTY, PLAYER_COUNTS = "difficulty", "player_counts"
_MUCH = 0.25  # A gap of this size makes a game "much" harder.
_SLIGHT = 0.05  # A smaller change in a win rate breaks no trend, and is no sign of players still learning.
_WEIGHT = 0.6  # A designer may want a gentle game or a brutal one, so neither is the worst of flaws.
_HARDER_ADVICE = "Give the table less time or less to work with, or offer a harder level."
_STRONGER_PLAYERS = Statement(
    "Try stronger players before you change the game.",
    "Train them for longer, or set their results beside a few games of your own.",
)


def skill_row(found: DifficultyEvidence, cell: Cell) -> Row:
    """The win rate of each kind of player, and of each strategy of the file."""
    rates = by_skill(found, cell) | {f"your '{name}'": wins for name, wins in cell.strategies.items()}
    return {name: wins.share() for name, wins in rates.items()}


def rates_section(found: DifficultyEvidence, title: str) -> Section:
    rates = {players: skill_row(found, cell) for players, cell in found.usual.items()}
    kinds = list(rates[found.main.players])
    series = {upper_first(kind): {players: own[kind] for players, own in rates.items()} for kind in kinds}
    if max(rates) - min(rates) >= len(rates):  # A line would cross a count that was not played.
        by_count = {kind: {count_label(n): own[n] for n in own} for kind, own in series.items()}
        chart = charts.bars(by_count, "Games won (%)")
    elif len(rates) > 1:
        chart = charts.lines(series, "Players", "Games won (%)")
    else:
        bars = {kind: own[found.main.players] for kind, own in series.items()}
        chart = charts.bars({"": bars}, "Games won (%)")
    options = listed(
        dict.fromkeys(option_label(found.main, cell.option) for cell in found.cells if cell.option)
    )
    note = "The share of games that each kind of player wins" + (
        f", with {options.lower()}." if options else "."
    )
    if found.main.strategies:
        note += " The names in quotes are the strategies in the game's file."
    return Section("win_rates", title, note, [{"players": n, **own} for n, own in rates.items()], chart)


def _is_never_won(found: DifficultyEvidence, cell: Cell) -> bool:
    every = [*by_skill(found, cell).values(), *cell.strategies.values(), found.trained_on.get(cell.players)]
    return not any(wins and wins.total for wins in every)


def more_training(found: DifficultyEvidence) -> str:
    """A sentence on what further training did for the hardest player count, if it was given any."""
    hard = found.hardest
    if not (after := found.trained_on.get(hard.players)) or _is_never_won(found, hard):
        return ""
    return (
        f"After further training for {games_of(hard.players)}, the players win {rate(after)} of them, "
        f"against {rate(hard.wins)} before."
    )


def _is_still_learning(found: DifficultyEvidence) -> bool:
    before, after = found.hardest.wins, found.trained_on.get(found.hardest.players)
    if not (after and after.share().exceeds(before.share())):
        return False
    return after.average - before.average > min(_SLIGHT, before.average / 2)


def rate_answer(found: DifficultyEvidence) -> Answer:
    """Judge the set-up that the study was asked about by its weakest and its strongest players."""
    main = found.main
    if main.wins.count < FEW_GAMES:
        return Answer(DIFFICULTY, "undecided", too_few(main.wins.count, "how often it is won"), MORE_GAMES)
    rates, games = by_skill(found, main), games_of(main.players)
    weakest, *_, strongest = [*rates, *list(rates)[-1:]]
    top, bottom = rates[strongest].share(), rates[weakest].share()
    cause, why = commonest(found, main), why_lost(found, main)
    wins = f"{upper_first(own_players(found))} win {rate(main.wins)} of {games}"
    answer = Answer(
        DIFFICULTY,
        "fine" if top.low >= SELDOM and bottom.high <= NEARLY_ALWAYS else "undecided",
        Statement(
            f"{wins}{f', and their commonest loss is “{cause.label}”' if cause else ''}.",
            others_win(found, main),
        ),
        gauges={
            "strongest": Gauge(label=f"Wins of {strongest}", figure=top, fine=(SELDOM, 1), weight=_WEIGHT),
            "weakest": Gauge(
                label=f"Wins of {weakest}", figure=bottom, fine=(0, NEARLY_ALWAYS), weight=_WEIGHT
            ),
        },
        sections=[rates_section(found, wins), *causes_section(found)],
        games=lost_game(found, main),
    )
    lost = f"{why}." if why else ""
    if _is_never_won(found, main):
        statement, advice = _never_won(found)
        return replace(answer, verdict="undecided", statement=statement.plus(lost), advice=advice)
    if top.high < SELDOM:
        won = f"{strongest} win only {rate(rates[strongest])} of {games}"
        if not found.trained_on or _is_still_learning(found):
            sentence = f"The game may be too hard, or these players too weak: {won}."
            statement = Statement(sentence, more_training(found)).plus(lost)
            return replace(answer, statement=statement, advice=_STRONGER_PLAYERS)
        statement = Statement(f"The game is very hard: even {won}.", lost).plus(more_training(found))
        how = f"Start with whatever leads to “{cause.label}”." if cause else ""
        advice = Statement("Make it easier, unless it is meant to be lost nearly every time.", how)
        return replace(answer, verdict="problem", statement=statement, advice=advice)
    if bottom.low > NEARLY_ALWAYS:
        share = (
            f"all {bottom_games:,}" if (bottom_games := rates[weakest].count) == rates[weakest].total else ""
        )
        sentence = (
            f"The game is very easy: even {weakest} win {share or f'{rate(rates[weakest])} of'} {games}."
        )
        advice = Statement("Make it harder, unless it is meant to be won nearly every time.", _HARDER_ADVICE)
        return replace(answer, verdict="problem", statement=Statement(sentence, lost), advice=advice)
    return answer


def _never_won(found: DifficultyEvidence) -> tuple[Statement, Statement]:
    main, best = found.main, max(found.cells, key=lambda cell: cell.wins.average)
    games = main.wins.count
    statement = Statement(
        f"Nobody won {with_players(main.players)}: the game may be impossible, or the players too weak.",
        f"{upper_first(own_players(found))} lost all of {counted(games, 'game')}.",
    )
    if best.wins.total:
        option = f" with {lower_first(option_label(best, best.option))}" if best.option else ""
        statement = statement.plus(f"They do win {rate(best.wins)} of {games_of(best.players)}{option}.")
    how = "Win it once by hand, or check the rule for winning in the game's file."
    if found.is_trained and not found.has_progress:
        how += (
            " Players who never win have nothing to learn from, so give the file a function 'progress', "
            "which tells them how near they came."
        )
    return statement, Statement("Find out whether it can be won at all, before you make it easier.", how)


def _trend(wins: Mapping[int, Sample], gap: Gap) -> str:
    """How the game changes with the player count, to follow "the game"."""
    much = "much " * (gap.easy.average - gap.hard.average >= _MUCH)
    falls = gap.hardest > gap.easiest
    steps = [unpaired_change(later, earlier, is_share=True) for earlier, later in pairwise(wins.values())]
    if any(step.excludes(0) and step.value * (1 if falls else -1) > _SLIGHT for step in steps):
        return f"is {much}harder {with_players(gap.hardest)} than with {gap.easiest}"
    return f"gets {much}{'harder' if falls else 'easier'} with more players"


def _figures(who: str, wins: Mapping[int, Sample], gap: Gap) -> str:
    ends = sorted((gap.easiest, gap.hardest))
    return f"{upper_first(who)} win {listed(f'{rate(wins[n])} of {games_of(n)}' for n in ends)}."


def others_by_count(found: DifficultyEvidence) -> list[str]:
    """For each other kind of player, a sentence on its wins at the easiest count and at the hardest."""
    gap = widest_gap({players: cell.wins for players, cell in found.usual.items()})
    rates = {players: by_skill(found, cell) for players, cell in found.usual.items()}
    others = (kind for kind in rates[gap.hardest] if kind != own_players(found))
    return [_figures(kind, {players: own[kind] for players, own in rates.items()}, gap) for kind in others]


def _is_the_games(found: DifficultyEvidence, gap: Gap) -> bool:
    """Whether a gap is the game's doing. Players who were trained worse for one count would show one too."""
    if not found.is_trained:
        return True
    usual = found.usual
    won = {players: cell.wins for players, cell in usual.items() if not _is_never_won(found, cell)}
    if gap.hardest not in won:
        return len(won) > 1 and widest_gap(won).size.low > WIDE_GAP
    if after := found.trained_on.get(gap.hardest):
        return after.average - usual[gap.hardest].wins.average < gap.size.value / 2
    easy, hard = usual[gap.easiest].strategies, usual[gap.hardest].strategies
    return any(unpaired_change(easy[name], hard[name], is_share=True).low > WIDE_GAP for name in easy)


def counts_answer(found: DifficultyEvidence) -> Answer:
    """Judge the widest gap between two player counts, after the harder one's players have trained further."""
    usual, who = found.usual, own_players(found)
    if len(usual) == 1:
        return Answer(PLAYER_COUNTS, "not applicable", Statement("Only one player count was played."))
    if found.main.wins.count < FEW_GAMES:
        statement = too_few(found.main.wins.count, "whether the player count matters")
        return Answer(PLAYER_COUNTS, "undecided", statement, MORE_GAMES)
    wins = {players: cell.wins for players, cell in usual.items()}
    first = gap = widest_gap(wins)
    if (after := found.trained_on.get(gap.hardest)) and after.average > gap.hard.average:
        left = unpaired_change(gap.easy, after, is_share=True)
        gap = gap.model_copy(update={"size": min(gap.size, left, key=lambda size: size.low), "hard": after})
    novices = {players: cell.novices for players, cell in usual.items() if cell.novices}
    # Players who win nearly always at every count cannot show which is the harder.
    if (
        novices
        and first.hard.average > NEARLY_ALWAYS
        and gap.size.low <= WIDE_GAP < widest_gap(novices).size.low
    ):
        who, wins = NOVICES, novices
        first = gap = widest_gap(novices)
    hard, figures = usual[gap.hardest], _figures(who, wins, gap)
    cause, extra = extra_losses(found, usual[gap.easiest], hard)
    whose = f"For {who}, the" if who != own_players(found) or not found.is_trained else "The"
    problem = f"{whose} game {_trend(wins, gap)}."
    label = f"Wins {with_players(gap.easiest)}, less those with {gap.hardest}"
    answer = Answer(
        PLAYER_COUNTS,
        "undecided",
        Statement("The games cannot tell whether the player count matters much.", figures),
        TRAIN_LONGER if first.easy.habits.by_network or first.hard.habits.by_network else MORE_GAMES,
        {"gap": Gauge(label=label, figure=gap.size, fine=(-1, WIDE_GAP), worst=(-1, 1))},
        [rates_section(found, figures.removesuffix(".")), *causes_section(found)],
        lost_game(found, hard),
    )
    if all(_is_never_won(found, cell) for cell in usual.values()):
        return replace(
            answer, statement=Statement("Nobody won at any player count."), advice=_STRONGER_PLAYERS
        )
    if first.size.high <= WIDE_GAP:
        low, high = (percent(own.average) for own in (first.hard, first.easy))
        span = f"{low} at each" if low == high else f"from {low} to {high}"
        sentence = f"It is about as hard {with_players(*usual)}: {who} win {span}."
        return replace(answer, verdict="fine", statement=Statement(sentence), advice=Statement())
    if first.size.low <= WIDE_GAP:
        return answer
    if gap.size.low <= WIDE_GAP or not (who != own_players(found) or _is_the_games(found, first)):
        sentence = f"The players do worse {with_players(gap.hardest)}, but their training may be the cause."
        statement = Statement(sentence, figures).plus(more_training(found))
        return replace(answer, statement=statement, advice=_STRONGER_PLAYERS)
    way = (
        f"Start with whatever leads to “{cause.label}”. " if cause and cause == commonest(found, hard) else ""
    )
    advice = Statement(
        f"Make {games_of(gap.hardest)} easier, or {games_of(gap.easiest)} harder.",
        f"{way}The usual cure is a set-up that changes with the player count.",
    )
    detail = figures if whose == "The" else _figures("they", wins, gap)
    return replace(answer, verdict="problem", statement=Statement(problem, detail).plus(extra), advice=advice)
