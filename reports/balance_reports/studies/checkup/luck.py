"""The answer of `checkup` on luck against skill."""

from dataclasses import replace

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page import charts
from balance_reports.page.numbers import hedged
from balance_reports.page.prose import listed, upper_first
from balance_reports.page.report import GameLink, Row, Section, Statement
from balance_reports.sections.answers import Answer
from balance_reports.studies.checkup.evidence import AgainstRandom, LuckEvidence

_SEARCH = "search"
_NEVER = 0.05  # If no player's rate is further than this from never or from always, no gain has room to show.
_MOSTLY_SKILL = 1 / 2  # Skill outweighs luck if it surely wins this part of the games that chance would lose.
_ADVICE = Statement(
    "Unless it is meant as a game of chance, give the players choices that change who wins.",
    "Let them choose after the dice or the draw, keep something for later, or take a risk for a reward.",
)


def luck_answer(found: LuckEvidence, info: ScenarioInfo) -> Answer:
    """The game is called luck only if a search, which needs no training, cannot beat chance either."""
    own, gauge = found.players[0], found.gauge
    best = max(found.players, key=lambda player: player.gain.low)
    figures = _figures(found, info)
    answer = Answer(
        "luck",
        "undecided",
        Statement("These games cannot tell how much skill counts.", figures),
        gauges={"skill": gauge},
        sections=[_section(found, info)],
    )
    if gauge.is_surely_fine and own.gain.high < found.least_gain:
        warning = (
            f"Warning: the players of this checkup do little better than chance, and {_called(best)} does. "
            "So its answers may not hold for people who play well. Train the players for longer."
        )
        return replace(answer, verdict="fine", statement=Statement("Skill counts.", figures), warning=warning)
    if gauge.is_surely_fine:
        return replace(answer, verdict="fine", statement=_skill(found, best, info, figures))
    if _has_no_room(found, info):
        how = "won" if found.chance.value > 1 / 2 else "lost"
        sentence = f"Nearly every game is {how} however it is played, so skill has no room to show."
        return replace(answer, statement=Statement(sentence, figures))
    if any(player.gain.high < -found.least_gain for player in found.players):
        sentence = "Choices matter, since bad ones lose, but no player was found that clearly beats chance."
        return replace(answer, statement=Statement(sentence, figures))
    if not (gauge.sure_severity and found.players[1:]):
        return answer
    limits = "A steady hand, or reading the other players, is no part of these games."
    return replace(
        answer,
        verdict="problem",
        statement=Statement(
            "The game is luck, and good play does little or no better than chance.", figures
        ).plus(limits),
        advice=_ADVICE,
        games={"A game that a random player is in": GameLink(1, own.batch)}
        if info.contest.has_rivals(info.players)
        else {"A game of the checkup's players": GameLink(1, own.batch)},
    )


def _has_no_room(found: LuckEvidence, info: ScenarioInfo) -> bool:
    rates = [found.chance, *(player.result for player in found.players)]
    is_extreme = max(rate.high for rate in rates) < _NEVER or min(rate.low for rate in rates) > 1 - _NEVER
    return is_extreme and not info.contest.is_for_score(info.players)


def _skill(found: LuckEvidence, best: AgainstRandom, info: ScenarioInfo, figures: str) -> Statement:
    result, chance = hedged(best.result), hedged(found.chance)
    if info.contest.is_for_score(info.players):
        return Statement(f"Skill counts: good play scores {result}, and random play {chance}.", figures)
    is_mostly = best.gain.low > _MOSTLY_SKILL * (1 - found.chance.value)
    counts = "Skill counts for a lot" if is_mostly else "Skill counts, and so does luck"
    if not info.contest.has_rivals(info.players):
        return Statement(f"{counts}: good play wins {result} of games, and random play {chance}.", figures)
    return Statement(f"{counts}: good play wins {result} of games against random play.", figures)


def _called(player: AgainstRandom) -> str:
    return "a search" if player.name == _SEARCH else f"the strategy '{player.name}'"


def _figures(found: LuckEvidence, info: ScenarioInfo) -> str:
    verb = "scores" if info.contest.is_for_score(info.players) else "wins"
    results = listed(f"{_called(player)} {verb} {hedged(player.result)}" for player in found.players)
    has_rivals = info.contest.has_rivals(info.players)
    where = "Against random players" if has_rivals else "On the same luck"
    text = f"{where}, {results}, where random play itself {verb} {hedged(found.chance)}."
    if found.novice:
        against = f" against '{found.players[0].name}'" if has_rivals else ""
        text += f" A novice {verb} {hedged(found.novice)}{against}."
    return text


def _section(found: LuckEvidence, info: ScenarioInfo) -> Section:
    results = {upper_first(_called(player)): player.result for player in found.players}
    results["Random play"] = found.chance
    is_score = info.contest.is_for_score(info.players)
    table: list[Row] = [
        {"player": name, "score" if is_score else "win_share": result} for name, result in results.items()
    ]
    note = (
        "Each took every seat in turn, with random players in the others."
        if info.contest.has_rivals(info.players)
        else "Each played the same deals."
    )
    chart = charts.bars({"": results}, "Average score" if is_score else "Games won (%)")
    return Section("against_random", "What good play gains over random play", note, table, chart)
