"""A real dashboard on a free local port, and a visitor who uses it in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
SECONDS = 60
# A name for a hosted dashboard, which the browser alone resolves, to this machine.
TEAM_HOST = "labels.test"
expect.set_options(timeout=SECONDS * 1000 / 3)

_SETTLED = """() => document.querySelector('[data-test-script-state="notRunning"]')
  && document.querySelector(".rel-title")
  && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"], .rel-outage')
  && [...document.querySelectorAll(".stPlotlyChart")].every(chart => chart.querySelector(".main-svg"))"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path
    workspace: Path | None = None
    # The query of the printed address, which admits the owner.
    key: str = ""


def as_guest(server):
    return replace(server, key="")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def dashboard(*arguments, command=(sys.executable, "-m", "reliability"), environment=(), port=None):
    """Unless the arguments name a workspace, it has one of its own, which goes with it."""
    port, arguments = port or free_port(), list(map(str, arguments))
    with tempfile.TemporaryDirectory() as folder:
        environment = {
            "HOME": folder,
            "XDG_DATA_HOME": folder,
            "WIN_PD_OVERRIDE_LOCAL_APPDATA": folder,
        } | dict(environment)
        named = arguments[arguments.index("--workspace") + 1] if "--workspace" in arguments else None
        words = [*command, "dashboard", "--port", port, "--headless", *arguments]
        with running(words, port, Path(folder), environment) as server:
            server.workspace = Path(named or Path(folder) / "annotation-reliability")
            server.key = printed_address(server).partition("?")[2]
            yield server


def printed_address(server):
    deadline = time.monotonic() + SECONDS
    while not (found := re.search(r"(http://\S+)\n", server.log.read_text())):
        assert server.process.poll() is None, server.log.read_text()
        assert time.monotonic() < deadline, "The server printed no address."
        time.sleep(0.05)
    return found[1]


@contextmanager
def running(words, port, folder, environment=()):
    """Any program that listens on that port."""
    with (folder / f"{port}.log").open("w") as log:
        process = subprocess.Popen(
            list(map(str, words)), cwd=folder, stdout=log, stderr=log, env=os.environ | dict(environment)
        )
        try:
            _wait_for(port, process, Path(log.name))
            yield Server(f"http://127.0.0.1:{port}", process, Path(log.name))
        finally:
            process.kill()
            process.wait()
            print(Path(log.name).read_text().partition("Traceback")[2], file=sys.stderr, end="")


