"""With no sandbox, makes `/workspace` lead to the run's own folder, in every Python that the run starts.

The paths are changed as they reach the system, so what the code prints or passes on stays as it is on the platform.
"""

from __future__ import annotations

import _io
import builtins
import contextlib
import io
import os
import sys
from importlib.machinery import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_ALIAS = "/workspace"
_WORKSPACE = os.environ["CASELENS_WORKSPACE"]
_WITH_ONE_PATH = (
    "access chdir chflags chmod chown getxattr listdir listxattr lstat mkdir open "
    "readlink remove rmdir scandir setxattr stat statvfs truncate unlink utime"
)
_WITH_TWO_PATHS = "link rename replace symlink"
# On Windows these ask the system by themselves.
_PATH_TESTS = "exists lexists isdir isfile islink"


def _relocated(path: Any) -> Any:
    text = os.fspath(path) if isinstance(path, os.PathLike) else path
    if not isinstance(text, str) or _ALIAS[1:] not in text or text.startswith(_WORKSPACE):
        return path
    before, _, rest = os.path.splitdrive(text)[1].replace(os.sep, "/").partition(_ALIAS)
    return _WORKSPACE + rest if not before and rest[:1] in ("", "/") else path


def _relocated_address(database: Any) -> Any:
    is_address = isinstance(database, str) and database.startswith("file:")
    return "file:" + _relocated(database[5:].removeprefix("//")) if is_address else _relocated(database)


def _relocated_command(command: Any) -> Any:
    if isinstance(command, str):
        return " ".join(map(_relocated, command.split(" ")))
    return [*map(_relocated, command)] if isinstance(command, (list, tuple)) else _relocated(command)


def _wrap(owner: object, name: str, *changes: Callable[[Any], Any]) -> None:
    """Each change is for the argument at its position."""
    if not (plain := getattr(owner, name, None)):
        return

    def wrapper(*args: Any, **keywords: Any) -> Any:
        for keyword in keywords.keys() & {"path", "file", "database", "cwd"}:
            keywords[keyword] = _relocated(keywords[keyword])
        changed = [change(argument) for change, argument in zip(changes, args, strict=False)]
        return plain(*changed, *args[len(changes) :], **keywords)

    # Like a builtin, it must not become a method when another class holds it.
    replacement = wrapper if isinstance(owner, type) else staticmethod(wrapper)
    setattr(owner, name, replacement)
    for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        if plain in supported:
            supported.add(replacement)


def _wrap_sqlite(module: ModuleType) -> None:
    _wrap(module, "connect", _relocated_address)


def _wrap_subprocess(module: ModuleType) -> None:
    _wrap(module.Popen, "__init__", lambda self: self, _relocated_command)


class _LateWrapper:
    """Wraps the modules that are slow to import only if they are imported."""

    wrappers = {"sqlite3": _wrap_sqlite, "subprocess": _wrap_subprocess}

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in cls.wrappers else None
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_wrap(module: ModuleType) -> None:
                load(module)
                cls.wrappers[name](module)

            vars(spec.loader)["exec_module"] = load_and_wrap
        return spec


def _find_modules_there(folder: str) -> Any:
    if _relocated(folder) is folder:
        raise ImportError
    return sys.path_hooks[-1](_relocated(folder))


def _relocate() -> None:
    for owner in (builtins, io, _io):
        _wrap(owner, "open", _relocated)
    for name in _WITH_ONE_PATH.split():
        _wrap(os, name, _relocated)
    for name in _WITH_TWO_PATHS.split():
        _wrap(os, name, _relocated, _relocated)
    for name in _PATH_TESTS.split():
        _wrap(os.path, name, _relocated)
    if sys.platform == "win32":
        _wrap(__import__("_winapi"), "CopyFile2", _relocated, _relocated)
    _wrap(os, "system", _relocated_command)
    _wrap(io, "open_code", _relocated)
    for name in _LateWrapper.wrappers.keys() & sys.modules.keys():
        _LateWrapper.wrappers[name](sys.modules[name])
    sys.meta_path.insert(0, _LateWrapper)
    sys.path_hooks.insert(0, _find_modules_there)


def _run_the_hidden_one() -> None:
    """Some installations, such as Homebrew's, finish their own path in a module of this name."""
    sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    this = sys.modules.pop(__name__)
    with contextlib.suppress(ImportError):
        __import__(__name__)
    sys.modules[__name__] = this


_relocate()
_run_the_hidden_one()
