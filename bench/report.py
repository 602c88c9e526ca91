"""Markdown tables, as docs/benchmarks.md holds them."""


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    value = seconds * scale
    return f"{value:.0f} {unit}" if value >= 100 else f"{value:.1f} {unit}"


def print_table(title: str, heading: list[str], rows: list[list[str]]) -> None:
    print(f"\n## {title}\n")
    for row in [heading, ["---"] * len(heading), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)
