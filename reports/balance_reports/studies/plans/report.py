"""The report on what strong players do: their plans, the cards that they need, and the pairs."""

from collections.abc import Sequence

from balance_reports.evidence.scenario_info import ScenarioInfo
from balance_reports.page.game import GameReport
from balance_reports.page.numbers import from_to
from balance_reports.page.prose import counted, first_few, upper_first
from balance_reports.page.report import GameLink, KeyFigure, Report, Statement
from balance_reports.sections.answers import Answer
from balance_reports.sections.basis import keep_only_tables, new_report
from balance_reports.sections.networks import add_networks
from balance_reports.stats.estimates import FEW_GAMES
from balance_reports.studies.plans.answers import answers_of, told_plan
from balance_reports.studies.plans.evidence import PlansEvidence
from balance_reports.studies.plans.sections import (
    costs_section,
    element_rows,
    pair_rows,
    plan_rows,
    plans_sections,
)
from balance_reports.studies.plans.verdicts import Verdict, Verdicts
from balance_reports.studies.plans.wording import Wording

_MAX_NAMED = 4
_SUMMARY_KEYS = {"card": "cards", "deck": "decks", "move": "moves"}


def plans_report(evidence: PlansEvidence, game: GameReport, info: ScenarioInfo, margin: float) -> Report:
    verdicts = Verdicts(evidence, info.contest, margin)
    words, report = Wording(verdicts, game, info), new_report("is there one best way to win?", game, info)
    answers = on_plans, _, on_dead, on_pairs = answers_of(words)
    report.answer, report.advice, report.trust = on_plans.statement, on_plans.advice, _trust(words)
    report.basis |= _method(words)
    _add_findings(report, words, answers[1:])
    sorts = dict.fromkeys(verdicts.sorts.values())
    report.sections = [*plans_sections(words), *(costs_section(words, sort) for sort in sorts)]
    report.sections += [*on_dead.sections, *on_pairs.sections]
    games = {why: link for answer in answers for why, link in answer.games.items()}
    report.games = games or {"The first game, as it came": GameLink(1)}
    costs = {f"what is lost without {words.names[name]}": ban.cost for name, ban in verdicts.settled.items()}
    add_networks(report, costs, info, are_apart=True)
    plans = plan_rows(words)
    report.summary |= {key: element_rows(words, sort) for sort, key in _SUMMARY_KEYS.items()}
    report.summary |= {
        "pairs": pair_rows(words),
        "plans": plans,
        "dominant": _dominant(words),
        "verdict": on_plans.verdict,
        "judged_by": "win_share" if words.is_share else "score",
    }
    if evidence.usual.result.count < FEW_GAMES:
        keep_only_tables(report)
    return report


def _dominant(words: Wording) -> dict[str, object] | None:
    verdicts = words.verdicts
    if not verdicts.dominant:
        return None
    return {
        "ids": verdicts.dominant,
        "description": f"Its players {words.description(verdicts.usual_plan)}.",
        "cost_of_ban": verdicts.bans[verdicts.dominant[0]].cost,
    }


def _add_findings(report: Report, words: Wording, others: Sequence[Answer]) -> None:
    """Say what was found, from the worst on. The first that has advice gives the report's."""
    verdicts, found = words.verdicts, list[tuple[str, Statement]]()
    if len(verdicts.plans) > 1:
        shown = [plan for plan in verdicts.plans if not (plan.is_usual and verdicts.dominant)]
        found += [(told_plan(words, plan), Statement()) for plan in shown]
    for answer in others:
        if answer.verdict == "problem":
            found.append((str(answer.statement), answer.advice))
        elif answer.verdict != "not applicable":
            found.append((str(answer.statement), Statement()))
    if moves := [name for name in verdicts.dead if name not in verdicts.cards]:
        advice = Statement(f"Give players a reason to make {words.names[moves[0]]}, or cut it.")
        found.append((f"{words.are(moves)} dead. {words.forced(moves[0])}", advice))
    report.findings += [text for text, _ in found] + _left_alone(words)
    if not report.advice.sentence:
        nothing = Statement("Nothing here calls for a change.")
        report.advice = next((advice for _, advice in found if advice.sentence), nothing)
    viable = sum(map(verdicts.is_viable, verdicts.plans))
    report.key_figures = [KeyFigure(str(viable), "plans that hold up")] if viable > 1 else []
    if verdicts.cards:
        counts = {
            "too good": len({*verdicts.too_good, *verdicts.dominant} & set(verdicts.cards)),
            "dead": sum(verdicts.sorts[name] == "card" for name in verdicts.dead),
        }
        report.key_figures += [KeyFigure(counted(count, "card"), label) for label, count in counts.items()]
        report.key_figures.append(KeyFigure(counted(len(verdicts.pairs), "pair"), "worth far more together"))


