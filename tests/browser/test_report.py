import pytest

from historylab import scenario
from historylab.reports.page import as_html
from historylab.studies.results import Report
from historylab.studies.study import Plan, study


@pytest.mark.browser
@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [375, 1280])
def test_the_report_in_a_browser(chromium, scheme, width):
    from axe_playwright_python.sync_playwright import Axe

    names = ["window:6", "summary", "lookup", "hybrid", "all"]
    plan = Plan(names, {"budget": 150}, "When is it due?", sweep=True, replay=True, contexts=True)
    found = study(scenario.chat(), scenario.facts(), plan)
    found.notices.append("A notice.")
    html = as_html(Report([found]), "a chat")
    with chromium.new_context(viewport={"width": width, "height": 800}, color_scheme=scheme) as tab:
        shown, requests = tab.new_page(), []
        shown.on("request", lambda request: requests.append(request))
        shown.set_content(html)
        assert shown.locator("svg").count() == len(names)
        assert shown.evaluate("document.documentElement.scrollWidth") <= width
        assert Axe().run(shown).response["violations"] == []
        assert not requests
