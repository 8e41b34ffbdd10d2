"""Makes an installed Ambit run from any folder, on a machine with only the C and C++ runtimes.

Usage: carry.py PREFIX

It copies the Debian libraries that Ambit needs into PREFIX/lib/ambit/, with their notices. Each
gets a new file name and new names for all of its symbols, so the loader can never confuse one with
a game's own copy of Abseil, oneTBB or OpenSSL.
"""

import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

RUNTIMES = {"libc6", "libstdc++6", "libgcc-s1"}
COMPILED_IN = ["libboost1.81-dev"]  # Headers alone, which have notices too.
COMPILED_INTO_PROGRAMS = ["nlohmann-json3-dev"]


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@functools.cache
def needs(file: Path) -> dict[str, Path]:
    """The libraries that it names, and where they are."""
    found = dict(re.findall(r"(\S+) => (/\S+)", run("ldd", file)))
    names = run("patchelf", "--print-needed", file).split()
    return {name: Path(found[name]).resolve() for name in names if not name.startswith("ld-")}


@functools.cache
def package_of(library: Path) -> str:
    return run("dpkg-query", "--search", f"*/{library.parent.name}/{library.name}").split(":")[0]


@functools.cache
def symbols_of(library: Path) -> frozenset[str]:
    listing = run("nm", "--dynamic", "--defined-only", "--without-symbol-versions", library)
    return frozenset(re.findall(r"(?m)^\w+ [^A] (\S+)$", listing))  # An A is a version's name.


def stem(library: Path) -> str:
    return library.name.removeprefix("lib").split(".so")[0]


@dataclass
class Part:
    """Some of Ambit's own files. Its folder has what they need and no earlier part does."""
    name: str
    files: list[Path]

    def new_name(self, library: Path) -> str:
        return f"libambit_{stem(library)}.so"

    def libraries(self) -> list[Path]:
        """All that it needs, the runtimes too."""
        found = list(self.files)
        for file in found:
            found += [library for library in needs(file).values() if library not in found]
        return found[len(self.files):]

    def carried(self) -> list[Path]:
        return [library for library in self.libraries() if package_of(library) not in RUNTIMES]

    def new_symbols(self) -> dict[str, str]:
        names = {symbol: "ambit_" + symbol
                 for library in self.carried() for symbol in symbols_of(library)}
        for runtime in set(self.libraries()) - set(self.carried()):
            for symbol in symbols_of(runtime):
                names.pop(symbol, None)
        return names


def rewrite(part: Part, original: Path, file: Path, symbols: str, folders: list[Path]) -> None:
    run("patchelf", "--rename-dynamic-symbols", symbols, file)
    for name, library in needs(original).items():
        if package_of(library) not in RUNTIMES:
            run("patchelf", "--replace-needed", name, part.new_name(library), file)
    if file != original:
        run("patchelf", "--set-soname", file.name, file)
    # $ORIGIN alone serves a game that puts all of the files in one folder.
    paths = [f"$ORIGIN/{os.path.relpath(folder, file.parent)}"
             for folder in folders if folder != file.parent]
    run("patchelf", "--set-rpath", ":".join([*paths, "$ORIGIN"]), file)


def notices(packages: set[str]) -> str:
    text = ("Ambit carries code from these Debian packages. In the libraries beside this file, the"
            " names of\nfiles and symbols, and the lists of needed libraries, have been changed.\n")
    for package in sorted(packages):
        version = run("dpkg-query", "--show", "--showformat=${Version}", package)
        text += f"\n======== {package} {version}\n\n"
        text += Path(f"/usr/share/doc/{package}/copyright").read_text(encoding="utf-8")
    for licence in sorted(set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", text))):
        text += f"\n======== {licence}\n\n" + Path(licence).read_text(encoding="utf-8")
    return text


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    prefix = Path(sys.argv[1]).resolve()
    embedded, remote, recorded = ((prefix / f"lib/libambit_{kind}.so").resolve()
                                  for kind in ("embedded", "remote", "recorded"))
    parts = [Part("embedded", [embedded]), Part("remote", [remote, recorded]),
             Part("programs", sorted(prefix.glob("bin/*")))]
    folders: list[Path] = []
    for part in parts:
        folder = prefix / "lib/ambit" / part.name
        folder.mkdir(parents=True)
        copies = {library: folder / part.new_name(library) for library in part.carried()
                  if not any((earlier / part.new_name(library)).exists() for earlier in folders)}
        folders.append(folder)
        with tempfile.NamedTemporaryFile("w") as symbols:
            symbols.writelines(f"{old} {new}\n" for old, new in part.new_symbols().items())
            symbols.flush()
            for library, copy in copies.items():
                shutil.copyfile(library, copy)
                rewrite(part, library, copy, symbols.name, folders)
            for file in part.files:
                rewrite(part, file, file, symbols.name, folders)
        packages = {*map(package_of, part.carried()), *COMPILED_IN,
                    *(COMPILED_INTO_PROGRAMS if part.name == "programs" else [])}
        (folder / "NOTICES.txt").write_text(notices(packages), encoding="utf-8")


if __name__ == "__main__":
    main()
