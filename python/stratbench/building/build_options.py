"""How a user's .cu file is to be built, checked so that none of it can become a command."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from stratbench_plots.errors import BadInputError

LEFT_OUT = "..."
"""Stands for the value of a define in a result that may be shared."""

# CMake, make or the shell that nvcc starts would take these for their own syntax.
_SYNTAX_IN_A_PATH = re.compile(r"""[;"'`$\\#:|<>\[\]\x00-\x1f]""")
# nvcc hands some of its flags to a shell unquoted.
_SYNTAX_IN_A_FLAG = re.compile(r"[^\w@%+=:,./\[\]-]")
_VALUE_OF_A_DEFINE = re.compile(r"((?:-D|--define-macro)[= ]?\w+=)\S*")


def _plain(text: str, syntax: re.Pattern[str]) -> str:
    if found := syntax.search(text):
        raise BadInputError(f"{text}: the build tools cannot take the character {found[0]!r}")
    return text


def plain_path(path: Path) -> str:
    return _plain(str(path.resolve()), _SYNTAX_IN_A_PATH)


@dataclass(frozen=True)
class BuildOptions:
    include_folders: Sequence[Path] = ()
    defines: Sequence[str] = ()
    library_folders: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    nvcc_flags: Sequence[str] = ()
    sources: Sequence[Path] = ()

    @property
    def words(self) -> list[str]:
        """As they would be typed."""
        return [
            *(f"--source={source}" for source in self.sources),
            *(f"-I{folder}" for folder in self.include_folders),
            *(f"-D{define}" for define in self.defines),
            *(f"-L{folder}" for folder in self.library_folders),
            *(f"-l{library}" for library in self.libraries),
            *(f"--nvcc-flag={flag}" for flag in self.nvcc_flags),
        ]

    @property
    def without_values(self) -> "BuildOptions":
        defines = [re.sub("=.*", f"={LEFT_OUT}", define) for define in self.defines]
        typed = " ".join(self.nvcc_flags)
        shared = _VALUE_OF_A_DEFINE.sub(rf"\1{LEFT_OUT}", typed)
        flags = self.nvcc_flags if shared == typed else [shared]
        return replace(self, defines=defines, nvcc_flags=flags)

    @property
    def flags_for_nvcc(self) -> list[str]:
        # Makefiles quote a list of architectures, which nvcc takes in brackets just as well.
        typed = re.sub(r'code=\\?"([\w,]+)\\?"', r"code=[\1]", " ".join(self.nvcc_flags))
        try:
            words = shlex.split(typed)
        except ValueError as error:
            raise BadInputError(f"--nvcc-flag {typed}: {error}") from error
        return [_plain(word, _SYNTAX_IN_A_FLAG) for word in words]

    @property
    def header(self) -> str:
        """It carries a define's commas and quotes whole, and puts the options in the hash."""
        lines = [f"// Compiled with {shlex.join(self.flags_for_nvcc)}"] * bool(self.nvcc_flags)
        for define in self.defines:
            name, equals, value = define.partition("=")
            if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, ]*\))?", name) or not define.isprintable():
                raise BadInputError(f"-D{define}: write it as -DNAME or -DNAME=VALUE")
            lines.append(f"#define {name} {value if equals else 1}")
        return "".join(f"{line}\n" for line in lines)
