"""The report on whether the seats are level, and on what would level them."""

from collections.abc import Sequence

from balance_reports import charts
from balance_reports.checks import add_checks
from balance_reports.document import Facts, GameReport, Report, Row, Section
from balance_reports.estimates import Estimate, Sample
from balance_reports.evidence import Evidence
from balance_reports.heat_maps import heat_map
from balance_reports.prose import listed
from balance_reports.seats import seat_rows, verdict_text
from balance_reports.simulate import basis
from balance_reports.verdicts import Verdict, seat_verdicts

_WIN_AXIS, _GAP_AXIS = "Share of wins (%)", "Points of win share from level"
_FULL_SAMPLE = 100_000  # games that a verdict should rest on


def _gaps(seats: Sequence[Sample]) -> dict[str, Estimate]:
    return {
        f"Seat {n}": seat.share().shifted(-1 / len(seats), "share_change") for n, seat in enumerate(seats, 1)
    }


def _widest(seats: Sequence[Sample]) -> tuple[str, Estimate]:
    return max(_gaps(seats).items(), key=lambda item: abs(item[1].value))


def _shares(seats: Sequence[Sample]) -> str:
    return listed(seat.share() for seat in seats)


class _Writer:
    def __init__(self, evidence: Evidence, game: GameReport, facts: Facts, margin: float) -> None:
        self.evidence, self.game, self.facts, self.margin = evidence, game, facts, margin
        self.setups: list[Row] = evidence["setups"]
        self.focus, self.lever = self.setups[evidence["focus"]], evidence["lever"]
        for key, field in (("verdict", "seats"), ("rule_verdict", "rule_seats")):
            for setup, verdict in zip(
                self.setups, seat_verdicts([each[field] for each in self.setups], margin), strict=True
            ):
                setup[key] = verdict
        many = len(self.setups) > 1
        subtitle = (
            f"{len(self.setups)} set-ups; in detail, {facts.description}" if many else facts.description
        )
        self.report = Report(
            f"{facts.title}: are the seats fair?", subtitle, basis=basis(game, facts, checked=True)
        )

    def amounts(self, amounts: Sequence[int]) -> str:
        return ", ".join(self.lever["form"].format(amount) for amount in amounts)

    def write(self) -> Report:
        self.report.summary["setups"] = [self._summary(setup) for setup in self.setups]
        self._add_verdict()
        if len(self.setups) > 1:
            self._add_every_setup()
        self._add_rule()
        self._add_worth()
        self._add_sources()
        seat, found = self.evidence["checked_seat"], self.evidence["checks"]
        checks = {table: _gaps(seats)[f"Seat {seat}"] for table, seats in found.items()}
        add_checks(self.report, f"Seat {seat}'s gap from an equal share", "points", checks)
        self.report.findings += self.game.caveat(self.facts)
        self.report.games_to_replay["The first game"] = 1
        return self.report

    def _summary(self, setup: Row) -> Row:
        def seats(samples: Sequence[Sample]) -> list[Row]:
            return seat_rows(samples, [self.facts.strategies[0]] * len(samples))

        scored = [
            {**row, "score": score.mean()}
            for row, score in zip(seats(setup["seats"]), setup["scores"], strict=False)
        ]
        key = self.lever["key"]
        summary = {
            "players": setup["players"],
            **setup["options"],
            key: setup["amounts"],
            "verdict": setup["verdict"].word,
            "games_needed": setup["verdict"].games_needed,
            "seats": scored or seats(setup["seats"]),
            "recommended": {
                key: setup["rule"],
                "verdict": setup["rule_verdict"].word,
                "seats": seats(setup["rule_seats"]),
            },
        }
        return summary | (
            {"equal": seats(setup["equal"]), "one_more": self._one_more(setup)} if setup["gift"] else {}
        )

    def _one_more(self, setup: Row) -> dict[str, Estimate]:
        return {
            name: sample.mean("share_change" if name == "win_share" else "change").times(
                1 / self.lever["gift"]
            )
            for name, sample in setup["gift"].items()
        }

    def _add_verdict(self) -> None:
        focus, fair = self.focus, 1 / self.focus["players"]
        games = focus["seats"][0].count
        small = f" That is from only {games:,} games." * (games < _FULL_SAMPLE)
        opening = verdict_text(focus["verdict"], self.margin)
        self.report.findings.append(
            f"{opening}. With {focus['name']} and {self.lever['noun']} {self.amounts(focus['amounts'])}, "
            "the seats win "
            f"{_shares(focus['seats'])}, where {fair:.1%} is level.{small}"
        )
        table = self.report.summary["setups"][self.evidence["focus"]]["seats"]
        series = {self.amounts(focus["amounts"]): {f"Seat {row['seat']}": row["win_share"] for row in table}}
        if focus["gift"]:
            series["All the same"] = {f"Seat {n}": seat.share() for n, seat in enumerate(focus["equal"], 1)}
        seat, gap = _widest(focus["seats"])
        title = f"{focus['verdict'].word.capitalize()}: {seat.lower()} is {gap} points from level"
        chart = charts.bars(series, _WIN_AXIS, level=(100 * fair, "Equal share"), margin=100 * self.margin)
        note = f"For {focus['name']}. Seats count from 1, in the order of the first turn."
        self.report.sections.append(Section("seats", title, note, table, chart))

    def _add_every_setup(self) -> None:
        words = [setup["verdict"].word for setup in self.setups]
        title = f"Of the {len(words)} set-ups, " + listed(
            f"{words.count(word)} {'is' if words.count(word) == 1 else 'are'} {word}"
            for word in dict.fromkeys(words)
        )
        self.report.findings[0] = f"{title}. {self.report.findings[0].partition('. ')[2]}"
        self._add_grid("setups", title, "amounts", "seats", "verdict")

    def _add_grid(self, name: str, title: str, amounts: str, seats: str, verdict: str) -> None:
        most = max(setup["players"] for setup in self.setups)
        table = [
            {
                "set_up": setup["name"],
                self.lever["key"]: self.amounts(setup[amounts]),
                "verdict": setup[verdict].word,
                **{
                    f"seat_{n + 1}": setup[seats][n].share() if n < setup["players"] else None
                    for n in range(most)
                },
            }
            for setup in self.setups
        ]
        cells = {f"{setup['name']}: {setup[verdict].word}": _gaps(setup[seats]) for setup in self.setups}
        greyed = {
            (row, seat) for row, gaps in cells.items() for seat, gap in gaps.items() if not gap.excludes(0)
        }
        note = "Each seat's win share less an equal share, in points. Grey is within the luck of the games."
        self.report.sections.append(
            Section(name, title, note, table, heat_map(cells, _GAP_AXIS, greyed=greyed))
        )

    def _rule_text(self, setups: Sequence[Row]) -> str:
        first, verdicts = setups[0], {setup["rule_verdict"].word for setup in setups}
        seat, gap = max(
            (_widest(setup["rule_seats"]) for setup in setups), key=lambda each: abs(each[1].value)
        )
        _, before = max((_widest(setup["seats"]) for setup in setups), key=lambda each: abs(each[1].value))
        rule, where = self.amounts(first["rule"]), f"for {first['players']} players"
        if first["rule"] == first["amounts"]:
            why = (
                "is as good as any rule tried"
                if verdicts == {"fair"}
                else "was not clearly bettered by any rule tried"
            )
            return f"{where}, the present {rule} {why}"
        if verdicts == {"fair"}:
            return f"{where}, give the seats {rule}, which leaves a widest gap of {gap} points"
        if "unfair" in verdicts:
            return (
                f"{where}, no rule tried qualifies: the best, {rule}, takes the widest gap from "
                f"{before.plain} to {gap} points, at {seat.lower()}"
            )
        return f"{where}, {rule} comes close but is not proven, with a widest gap of {gap} points"

    def _add_rule(self) -> None:
        groups = {
            setup["players"]: [each for each in self.setups if each["players"] == setup["players"]]
            for setup in self.setups
        }
        text = "; ".join(self._rule_text(group) for group in groups.values())
        self.report.findings.append(f"On {self.lever['noun']}, confirmed on fresh seeds: {text}.")
        focus, fair = self.focus, 100 / self.focus["players"]
        verdict: Verdict = focus["rule_verdict"]
        series = {
            label: {f"Seat {n}": seat.share() for n, seat in enumerate(focus[key], 1)}
            for label, key in (
                (f"Now: {self.amounts(focus['amounts'])}", "seats"),
                (f"Best: {self.amounts(focus['rule'])}", "rule_seats"),
            )
        }
        table = self.report.summary["setups"][self.evidence["focus"]]["recommended"]["seats"]
        chart = charts.bars(series, _WIN_AXIS, level=(fair, "Equal share"), margin=100 * self.margin)
        note = (
            f"{self.lever['searched']} The simplest rule inside the margin wins; it is then played on fresh "
            "seeds."
        )
        self.report.sections.append(
            Section(
                "rule",
                f"With {self.amounts(focus['rule'])}, the verdict is {verdict.word}",
                note,
                table,
                chart,
            )
        )
        if len(self.setups) > 1:
            fairs = sum(setup["rule_verdict"].word == "fair" for setup in self.setups)
            self._add_grid(
                "rules",
                f"One rule for each player count makes {fairs} of the {len(self.setups)} set-ups fair",
                "rule",
                "rule_seats",
                "rule_verdict",
            )
        self._add_tried()

    def _add_tried(self) -> None:
        tried = {self.amounts(amounts): seats for amounts, seats in self.focus["tried"]}
        table = [
            {
                self.lever["key"]: name,
                "games": seats[0].count,
                **{f"seat_{n}": s.share() for n, s in enumerate(seats, 1)},
            }
            for name, seats in tried.items()
        ]
        cells = {name: _gaps(seats) for name, seats in tried.items()}
        greyed = {
            (row, seat) for row, gaps in cells.items() for seat, gap in gaps.items() if not gap.excludes(0)
        }
        note = (
            f"For {self.focus['name']}. These guided the search, so the best of them looks better than it is."
        )
        self.report.sections.append(
            Section(
                "tried",
                f"How far {len(tried)} rules got",
                note,
                table,
                heat_map(cells, _GAP_AXIS, greyed=greyed),
            )
        )

    def _add_worth(self) -> None:
        if not self.focus["gift"]:
            return
        worth, unit = self._one_more(self.focus), self.lever["form"].format(1)
        first = _gaps(self.focus["equal"])["Seat 1"]
        self.report.findings.append(
            f"With the same {self.lever['noun']} for all, going first is worth {first} points of win share. "
            f"{unit} more gives the last seat {worth['win_share']} points of win share, {worth['score']} on "
            f"its score, and {worth['lead']} on its lead over the others."
        )
        table = [
            {"set_up": each["name"], "going_first": _gaps(each["equal"])["Seat 1"], **self._one_more(each)}
            for each in self.setups
        ]
        chart = charts.dots(
            {"": {row["set_up"]: row["win_share"] for row in table}}, f"Points of win share for {unit}"
        )
        note = (
            f"From giving the last seat {self.lever['form'].format(self.lever['gift'])} more on the same "
            "seeds."
        )
        self.report.sections.append(
            Section(
                "worth",
                f"{unit} is worth {worth['win_share']} points of win share",
                note,
                table,
                chart if len(table) > 1 else None,
            )
        )

    def _add_sources(self) -> None:
        found = self.evidence["sources"]
        profile = {
            name.replace("_", " ").capitalize(): {
                f"Seat {n}": s.mean("change") for n, s in enumerate(seats, 1)
            }
            for name, seats in found["profile"].items()
        }
        seat, _ = _widest(self.focus["seats"])
        source = max(profile, key=lambda name: abs(profile[name][seat].value))
        text = f"{seat} differs from the table most in {source.lower()}, by {profile[source][seat]}"
        table = [{"source": name, **gaps} for name, gaps in profile.items()]
        note = f"Each seat against its table's average. {self.game.profile_note}"
        self.report.sections.append(
            Section("sources", text, note, table, heat_map(profile, "Difference from the table"))
        )
        openings = {
            name: {f"Seat {n}": s.share() for n, s in enumerate(seats, 1)}
            for name, seats in found["openings"].items()
        }
        if openings:
            name = max(
                openings,
                key=lambda each: (
                    max(s.value for s in openings[each].values())
                    - min(s.value for s in openings[each].values())
                ),
            )
            first = (
                f"In round 1, the seats take {name.lower()} in "
                f"{listed(f'{share.value:.0%}' for share in openings[name].values())} of games"
            )
            table = [{"takes": label, **shares} for label, shares in openings.items()]
            note = "Per cent of games in which the seat takes one in the first round."
            self.report.sections.append(
                Section("openings", first, note, table, heat_map(openings, "Games (%)"))
            )
            text = f"{first}. {text}"
        self.report.findings.append(f"{text}.")


def fairness_report(evidence: Evidence, game: GameReport, facts: Facts, margin: float) -> Report:
    return _Writer(evidence, game, facts, margin).write()
