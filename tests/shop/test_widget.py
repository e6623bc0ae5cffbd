"""The widget on a shop's page at another loopback origin, and the documented ways to serve it."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest
from helpers import MARKUP, client, lacking, photo, serving, shopify_rows, wait_for, write_rows
from playwright.sync_api import expect

from goeswith import Stylist, index

DOCS = Path(__file__).parents[2] / "docs"
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="referrer" content="no-referrer">
<style>* {{ letter-spacing: 9px; text-transform: uppercase }} img, a, ul {{ display: none !important }}</style>
<h2>Linen shirt</h2>
<label><input type="radio" name="Color" value="White" checked>White</label>
<label><input type="radio" name="Color" value="Navy">Navy</label>
<select aria-label="Size"><option>S<option>M</select>
<script src="{script}" defer></script><goeswith-look product="{product}" currency="EUR"></goeswith-look>
<form><select aria-label="Another product"><option>White<option selected>Navy</select></form>"""
PINS = """[[pin]]\nitem = "linen-shirt:white"\nwith = "chinos"
[[pin]]\nitem = "linen-shirt:navy"\nwith = "skirt" """


@pytest.fixture
def folder(offline, write, tmp_path):
    write("export/chinos.png", photo("beige"))
    rows = shopify_rows(
        chinos={"Title": f"{MARKUP} chinos", "Type": "Trousers", "Image Src": "chinos.png"},
        skirt={"URL": "javascript:window.hacked=1"},
        tee={"Status": "draft"},
    )
    shop = index(
        write_rows(tmp_path / "export/products.csv", rows), tmp_path / "shop", source=offline
    )
    shop.set_rules(write("rules.toml", PINS))
    return tmp_path / "shop"


@pytest.fixture
def site(tmp_path):
    """The shop's own web server. Yields its address."""
    (tmp_path / "site").mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, site, write):
    with browser.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)

        def visit(script, product="linen-shirt"):
            name = f"{len(product)}-{hash(script)}.html"
            write(f"site/{name}", PAGE.format(script=script, product=product))
            page.goto(f"{site}/{name}")
            return page

        yield visit
        assert faults == []


def assert_it_works(page):
    first = page.locator("goeswith-look li").first
    expect(first).to_contain_text(f"{MARKUP} chinos€50.00")
    expect(first.get_by_role("link")).to_have_attribute(
        "href", re.compile(r":\d+/products/chinos$")
    )
    expect(first.locator("img")).to_have_js_property("naturalWidth", 40)
    expect(first.locator("img")).to_be_visible()
    expect(first).to_have_css("letter-spacing", "normal")
    expect(page.get_by_role("heading", name="Linen shirt")).to_have_css("font-size", "24px")
    page.get_by_label("Navy").check()
    expect(first).to_contain_text("Midi skirt")
    assert first.locator("a").get_attribute("href") is None
    page.get_by_label("Size").select_option("M")
    page.get_by_label("White").check()
    for color in ("White", "Navy"):
        page.get_by_label("Another product").select_option(color)
    expect(first).to_contain_text("chinos")
    assert (page.locator("b").count(), page.evaluate("() => window.hacked")) == (0, None)


def assert_it_shows_nothing(visit, *asked):
    page = visit("about:blank")
    with page.expect_console_message(lambda message: "goeswith:" in message.text):
        visit(*asked)
    assert page.locator("goeswith-look").bounding_box()["height"] == 0


def test_from_a_read_only_server(folder, site, visit):
    with serving(folder, read_only=True, origins=[site]) as address:
        script = f"{address}/widget.js"
        assert_it_works(visit(script))
        expect(visit(script, "LINEN-SHIRT-NAVY-S").locator("li").first).to_be_visible()
        for product in ("tee", "no-such-product"):
            assert_it_shows_nothing(visit, script, product)
    with serving(folder, read_only=True) as address:  # This site is not allowed.
        assert_it_shows_nothing(visit, f"{address}/widget.js")


