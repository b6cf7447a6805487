"""Sprout's TableGen files, with edits, for tests of the reader and the lint rules."""

import re
import shutil
import subprocess
from pathlib import Path

from sprout import TD

from dagfuzz.llvm.tblgen import load_records

TBLGEN = "llvm-tblgen-22"


def write_lean_include(folder):
    """An include folder that hides other targets' intrinsics, which take TableGen seconds."""
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    text = Path(include, "llvm/IR/Intrinsics.td").read_text()
    lean = folder / "llvm/IR/Intrinsics.td"
    lean.parent.mkdir(parents=True)
    lean.write_text(re.sub(r'include "llvm/IR/Intrinsics(?!XCore)\w+\.td"', "", text))
    return folder


class Sources:
    """A copy of Sprout's .td files, in the current folder."""

    def __init__(self, include):
        self.include = include
        self.folder = Path(shutil.copytree(TD.parent, "td"))
        self.top = self.folder / TD.name
        self.flags = ["-I", include, "--tblgen", TBLGEN]

    def replace(self, old, new):
        (path,) = [path for path in self.folder.iterdir() if old in path.read_text()]
        path.write_text(path.read_text().replace(old, new, 1))

    def add(self, text):
        self.top.write_text(f"{self.top.read_text()}{text}\n")

    def records(self, *define):
        return load_records(self.top, [str(self.include)], define, TBLGEN)

    def dump(self, *options):
        include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
        folders = [f"-I{folder}" for folder in (self.folder, self.include, include)]
        return subprocess.check_output([TBLGEN, "--dump-json", *folders, *options, self.top])


def line_at(location):
    file, _, line = str(location).rpartition(":")
    return Path(file).read_text().splitlines()[int(line) - 1]