def _wait_for(port, process, log):
    deadline = time.monotonic() + SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise RuntimeError(f"The server did not start: {log.read_text()}")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        quiet = ["--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-proxy-server"]
        # No other host resolves, so that a fault in the product sends nothing anywhere.
        quiet.append(f"--host-resolver-rules=MAP {TEAM_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        try:
            yield browser
        finally:
            browser.close()


def new_profile(browser, *, width=1440, height=900, dark=False, scale=1, **more):
    """A browser window with its own storage and cache."""
    return browser.new_context(
        viewport={"width": width, "height": height},
        color_scheme="dark" if dark else "light",
        device_scale_factor=scale,
        reduced_motion="reduce",
        ignore_https_errors=True,
        **more,
    )


class Visitor:
    """The server's owner, unless `server` is `as_guest(server)`. In a tab of `profile`, or of a new one."""

    def __init__(self, browser, server, path="", *, profile=None, **window):
        self.server, self.foreign_requests = server, []
        self.context = profile or new_profile(browser, **window)
        self.page = self.context.new_page()
        self.leave = self.page.close if profile else self.context.close
        self.page.on("request", self._note_request)
        self.page.set_default_timeout(SECONDS * 1000)
        self.finished_runs = 0
        self.page.on("websocket", lambda stream: stream.on("framereceived", self._count_run))
        self.go(f"{path}{'&' if '?' in path else '?'}{server.key}" if server.key else path)

    def go(self, path):
        with self.rerun():
            self.page.goto(f"{self.server.url}/{path}")

    @property
    def path(self):
        return self.page.url.removeprefix(f"{self.server.url}/")

    def refresh(self):
        with self.rerun():
            self.page.reload()

    def back(self):
        with self.rerun():
            self.page.go_back()

    def _count_run(self, frame):
        message = ForwardMsg.FromString(frame)
        if (
            message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        ):
            self.finished_runs += 1

    def _note_request(self, request):
        if not request.url.startswith((f"{self.server.url}/", "blob:", "data:")):
            self.foreign_requests.append(request.url)

    def settle(self):
        self.page.wait_for_function(_SETTLED)

    @contextmanager
    def server_run(self, seconds=SECONDS):
        before, deadline = self.finished_runs, time.monotonic() + seconds
        yield
        while self.finished_runs == before:
            assert time.monotonic() < deadline, "The page did not run again."
            self.page.wait_for_timeout(25)

    @contextmanager
    def rerun(self, seconds=SECONDS):
        with self.server_run(seconds):
            yield
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.settle()

    @property
    def _links(self):
        return self.page.locator('[data-testid="stTopNavLink"], [data-testid="stSidebarNavLink"]')

    def pages(self):
        return list(dict.fromkeys(text.strip() for text in self._links.all_text_contents()))

    def open(self, title):
        if self.page.title().startswith(title):
            return
        link = self._links.filter(has_text=title)
        if title == "Studies" and title not in self.pages():
            self.open("Data")
            link = self.page.get_by_role("link", name="Rename or delete this study")
        with self.rerun():
            # In a narrow window the links are in a closed sidebar.
            link.last.dispatch_event("click")

    def button(self, name):
        return self.page.get_by_role("button", name=name).filter(visible=True).first

    def click(self, name):
        with self.rerun():
            self.button(name).click()

    def demo(self, title):
        if not self.button(title).count():
            self.page.locator("summary").filter(has_text="more demos").click()
        self.click(title)

    def tab(self, title):
        tab = self.page.get_by_role("tab", name=title, exact=True)
        if tab.get_attribute("aria-selected") != "true":
            with self.rerun():
                tab.click()

    def tabs(self):
        return self.page.get_by_role("tab").all_inner_texts()

    def expand(self, title):
        with self.rerun():
            self.page.locator("summary").filter(has_text=title).click()

    def tick(self, label):
        with self.rerun():
            self.page.locator("label").filter(has_text=label).first.click()

    def field(self, label):
        named = self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
        return self.page.get_by_test_id("stElementContainer").filter(has=named).first.locator("input").first

    def choose(self, label, option):
        with self.rerun():
            self.field(label).click()
            self.field(label).fill(option)
            self.page.get_by_role("option", name=option).filter(
                has_not_text=re.compile(r"^Select \d|^Add: ")
            ).first.click()
        self.page.locator(".rel-title").click()

    def fill(self, label, text):
        with self.rerun():
            self.field(label).fill(text)
            self.field(label).press("Enter")

    def upload(self, *paths):
        box = self.page.locator('input[type="file"]')
        with self.rerun():
            box.set_input_files(list(map(str, paths)))
        # The box is emptied once its files have been taken in.
        expect(self.page.get_by_test_id("stFileChip")).to_have_count(0, timeout=10 * SECONDS * 1000)
        self.settle()

    def download(self, name, delay=0):
        with self.rerun(), self.page.expect_download() as started:
            self.button(name).click(delay=delay)
        return Path(started.value.path()).read_bytes()

    def row(self, title):
        """A study on the Studies page."""
        named = self.page.get_by_test_id("stPageLink").get_by_text(title, exact=True)
        return self.page.locator(".st-key-study-rows > div").filter(has=named)

    def act_on(self, title, action):
        self.row(title).get_by_role("button", name="More").click()
        with self.rerun():
            self.page.get_by_role("menuitem", name=action).click()

    def open_study(self, title):
        self.open("Studies")
        with self.rerun():
            self.row(title).get_by_role("link").click()

    def studies(self):
        if not {"Studies", "Scorecard"} & set(self.pages()):
            self.go("studies")
        self.open("Studies")
        links = self.page.locator(".st-key-study-rows").get_by_test_id("stPageLink").locator("p")
        return [text.replace("\u2060", "") for text in links.all_inner_texts()]

    def click_point(self, chart, point):
        mark = self.page.locator(".stPlotlyChart").nth(chart).locator(".scatterlayer .point").nth(point)
        self._click_at(mark, lambda box: (box["width"] / 2, box["height"] / 2))

    def click_row(self, table, row):
        self._click_at(self.page.get_by_test_id("stDataFrame").nth(table), lambda _: (30, 35 * (row + 1.5)))

    def _click_at(self, element, offset):
        element.scroll_into_view_if_needed()
        box = element.bounding_box()
        right, down = offset(box)
        self.page.mouse.move(box["x"] + right, box["y"] + down, steps=3)
        self.page.wait_for_timeout(200)
        with self.rerun():
            self.page.mouse.click(box["x"] + right, box["y"] + down, delay=30)

    def texts(self, kind):
        return self.page.locator(f".rel-{kind}").all_inner_texts()

    def shows(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)

    def exceptions(self):
        return self.page.get_by_test_id("stException").all_inner_texts()