def test_from_a_static_export(folder, visit, tmp_path):
    shop, static = Stylist.load(folder), tmp_path / "site/looks"
    shop.export(static, format="widget")
    assert_it_works(visit("looks/widget.js"))
    expect(visit("looks/widget.js", "JEANS-BLACK-S").locator("li").first).to_be_visible()
    assert_it_shows_nothing(visit, "looks/widget.js", "tee")
    shop.correct("chinos", fields={"published": "no"})
    shop.export(static, format="widget")
    assert not any(b"chinos" in path.read_bytes() for path in static.glob("looks/*"))
    assert not list(static.glob("photos/*"))


@contextmanager
def running(*command, **options):
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


@contextmanager
def served(folder, *options, **environment):
    """`goeswith serve` in a process of its own. Yields its port."""
    command = sys.executable, "-m", "goeswith", "serve", folder, "--port", "0", *options
    with running(*command, env=os.environ | environment) as process:
        yield re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1]


@contextmanager
def proxied(block, port, folder):
    if not NGINX:
        lacking("nginx")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    temporary = (
        f"{n}_temp_path {folder};" for n in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}}"
        f"http {{ access_log off; {' '.join(temporary)}"
        f"server {{ listen {address}; root {folder}/none;\n{block.replace(':8000', f':{port}')}}} }}"
    )

    def answers():
        with suppress(httpx2.TransportError):
            return client(f"http://{address}").get("/widget.js").is_success

    with running(NGINX, "-c", folder / "nginx.conf", "-e", "stderr"):
        wait_for(answers)
        yield f"http://{address}"


def nginx_block():
    return re.search(r"```nginx\n(.*?)```", (DOCS / "server.md").read_text(), re.DOTALL)[1]


def test_behind_the_documented_nginx_block(folder, site, visit, tmp_path):
    options = "--read-only", "--allow-host", "style.shop.example", "--allow-origin", site
    with served(folder, *options) as port, proxied(nginx_block(), port, tmp_path) as address:
        assert_it_works(visit(f"{address}/widget.js"))
        public = client(address, headers={"Host": "style.shop.example"})
        assert public.get("/api/outfit?item=skirt").json()["outfits"]
        for private in ("/", "/api/looks", "/api/items", "/api/review", "/docs"):
            assert public.get(private).status_code == 404


def test_with_a_token_that_only_the_proxy_knows(folder, site, visit, tmp_path):
    block = (
        nginx_block().replace("# proxy_set_header", "proxy_set_header").replace("TOKEN", "sesame")
    )
    with served(folder, "--read-only", "--allow-origin", site, GOESWITH_TOKEN="sesame") as port:
        direct = client(f"http://127.0.0.1:{port}")
        for token, status in (("", 401), ("wrong", 401), ("sesame", 200)):
            headers = {"Authorization": f"Bearer {token}".strip()}
            assert direct.get("/api/widget?product=skirt", headers=headers).status_code == status
        assert_it_shows_nothing(visit, f"http://127.0.0.1:{port}/widget.js")
        with proxied(block, port, tmp_path) as address:
            assert_it_works(visit(f"{address}/widget.js"))


def test_a_two_tone_colour_is_not_taken_for_one_of_its_tones(offline, visit, write, tmp_path):
    rows = [
        row | {"Option1 Value": row["Option1 Value"].replace("Navy", "White / Navy")}
        for row in shopify_rows()
    ]
    shop = index(rows, source=offline)
    shop.set_rules(write("rules.toml", PINS.replace(":navy", ":white-navy")))
    shop.export(tmp_path / "site/looks", format="widget")
    page = visit("looks/widget.js")
    expect(page.locator("li").first).to_contain_text("chinos")
    page.get_by_label("Navy").evaluate("(radio) => { radio.value = 'White / Navy / M - $40' }")
    page.get_by_label("Navy").check()
    expect(page.locator("li").first).to_contain_text("skirt")
