"""The hosting guide, with a real nginx and an OpenID Connect provider."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import NGINX, PASSWORD, Site, with_passwords
from tests.workspace.tabs import sheet, tab, upload

ANN, BEN = "ann@example.org", "ben@example.org"


@pytest.fixture
def site(tmp_path):
    if not NGINX:
        pytest.skip("These tests need nginx.")
    (tmp_path / "pets.csv").write_bytes(sheet(items=40))
    return Site(tmp_path)


def sign_in(visitor, email):
    # The provider's own page asks for a style sheet, which is not the product's doing.
    visitor.context.route(lambda url: url.endswith("pico.min.css"), lambda route: route.abort())
    asked_for = visitor.page.url
    visitor.button("Sign in").click()
    visitor.page.locator('input[type="text"][name="sub"]').fill(email)
    visitor.button("Authorize").click()
    # The first page loads, and then goes on to the one that was asked for.
    visitor.page.wait_for_url(asked_for, wait_until="commit")
    visitor.settle()
    visitor.foreign_requests.clear()
    return visitor


def with_password(visit, server, name, path="", **more):
    return visit(path, server, http_credentials={"username": name, "password": PASSWORD}, **more)


def share(owner, role):
    owner.open("Studies")
    owner.act_on("pets", "Share")
    owner.field("Their email address").fill(BEN.upper())
    owner.field("Access").click()
    owner.page.get_by_role("option", name=role).click()
    owner.click("Share it")
    owner.shows(f"{BEN} {role.lower()} it.")


def test_two_people_sign_in_share_clash_and_come_back_after_a_restore(visit, site):
    with site.provider(), site.proxy() as proxy:
        with site.dashboard() as server:
            ann = sign_in(visit("", proxy), ANN)
            ann.shows("of your 2,000 MB")
            ann.upload(site.folder / "pets.csv")
            ann.open("Report")
            address = ann.path

            ben = visit(address, proxy, height=500)
            assert ben.texts("title") == ["Sign in"]
            sign_in(ben, BEN).shows("There is no such study")
            assert ben.studies() == []

            share(ann, "Can view")
            ben.go(address)
            requests = []
            ben.page.on("request", lambda request: requests.append(request))
            assert json.loads(ben.download("JSON"))["runs"][0]["items"] == 40
            (fetched,) = (each for each in requests if each.url.endswith("/download"))
            for method, body in (("GET", None), ("POST", fetched.post_data)):
                again = "([url, method, body]) => fetch(url, {method, body}).then(answer => answer.text())"
                assert '"runs"' not in ann.page.evaluate(again, [fetched.url, method, body])
            ben.tab("Provenance")
            expect(ben.field("Pay")).to_be_disabled()

            share(ann, "Can edit")
            for person in (ann, ben):
                person.go(address)
                person.tab("Provenance")
            ann.fill("Pay", "hourly")
            ben.fill("Pay", "by the item")
            ben.shows(f"{ANN} got there first: Set “Pay” to “hourly”.")
            expect(ben.button("Make my change anyway")).to_be_in_viewport()
            expect(ben.field("Pay")).to_have_value("hourly")
            ben.click("Make my change anyway")
            ann.fill("Task", "pets")
            ann.shows(f"{BEN} changed this study: Set “Pay” to “by the item”.")
            expect(ann.field("Pay")).to_have_value("by the item")

            ann.open("Studies")
            ann.act_on("pets", "Share")
            ann.click("Stop sharing")
            downloads = []
            ben.page.on("download", lambda download: downloads.append(download))
            ben.click("Save study")
            ben.shows("There is no such study")
            assert (downloads, "Traceback" in server.log.read_text()) == ([], False)
            for person in (ann, ben):
                person.page.goto("about:blank")

        site.run("tar -czf")
        lost = tab(server.workspace, person=ANN)
        lost.delete(lost.store.listings()[0].id)
        site.run("tar -xzpf")
        with site.dashboard():
            ann.go(address)
            assert json.loads(ann.download("JSON"))["provenance"]["pay"] == "by the item"
            ann.open("Studies")
            ann.button("Sign out").click()
            with ann.rerun():
                ann.button("End session").click()
            ann.go(address)
            assert ann.texts("title") == ["Sign in"]
            ann.foreign_requests.clear()


def test_the_proxy_names_the_visitor(visit, site):
    with site.dashboard("--user-header", "X-Remote-User") as server:
        owners = upload(tab(server.workspace), private=sheet()).id
        with site.proxy(with_passwords(naming_the_visitor=True)) as proxy:
            ann = with_password(visit, proxy, "ann")
            ann.upload(site.folder / "pets.csv")
            ann.shows("You are signed in as ann.")
            ben = with_password(visit, proxy, "ben", ann.path, extra_http_headers={"X-Remote-User": "ann"})
            ben.shows("There is no such study")
            assert (ann.studies(), ben.studies()) == (["pets"], [])
            ann.go(f"?study={owners}")
            ann.shows("There is no such study")
        with site.proxy() as proxy:
            visit("studies", proxy).shows("expects its proxy to say who you are")


def test_visitors_who_cannot_be_told_apart_share_nothing(visit, site):
    with site.dashboard() as server, site.proxy(with_passwords(naming_the_visitor=False)) as proxy:
        owners = upload(tab(server.workspace), private=sheet()).id
        first, second = (with_password(visit, proxy, "ann", f"?study={owners}") for _ in range(2))
        first.shows("cannot tell its visitors apart")
        first.upload(site.folder / "pets.csv")
        first.shows("Unsaved work")
        first.download("Save study")
        expect(first.page.get_by_text("Unsaved work")).to_have_count(0)
        assert (first.studies(), second.studies()) == (["pets"], [])
        assert [each.title for each in tab(server.workspace).store.listings()] == ["private"]
        assert "Nothing is kept on disk" in server.log.read_text()


def test_a_proxy_in_front_of_ones_own_dashboard_does_not_show_the_workspace(visit, site, shared_server):
    owners = upload(tab(shared_server.workspace), private=sheet()).id
    site.port = shared_server.url.rpartition(":")[2]
    with site.proxy(with_passwords(naming_the_visitor=False), "127.0.0.1") as proxy:
        visitor = with_password(visit, proxy, "ann", f"?study={owners}")
        assert (visitor.texts("title"), visitor.studies()) == (["Can you trust your labels?"], [])
    visit(f"?study={owners}").shows("36 ratings")
