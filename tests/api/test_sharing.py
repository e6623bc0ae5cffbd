"""A stylist in other threads and other processes."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from helpers import ids, photo, shop_rows

from goeswith import Stylist, index


def answers(stylist):
    return [
        stylist.recommend("top-001", where="price<90", like="no jeans"),
        stylist.recommend(texts="red blouse"),
        stylist.outfit(images=photo()),
        stylist.capsule(6),
        stylist.sketch("top-001").tobytes(),
        stylist.opinions(),
    ]


def test_a_pickled_stylist_answers_alike_and_keeps_its_folder(model):
    stylist = Stylist.load(model)
    stylist.correct("red bag", fields={"color": "blue"})
    expected = answers(stylist.prepared())
    other = pickle.loads(pickle.dumps(stylist))
    assert answers(other) == expected
    other.save_look(["top-001", "red bag"])
    assert ids(stylist.saved_looks()[0]["items"]) == ["top-001", "red bag"]


def test_one_with_no_folder_takes_its_data_to_another_process(shop, trained):
    stylist = index(shop_rows(shop), source=trained)
    stylist.like(["top-001", "red bag"], False)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer).opinions())"
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(stylist))
    assert printed.decode().strip() == str(stylist.opinions()) != "[]"


def test_threads_may_ask_one_new_stylist_at_once(trained):
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(answers, [Stylist.load(trained)] * 6))
    assert found == [answers(Stylist.load(trained))] * 6
