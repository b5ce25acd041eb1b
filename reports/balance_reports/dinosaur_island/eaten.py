"""Whether it pays to let visitors be eaten, since the lowest score goes first."""

from dataclasses import replace

from balance_reports.evidence.gauge import Gauge
from balance_reports.evidence.model import Evidence
from balance_reports.page import charts
from balance_reports.page.numbers import brief, hedged, percent
from balance_reports.page.report import GameLink, Row, Section, Statement
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import MORE_GAMES, too_few
from balance_reports.stats.estimates import FEW_GAMES, Estimate, Sample, paired_change

EATEN_VISITORS = "eaten_visitors"
_WEIGHT = 0.5  # Every seat can use the trick, so it goes against the theme more than against the contest.
_ADVICE = Statement(
    "Make sure that losing visitors does not move a player up the turn order.",
    "You could take their VP off at the final scoring, or have the first player go last in the next round.",
)


class EatenEvidence(Evidence):
    """A careful seat, which buys security whenever it can and visitors would otherwise be eaten."""

    strategy: str  # This plays every seat, the careful one too.
    batch: str
    wins: Sample
    rotating_wins: Sample  # In these games the turn order does not depend on the scores.
    order_cost: Sample  # This is the second less the first, seed by seed.
    eaten: Sample
    rivals_eaten: Sample
    rotating_rivals_eaten: Sample


def eaten_answer(found: EatenEvidence, players: int, margin: float) -> Answer:
    """The trick pays only if care costs wins, and costs more than it does where the order rotates."""
    if found.wins.count < FEW_GAMES:
        statement = too_few(found.wins.count * players, "whether it pays to let visitors be eaten")
        return Answer(EATEN_VISITORS, "undecided", statement, MORE_GAMES)
    wins, rotating, level = found.wins.share(), found.rotating_wins.share(), 1 / players
    cost, by_order = (
        wins.times(-1).shifted(level, "share_change"),
        paired_change(found.order_cost, is_share=True),
    )
    gain = Estimate(
        min(cost.value, by_order.value), min(cost.low, by_order.low), min(cost.high, by_order.high), cost.kind
    )
    gauge = Gauge(
        label="Wins gained by going earlier, for letting visitors be eaten",
        figure=gain,
        fine=(-1, margin),
        worst=(-1, level),
        weight=_WEIGHT,
    )
    figures = (
        f"Among '{found.strategy}' players, one who buys security whenever it is needed wins {hedged(wins)} "
        f"of games, where an equal share is {percent(level)}. It loses {brief(found.eaten.mean())} visitors "
        f"a game, and each rival {brief(found.rivals_eaten.mean())}. If the turn order just rotates, it wins "
        f"{hedged(rotating)}, and each rival loses {brief(found.rotating_rivals_eaten.mean())} visitors."
    )
    untold = "These games cannot tell whether it pays to let visitors be eaten so as to go first."
    if cost.low > margin:
        untold = (
            "It pays to let visitors be eaten, but these games cannot tell whether that is for going first."
        )
    answer = Answer(
        EATEN_VISITORS,
        "undecided",
        Statement(untold, figures),
        MORE_GAMES,
        {"gain": gauge},
        [_section(wins, rotating, level)],
    )
    if gauge.sure_severity:
        figures += " So it is the turn order that costs the careful player those games."
        sentence = (
            f"It pays to let visitors be eaten so as to go first: that wins {100 * gain.value:.0f} more "
            "games in 100."
        )
        games = {
            "Seat 1 buys security whenever it is needed, and its rivals do not": GameLink(1, found.batch)
        }
        return replace(
            answer, verdict="problem", statement=Statement(sentence, figures), advice=_ADVICE, games=games
        )
    if not gauge.is_surely_fine:
        return answer
    sentence = "Letting visitors be eaten so as to go first gains little or nothing."
    if cost.low > margin:
        sentence = (
            "It pays to let visitors be eaten, but for what security costs, and hardly for going first."
        )
    return replace(answer, verdict="fine", statement=Statement(sentence, figures), advice=Statement())


def _section(wins: Estimate, rotating: Estimate, level: float) -> Section:
    shares = {"The lowest score goes first": wins, "The turn order rotates": rotating}
    table: list[Row] = [{"turn_order": name, "win_share": share} for name, share in shares.items()]
    note = (
        "It took every seat in turn, on the same seeds under both rules. Security costs the same under both, "
        "so the gap between the bars is due to the turn order."
    )
    chart = charts.bars({"": shares}, "Games won (%)", level=(100 * level, "Equal share"))
    return Section("security", "The wins of a player who always buys security", note, table, chart)
