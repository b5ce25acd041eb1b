"""Messages and the progress bar of a run. All of them go to standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from importlib.util import find_spec
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

Listener = Callable[[str, dict[str, Any]], None]  # A listener takes a report's title and summary.
# A command sets this listener in order to show a run's findings before its charts and replays are made.
on_findings: ContextVar[Listener] = ContextVar("on_findings", default=lambda title, summary: None)


_SECONDS_PER_LINE = 15.0  # Without a terminal to draw a bar on, progress is printed as a line this often.


def duration(seconds: float) -> str:
    for unit, size, below in (("s", 1, 100), ("min", 60, 100), ("hours", 3600, 48)):
        if seconds / size < below:
            return f"{max(1, round(seconds / size))} {unit}"
    return f"{seconds / 86400:,.0f} days"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Go quiet when nobody is reading, as after `| head`, so that the run still writes its report."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


class Progress:
    """Prints a study's messages, and draws one progress bar for the whole study."""

    def __init__(self, quiet: bool = False) -> None:
        self._console = _Console(stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False)
        # In a notebook, rich draws its bar with ipywidgets, and warns if that is missing.
        drawable = bool(find_spec("ipywidgets")) if self._console.is_jupyter else self._console.is_terminal
        self._live = drawable and not quiet
        columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
        self._bar = Bar(*columns, console=self._console, transient=True)
        self._task = self._bar.add_task("", total=1)
        self._said_compiling = False
        self._expected = self._done = self._last_line = 0.0
        self._started = 0.0
        self.games = self.games_found = 0
        self.seconds = 0.0  # This counts only the time spent playing.

    def say(self, text: str) -> None:
        self._console.print(text, soft_wrap=True)

    def compiling(self) -> None:
        if not self._said_compiling:
            self._said_compiling = True
            self.say("Compiling. This takes a minute or two, and is kept for later runs.")

    def sum_up(self) -> None:
        if self.games_found:
            self.say(f"Kept {self.games_found:,} games that were played before.")
        if self.games:
            rate = self.games / self.seconds
            self.say(f"Played {self.games:,} games in {self.seconds:.1f} s, {rate:,.0f} games a second.")

    def expect(self, work: float) -> None:
        """Set the total amount of work, in the unit that `played` counts in."""
        self._expected = work

    @contextmanager
    def playing(self) -> Iterator[None]:
        self._started = time.perf_counter()
        try:
            with self._bar if self._live else nullcontext():
                yield
        finally:
            self.seconds += time.perf_counter() - self._started

    @contextmanager
    def step(self, text: str, done: int, steps: int) -> Iterator[None]:
        """Show a step of a task that counts no games. Only a terminal is told."""
        self._bar.update(self._task, completed=done / steps, description=text)
        with self._bar if self._live else nullcontext():
            yield

    @contextmanager
    def aside(self, text: str, work: float) -> Iterator[Callable[[float], None]]:
        """Show a task that plays none of the study's games. The function that is yielded counts its work."""
        started = last_line = time.perf_counter()
        done = 0.0

        def advance(more: float) -> None:
            nonlocal done, last_line
            done += more
            now, part = time.perf_counter(), done / max(work, done)
            left = f"{duration((now - started) * (1 - part) / part)} left"
            self._bar.update(self._task, completed=part, description=f"{text}: {left}")
            if not self._live and now - last_line >= _SECONDS_PER_LINE and part < 1:
                last_line = now
                self.say(f"{part:.0%} done, {left}")

        if not self._live:
            self.say(f"{text}.")
        with self.step(text, 0, 1):
            yield lambda more: advance(more) if more else None

    def found(self, games: int, work: float) -> None:
        """Count games that an earlier, stopped call played, and take their work off the total."""
        self.games_found += games
        self._expected -= work

    def played(self, games: int, work: float) -> None:
        self.games += games
        self._done += work
        seconds = self.seconds + time.perf_counter() - self._started
        part = min(1.0, self._done / max(self._expected, self._done))
        text = f"{self.games / seconds:,.0f} games a second, {duration(seconds * (1 - part) / part)} left"
        self._bar.update(self._task, completed=part, description=text)
        if not self._live and seconds - self._last_line >= _SECONDS_PER_LINE and part < 1:
            self._last_line = seconds
            self.say(f"{part:.0%} played, {text}")
