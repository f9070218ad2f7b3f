"""Writes a race in Python, and runs it as a user would."""

import json
import textwrap

from programs import stratbench


class Script:
    def __init__(self, path, opening, axes, body):
        """Lines of `body` that are indented by eight spaces or more lose those eight."""
        self.path, self.results = path, path.with_suffix("")
        lines = "\n".join(line.removeprefix(" " * 8) for line in body.splitlines())
        names = "".join(f", {each.split()[-1]}" for each in axes.split("=")[:-1])
        head = f"{opening}@stratbench.race({axes})\ndef race(at{names}):\n"
        path.write_text(f"{head}{textwrap.indent(lines, '    ')}\n")

    def outcomes(self, *flags, status=0):
        """For each variant, its first fault or reason for a skip. Empty if it has none."""
        self.done = stratbench(
            "run", self.path, "--no-narrow", "--out", self.results, *flags, status=status
        )
        said = {}
        for row in self.rows():
            name = row["name"].split("/")[1].split("@")[0]
            said[name] = said.get(name) or row.get("error_message", "")
        return said

    def rows(self, variant=""):
        rows = json.loads((self.results / "race.json").read_text())["benchmarks"]
        return [row for row in rows if not variant or row["name"].split("/")[1] == variant]