def _left_alone(words: Wording) -> list[str]:
    verdicts, sentences = words.verdicts, []
    cards_first = sorted(verdicts.staples, key=lambda name: verdicts.sorts[name] != "card")
    if staples := [words.names[name] for name in cards_first]:
        they_are = "They are staples" if words.is_plural(cards_first) else "It is a staple"
        sentences.append(
            f"No plan can do without {first_few(staples, _MAX_NAMED)}. {they_are} of the game, and no flaw."
        )
    unused = [name for name in verdicts.sorts if verdicts.verdict(name) == Verdict.NOT_USED]
    if cards := [words.names[name] for name in unused if verdicts.sorts[name] == "card"]:
        sentences.append(
            f"These players hardly ever take {first_few(cards, _MAX_NAMED)}, which is not the same as weak."
        )
    return sentences


def _trust(words: Wording) -> Statement:
    verdicts, seat = words.verdicts, words.seat
    evidence, usual = verdicts.evidence, verdicts.evidence.usual
    if usual.result.count < FEW_GAMES:
        return Statement("So few games decide nothing about any card or plan.")
    if any(ban.is_adapted for ban in verdicts.bans.values()) or (evidence.can_adapt and not verdicts.settled):
        trust = Statement(
            "Each finding was confirmed on fresh seeds.",
            "Programs played these games, and people may find a plan that they did not.",
        )
    else:
        trust = Statement(
            "These players did not adapt, so a ban may seem to cost more than it need.",
            f"{upper_first(seat)} that was barred from something simply made its best other move, and could "
            "not find a new plan. Each finding was confirmed on fresh seeds.",
        )
    if usual.cost.high < -verdicts.large_cost / 2:
        result = "wins" if words.is_share else "score"
        moved = from_to(usual.when_free, usual.with_it)
        trust = trust.plus(
            f"Further training alone took the {result} of {seat} {moved}, so there is more to find."
        )
    if untested := len(verdicts.untested):
        trust = trust.plus(f"There were too few games to test {untested:,} of the cards and moves.")
    return trust


def _method(words: Wording) -> dict[str, str]:
    seat, verdicts = words.seat, words.verdicts
    method = (
        f"For whole games, {seat} is barred from one card, deck or kind of move, unless it has no other "
        "move. It takes each place at the table in turn, and is set against a free one on the same seeds. "
        "Everything is screened so, and what stands out is played again on fresh seeds."
    )
    if verdicts.evidence.can_adapt:
        method += (
            " For the costliest bans it first trains under the ban, and the free one trains for as long. "
            "Any rivals play as they always did."
        )
    stake = "its wins" if words.is_share else "the stake"
    defined = (
        ""
        if words.is_share
        else " The stake is half its average score, or one standard deviation if that is more."
    )
    return {
        "The method": method,
        "The verdicts": (
            f"A plan dominates if {seat} that is barred from it turns to something else, and still loses "
            f"over a third of {stake}. A plan holds up if it loses under a fifth. A card is too good if it "
            "is worth over a fifth each time it is taken, and twice the average of the others. A staple is "
            "what every seat builds up to, a card of ordinary worth that every plan takes many of, the only "
            "source of points or cards, or a deck or a move that nothing can replace. "
            "Something is dead if players seldom want it, never need it, and lose over "
            f"a tenth more by having to choose it than by having to choose what they do want.{defined}"
        ),
    }
