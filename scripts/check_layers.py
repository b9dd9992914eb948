#!/usr/bin/env python3
"""Checks that includes and calls go one way, as docs/architecture.md lays out, and prints each offence.

Usage: check_layers.py [ROOT]
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A folder may include itself and those before it.
LAYERS = "base numeric formats scene system integrate systems control sim analysis fit draw api figures lab".split()
RANK = {name: rank for rank, name in enumerate(LAYERS)}
RANK["system"] = RANK["integrate"]

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
# A function or a constant that other files can use: clang-format starts these in the first column.
DEFINITION = re.compile(r"^(?!static|typedef|extern)\w[\w *]*[ *](\w+)(?:\([^;{]*\)\s*\{|(?:\[\w*\])? =)", re.MULTILINE)
NAME = re.compile(r"(?<![\w.])(?<!->)\w+")


def includes(root: Path, file: Path) -> Iterator[tuple[int, Path]]:
    """The line and the path from the root of each of the project's own files that `file` includes."""
    text = (root / file).read_text(encoding="utf-8")
    for found in INCLUDE.finditer(text):
        for folder in (file.parent, Path("src"), Path("apps")):
            path = (root / folder / found[1]).resolve()
            if path.is_file() and path.is_relative_to(root):
                yield text.count("\n", 0, found.start()) + 1, path.relative_to(root)
                break


def rank_of(file: Path) -> int:
    return RANK.get(file.parts[1], -1) if file.parts[0] == "src" else len(LAYERS) if file.parts[0] == "apps" else -1


def include_offences(root: Path, file: Path) -> Iterator[str]:
    if rank_of(file) < 0:
        yield f"{file}: its folder is not one of the layers"
        return
    for line, header in includes(root, file):
        if rank_of(header) > rank_of(file):
            yield f"{file}:{line}: includes {header}, of a later layer"
        for systems in (Path("src/systems"), Path("src/lab/systems")):
            if systems in header.parent.parents:
                name = header.relative_to(systems).parts[0]
                if file != systems / "list.c" and not {systems / name, Path("src/lab/systems", name)} & {*file.parents}:
                    yield f"{file}:{line}: includes {header}, which is the {name}'s own"


def lab_cycles(root: Path, files: list[Path]) -> Iterator[str]:
    """A file depends on what it includes, and on the .c files that define the names that it uses."""
    code = {file: COMMENT_OR_LITERAL.sub(" ", (root / file).read_text(encoding="utf-8")) for file in files}
    home = {name: file for file in files if file.suffix == ".c" for name in DEFINITION.findall(code[file])}
    graph = {file: {header for _, header in includes(root, file)} for file in files}
    for file in files:
        if file.suffix == ".c":
            graph[file] |= {home[name] for name in NAME.findall(code[file]) if name in home} - {file}
    while True:
        try:
            graphlib.TopologicalSorter(graph).prepare()
            return
        except graphlib.CycleError as error:
            cycle = error.args[1][::-1]
            yield f"{cycle[0]}: is in a cycle: " + " -> ".join(file.name for file in cycle)
            graph[cycle[0]].remove(cycle[1])


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".").resolve()
    files = sorted(path.relative_to(root) for top in ("src", "apps") for path in (root / top).rglob("*.[ch]"))
    offences = [offence for file in files for offence in include_offences(root, file)]
    offences += lab_cycles(root, [file for file in files if file.is_relative_to("src/lab")])
    for offence in offences if files else [f"{root}: has no sources"]:
        print(offence)
    return 1 if offences or not files else 0


if __name__ == "__main__":
    sys.exit(main())
