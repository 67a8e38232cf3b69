"""Prints a mode's rows as a Markdown table, each as soon as it is measured."""

import math
import statistics
from collections.abc import Callable, Sequence

from measures import Mode, Row

STATISTICS: dict[str, Callable[[Sequence[float]], float]] = {
    "geometric mean": statistics.geometric_mean,
    "minimum": min,
    "maximum": max,
}


def format_number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.3f}"


class Table:
    def __init__(self, mode: Mode, scene_names: Sequence[str]) -> None:
        self.mode = mode
        self.rows: dict[str, Row] = {}
        self.errors: list[str] = []
        titles = ["scene", *mode.columns, *([mode.verdict] if mode.verdict else [])]
        self.widths = [max(len(title), 8) for title in titles]
        self.widths[0] = max(len(name) for name in ["scene", *scene_names])
        self.print_cells(titles)
        self.print_cells(["-" * self.widths[0], *("-" * (width - 1) + ":" for width in self.widths[1:])])

    def print_cells(self, cells: Sequence[str]) -> None:
        padded = [cells[0].ljust(self.widths[0])]
        padded += [cell.rjust(width) for cell, width in zip(cells[1:], self.widths[1:], strict=True)]
        print("| " + " | ".join(padded) + " |", flush=True)

    def add_row(self, name: str, row: Row) -> None:
        self.rows[name] = row
        verdict = [] if row.passed is None else ["yes" if row.passed else "NO"]
        self.print_cells([name, *map(format_number, row.values), *verdict])

    def add_error(self, name: str) -> None:
        self.errors.append(name)
        self.print_cells([name, *["error"] * (len(self.widths) - 1)])

    def failures(self) -> list[str]:
        return sorted(self.errors + [name for name, row in self.rows.items() if row.passed is False])

    def print_summary(self) -> None:
        figures = {name: row.values[-1] for name, row in self.rows.items()}
        print(f"\nOver {len(figures)} scenes:")
        for statistic in self.mode.summary if figures else ():
            value = STATISTICS[statistic](list(figures.values()))
            holders = [name for name, figure in figures.items() if figure == value]
            holder = f" ({holders[0]})" if len(holders) == 1 else ""
            print(f"- {self.mode.columns[-1]}, {statistic}: {format_number(value)}{holder}")
        if self.mode.verdict or self.errors:
            print(f"- failed: {', '.join(self.failures()) or 'none'}")
