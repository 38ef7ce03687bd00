"""Does once, for all of a server's trials, what the evaluator would do first: compile and import."""

from __future__ import annotations

import ast
import contextlib
import os
import pkgutil
import warnings
from collections.abc import Iterator

from . import settings, statements

# The SDK imports these only once it needs them.
_FOR_CAPABILITIES = ["queue", "traceback"]
_FOR_THE_GATEWAY = ["caselens_harness.gateway", "urllib.request", "encodings.idna"]


def preload(script: str) -> None:
    """None of the package's own code runs here."""
    own_modules = _own_modules()
    waiting = [os.path.abspath(script)]
    seen = set(waiting)
    libraries = _FOR_CAPABILITIES + (_FOR_THE_GATEWAY if settings.HAS_GATEWAY else [])
    while waiting:
        for name in _compile(waiting.pop()):
            parts = name.split(".")
            # The evaluator may extend its path, so a module of that name is taken from any folder.
            found = {path for part in parts for path in own_modules.get(part, ())}
            waiting.extend(sorted(found - seen))
            seen |= found
            if parts[0] and parts[0] not in own_modules:
                libraries.append(name)
    for name in dict.fromkeys(libraries):
        # A name that is not there, or a module that fails, is for the evaluator to meet.
        with contextlib.suppress(Exception):
            pkgutil.resolve_name(name)


def _own_modules() -> dict[str, list[str]]:
    modules: dict[str, list[str]] = {}
    for folder, _, files in os.walk(settings.WORKSPACE):
        for stem, extension in map(os.path.splitext, files):
            if extension == ".py":
                name = os.path.basename(folder) if stem == "__init__" else stem
                modules.setdefault(name, []).append(os.path.join(folder, stem + extension))
    return modules


def _compile(path: str) -> list[str]:
    """Returns the dotted names that the file imports. A relative one starts with a dot."""
    try:
        with open(path, "rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            source = file.read()
            statements.compile_traced(source, path)
            return list(_imports(ast.parse(source)))
    except (OSError, SyntaxError, ValueError, RecursionError):
        return []


def _imports(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = "." * node.level + (node.module or "")
            yield parent
            yield from (f"{parent}.{alias.name}" for alias in node.names)
