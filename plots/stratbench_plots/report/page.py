"""The report as one HTML page that needs no other file and no network."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from stratbench_plots.report.document import Block


def to_html(blocks: Sequence[Block], title: str = "stratbench report") -> str:
    environment = Environment(
        loader=PackageLoader("stratbench_plots.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["data_url"] = lambda svg: (
        "data:image/svg+xml," + quote(svg, safe=" /=:;,()")
    )
    environment.filters["as_json"] = json.dumps
    # The page allows only this one script to run, which it names by its hash.
    script = Path(__file__).with_name("picker.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return environment.get_template("page.html.jinja").render(
        blocks=blocks, title=title, script=script, script_hash=digest
    )
