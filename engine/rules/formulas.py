"""The language of conditions, appeals and effects: arithmetic, comparisons and calls from a closed list.

A formula is parsed and checked once, and becomes a tree of this module's closures. Nothing in it is ever executed.
"""

import ast
import inspect
import operator
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import NoneType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints

from engine.errors import suggestion
from engine.placeholders import placeholders
from engine.rules.scope import OUTSIDE, PERSON_FORMATS, ROLES, Scope
from engine.state.basics.features import split_needs

Run = Callable[[Scope], Any]
Function = TypeVar("Function", bound=Callable[..., Any])
_OPERATORS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: lambda a, b: a / b if b else 0},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}
_CONSTANTS = {"true": ("number", True), "false": ("number", False), "outside": ("person", OUTSIDE)}
LARGEST_NUMBER = 10**9


class FormulaError(Exception):
    """Says what is wrong with a formula and how to fix it. Whoever catches it adds the file and the line."""


@dataclass(frozen=True, slots=True)
class Shape:
    """What a value is: a number, a person, a place and so on, or `many` of them, or one of some `choices`."""

    kind: str
    many: bool = False
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, hint: Any) -> "Shape":
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Annotated and isinstance(arguments[1], str):
            return cls(arguments[1])
        if origin is Literal:
            return cls("text", choices=arguments)
        if origin is list:
            return cls(cls.of(arguments[0]).kind, many=True)
        if arguments:
            return cls.of(next(argument for argument in arguments if argument is not NoneType))
        return cls("text" if hint is str else "number")


@dataclass(frozen=True, slots=True)
class Signature:
    make: Callable[..., Any]
    takes: dict[str, Shape]
    needs: tuple[str, ...]
    gives: Shape


@dataclass(frozen=True, slots=True)
class Formula:
    shape: Shape
    run: Run


TERMS: dict[str, Signature] = {}
EFFECTS: dict[str, Signature] = {}


def term(function: Function) -> Function:
    """A decorator. Makes a `function` of a `Scope` a word of formulas; its annotations say what it takes and gives."""
    hints = get_type_hints(function, include_extras=True)
    parameters = list(inspect.signature(function).parameters.values())[1:]
    takes = {parameter.name: Shape.of(hints[parameter.name]) for parameter in parameters}
    needs = tuple(parameter.name for parameter in parameters if parameter.default is parameter.empty)
    TERMS[function.__name__.rstrip("_")] = Signature(function, takes, needs, Shape.of(hints["return"]))
    return function


