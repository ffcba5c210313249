"""Compile a file of checks so that a failed `assert a == b` keeps its two sides."""

import ast
import warnings
from pathlib import Path
from typing import Any

from grader.judge.culprits import Unequal

# No check can have a name like these.
_LEFT, _RIGHT, _ERROR = "@left", "@right", "@Unequal"


def run_file(path: Path, namespace: dict[str, Any]) -> None:
    tree = _KeepSides().visit(ast.parse(path.read_bytes(), str(path)))
    namespace[_ERROR] = Unequal
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SyntaxWarning)  # `slips.py` refuses those that matter.
        code = compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)
    exec(code, namespace)


class _KeepSides(ast.NodeTransformer):
    def visit_Assert(self, node: ast.Assert) -> ast.stmt:
        test = node.test
        if not (isinstance(test, ast.Compare) and list(map(type, test.ops)) == [ast.Eq]):
            return node
        flags = (_is_a_method_call(side) for side in [test.left, *test.comparators])
        are_calls = ast.Tuple(list(map(ast.Constant, flags)), ast.Load())
        test.left = ast.NamedExpr(ast.Name(_LEFT, ast.Store()), test.left)
        test.comparators = [ast.NamedExpr(ast.Name(_RIGHT, ast.Store()), test.comparators[0])]
        error, *sides = (ast.Name(name, ast.Load()) for name in (_ERROR, _LEFT, _RIGHT))
        given = [ast.Tuple([*sides], ast.Load()), are_calls, *filter(None, [node.msg])]
        failure = ast.Raise(ast.Call(error, given, []))
        return ast.copy_location(ast.If(ast.UnaryOp(ast.Not(), test), [failure], []), node)


def _is_a_method_call(node: ast.expr) -> bool:
    called = node.func if isinstance(node, ast.Call) else None
    return isinstance(called, ast.Attribute) and isinstance(called.value, ast.Name)
