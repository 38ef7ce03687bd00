"""Gives each trial of a server the package as it was, whatever the trial before did to it.

This is done inside the sandbox, so that no link that a trial leaves can lead the judge out of it.
"""

from __future__ import annotations

import os
import shutil

from . import settings

_ORIGINAL = os.path.join(settings.JUDGE, "package")
# Any write then changes a file's time, however coarse the file system's clock is.
_LONG_AGO = (1_000_000_000, 1_000_000_000)


class Workspace:
    def __init__(self) -> None:
        self._folders = {settings.WORKSPACE}
        self._originals: dict[str, str] = {}
        for folder, _, files in os.walk(_ORIGINAL):
            place = settings.WORKSPACE + folder.removeprefix(_ORIGINAL)
            self._folders.add(place)
            self._originals.update({os.path.join(place, name): os.path.join(folder, name) for name in files})
        self._stamps: dict[str, tuple[int, ...]] = {}
        # A Python that is installed under /tmp is mounted there.
        self._mounts = set(os.listdir(settings.SCRATCH))

    def restore(self) -> None:
        self._stamps = self._prune(settings.WORKSPACE)
        for path, original in self._originals.items():
            if path not in self._stamps:
                os.makedirs(os.path.dirname(path), exist_ok=True)
                shutil.copyfile(original, path)
                os.utime(path, _LONG_AGO)
                self._stamps[path] = _stamp(os.lstat(path))
        self._prune(settings.SCRATCH)

    def change(self, name: str, content: bytes) -> None:
        path = os.path.join(settings.WORKSPACE, name)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "wb") as file:
            file.write(content)

    def _prune(self, folder: str) -> dict[str, tuple[int, ...]]:
        """Remove all but the files that are as they were copied, and return those."""
        os.chmod(folder, 0o755)
        intact = {}
        for entry in list(os.scandir(folder)):
            if folder == settings.SCRATCH and entry.name in self._mounts:
                continue
            if entry.is_dir(follow_symlinks=False):
                intact.update(self._prune(entry.path))
                if entry.path not in self._folders:
                    os.rmdir(entry.path)
            elif self._stamps.get(entry.path) == _stamp(entry.stat(follow_symlinks=False)):
                intact[entry.path] = self._stamps[entry.path]
            else:
                os.unlink(entry.path)
        return intact


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns
