"""Finds what a name in `onehot_targets` stands for. It reads the source, and imports nothing."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path

from onehot_suite.spec.loading.manifests import TARGETS_FOLDER


@dataclass(frozen=True)
class Definition:
    """The statements that give a name its value, in a module or in a class."""

    module: str
    name: str
    statements: tuple[ast.stmt, ...] = ()
    owner: "Definition | None" = None
    instance: "Instance | None" = None

    @property
    def node(self) -> ast.stmt | None:
        return self.statements[0] if self.statements else None

    @property
    def function(self) -> ast.FunctionDef | None:
        """What a call of it runs."""
        if isinstance(self.node, ast.ClassDef):
            return self.members.get("__init__", Definition("", "")).function
        return self.node if isinstance(self.node, ast.FunctionDef) else None

    @property
    def is_property(self) -> bool:
        decorators = getattr(self.node, "decorator_list", ())
        return any(ast.unparse(each).endswith("property") for each in decorators)

    def bind(
        self, arguments: list[ast.expr], keywords: list[ast.keyword]
    ) -> tuple[dict[str, ast.expr], bool]:
        """The argument for each parameter that a call shows, and whether that is all of them."""
        assert self.function
        takes, has_self = self.function.args, self.instance or self.function is not self.node
        wanted = [name for name in parameters(self.function) if not (has_self and name == "self")]
        leading = list(takewhile(lambda each: not isinstance(each, ast.Starred), arguments))
        positional = [each.arg for each in takes.posonlyargs + takes.args if each.arg in wanted]
        bound = dict(zip(positional, leading, strict=False))
        bound |= {each.arg or "**": each.value for each in keywords}
        if leading != arguments or "**" in bound or takes.vararg or takes.kwarg:
            return bound, False
        defaults = zip(reversed(positional), reversed(takes.defaults), strict=False)
        bound = {name: each for name, each in defaults if isinstance(each, ast.Constant)} | bound
        return bound, bound.keys() == set(wanted)

    @cache  # noqa: B019
    def entry(self, key: str) -> "Definition | str | None":
        """That of a dict, under a key that is written thus."""
        table = getattr(self.node, "value", None)
        pairs = zip(table.keys, table.values, strict=True) if isinstance(table, ast.Dict) else ()
        name = re.sub(r"\W", "", f"{self.name.lower()}_{key}")
        match {ast.unparse(each): value for each, value in pairs if each}.get(key):
            case ast.Name(other):
                return lookup(self.module, other)
            case ast.Lambda(takes, body):
                source = f"def {name}({ast.unparse(takes)}): return {ast.unparse(body)}"
                return Definition(self.module, name, tuple(ast.parse(source).body))
        return None

    @cached_property
    def members(self) -> dict[str, "Definition"]:
        """Those of a class."""
        assert isinstance(self.node, ast.ClassDef)
        named = _by_name(self.node.body).items()
        return {name: Definition(self.module, name, found, self) for name, found in named}

    def ancestry(self) -> list["Definition"]:
        """A class and its bases, as far as they are the package's own."""
        assert isinstance(self.node, ast.ClassDef)
        bases = (lookup(self.module, ast.unparse(base)) for base in self.node.bases)
        own = (b for b in bases if isinstance(b, Definition) and isinstance(b.node, ast.ClassDef))
        last_first = reversed([each for base in own for each in base.ancestry()])
        return [self, *reversed(dict.fromkeys(last_first))]


@dataclass(frozen=True, eq=False)
class Instance:
    """A target. A script has its methods as functions, and its attributes as global names."""

    location: str
    given: dict[str, object] = field(default_factory=dict)
    """The attributes whose values are known."""

    def member(self, name: str, after: Definition | None = None) -> Definition:
        """`after` is the class whose `super()` asks."""
        adapter = lookup(*self.location.split(":"))
        assert isinstance(adapter, Definition)
        classes = adapter.ancestry()
        for owner in classes[classes.index(after) + 1 if after else 0 :]:
            if found := owner.members.get(name):
                return replace(found, instance=self)
        return Definition(adapter.module, name, instance=self)


@cache
def lookup(module: str, name: str) -> Definition | str | None:
    """Follows imports within the package. A string is one of its modules."""
    first, _, rest = name.partition(".")
    if rest:
        return lookup(inner, rest) if isinstance(inner := lookup(module, first), str) else None
    match _names_in(module).get(name):
        case None:
            return None
        case (ast.ImportFrom(str(source), [alias]) as node, *_) if is_own_import(node):
            inner = f"{source}.{alias.name}"
            return inner if _path(inner).exists() else lookup(source, alias.name)
        case statements:
            return Definition(module, name, statements)


def is_own_import(node: ast.AST) -> bool:
    return isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("onehot_targets.")


def names(*trees: ast.AST, context: type[ast.expr_context] = ast.expr_context) -> list[str]:
    """Every use of a variable."""
    used = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name))
    return [node.id for node in used if isinstance(node.ctx, context)]


def parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [each.arg for each in ast.iter_child_nodes(function.args) if isinstance(each, ast.arg)]


def bound_names(tree: ast.AST) -> Iterator[str]:
    """Once for each place that binds one, other than as a parameter."""
    yield from names(tree, context=ast.Store)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom) and not is_own_import(node):
            yield from map(_imported_name, node.names)
        elif isinstance(node, ast.FunctionDef | ast.ExceptHandler) and node is not tree:
            yield node.name or ""


def _imported_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _path(module: str) -> Path:
    path = TARGETS_FOLDER.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _names_in(module: str) -> dict[str, tuple[ast.stmt, ...]]:
    tree = ast.parse(_path(module).read_text(encoding="utf-8"))
    inner = (n for n in ast.walk(tree) if isinstance(n, ast.stmt) and is_own_import(n))
    return _by_name(inner) | _by_name(tree.body)


def _by_name(statements: Iterable[ast.stmt]) -> dict[str, tuple[ast.stmt, ...]]:
    found: dict[str, tuple[ast.stmt, ...]] = {}
    for name, statement in (each for whole in statements for each in _defined(whole)):
        found[name] = (*found.get(name, ()), statement)
    return found


def _defined(statement: ast.stmt) -> list[tuple[str, ast.stmt]]:
    match statement:
        case ast.Import(aliases):
            return [(_imported_name(each), ast.Import([each])) for each in aliases]
        case ast.ImportFrom(module, aliases):
            return [(_imported_name(each), ast.ImportFrom(module, [each], 0)) for each in aliases]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [(name, statement)]
        case ast.Assign([ast.Attribute(ast.Name(name))]):
            return [(name, statement)]
    return [(name, statement) for name in dict.fromkeys(bound_names(statement))]
