"""One HTML file with no script and no outside request. The template escapes all text."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree import ElementTree

import leather  # type: ignore[import-untyped]
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from historylab.chat.secrets import Secrets
from historylab.chat.turn import Turn
from historylab.context.display import printable
from historylab.context.finished import Context
from historylab.reports import sheets_of
from historylab.reports.scores import tone
from historylab.studies.candidates import Built
from historylab.studies.results import Report, Study, Sweep
from historylab.studies.wording import excerpt, span

MOST_TURNS = 200  # In a longer chat, neighbours with the same fates share a row.
EXCERPT = 200
WIDTH, HEIGHT = 320, 250  # Legible at this size on a phone. Wider pages set several side by side.


def as_html(report: Report, subject: str) -> str:
    """The sheets and, for one chat, its charts and its maps of turns and fates."""
    templates = Environment(
        loader=PackageLoader("historylab.reports", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    study = report.alone or Study()  # Of many, none is shown in detail.
    stored = study.chat.turns if study.chat else ()
    secrets = Secrets(stored)
    turns = [turn.without(secrets.hide) for turn in stored]
    return templates.get_template("report.html").render(
        subject=subject,
        sheets=sheets_of(report, as_page=True),
        notices=report.notices(),
        policies=[result.policy for result in study.results],
        charts=[(one, _chart(one.policy, one.sweep)) for one in study.results if one.sweep],
        maps=[(message, list(_rows(turns, built))) for message, built in study.contexts.items()],
        tone=tone,
        is_run=all(one.is_run for one in report.scored),
    )


def _rows(
    turns: Sequence[Turn], built: Sequence[Built]
) -> Iterator[tuple[str, str, Sequence[str]]]:
    """Each turn or run of turns: its numbers, its text, and its fate under each policy."""
    too_long = ["too long"] * len(turns)
    columns = [one.fates if isinstance(one, Context) else too_long for one in built]
    # A run's last call was not shown the turns after it.
    pairs = zip(turns, zip(*columns, strict=False), strict=False)
    for fates, group in groupby(pairs, key=lambda pair: pair[1]):
        run = [turn for turn, _ in group]
        if len(turns) > MOST_TURNS and len(run) > 2:
            text = excerpt(f"({len(run):,} turns) The first is by the {run[0].role}: {run[0].text}")
            yield span(run[0].number, run[-1].number), text, fates
        else:
            for turn in run:
                yield str(turn.number), excerpt(f"{turn.role}: {turn.text}", EXCERPT), fates


def _chart(policy: str, swept: Sweep) -> Markup:
    """Score against budget."""
    most, top = 100, max(swept.grid)
    points = {
        budget: most * card.score // card.out_of if card.out_of else most
        for budget, card in swept.grid.items()
    }
    best = {swept.smallest: most} if swept.smallest else {}
    chart = leather.Chart()
    chart.add_x_scale(0, top)
    chart.add_y_scale(0, most)
    chart.add_x_axis(ticks=[0, top // 2, top], name="Budget")
    chart.add_y_axis(ticks=[0, most // 2, most], name="Score, %")
    chart.add_line(sorted((points | best).items()))
    label = (
        f"{policy} scores {points[min(points)]}% at a budget of {min(points)}, "
        f"and {points[top]}% at {top}. The table has every figure."
    )
    svg = ElementTree.Element(
        "svg", {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "role": "img", "aria-label": label}
    )
    svg.append(chart.to_svg_group(WIDTH, HEIGHT))
    return Markup(ElementTree.tostring(svg, encoding="unicode"))
