"""Learning from the wear log. It is fitted as a model is opened, and so follows every change."""

from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np

from goeswith.catalog.slots import OTHER
from goeswith.models.lesson import Lesson
from goeswith.models.trained import TrainedModel
from goeswith.store.encoded import EncodedCatalog
from goeswith.userdata.diary import Diary

LATEST = 500  # Looks. Taste changes.
HALF_A_YES = 5  # Wearings. No number of them says more than a yes does.


def with_habits(
    trained: TrainedModel, encoded: EncodedCatalog, diary: Diary
) -> tuple[TrainedModel, EncodedCatalog]:
    is_garment = encoded.described & (encoded.embeddings.slot != OTHER)
    looks = (filter(is_garment.__getitem__, each.rows) for each in diary.worn[-LATEST:])
    together = Counter(pair for look in looks for pair in permutations(look, 2))
    if not together:
        return trained, encoded
    times = np.array(list(together.values()), np.float32)
    habits = Lesson.fitted(
        encoded.embeddings, np.array(list(together)), times / (times + HALF_A_YES)
    )
    embeddings = habits.added_to(encoded.embeddings)
    return trained.with_habits(habits), replace(encoded, embeddings=embeddings, search_indexes={})
