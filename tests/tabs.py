"""A tab that a test uses as a reader would, the same in Chromium, Firefox and WebKit.

Playwright drives only its own builds of the last two, so the system's are driven by Marionette and by WebDriver.
"""

import base64
import json
import socket
import subprocess
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple

import pytest

HEIGHT = 720
KEYS = {"Tab": "\ue004", "Enter": "\ue007", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}  # WebDriver's codes
SETTLED = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    for (let still = 0, last; still < 4; await frame()) {
        const now = `${scrollY} ${document.documentElement.scrollHeight}`;
        still = now === last ? still + 1 : 0;
        last = now;
    }
}"""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def point(self, across=0.5):
        return round(self.left + across * (self.right - self.left)), round((self.top + self.bottom) / 2)

    def holds(self, other):
        """To within a pixel."""
        across = self.left - 1 <= other.left and other.right <= self.right + 1
        return across and self.top - 1 <= other.top and other.bottom <= self.bottom + 1

    def overlaps(self, other):
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class Tab:
    """Each action waits until the page has stopped moving."""

    has_touch = True

    def __init__(self, width):
        self.window = Box(0, 0, width, HEIGHT)

    def settle(self):
        self.run(SETTLED)

    def open(self, path, ending=""):
        self.navigate(Path(path).resolve().as_uri() + ending)
        self.settle()

    def go(self, where):
        """Back, forward or reload."""
        self.travel(where)
        self.settle()

    def ask(self, selector, expression):
        """`it` is the first element that matches."""
        return self.run(
            f"(selector) => {{ const it = document.querySelector(selector); return {expression} }}", selector
        )

    def ask_all(self, selector, expression="it.textContent"):
        return self.run(f"(selector) => [...document.querySelectorAll(selector)].map((it) => {expression})", selector)

    def box(self, selector):
        edges = self.ask(selector, "it.getBoundingClientRect().toJSON()")
        return Box(*(edges[side] for side in Box._fields))

    def sees(self, selector):
        """Whether it is wholly in the window, with nothing over its middle."""
        box = self.box(selector)
        return self.window.holds(box) and self.ask(selector, f"it.contains(document.elementFromPoint{box.point()})")

    def scroll_to(self, selector):
        for _ in range(3):  # cards take their true heights on the way
            self.ask(selector, "it.scrollIntoView({block: 'center', inline: 'nearest'})")
            self.settle()
            if self.sees(selector):
                return
        raise AssertionError(f"{selector} cannot be brought into view")

    def click(self, selector):
        if not self.sees(selector):
            self.scroll_to(selector)
        self.click_at(*self.box(selector).point())
        self.settle()

    def press(self, *keys):
        self.type("".join(KEYS[key] for key in keys))

    def search(self, words):
        self.click("#filters input")
        self.ask("#filters input", "it.select()")
        self.type(words)
        self.settle()

    def choose(self, label):
        """In whichever menu has it. A menu's list is drawn outside the page, where no click can be sent."""
        script = """(label) => {
            const option = [...document.querySelectorAll("#filters option")].find((each) => each.text === label);
            option.selected = true;
            option.parentNode.dispatchEvent(new Event("input", {bubbles: true}));
        }"""
        self.run(script, label)


