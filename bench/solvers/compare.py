"""Pendula against other solvers, on one core: compare.py BUILD_DIR [ROW…]"""

import functools
import sys
from typing import Callable

import chains
import maps
import rods
from machines import MACHINES, Rods

ROWS: dict[str, Callable[[], None]] = {name: functools.partial(chains.alone_and_together, name) for name in MACHINES}
ROWS |= {
    "flips": maps.flips,
    "draft": maps.draft,
    "rods": lambda: rods.compare(Rods(10), 15, rounds=9),
    "damped": lambda: rods.compare(Rods(10, damping=0.01), 0, rounds=9),
    "rope": lambda: rods.compare(Rods(100), 40, rounds=3),
}


def main() -> None:
    wanted = sys.argv[2:] or list(ROWS)
    if not set(wanted) <= set(ROWS):
        sys.exit(f"the rows of solvers are {', '.join(ROWS)}")
    print("\n## Solvers, on one core\n")
    print("| Work | Solver | CPU ms | Energy's error | State's error | Pendula's lead | Target | Met |")
    print("|---" * 8 + "|")
    for name in wanted:
        ROWS[name]()
    chains.report_means()


if __name__ == "__main__":
    main()
