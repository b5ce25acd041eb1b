"""The tables and charts of `plans`: what each ban costs, the distinct plans, and the pairs."""

from balance_reports.page import charts
from balance_reports.page.numbers import percent
from balance_reports.page.prose import upper_first
from balance_reports.page.report import Row, Section
from balance_reports.studies.plans.evidence import PairPlay
from balance_reports.studies.plans.verdicts import Verdict
from balance_reports.studies.plans.wording import Wording

_MAX_DRAWN = 16
_NUMBERS = ("No", "One", "Two", "Three", "Four", "Five")
_TITLES = {"card": "cards", "deck": "decks", "move": "moves"}


def element_rows(words: Wording, sort: str) -> list[Row]:
    """A row for each card, deck or move, from the costliest ban on."""
    verdicts = words.verdicts
    confirmed, rows = verdicts.evidence.confirmed, []
    for name in dict.fromkeys([*verdicts.bans, *verdicts.sorts]):
        if verdicts.sorts[name] == sort:
            ban, forced = verdicts.bans.get(name), verdicts.requirements.get(name)
            rows.append(
                {
                    "id": name.partition(":")[2] or name,
                    "name": upper_first(words.names[name]) if sort != "card" else words.names[name],
                    "does": words.texts.get(name),
                    "verdict": verdicts.verdict(name).value,
                    "cost_of_ban": ban and ban.cost,
                    "adapted": bool(ban and ban.is_adapted),
                    "confirmed": name in confirmed.bans or name in confirmed.requirements,
                    "cost_of_requirement": forced and forced.cost,
                    "taken": verdicts.usual.share(name),
                    "usual": words.how_often(verdicts.usual, name),
                }
            )
    return rows


def costs_section(words: Wording, sort: str) -> Section:
    rows, verdicts = element_rows(words, sort), words.verdicts
    # A ban of what nobody takes costs nothing, which says nothing of what it could do.
    table: list[Row] = [
        row | {"cost_of_ban": None} if row["verdict"] == Verdict.NOT_USED else row for row in rows
    ]
    known = [row for row in table if row["cost_of_ban"] and row["verdict"] != Verdict.DEAD]
    labels = {
        row["name"] + (" (staple)" if row["verdict"] == Verdict.STAPLE else ""): row
        for row in known[:_MAX_DRAWN]
    }
    chart = charts.dots(
        {"": {label: row["cost_of_ban"] for label, row in labels.items()}},
        f"Lost without it ({words.unit})",
        greyed=[label for label, row in labels.items() if row["verdict"] == Verdict.UNDECIDED],
        margin=verdicts.margin * (100 if words.is_share else 1),
    )
    top = next((row for row in known if row["verdict"] != Verdict.STAPLE), None)
    title = f"What {words.seat} loses without each of the {_TITLES[sort]}"
    if top and top["verdict"] in (Verdict.DOMINANT, Verdict.TOO_GOOD, Verdict.MATTERS):
        aside = ", staples aside," if top is not known[0] else ","
        title = f"Of the {_TITLES[sort]}{aside} {words.seat} misses {_within(top['name'])} most"
    note = (
        "A staple is needed by every plan, so it is no flaw. 'Optional' can be skipped at little cost. "
        "'Not used' says only that these players leave it alone. "
    )
    if verdicts.evidence.can_adapt:
        note += "A seat that has not adapted to a ban may lose more than it need."
    headings = {
        "name": upper_first(sort),
        "does": "What it does",
        "verdict": "Verdict",
        "cost_of_ban": "Lost without it",
        **({"adapted": "Adapted"} if verdicts.evidence.can_adapt else {}),
        "cost_of_requirement": "Lost if forced once",
        "usual": "In free play",
    }
    return Section(
        _TITLES[sort], title, note.strip(), table, chart if labels else None, headings, filters=("verdict",)
    )


def _within(name: str) -> str:
    return name.replace("The move", "the move", 1) if name.startswith("The move “") else name


def plan_rows(words: Wording) -> list[Row]:
    verdicts = words.verdicts
    return [
        {
            "name": upper_first(words.title(plan)),
            "ids": words.keys(plan),
            "description": f"Its players {words.description(plan)}.",
            "found_by": f"barring {words.names[plan.barred]}"
            if plan.barred
            else f"requiring {words.names[plan.required]} once"
            if plan.required
            else "free play",
            "win_share" if words.is_share else "score": plan.play.with_it,
            "cost": None if plan.is_usual else plan.play.cost,
            "viable": verdicts.is_viable(plan),
        }
        for plan in verdicts.plans
    ]


