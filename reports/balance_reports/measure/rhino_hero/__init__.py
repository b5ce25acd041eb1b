"""What is measured of Rhino Hero. Each module loads when it is first named."""

from typing import TYPE_CHECKING

from balance_reports.lazy import submodule

__all__ = ["calibrate", "collapse", "towers"]

if TYPE_CHECKING:
    from balance_reports.measure.rhino_hero import calibrate, collapse, towers
else:

    def __getattr__(name: str) -> object:
        return submodule(__name__, name, __all__)
