import pytest
from helpers import PRODUCTS, lacking
from mock_shops import Shopify, WooCommerce, schema

from goeswith import index


@pytest.fixture(params=[Shopify, WooCommerce])
def platform(request, monkeypatch):
    """A mock shop, with its credentials in the environment."""
    if request.param is Shopify and not schema():
        lacking("npm")
    monkeypatch.setattr("goeswith.shop.sync.connection.FIRST_WAIT", 0.01)
    with request.param(PRODUCTS).served() as shop:
        shop.restored = 20_000
        for name, value in shop.environment:
            monkeypatch.setenv(name, value)
        yield shop


@pytest.fixture
def synced(platform, offline, tmp_path):
    """A folder whose model needs no encoder."""
    rows = [{"id": "tee", "title": "t-shirt", "published": "no"}]
    return index(rows, tmp_path / "synced", source=offline).folder