@dataclass
class Reader:
    """Reads formulas in which `roles` are filled. `names` gives, for each kind of thing, its ids by their names."""

    roles: Collection[str]
    names: Mapping[str, Mapping[str, str]]
    used: set[str] = field(default_factory=set)
    """The roles that the formulas read so far have used."""

    def formula(self, source: str, kind: str | None = None) -> Formula:
        """Reads a formula that must give this `kind` of value. With no `kind` it is a condition."""
        return self._read(_parsed(source), Shape(kind, many=kind != "number") if kind else None)

    def effect(self, source: str) -> tuple[Run, Any, dict[str, str]]:
        """Reads an effect. Returns the function that makes it, its class, and each argument as it is written."""
        node = _parsed(source)
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            raise FormulaError("it is not an effect. Write one like pay(actor, other, 100).")
        if (signature := EFFECTS.get(node.func.id)) is None:
            raise FormulaError(f'"{node.func.id}" is not an effect. {suggestion(node.func.id, EFFECTS)}')
        given = _arguments(node, node.func.id, signature)
        runs = {name: self._read(value, signature.takes[name]).run for name, value in given.items()}

        def make(scope: Scope) -> Any:
            values = {name: run(scope) for name, run in runs.items()}
            return None if None in values.values() else signature.make(**values)

        return make, signature.make, {name: ast.unparse(value) for name, value in given.items()}

    def text(self, text: str, *extra: str) -> None:
        for role, form in ((it.name, it.form) for it in placeholders(text) if it.is_plain):
            if role not in self.roles and role not in extra:
                raise FormulaError(f"{{{role}}} is not a role here. {suggestion(role, [*self.roles, *extra])}")
            if form and (ROLES.get(role) != "person" or form not in PERSON_FORMATS):
                raise FormulaError(f'"{form}" is not a form of {{{role}}}. A person has {", ".join(PERSON_FORMATS)}.')

    def _read(self, node: ast.expr, wanted: Shape | None) -> Formula:
        found = self._any(node, wanted)
        shape = found.shape
        # Anything counts as a number: 1 if there is one, and else 0.
        if wanted and wanted.kind == "number" and (shape.kind != "number" or shape.many):
            return Formula(wanted, lambda scope: bool(found.run(scope)))
        if wanted and (shape.kind != wanted.kind or shape.many > wanted.many):
            is_now = f"a list of {shape.kind}s" if shape.many else f"a {shape.kind}"
            raise FormulaError(
                f"{ast.unparse(node)} is {is_now}, where one {wanted.kind} belongs. Put a {wanted.kind} there."
            )
        return found

    def _any(self, node: ast.expr, wanted: Shape | None) -> Formula:
        match node:
            case ast.Constant(value=str(text)):
                return self._text(text, wanted)
            case ast.Constant(value=int(number) | float(number)) if abs(number) <= LARGEST_NUMBER:
                return Formula(Shape("number"), lambda scope: number)
            case ast.Name(id=name):
                return self._name(name, wanted)
            case ast.Attribute(value=ast.Name(id="aim"), attr=role) if role in ROLES:
                self.used.add("aim")
                return Formula(Shape(ROLES[role]), lambda scope: scope.aim.cast.get(role) if scope.aim else None)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node)
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                inner = self._read(operand, None).run
                return Formula(Shape("number"), lambda scope: not inner(scope))
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._sum(ast.Sub, ast.Constant(0), operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return self._sum(type(op), left, right)
            case ast.Compare(left=left, ops=[sign], comparators=[right]) if type(sign) in _OPERATORS:
                return self._sum(type(sign), left, right)
            case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as sign], comparators=[right]):
                first, same = self._read(left, None), isinstance(sign, ast.Eq)
                second = self._read(right, Shape(first.shape.kind)).run
                return Formula(Shape("number"), lambda scope: (first.run(scope) == second(scope)) == same)
            case ast.List(elts=[_, *_] as items):
                return self._one_of(items)
            case ast.BoolOp(op=joint, values=values):
                return self._either(values, wanted, first_true=isinstance(joint, ast.Or))
        raise FormulaError(
            f"{ast.unparse(node)} cannot stand in a formula. Use only roles, terms, numbers up to a billion, "
            "+ - * /, one comparison at a time, and, or, not."
        )

    def _one_of(self, items: list[ast.expr]) -> Formula:
        """Reads a list of texts, which gives one of those that suit the world."""
        texts = []
        for item in items:
            is_written_out = isinstance(item, ast.Constant) and isinstance(item.value, str)
            try:
                needs, text = split_needs(ast.literal_eval(item) if is_written_out else "")
            except ValueError as error:
                raise FormulaError(str(error)) from error
            texts.append((needs, self._read(ast.Constant(text) if needs else item, Shape("text")).run))

        def draw(scope: Scope) -> Any:
            suited = [run for needs, run in texts if needs <= scope.view.town.has]
            return scope.view.pick(suited, scope.move, scope.view.other)(scope) if suited else None

        return Formula(Shape("text"), draw)

    def _text(self, text: str, wanted: Shape | None) -> Formula:
        if wanted and wanted.kind in self.names:
            known = self.names[wanted.kind]
            if (found := known.get(text.casefold())) is None:
                raise FormulaError(f'"{text}" is not a {wanted.kind} of this town. {suggestion(text, known.values())}')
            return Formula(Shape(wanted.kind), lambda scope: found)
        if wanted and wanted.choices and text not in wanted.choices:
            raise FormulaError(f'"{text}" does not belong here. {suggestion(text, wanted.choices)}')
        self.text(text)
        return Formula(Shape("text"), (lambda scope: scope.fill(text)) if "{" in text else lambda scope: text)

    def _name(self, name: str, wanted: Shape | None) -> Formula:
        if name in self.roles:
            self.used.add(name)
            return Formula(Shape(ROLES[name]), lambda scope: scope.cast.get(name))
        if name.lower() in _CONSTANTS:
            kind, value = _CONSTANTS[name.lower()]
            return Formula(Shape(kind), lambda scope: value)
        known = self.names.get(wanted.kind, {}) if wanted else {}
        if name.casefold() in known or (wanted and name in wanted.choices):
            return self._text(name, wanted)
        if name not in TERMS:
            mend = suggestion(name, [*self.roles, *known.values(), *TERMS])
            raise FormulaError(f'"{name}" is not a role, a term or a name here. {mend}')
        return self._call(name, ast.Call(ast.Name(name), [], []))

    def _call(self, name: str, node: ast.Call) -> Formula:
        if (signature := TERMS.get(name)) is None:
            raise FormulaError(f'"{name}" is not a term. {suggestion(name, TERMS)}')
        given, function = _arguments(node, name, signature), signature.make
        runs = [self._read(given[key], shape).run for key, shape in signature.takes.items() if key in given]
        if not runs:
            return Formula(signature.gives, function)

        # Most terms are asked of one role, which is quicker to look up than to run.
        match list(given.items()):
            case [(key, ast.Name(id=role))] if role in self.roles and ROLES[role] == signature.takes[key].kind:
                return Formula(
                    signature.gives, lambda scope: None if (it := scope.cast.get(role)) is None else function(scope, it)
                )
        if len(runs) == 1:
            only = runs[0]
            return Formula(signature.gives, lambda scope: None if (it := only(scope)) is None else function(scope, it))

        def call_with_two(scope: Scope) -> Any:
            first, second = runs[0](scope), runs[1](scope)
            return None if first is None or second is None else function(scope, first, second)

        def call(scope: Scope) -> Any:
            values = [run(scope) for run in runs]
            return None if None in values else function(scope, *values)

        return Formula(signature.gives, call_with_two if len(runs) == 2 else call)

    def _sum(self, sign: type[ast.AST], left: ast.expr, right: ast.expr) -> Formula:
        first, second = (self._read(side, Shape("number")).run for side in (left, right))
        combine = _OPERATORS[sign]
        if isinstance(right, ast.Constant) and isinstance(number := right.value, int | float):
            return Formula(Shape("number"), lambda scope: combine(first(scope) or 0, number or 0))
        if isinstance(left, ast.Constant) and isinstance(number := left.value, int | float):
            return Formula(Shape("number"), lambda scope: combine(number or 0, second(scope) or 0))
        return Formula(Shape("number"), lambda scope: combine(first(scope) or 0, second(scope) or 0))

    def _either(self, values: list[ast.expr], wanted: Shape | None, *, first_true: bool) -> Formula:
        """Reads an `or`, which gives its first value that holds, or an `and`, which gives its last."""
        parts = [self._read(value, wanted if first_true or value is values[-1] else None) for value in values]
        runs = [part.run for part in parts]

        def run(scope: Scope) -> Any:
            for part in runs:
                if bool(value := part(scope)) == first_true:
                    return value if first_true else None
            return value

        alike = not first_true or len({part.shape.kind for part in parts}) == 1
        many = any(part.shape.many for part in (parts if first_true else parts[-1:]))
        if alike:
            return Formula(Shape(parts[-1].shape.kind, many), run)
        return Formula(Shape("number"), lambda scope: bool(run(scope)))


