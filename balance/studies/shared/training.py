"""Trains a game's players within a run. The networks after each round are its checkpoints."""

import io
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from balance.runs.run import Run
from balance.runs.self_play import NETWORKS, Networks, SelfPlay, networks_in, seconds_to_train_on
from balance.runs.store.networks import keep_network
from balance.scenarios.scenario import Scenario
from balance_strategies.network.files import read_networks
from balance_strategies.roster import Strategy
from balance_strategies.training.recipe import VALUING_RECIPE

_STAGES = 4
_MIN_STEPS, _MIN_BATCH = 48, 96  # A few games teach more in many small steps than in a few large ones.
_MIN_VALUING_STEPS, _MIN_VALUING_BATCH = 400, 1024


@dataclass(frozen=True)
class Training:
    """Goes on from the networks of `start`. If it has none that can learn, new ones start from nothing."""

    scenario: Scenario
    start: Strategy
    games: int  # All the networks share these.
    seed: int

    @cached_property
    def self_play(self) -> SelfPlay:
        networks = networks_in(self.scenario, self.start)
        if self.scenario.game.roster.observer:
            # Even a short training has a round for each stage of its learning curve.
            longest = self.seconds / (_STAGES * VALUING_RECIPE.least_replicas)
            recipe = replace(VALUING_RECIPE, lesson_seconds=min(VALUING_RECIPE.lesson_seconds, longest))
            training = SelfPlay(self.scenario, self.seconds, self.seed, networks, count=1, recipe=recipe)
            return training.in_steps(_MIN_VALUING_STEPS, _MIN_VALUING_BATCH)
        training = SelfPlay(self.scenario, self.seconds / (len(networks) or NETWORKS), self.seed, networks)
        return training.in_steps(_MIN_STEPS, _MIN_BATCH)

    @property
    def games_played(self) -> int:
        """This is an estimate, since a training counts decisions, and better play changes a game's length."""
        return self.games

    @property
    def seconds(self) -> float:
        """Roughly how long it takes on one core."""
        return seconds_to_train_on(self.scenario, self.games)

    @property
    def stages(self) -> list[int]:
        """The rounds after which the networks are measured, ending with the last."""
        return sorted({max(1, self.self_play.rounds * stage // _STAGES) for stage in range(1, _STAGES + 1)})

    def train_in(self, run: Run) -> dict[int, Strategy]:
        """Train from the run's last checkpoint. Return each stage's player, by the games played."""
        training, files, number = self.self_play, run.folder.checkpoints, run.next_number("training")
        purpose = f"{self.scenario.text} {self.start.network} {self.games} {self.seed}"
        keep_network(run.folder.path, self.start)  # A resumed run needs it, whatever has shipped since.
        rounds: list[tuple[int, Networks]] = []
        while content := files.read((number, len(rounds) + 1), purpose):
            rounds.append(self._stored(content))
        played = rounds[-1][0] if rounds else 0
        run.progress.found(played, self.seconds * len(rounds) / training.rounds)

        def on_lesson(games: int, seconds: float) -> None:
            nonlocal played
            played += games
            run.progress.played(games, seconds)

        with run.progress.playing():
            for networks in training.run(run.executor, on_lesson, [networks for _, networks in rounds]):
                rounds.append((played, networks))
                files.write((number, len(rounds)), purpose, self._checkpoint(played, networks))
        return {rounds[stage - 1][0]: self._player(*rounds[stage - 1]) for stage in self.stages}

    def result_in(self, run: Run) -> Strategy:
        """Train, and return only the last player."""
        *_, player = self.train_in(run).values()
        return player

    def _player(self, games: int, networks: Networks) -> Strategy:
        origin = self.start.name if self.self_play.start else "New networks"
        about = f"{origin}, trained on {games:,} games with {self.scenario.describe()}"
        player = self.self_play.player(networks, about)
        return self.start.with_network(player.network_file) if self.start.network else player

    def _checkpoint(self, games: int, networks: Networks) -> bytes:
        file, content = io.BytesIO(), self.self_play.player(networks).network_file
        np.savez(file, games=games, networks=np.frombuffer(content, np.uint8))
        return file.getvalue()

    def _stored(self, checkpoint: bytes) -> tuple[int, Networks]:
        with np.load(io.BytesIO(checkpoint), allow_pickle=False) as stored:
            return int(stored["games"]), read_networks(stored["networks"].tobytes(), self.scenario.game.name)
