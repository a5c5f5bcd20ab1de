"""Writes out a script's steps, after the imports and the definitions that they reach."""

import ast
import builtins
import itertools
import re
import sys
from collections.abc import Iterator, Sequence

from onehot_suite.repro.definitions import names
from onehot_suite.repro.specializing import Program

Step = list[ast.stmt]


def listing(program: Program, first: Step, steps: Sequence[Step]) -> tuple[str, set[str]]:
    """The text, and the attributes and definitions that it uses.

    The `first` step runs before any import from outside the standard library.
    """
    reached: dict[str, None] = {}

    def needed(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
        for symbol in names(*statements):
            if "@" in symbol and symbol not in reached:
                reached[symbol] = None
                yield from needed(program.definitions[symbol])
                yield from program.definitions[symbol]

    main = [statement for step in steps for statement in step]
    early, late = list(needed(first)), list(needed(main))
    every = [*early, *first, *late, *main]
    used = {n.attr for each in every for n in ast.walk(each) if isinstance(n, ast.Attribute)}
    _rename(every, _names_for(program, list(reached), every, [*first, *main]))

    imports = {_text([each]) for each in early + late if _is_import(each)}
    standard = {line for line in imports if re.split("[ .]", line)[1] in sys.stdlib_module_names}
    parts = [
        _imports(standard),
        *_definitions(early),
        _text(first),
        _imports(imports - standard),
        *_definitions(late),
        *map(_text, steps),
    ]
    return "\n\n".join(filter(None, parts)) + "\n", used | {s.partition("@")[0] for s in reached}


def _names_for(
    program: Program, symbols: list[str], every: list[ast.stmt], steps: list[ast.stmt]
) -> dict[str, str]:
    """A definition keeps its name if it can, and otherwise has its class or module in front."""
    chosen = {symbol: symbol[:-1] for symbol in symbols if symbol.endswith("@")}
    mentions = [(each, set(names(each))) for each in every]
    top_level = names(*steps)
    for definition, symbol in program.symbols.items():
        if symbol in symbols:
            users = [each for each, mentioned in mentions if symbol in mentioned]
            taken = {*chosen.values(), *dir(builtins), *names(*users), *top_level}
            taken |= {n.arg for each in users for n in ast.walk(each) if isinstance(n, ast.arg)}
            name, owner = definition.name, definition.owner
            while name in taken or name == "__init__":
                home = owner.name.lower() if owner else definition.module.rpartition(".")[2]
                name = f"{home}_{name.strip('_')}"
            chosen[symbol] = name
    return chosen


def _rename(statements: list[ast.stmt], chosen: dict[str, str]) -> None:
    for node in (node for each in statements for node in ast.walk(each)):
        if isinstance(node, ast.FunctionDef):
            stored = {chosen[s] for s in names(node, context=ast.Store) if s in chosen}
            node.body[:0] = [ast.Global(sorted(stored))] if stored else []
        if getattr(node, "body", None) == []:
            vars(node)["body"] = [ast.Pass()]
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = chosen.get(node.name, node.name)
        elif isinstance(node, ast.Name):
            node.id = chosen.get(node.id, node.id)


def _definitions(statements: list[ast.stmt]) -> list[str]:
    """A statement that defines several names comes once. Constants stand together."""
    texts = dict.fromkeys(_text([each]) for each in statements if not _is_import(each))
    parts = [""]
    for text in texts:
        if "\n" in text:
            parts += [text, ""]
        else:
            parts[-1] = f"{parts[-1]}\n{text}".lstrip()
    return parts


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _imports(lines: set[str]) -> str:
    plain = sorted(line for line in lines if line.startswith("import"))
    parts = sorted(line.split(" import ") for line in lines if line.startswith("from"))
    by_module = itertools.groupby(parts, key=lambda each: each[0])
    merged = (f"{module} import {', '.join(n for _, n in of)}" for module, of in by_module)
    return "\n".join([*plain, *merged])


def _text(statements: Sequence[ast.stmt]) -> str:
    return ast.unparse(ast.fix_missing_locations(ast.Module(list(statements), [])))