@lru_cache(maxsize=4096)
def _parsed(source: str) -> ast.expr:
    try:
        return ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise FormulaError("it cannot be read as a formula. Check its brackets, commas and quotes.") from error


def statements(source: str) -> list[str]:
    """Splits formulas that are written one after another, with semicolons or commas between them."""
    try:
        body = ast.parse("\n".join(line.strip() for line in source.splitlines())).body
    except (SyntaxError, ValueError, MemoryError) as error:
        raise FormulaError("it cannot be read. Check its brackets, commas and quotes.") from error
    values = [line.value if isinstance(line, ast.Expr) else line for line in body]
    return [ast.unparse(one) for it in values for one in (it.elts if isinstance(it, ast.Tuple | ast.List) else [it])]


def _arguments(node: ast.Call, name: str, signature: Signature) -> dict[str, ast.expr]:
    given = dict(zip(signature.takes, node.args, strict=False)) | {str(key.arg): key.value for key in node.keywords}
    fits = len(given) == len(node.args) + len(node.keywords) and set(signature.needs) <= given.keys()
    if not (fits and given.keys() <= signature.takes.keys()):
        raise FormulaError(f"{name} has the wrong arguments. Write {usage(name, signature)}.")
    return given


def usage(name: str, signature: Signature) -> str:
    named = {key: f"{key}: {'/'.join(it.choices)}" if it.choices else key for key, it in signature.takes.items()}
    takes = [named[key] if key in signature.needs else f"[{named[key]}]" for key in named]
    return f"{name}({', '.join(takes)})" if takes else name
