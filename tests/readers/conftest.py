import pytest

from goeswith import Catalog


@pytest.fixture
def read(write, tmp_path):
    """The named cells of each item, joined by bars. `problems` is how many there should be."""

    def run(content, names, file="products.csv", problems=0, **options):
        catalog = Catalog.read(write(file, content), **options)
        assert len(catalog.problems) == problems, catalog.problems
        rows = zip(*map(catalog.column, names.split()), strict=True)
        return ["|".join(row).replace(f"{tmp_path}/", "") for row in rows]

    return run