def plans_sections(words: Wording) -> list[Section]:
    rows, result = plan_rows(words), "win_share" if words.is_share else "score"
    if len(rows) < 2:
        return []
    viable = sum(row["viable"] for row in rows)
    held = (
        f"all {len(rows)} hold"
        if viable == len(rows)
        else "only one holds"
        if viable == 1
        else f"{viable} hold"
    )
    headings = {
        "name": "Plan",
        "description": "What its players do",
        result: "Wins" if words.is_share else "Score",
        "cost": "Lost against free play",
        "found_by": "Found by",
    }
    section = Section(
        "plans",
        f"{_NUMBERS[len(rows)]} distinct plans were found, and {held.replace('all 2', 'both')} up",
        "Each plays among the usual players. Counts and rounds are averages over the games that have any.",
        [{key: cell for key, cell in row.items() if key != "ids"} for row in rows],
        charts.bars(
            {"": {row["name"]: row[result] for row in rows}}, headings[result] + " (%)" * words.is_share
        ),
        headings,
        is_pick=True,
    )
    return [section]


def pair_name(words: Wording, pair: PairPlay) -> str:
    return " with ".join(words.names[name] for name in pair.ids)


def pair_rows(words: Wording) -> list[Row]:
    verdicts = words.verdicts
    return [
        {
            "ids": list(pair.ids),
            "name": pair_name(words, pair),
            "verdict": "pair"
            if pair in verdicts.pairs
            else "no pair"
            if verdicts.is_no_pair(pair)
            else "undecided",
            "interaction": pair.interaction,
            **dict(zip(("both", "first", "second"), pair.worths, strict=True)),
            "together": pair.together.share(),
            "required": pair.is_required,
        }
        for pair in sorted(
            verdicts.evidence.pairs, key=lambda own: (own not in verdicts.pairs, -own.interaction.value)
        )
    ]


def pairs_section(words: Wording, title: str) -> Section:
    rows = [{key: cell for key, cell in row.items() if key != "ids"} for row in pair_rows(words)]
    top = words.verdicts.pairs[:1]
    labels = [["Both", *(f"{words.names[name]} alone" for name in pair.ids)] for pair in top]
    chart = (
        charts.dots(
            {"": dict(zip(labels[0], top[0].worths, strict=True))}, f"Gain over neither ({words.unit})"
        )
        if top
        else None
    )
    headings = {
        "name": "Cards",
        "verdict": "Verdict",
        "both": "Both",
        "first": "The first alone",
        "second": "The second alone",
        "interaction": "Extra for the pairing",
        "together": "Come together",
        "required": "Forced",
    }
    note = (
        "These are the likeliest pairs, played again on fresh seeds. Each gain is over having neither card."
    )
    return Section("pairs", title, note, rows, chart, headings, is_pick=True)


def dead_section(words: Wording) -> Section:
    """What it costs to be made to take each card that a free seat seldom wants."""
    verdicts = words.verdicts
    rows: list[Row] = [
        {
            "name": words.names[name],
            "does": words.texts.get(name),
            "verdict": verdicts.verdict(name).value,
            "uptake": percent(verdicts.uptake(name)),
            "loss": verdicts.loss_by(name),
        }
        for name in sorted(verdicts.seldom_wanted, key=lambda own: -verdicts.loss_by(own).value)
    ]
    drawn = rows[:_MAX_DRAWN]
    chart = charts.dots(
        {"": {row["name"]: row["loss"] for row in drawn}},
        f"Lost by having to take it once ({words.unit})",
        greyed=[row["name"] for row in drawn if row["verdict"] != Verdict.DEAD],
    )
    headings = {
        "name": "Card",
        "does": "What it does",
        "verdict": "Verdict",
        "uptake": "Taken when it can be",
        "loss": "Lost by taking it",
    }
    note = f"Here {words.seat} must take the card at its first chance."
    note += " Grey is not shown to be dead." if len(drawn) > 1 else ""
    return Section("seldom_wanted", "The cards that players seldom want", note, rows, chart, headings)
