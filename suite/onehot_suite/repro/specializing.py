"""Partial evaluation: the code of `onehot_targets`, less all that the script's calls rule out.

A global name is written as a symbol, `name@number`, until the listing gives it a name of its own.
"""

import ast
import builtins
import copy
import dataclasses
import importlib
import itertools
from collections import Counter
from collections.abc import Sequence, Set
from types import SimpleNamespace
from typing import Any

import numpy as np

from onehot_suite.repro.definitions import (
    Definition,
    Instance,
    bound_names,
    is_own_import,
    lookup,
    names,
    parameters,
)
from onehot_suite.repro.literals import literal
from onehot_targets.call import Call

FRAME = "onehot_targets.standalone"
Known = dict[str, list[Any]]
"""For a variable, every value that it can have."""

_PURE_MODULES = ("onehot_targets.call", "onehot_targets.operands", "onehot_targets.operations")
_PURE = "abs all any bool enumerate int isinstance len list max min range str sum tuple zip"
_BUILTINS = {name: getattr(builtins, name) for name in (*_PURE.split(), "__import__")}
"""NumPy imports parts of itself late, through the builtins of whatever calls it."""
_CALLS = ("call", "each", "_call")
"""A parameter or an attribute of such a name holds one of the script's calls."""
_FOR_THE_SUITE = ("stage", "printed_on_crash", "property", "cached_property", "staticmethod")
_UNCACHED = {"exported": "export"}
_FUNCTIONS = ast.FunctionDef | ast.Lambda
_REPEATED = ast.GeneratorExp | ast.ListComp | ast.DictComp | ast.SetComp


class Program:
    """The definitions that a script's steps reach."""

    def __init__(self, calls: Sequence[Call], given: dict[str, object], used: Set[str]) -> None:
        """`given` has the frame's open names, and `used` the names in the script's last draft."""
        self.calls, self.given, self.used = list(calls), given, used
        self.definitions: dict[str, list[ast.stmt]] = {}
        self.constants: Known = {}
        self.inlining: set[Definition] = set()
        self.symbols: dict[Definition, str] = {}
        self._arguments: dict[Definition, Known] = {}

    def step(self, function: Definition, arguments: dict[str, object]) -> list[ast.stmt]:
        """The function's body, to be run at the top level with these arguments."""
        assert isinstance(function.node, ast.FunctionDef)
        known = {name: [value] for name, value in arguments.items()}
        body = _Scope(self, function).function(copy.deepcopy(function.node), known).body
        given = [_assign(name, self.literal(value)) for name, value in arguments.items()]
        _drop_unused(step := ast.Module([*given, *body], []))
        return step.body

    def literal(self, value: object) -> ast.expr:
        written: ast.expr = _Scope(self, Definition(FRAME, "")).visit(
            ast.parse(literal(value, self.used), mode="eval").body
        )
        return written

    def givens(self, definition: Definition) -> dict[str, object]:
        if definition.instance:
            return definition.instance.given
        return self.given if definition.module == FRAME else {}

    def symbol(self, definition: Definition, arguments: Known) -> str:
        """Its one definition serves all the arguments that it has been seen with."""
        name, node = definition.name, definition.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            lines = self.definitions.setdefault(f"{name}@", [])
            lines += [each for each in definition.statements if each not in lines]
            self.constants["np@"] = [SimpleNamespace(dtype=np.dtype)]
            return f"{name}@"
        symbol = self.symbols.setdefault(definition, f"{name}@{len(self.symbols)}")
        if function := definition.function:
            arguments = self.with_calls(function, arguments)
        if (old := self._arguments.get(definition)) is not None:
            arguments = {k: _distinct(v + arguments[k]) for k, v in old.items() if k in arguments}
            if list(map(len, arguments.values())) == list(map(len, old.values())):
                return symbol
        self._arguments[definition] = arguments
        statements = self._specialized(definition, symbol, arguments)
        if self._arguments[definition] is arguments:  # A recursive call may have widened them.
            self.definitions[symbol] = statements
        return symbol

    def with_calls(self, function: ast.FunctionDef | ast.Lambda, arguments: Known) -> Known:
        return {each: self.calls for each in parameters(function) if each in _CALLS} | arguments

    def _specialized(self, definition: Definition, symbol: str, arguments: Known) -> list[ast.stmt]:
        name, scope = definition.name, _Scope(self, definition)
        if name in (given := self.givens(definition)):
            self.constants[symbol] = [given[name]]
            return [_assign(symbol, self.literal(given[name]))]
        if definition.module in _PURE_MODULES and not definition.owner:
            self.constants[symbol] = [getattr(importlib.import_module(definition.module), name)]
        match copy.deepcopy(definition.statements):
            case [ast.FunctionDef() as function]:
                function.name = symbol
                return [scope.function(function, arguments)]
            case [ast.ClassDef() as kept]:
                kept.name = symbol
                return [scope.kept_class(kept, arguments)]
            case [ast.Assign([ast.Name()], value) | ast.AnnAssign(value=ast.expr() as value)]:
                value = scope.visit(value)
                if not definition.instance and (values := scope.lasting(value)):
                    self.constants[symbol] = values
                return [_assign(symbol, value)]
            case statements:
                return scope.block(statements)


