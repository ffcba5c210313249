"""The package of an exercise that goes to students, and what it imports from the rest."""

import ast
import importlib
import importlib.util
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from grader.errors import InputError
from grader.grading.exercise import Exercise
from grader.grading.package import package_of


class PublicPackage:
    """It is empty unless exercise.toml names one. Modules are named from the exercise's folder."""

    def __init__(self, exercise: Exercise) -> None:
        self._folder, self._name = exercise.folder, exercise.settings.public_package
        self._root = package_of(exercise.folder)
        found = sorted(self._folder.glob(f"{self._name}/**/[!.]*")) if self._name else []
        self.files = [p for p in found if p.is_file() and "__pycache__" not in p.parts]
        self._modules = {self._module_of(p): p for p in self.files if p.suffix == ".py"}

    def _module_of(self, path: Path) -> str:
        parts = path.relative_to(self._folder).with_suffix("").parts
        return ".".join(parts).removesuffix(".__init__")

    def _names(self, module: str) -> dict[str, Any]:
        try:
            return vars(importlib.import_module(f"{self._root}.{module}"))
        except Exception as error:
            raise InputError(f"{self._folder / module} does not load: {error!r}") from error

    def contents(self) -> Iterator[tuple[list[str], Any]]:
        """Each value that its modules hold, with the module and the name to find it by."""
        for module in self._modules:
            yield from (([module, name], value) for name, value in self._names(module).items())

    def where(self, value: object) -> list[str] | None:
        return next((where for where, found in self.contents() if found is value), None)

    def imports_from_the_rest(self) -> dict[str, dict[str, Any]]:
        """By module and name, all that it takes from modules that stay with the instructor."""
        taken: dict[str, dict[str, Any]] = {}
        for path in self._modules.values():
            package = ".".join([self._root, *path.relative_to(self._folder).parts[:-1]])
            for node in ast.walk(ast.parse(path.read_bytes())):
                if not (isinstance(node, ast.ImportFrom) and node.level):
                    continue
                written = "." * node.level + (node.module or "")
                module = importlib.util.resolve_name(written, package)[len(self._root) + 1 :]
                if not module or "." in module and module not in self._modules:
                    raise InputError(
                        f"{path}, line {node.lineno}: outside its own package, it may import only "
                        "names from a file at the top of the exercise: `from ..calls import X`"
                    )
                if module not in self._modules:
                    names = self._names(module)
                    taken.setdefault(module, {}).update({a.name: names[a.name] for a in node.names})
        return taken
