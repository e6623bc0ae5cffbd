"""How much of a catalogue an export reaches."""

from collections import Counter
from collections.abc import Collection, Mapping

from goeswith.query.results import Coverage, Repeated
from goeswith.shop.product_looks import ProductLooks

MOST_LISTED = 5
Suggested = Mapping[int, Collection[int]]  # The rows that were written for each row.


def coverage(looks: ProductLooks, suggested: Suggested) -> Coverage:
    names = looks.catalog.products
    wearable = {n: rows for n, rows in looks.products().items() if looks.is_wearable[rows].any()}
    partners = [
        {names[partner] for row in rows for partner in suggested.get(row, ())}
        for rows in wearable.values()
    ]
    times = Counter(name for own in partners for name in sorted(own))
    on_sale = {name for name, rows in wearable.items() if looks.on_sale[rows].any()}

    def repeated(name: str, count: int) -> Repeated:
        title = looks.ranker.view.item(looks.catalog.rows_by_product[name][0])["title"]
        return {"product": name, "title": title, "times": count}

    return {
        "products": len(wearable),
        "with_partners": sum(map(bool, partners)),
        "on_sale": len(on_sale),
        "suggested": len(on_sale & times.keys()),
        "most_repeated": [repeated(*each) for each in times.most_common(MOST_LISTED)],
    }
