"""Lets a command show a run's findings before its charts and replays are made."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

Listener = Callable[[str, dict[str, Any]], None]  # of a report's title and its summary

on_findings: ContextVar[Listener] = ContextVar("on_findings", default=lambda title, summary: None)
