"""What is entered in a page takes effect as it was meant: after an outage, on Escape, and without Enter."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import SECONDS, as_guest, dashboard, free_port
from tests.workspace.tabs import sheet, tab, upload

# While `dead`, what the page sends goes nowhere, as on a line that nobody has yet found to be cut.
_LINE = """window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.line = this }
  send(message) { if (!this.dead) super.send(message) }
}"""
_AT_ONCE = "button => { document.activeElement.blur(); button.click() }"


@pytest.fixture
def kept(shared_server):
    return upload(tab(shared_server.workspace), a=sheet(1, items=30))


def as_kept(dataset):
    return tab(dataset.journal.store.folder, dataset.id).current


def notice_of_outage(visitor):
    return expect(visitor.page.get_by_text("The connection to the dashboard was lost"))


def come_back(visitor):
    notice_of_outage(visitor).to_have_count(0, timeout=2 * SECONDS * 1000)


def test_open_tabs_and_bookmarks_go_on_after_a_restart(visit, tmp_path):
    port, folder = free_port(), tmp_path / "kept"
    uploaded, chosen, described, renamed = (
        upload(tab(folder), **{name: sheet(name)}) for name in ("uploaded", "chosen", "described", "renamed")
    )
    for name in ("b", "c"):
        (tmp_path / f"{name}.csv").write_bytes(sheet(name))
    with dashboard("--workspace", folder, port=port) as server:
        uploading, choosing = (visit(f"?study={each.id}", server) for each in (uploaded, chosen))
        open_dialog = uploading.page.locator('input[type="file"]').element_handle()
        typing = visit(f"report?study={described.id}", server)
        typing.tab("Provenance")
        typing.field("Pay").fill("by the")
        renaming = visit("studies", server)
        renaming.act_on("renamed", "Rename")
    for visitor in (uploading, choosing, typing, renaming):
        notice_of_outage(visitor).to_be_visible()
    expect(renaming.button("Rename it")).to_be_disabled()
    open_dialog.set_input_files(tmp_path / "b.csv")

    with dashboard("--workspace", folder, port=port) as server:
        for visitor in (uploading, choosing, typing, renaming):
            come_back(visitor)
        uploading.shows("2 runs")
        uploading.upload(tmp_path / "c.csv")
        assert [file.name for file in as_kept(uploaded).files] == ["uploaded.csv", "b.csv", "c.csv"]
        choosing.choose("Level", "Ranks")
        assert as_kept(chosen).options.level == "ordinal"
        with typing.rerun():
            typing.page.keyboard.type(" hour\n")
        assert as_kept(described).provenance.dataset == {"pay": "by the hour"}
        renaming.field("Name").fill("a new name")
        renaming.click("Rename it")
        assert as_kept(renamed).title == "a new name"

        renaming.go(f"?study={chosen.id}")
        renaming.shows("chosen.csv")
        assert visit(f"?study={chosen.id}", as_guest(server)).studies() == []
        assert "Traceback" not in server.log.read_text()


def test_the_only_tab_keeps_what_was_being_typed_through_a_restart(visit, tmp_path):
    """Both servers see the same tabs in the same order, and must still not reuse a widget."""
    port, folder = free_port(), tmp_path / "kept"
    dataset = upload(tab(folder), a=sheet())
    with dashboard("--workspace", folder, port=port) as server:
        visitor = visit(f"report?study={dataset.id}", server)
        visitor.tab("Provenance")
        visitor.field("Pay").fill("by the")
    notice_of_outage(visitor).to_be_visible()
    expect(visitor.page.locator(".stDialog")).to_have_css("display", "none")
    with dashboard("--workspace", folder, port=port):
        come_back(visitor)
        with visitor.rerun():
            visitor.page.keyboard.type(" hour\n")
        assert as_kept(dataset).provenance.dataset == {"pay": "by the hour"}


def test_a_tab_goes_on_after_its_connection_is_cut(visit, kept, tmp_path):
    (tmp_path / "b.csv").write_bytes(sheet(2))
    visitor = visit(f"?study={kept.id}")
    visitor.page.add_init_script(_LINE)
    visitor.refresh()
    with visitor.rerun():
        visitor.page.evaluate("line.close()")
    visitor.upload(tmp_path / "b.csv")
    assert len(as_kept(kept).files) == 2
    visitor.open("Report")
    visitor.tab("Provenance")
    visitor.page.evaluate("line.dead = true")
    visitor.field("Pay").fill("hourly")
    visitor.field("Pay").press("Enter")
    with visitor.rerun():
        visitor.page.evaluate("line.close()")
    visitor.fill("Task", "pets")
    assert as_kept(kept).provenance.dataset == {"pay": "hourly", "task": "pets"}


def test_escape_closes_a_dropdown_and_empties_nothing(visit, kept):
    kept.choose(level="ordinal", order=("bird", "cat", "dog"), missing=("none",))
    kept.adjust(budget=300)
    visitor, before = visit(f"?study={kept.id}"), as_kept(kept).recipe
    fields = visitor.page.locator("input[role=combobox]:enabled").filter(visible=True).all()
    assert len(fields) > 1
    for field in fields:
        shown = field.input_value()
        for keys in ((), ("ArrowDown", "ArrowDown"), ("s", "ArrowDown")):
            field.click()
            for key in keys:
                field.press(key)
            expect(field).to_have_attribute("aria-expanded", "true")
            for _ in range(2):
                field.press("Escape")
                expect(field).to_have_attribute("aria-expanded", "false")
            expect(field).to_be_focused()
            expect(field).to_have_value(shown)
    visitor.open("Power")
    visitor.tab("The next round")
    (budget := visitor.page.locator('input[value="300"]')).press("Escape")
    expect(budget).to_be_visible()
    visitor.open("Data")
    assert as_kept(kept).recipe == before


@pytest.mark.parametrize("held", [None, 0], ids=["in the same instant", "just after"])
def test_a_button_acts_on_what_was_typed_beside_it(visit, kept, held):
    def type_and_click(label, text, name):
        visitor.field(label).fill(text)
        button = visitor.button(name)
        button.evaluate(_AT_ONCE) if held is None else button.click(delay=held)

    visitor = visit(f"decide?study={kept.id}")
    type_and_click("Note", "asked the author", "bird")
    visitor.shows("1 decided so far")
    type_and_click("Decided by", "Kim", "bird")
    visitor.shows("2 decided so far")
    assert [(each.note, each.by) for each in as_kept(kept).recipe.decisions] == [
        ("asked the author", ""),
        ("", "Kim"),
    ]
    visitor.open("Agreement")
    visitor.tab("What if")
    if not visitor.button("Apply this change").count():
        for label in ("cat", "dog"):
            visitor.choose("Labels", label)
    type_and_click("Name of the merged label", "pet", "Apply this change")
    visitor.shows("Undo the last edit")
    assert "pet" in as_kept(kept).study.main.scale.labels