class _Scope(ast.NodeTransformer):
    """Rewrites the code of one function, or of a module's top level."""

    def __init__(self, program: Program, definition: Definition) -> None:
        self.program, self.definition = program, definition
        self.bindings: Counter[str] = Counter()
        self.known: Known = {}
        self.aliases: dict[str, Definition] = {}

    def function(self, node: ast.FunctionDef, arguments: Known) -> ast.FunctionDef:
        decorators = (d for d in node.decorator_list if ast.unparse(d) not in _FOR_THE_SUITE)
        node.decorator_list, node.returns = list(map(self.visit, decorators)), None
        node.body = self._entered(node, arguments).block(node.body)
        match node.body[-2:]:
            case [ast.Assign([ast.Name(name)], value), ast.Return(ast.Name(last))] if name == last:
                node.body[-2:] = [ast.Return(value)]
        _drop_unused(node)
        return node

    def kept_class(self, node: ast.ClassDef, arguments: Known) -> ast.ClassDef:
        holders = [SimpleNamespace(**dict.fromkeys(_CALLS, call)) for call in self.program.calls]
        node.bases = list(map(self.visit, node.bases))
        node.decorator_list = list(map(self.visit, node.decorator_list))
        node.body = [member for member in node.body if not isinstance(member, ast.Expr)]
        for member in node.body:
            if isinstance(member, ast.FunctionDef):
                known = arguments if member.name == "__init__" else {}
                self.function(member, known | {"self": holders})
            elif isinstance(member, ast.Assign | ast.AnnAssign) and member.value:
                member.value = self.visit(member.value)
            if isinstance(member, ast.AnnAssign):
                member.annotation = ast.Name("object", ast.Load())
        return node

    def block(self, statements: Sequence[ast.stmt]) -> list[ast.stmt]:
        kept: list[ast.stmt] = []
        for statement in statements:
            result = None if is_own_import(statement) else self.visit(statement)
            kept += result if isinstance(result, list) else [result] if result else []
            if kept and isinstance(kept[-1], ast.Return | ast.Raise):
                break
        return kept

    def values(self, node: ast.expr) -> list[Any]:
        """All that it can be, or nothing if that is not known."""
        match node:
            case ast.Call(ast.Name(name), [record], changes) if name.startswith("replace@"):
                new = itertools.product(*(self.values(c.value) or [_Unknown()] for c in changes))
                return [
                    dataclasses.replace(
                        old, **{str(c.arg): v for c, v in zip(changes, each, strict=True)}
                    )
                    for each, old in itertools.product(new, self.values(record))
                ]
        every, parts = self.program.constants | self.known, list(ast.walk(node))
        used = {each.id for each in parts if isinstance(each, ast.Name)}
        known = {name: every[name] for name in used if name in every}
        is_open = used - {*known, *_BUILTINS} and not any(isinstance(n, _REPEATED) for n in parts)
        if is_open or any(isinstance(each, ast.NamedExpr) for each in parts):
            return []
        try:
            code = compile(ast.fix_missing_locations(ast.Expression(node)), "", "eval")
            choices = itertools.product(*known.values())
            return [
                eval(code, dict(zip(known, c, strict=True), __builtins__=_BUILTINS))
                for c in choices
            ]
        except Exception:
            return []

    def lasting(self, node: ast.expr) -> list[Any]:
        return _if_immutable(self.values(node))

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return super().visit(node)
        is_variable = any(isinstance(each, ast.Name) for each in ast.walk(node))
        if not isinstance(found := self._resolve(node), Definition):
            new = super().visit(node)
        elif found.is_property:
            new = self._invoke(found, [], [])
        else:
            new = ast.Name(self.program.symbol(found, {}), getattr(node, "ctx", ast.Load()))
        return (self._as_literal(new) if is_variable else None) or new

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        node.value = self.visit(node.value)
        kind = type(next(iter(self.values(node.value)), None))
        if dataclasses.is_dataclass(kind) and not self._as_literal(node):
            record = lookup(kind.__module__, kind.__name__)
            member = record.members.get(node.attr) if isinstance(record, Definition) else None
            if member and member.is_property:
                result: ast.expr = self._invoke(member, [node.value], [])
                return result
        return node

    def visit_Call(self, node: ast.Call, *, is_statement: bool = False) -> Any:
        match node:
            case ast.Call(ast.Name("isinstance"), [_, kind]):
                own = self._resolve(kind)
                is_class = isinstance(own, Definition) and isinstance(own.node, ast.ClassDef)
                if is_class and ast.unparse(kind) not in self.program.used:  # Nothing makes one.
                    return ast.Constant(False)
        found = self._resolve(node.func)
        if not (isinstance(found, Definition) and found.function and not found.is_property):
            self.generic_visit(node)
            return _spelled_out(node)
        arguments, keywords = list(map(self.visit, node.args)), list(map(self.visit, node.keywords))
        return self._invoke(found, arguments, keywords, is_statement=is_statement)

    def visit_Lambda(self, node: ast.Lambda) -> ast.Lambda:
        node.body = self._entered(node, {}).visit(node.body)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        return self.function(node, {})

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        kept, decisive = [], isinstance(node.op, ast.Or)
        for operand in node.values:
            truth = self._truth(value := self.visit(operand))
            if truth in (None, decisive) or operand is node.values[-1]:
                kept.append(value)
            if truth is decisive:
                break
        return ast.BoolOp(node.op, kept) if kept[1:] else kept[0]

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        if (truth := self._truth(test := self.visit(node.test))) is None:
            return ast.IfExp(test, self.visit(node.body), self.visit(node.orelse))
        return self.visit(node.body if truth else node.orelse)

    def visit_If(self, node: ast.If) -> list[ast.stmt]:
        is_guard = ast.unparse(node.body[0]).startswith("raise Unsupported(")
        if is_guard and not self.program.given["IS_USERS"]:  # The adapter has taken these calls.
            return self.block(node.orelse)
        if (truth := self._truth(test := self.visit(node.test))) is None:
            return [ast.If(test, self.block(node.body), self.block(node.orelse))]
        return self.block(node.body if truth else node.orelse)

    def visit_For(self, node: ast.For) -> list[ast.stmt]:
        node.iter = self.visit(node.iter)
        sequences = self.values(node.iter)
        if sequences and all(isinstance(each, list | tuple) for each in sequences):
            if not any(sequences):
                return self.block(node.orelse)
            self._bind(node.target, [item for each in sequences for item in each])
        node.body, node.orelse = self.block(node.body), self.block(node.orelse)
        return [node]

    def visit_With(self, node: ast.With) -> list[ast.stmt]:
        kept = (i for i in node.items if ast.unparse(i).partition("(")[0] not in _FOR_THE_SUITE)
        node.items, node.body = list(map(self.visit, kept)), self.block(node.body)
        return [node] if node.items else node.body

    def visit_Try(self, node: ast.Try) -> list[ast.stmt]:
        """With no `stage`, nothing is left to do for a handler that names the stage."""
        node.body, node.orelse = self.block(node.body), self.block(node.orelse)
        node.handlers = [each for each in node.handlers if "Refusal" not in names(each)]
        for each in node.handlers:
            each.type, each.body = each.type and self.visit(each.type), self.block(each.body)
        if not node.handlers:
            node.body, node.orelse = node.body + node.orelse, []
        node.finalbody = self.block(node.finalbody)
        return [node] if node.handlers or node.finalbody else node.body

    def visit_Assign(self, node: ast.Assign) -> ast.stmt | None:
        found = self._resolve(node.targets[0])
        if isinstance(found, Definition) and found.name in self.program.givens(found):
            return None
        match node.targets[0], self._resolve(node.value):
            case ast.Name(name), Definition(function=ast.FunctionDef(), is_property=False) as meant:
                if self.bindings[name] == 1:
                    self.aliases[name] = meant
                    return None
        self.generic_visit(node)
        self._bind(node.targets[0], self.values(node.value))
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt | None:
        return self.visit_Assign(ast.Assign([node.target], node.value)) if node.value else None

    def visit_Assert(self, node: ast.Assert) -> None:
        """They are there for the type checker."""

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Constant(str(text)) if self.definition.module == FRAME:
                return ast.Expr(ast.Name(f"# {text}", ast.Load()))
            case ast.Constant():
                return None
            case ast.Call() as call:
                result = self.visit_Call(call, is_statement=True)
                return result if isinstance(result, list) else ast.Expr(result)
        return self.generic_visit(node)

    def _resolve(self, node: ast.expr) -> Definition | Instance | str | None:
        """What a piece of source stands for, if that is a part of the package."""
        here, found = self.definition, None
        match node:
            case ast.Name("self") if here.instance:
                return here.instance
            case ast.Name(name):
                found = (
                    self.aliases.get(name) if name in self.bindings else lookup(here.module, name)
                )
            case ast.IfExp(test, body, orelse):
                if (truth := self._truth(self.visit(copy.deepcopy(test)))) is not None:
                    return self._resolve(body if truth else orelse)
            case ast.Attribute(ast.Call(ast.Name("super")), name) if here.instance:
                found = here.instance.member(name, after=here.owner)
            case ast.Attribute(holder, name):
                match self._resolve(holder):
                    case Instance() as instance:
                        found = instance.member(_UNCACHED.get(name, name))
                    case str(module):
                        found = lookup(module, name)
            case ast.Subscript(holder, key) if isinstance(
                table := self._resolve(holder), Definition
            ):
                keys = _distinct(self.values(self.visit(copy.deepcopy(key))))
                found = table.entry(repr(keys[0])) if len(keys) == 1 else None
        if not isinstance(found, Definition):
            return found
        if isinstance(found.node, ast.ImportFrom) and found.name == "replace":
            return lookup(FRAME, "replace")  # A script's records are no data classes.
        given = self.program.givens(found).get(found.name)
        return given if isinstance(given, Instance) else found

    def _invoke(
        self,
        callee: Definition,
        arguments: list[ast.expr],
        keywords: list[ast.keyword],
        *,
        is_statement: bool = False,
    ) -> Any:
        """A call of the callee, or its body in place of one if that comes to a single line."""
        program = self.program
        bound, is_whole = callee.bind(arguments, keywords)
        known = {name: values for name, each in bound.items() if (values := self.lasting(each))}
        if is_whole and isinstance(callee.node, ast.FunctionDef) and callee not in program.inlining:
            program.inlining.add(callee)
            function = _Scope(program, callee).function(copy.deepcopy(callee.node), known)
            program.inlining.remove(callee)
            is_short = len(function.body) <= 1 or callee.name == "__init__"
            if is_short and not function.decorator_list and self._can_inline(function, bound):
                returns = any(isinstance(each, ast.Return) for each in ast.walk(function))
                match _Substitute(bound).visit(function).body:
                    case [ast.Return(ast.expr() as value)]:
                        return value
                    case body if is_statement and not returns:
                        return body
        return ast.Call(ast.Name(program.symbol(callee, known), ast.Load()), arguments, keywords)

    def _can_inline(self, function: ast.FunctionDef, bound: dict[str, ast.expr]) -> bool:
        """Every name must keep its meaning, and an argument that does work must run just once."""
        body = ast.Module(function.body, [])
        nodes, used = list(ast.walk(body)), names(body)
        inner = {*bound_names(body), *(each.arg for each in nodes if isinstance(each, ast.arg))}
        imports = {name.removesuffix("@") for name in used if name.endswith("@")}
        late = names(*(each for each in nodes if isinstance(each, _FUNCTIONS)))
        repeated = names(*(each for each in nodes if isinstance(each, _REPEATED)))
        working = (k for k, v in bound.items() if any(type(n) is ast.Call for n in ast.walk(v)))
        return not (
            inner & {*bound, *names(*bound.values())}
            or (imports | set(bound_names(body)) - set(repeated)) & self.bindings.keys()
            or bound.keys() & late
            or any(used.count(name) != 1 or name in repeated for name in working)
        )

    def _entered(self, node: ast.FunctionDef | ast.Lambda, arguments: Known) -> "_Scope":
        self.generic_visit(_without_annotations(node.args))
        if self.definition.instance:
            node.args.args = [each for each in node.args.args if each.arg != "self"]
        own = Counter([*parameters(node), *bound_names(node)])
        inner = _Scope(self.program, self.definition)
        inner.bindings = Counter({**self.bindings, **own})
        inner.known = {name: values for name, values in self.known.items() if name not in own}
        inner.aliases = {name: each for name, each in self.aliases.items() if name not in own}
        given = self.program.with_calls(node, arguments)
        inner.known |= {k: given[k] for k in parameters(node) if k in given and own[k] == 1}
        return inner

    def _bind(self, target: ast.expr, values: list[Any]) -> None:
        match target:
            case ast.Name(name) if self.bindings[name] == 1 and _if_immutable(values):
                self.known[name] = _distinct(values)
            case ast.Tuple(parts) if all(type(v) is tuple and len(v) == len(parts) for v in values):
                for place, part in enumerate(parts):
                    self._bind(part, [value[place] for value in values])

    def _truth(self, node: ast.expr) -> bool | None:
        truths = set(self.values(ast.UnaryOp(ast.Not(), node)))
        return not truths.pop() if len(truths) == 1 else None

    def _as_literal(self, node: ast.expr) -> ast.expr | None:
        """A name says more than its value, and so do `call.depth` and `call.axis`."""
        if isinstance(node, ast.Name) or getattr(node, "attr", "") in ("depth", "axis"):
            return None
        values = self.values(node)
        if values and all(map(_is_plain, values)) and len(_distinct(values)) == 1:
            return ast.parse(repr(values[0]), mode="eval").body
        return None


