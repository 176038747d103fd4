import pytest

from tests.browser.driver import CHROMIUM, Visitor, chromium, dashboard, new_profile


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("The browser tests need Chromium on the PATH.")
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def shared_server(browser):
    with dashboard() as running:
        yield running


@pytest.fixture(scope="session")
def owners_profile(browser):
    """Its cache spares each tab the loading and compiling of Streamlit's scripts."""
    profile = new_profile(browser)
    profile.new_page()
    return profile


@pytest.fixture
def visit(browser, shared_server, owners_profile):
    """Opens pages. Afterwards none may have raised an exception or asked another host for anything."""
    visitors, logged = [], len(shared_server.log.read_text())

    def arrive(path="", server=shared_server, **window):
        profile = owners_profile if server.key and not window else None
        visitors.append(Visitor(browser, server, path, profile=profile, **window))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.leave()
    assert [url for visitor in visitors for url in visitor.foreign_requests] == []
    assert "Traceback" not in (log := shared_server.log.read_text()[logged:]), log
