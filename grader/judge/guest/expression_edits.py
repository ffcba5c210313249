"""The small edits of one expression. Each is a rank, a kind of edit, and the new text."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from . import shapes
from .shapes import COLLECTION, NUMBER, TEXT, UNKNOWN, Variables

Change = tuple[int, str, str]

_TAKE_ONE_ARGUMENT = {"len", "abs", "str", "list", "tuple", "set", "append", "add", "join"}
_TAKE_ANYTHING = {"print", "append", "add"}
_OF_A_LOOP = ("list({})", "{}[:-1]", "{}[1:]", "range(len({}))", "reversed({})")


class Expression:
    """One expression within a line, which is given as bytes, since `ast` counts those.

    `variables` are those that had a value on that line. A change of shape, such as a list for a
    number, is tried only where Python would not have noticed the wrong one, or `has_a_type_error`.
    """

    def __init__(
        self,
        node: ast.expr,
        parent: ast.AST,
        line: bytes,
        variables: Variables,
        has_a_type_error: bool,
    ) -> None:
        self._node, self._parent, self._line, self._variables = node, parent, line, variables
        self._text = self._text_of(node)
        self._shape = shapes.of_an_expression(node, variables)
        self._may_change_shape = has_a_type_error or _takes_any_shape(parent, node)

    def changes(self) -> Iterator[Change]:
        node, parent = self._node, self._parent
        if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple):
            yield from ((2, "variable", name) for name in self._variables_that_fit())
        elif node is not getattr(parent, "func", None) and not isinstance(parent, ast.arg):
            yield from self._of_a_name_or_constant()
            yield from self._around_it()
            yield from self._of_a_condition()
            yield from self._of_its_parts()

    def _text_of(self, part: ast.AST) -> str:
        return self._line[part.col_offset : part.end_col_offset].decode()  # type: ignore[attr-defined]

    def _fits(self, shape: str) -> bool:
        return self._may_change_shape or shapes.may_be_alike(shape, self._shape)

    def _variables_that_fit(self) -> list[str]:
        others = self._variables.items()
        return [name for name, shape in others if name != self._text and self._fits(shape)]

    def _of_a_name_or_constant(self) -> Iterator[Change]:
        node, text, value = self._node, self._text, getattr(self._node, "value", None)
        collections = {name: s for name, s in self._variables.items() if s != NUMBER}
        is_a_number = isinstance(node, ast.Constant) and type(value) is int
        if is_a_number:
            yield from ((0, "number", str(value + step)) for step in (1, -1))  # type: ignore[operator]
            yield from ((2, "variable", f"len({name})") for name in collections)
        if isinstance(node, ast.Constant) and type(value) is str:
            others = '""', '" "', repr(value.strip()), repr(value + " ")
            yield from ((1, "text", other) for other in others)
        if isinstance(node, ast.Name) or is_a_number:
            numbers = ["0", "1"] if self._fits(NUMBER) else []
            yield from ((2, "variable", other) for other in self._variables_that_fit() + numbers)
        if isinstance(node, ast.Name) and self._shape in (NUMBER, UNKNOWN):
            for name, shape in collections.items():  # A position was taken for its item.
                if name != text and self._fits(shapes.of_an_item(shape)):
                    yield 2, "variable", f"{name}[{text}]"
        if isinstance(node, ast.Name) and text not in self._variables:  # It was never called.
            yield from ((2, "call", f"{text}({name})") for name in self._variables)

    def _around_it(self) -> Iterator[Change]:
        node, parent, text, shape = self._node, self._parent, self._text, self._shape
        may_be_a_number = shape in (NUMBER, UNKNOWN)
        is_amount = isinstance(node, ast.Name | ast.BinOp | ast.Subscript) or text[:4] == "len("
        is_whole = node is getattr(parent, "value", None)
        if may_be_a_number and (is_amount and not is_whole or isinstance(parent, ast.Assign)):
            yield from ((1, "number", f"({text} {sign} 1)") for sign in "+-")
        has_a_value = isinstance(node, ast.Name | ast.BinOp | ast.Subscript | ast.Call)
        if has_a_value and not isinstance(parent, ast.Expr):
            forms = {"str({})": TEXT, "[{}]": COLLECTION + shape}
            if may_be_a_number:
                forms["abs({})"] = NUMBER
            if shape != NUMBER:
                forms |= {"len({})": NUMBER, "sorted({})": shape, "map(str, {})": "[t"}
                yield 2, "copy", f"{text}[:]"
            for form, new_shape in forms.items():
                if self._fits(new_shape):
                    yield 2, "value", form.format(text)
        if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
            loops = ["range({})"] * may_be_a_number + [*_OF_A_LOOP] * (shape != NUMBER)
            yield from ((2, "value", form.format(text)) for form in loops)

    def _of_a_condition(self) -> Iterator[Change]:
        node, parent, text = self._node, self._parent, self._text
        is_a_test = node is getattr(parent, "test", None)
        if is_a_test or isinstance(parent, ast.Return | ast.BoolOp):
            yield 1, "comparison", f"(not {text})"
        if is_a_test:
            yield from ((1, "comparison", f"{name} and {text}") for name in self._variables)
        for left, right in pairwise(parent.values) if isinstance(parent, ast.BoolOp) else ():
            if right is node and isinstance(left, ast.Compare) and left.lineno == node.lineno:
                compared = self._text_of(left).removesuffix(self._text_of(left.comparators[-1]))
                yield (
                    1,
                    "comparison",
                    compared + text,
                )  # It was written as in speech: `c == a or b`.

    def _of_its_parts(self) -> Iterator[Change]:
        node, text, text_of = self._node, self._text, self._text_of
        children = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        parts = list(map(text_of, children))
        if isinstance(node, ast.BinOp) and isinstance(node.left, ast.List) and node.left.elts:
            item = text_of(node.left.elts[0])
            yield 1, "copy", f"[list({item}) for _ in range({text_of(node.right)})]"
        if isinstance(node, ast.Attribute):
            yield 0, "call", text + "()"
        is_an_operation = isinstance(node, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Call)
        if is_an_operation or isinstance(node, ast.Subscript | ast.List | ast.Attribute):
            for child in children[isinstance(node, ast.Call) :]:
                yield 1, "value", text_of(child)
        if isinstance(node, ast.BinOp | ast.BoolOp | ast.Tuple | ast.List) and len(parts) == 2:
            yield 1, "order", _swapped(text, *parts)
        if isinstance(node, ast.Subscript) and isinstance(row := node.value, ast.Subscript):
            yield 1, "order", f"{text_of(row.value)}[{parts[1]}][{text_of(row.slice)}]"
        if isinstance(node, ast.Call):
            yield from self._of_a_call(node, parts[0], parts[1:])

    def _of_a_call(self, node: ast.Call, function: str, given: list[str]) -> Iterator[Change]:
        keywords, name = list(map(self._text_of, node.keywords)), _name_called(node)
        variants = [given, [f"({', '.join(given)})"]]
        if name not in _TAKE_ONE_ARGUMENT or len(given) != 1:
            for at in range(len(given)):
                variants.append([*given[:at], *given[at + 1 :], *keywords])
            for at in range(len(given) - 1):
                variants.append(
                    [*given[:at], given[at + 1], given[at], *given[at + 2 :], *keywords]
                )
            more = ['end=""', 'sep=""'] if name == "print" else ["1", "-1"]
            variants += [[*given, one, *keywords] for one in [*self._variables, *more]]
            variants.append(["1", *given])
        for variant in variants:
            if variant != given + keywords and variant != [f"({', '.join(given[:1])})"]:
                yield 1, "call", f"{function}({', '.join(variant)})"
        if isinstance(node.func, ast.Attribute):  # Such as `x.sort()`, which gives None.
            owner = self._text_of(node.func.value)
            yield 1, "value", owner
            yield 1, "value", f"{owner} + [{', '.join(given)}]"


def _takes_any_shape(parent: ast.AST, node: ast.expr) -> bool:
    if isinstance(parent, ast.Compare):
        return any(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in parent.ops)
    if isinstance(parent, ast.Call):
        return _name_called(parent) in _TAKE_ANYTHING
    holds_it = isinstance(parent, ast.Return | ast.List | ast.Tuple | ast.FormattedValue)
    return holds_it or node is getattr(parent, "test", None)


def _name_called(call: ast.Call) -> str:
    return str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))


def _swapped(text: str, one: str, other: str) -> str:
    before, _one, rest = text.partition(one)
    between, _other, after = rest.rpartition(other)
    return before + other + between + one + after