class _Unknown:
    """A field of a record that only the script will know. Nothing can be computed from it."""

    def _refuse(self, *_: object) -> bool:
        raise TypeError

    __bool__ = __eq__ = __array__ = _refuse


class _Substitute(ast.NodeTransformer):
    def __init__(self, bound: dict[str, ast.expr]) -> None:
        self.bound = bound

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return copy.deepcopy(self.bound.get(node.id, node))


def _assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([ast.Name(name, ast.Store())], value)


def _spelled_out(call: ast.Call) -> ast.expr:
    """Without the plumbing that lets an adapter take any number of inputs."""
    match call:
        case ast.Call(ast.Name("list"), [ast.Call(ast.Attribute(ast.Dict(_, items), "values"))]):
            return ast.List(items, ast.Load())
        case ast.Call(ast.Name("list"), [ast.List() as listed]):
            return listed
        case ast.Call(ast.Name("map"), [function, ast.List([item])]):
            return ast.List([ast.Call(function, [item], [])], ast.Load())
        case ast.Call(_, [ast.Starred(ast.List(items))]):
            call.args = items
    return call


def _without_annotations(arguments: ast.arguments) -> ast.arguments:
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    return arguments


def _drop_unused(tree: ast.AST) -> None:
    """Local variables that only the code that is gone had read."""

    def is_unused(statement: ast.stmt) -> bool:
        match statement:
            case ast.Assign([ast.Name(name)]):
                return "@" not in name and name not in read
        return False

    read: list[str] = []
    while read != (read := names(tree, context=ast.Load)):
        for node, part in itertools.product(ast.walk(tree), ("body", "orelse")):
            if isinstance(statements := getattr(node, part, None), list):
                statements[:] = itertools.filterfalse(is_unused, statements)


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple):
        return type(value) in (list, tuple) and all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, str)


def _if_immutable(values: list[Any]) -> list[Any]:
    kinds = (int, str, tuple, np.dtype, type(None))
    return (
        values if all(isinstance(v, kinds) or dataclasses.is_dataclass(v) for v in values) else []
    )


def _distinct(values: list[Any]) -> list[Any]:
    return list({id(v) if dataclasses.is_dataclass(v) else repr(v): v for v in values}.values())
