"""The report as one HTML page that needs no other file, no network and no script."""

from collections.abc import Sequence
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from stratbench.report.document import Block


def to_html(blocks: Sequence[Block]) -> str:
    environment = Environment(
        loader=PackageLoader("stratbench.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["data_url"] = lambda svg: (
        "data:image/svg+xml," + quote(svg, safe=" /=:;,()")
    )
    return environment.get_template("page.html.jinja").render(blocks=blocks)
