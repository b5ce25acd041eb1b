"""Intervals, tests and verdicts, from NumPy and SciPy alone. `stats.verdicts` loads when first named."""

from typing import TYPE_CHECKING

from balance_reports.lazy import submodule

__all__ = ["levelling", "verdicts"]

if TYPE_CHECKING:
    from balance_reports.stats import levelling, verdicts
else:

    def __getattr__(name: str) -> object:
        return submodule(__name__, name, __all__)