class ChromiumTab(Tab):
    def __init__(self, page, width):
        super().__init__(width)
        self.page = page

    def navigate(self, url):
        self.page.goto(url)

    def travel(self, where):
        {"back": self.page.go_back, "forward": self.page.go_forward, "reload": self.page.reload}[where]()

    def run(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def click_at(self, x, y):
        self.page.mouse.click(x, y)

    def point_at(self, x, y):
        self.page.mouse.move(x, y)

    def tap_at(self, x, y):
        self.page.touchscreen.tap(x, y)

    def wheel_at(self, x, y, distance):
        self.page.mouse.move(x, y)
        self.page.mouse.wheel(0, distance)

    def type(self, text):
        self.page.keyboard.type(text)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def print_to(self, path):
        self.page.pdf(path=path, format="A4", margin=dict.fromkeys(Box._fields, "1cm"))


class FirefoxTab(Tab):
    def __init__(self, marionette, width):
        super().__init__(width)
        self.marionette = marionette
        marionette.navigate("about:blank")
        # Firefox's window cannot be as narrow as a phone, but the page's part of it can.
        size = f"min-width: {width}px; max-width: {width}px; min-height: {HEIGHT}px; max-height: {HEIGHT}px"
        with marionette.using_context("chrome"):
            marionette.execute_script("gBrowser.selectedBrowser.style.cssText = arguments[0]", [size])

    def navigate(self, url):
        self.marionette.navigate(url)

    def travel(self, where):
        marionette = self.marionette
        {"back": marionette.go_back, "forward": marionette.go_forward, "reload": marionette.refresh}[where]()

    def run(self, function, argument=None):
        return self.marionette.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)

    def _pointer(self, kind, x, y):
        return self.marionette.actions.sequence("pointer", kind, {"pointerType": kind}).pointer_move(x, y)

    def click_at(self, x, y):
        self._pointer("mouse", x, y).click().perform()

    def point_at(self, x, y):
        self._pointer("mouse", x, y).perform()

    def tap_at(self, x, y):
        self._pointer("touch", x, y).pointer_down().pointer_up().perform()

    def wheel_at(self, x, y, distance):
        self.marionette.actions.sequence("wheel", "wheel").scroll(x, y, 0, distance).perform()

    def type(self, text):
        self.marionette.actions.sequence("key", "keyboard").send_keys(text).perform()

    def print_to(self, path):
        a4 = {"page": {"width": 21, "height": 29.7}, "shrinkToFit": False}
        pdf = self.marionette._send_message("WebDriver:Print", a4, key="value")  # the client has no method for it
        Path(path).write_bytes(base64.b64decode(pdf))


@contextmanager
def webkit_session():
    """Yield a function that sends a command to WebKitGTK, which needs a display such as xvfb-run's."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def send(path, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", port, timeout=90)
        connection.request(method, path, json.dumps(body))
        with connection.getresponse() as response:
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    with subprocess.Popen(["WebKitWebDriver", f"--port={port}"]) as driver:
        try:
            time.sleep(2)  # it gives no sign that it is listening
            session = "/session/" + send("/session", capabilities={})["sessionId"]
            yield lambda command, **body: send(f"{session}/{command}", **body)
            send(session, "DELETE")
        finally:
            driver.terminate()


class WebKitTab(Tab):
    has_touch = False  # its driver sends a touch as a click

    def __init__(self, send, width):
        super().__init__(width)
        self.send = send
        self.run("() => location.protocol === 'file:' && localStorage.clear()")  # all files share it
        self.navigate("about:blank")
        across, down = self.run("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        send("window/rect", width=width + across, height=HEIGHT + down)
        self.settle()
        self.window = Box(0, 0, *self.run("() => [innerWidth, innerHeight]"))  # it may be too wide for a phone

    def navigate(self, url):
        self.send("url", url=url)

    def travel(self, where):
        self.send("refresh" if where == "reload" else where)

    def run(self, function, argument=None):
        return self.send("execute/sync", script=f"return ({function})(arguments[0])", args=[argument])

    def point_at(self, x, y, *then):
        actions = [{"type": "pointerMove", "x": x, "y": y}, *({"type": each, "button": 0} for each in then)]
        self.send("actions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def click_at(self, x, y):
        self.point_at(x, y, "pointerDown", "pointerUp")

    tap_at = click_at

    def wheel_at(self, x, y, distance):
        scroll = {"type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": distance}
        self.send("actions", actions=[{"type": "wheel", "id": "wheel", "actions": [scroll]}])

    def type(self, text):
        actions = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self.send("actions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def print_to(self, path):
        pytest.skip("WebKit's driver cannot print.")
