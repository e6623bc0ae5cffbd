"""From runs to a table: means over seeds, intervals over outfits, paired differences."""

from collections import defaultdict
from typing import Any

import numpy as np

from goeswith.evaluation.data import BenchmarkData
from goeswith.models import metrics
from goeswith.models.registry import DEFAULT_MODEL
from goeswith.research.published import PUBLISHED

Run = dict[str, Any]
VARIANTS = ("no-template", "no-cycle", "no-pixel", "visual", "text", "pix2pix", "cyclegan")
# The comparisons that the papers' claims rest on. Every model is also set against popularity.
CLAIMS = [
    (DEFAULT_MODEL, "atgcm"),
    *(("atgcm", f"atgcm-{variant}") for variant in VARIANTS),
    ("atgcm", "bpr-dae"),
    ("atgcm", "farm"),
    ("akd-dbpr-p", "dbpr"),
    ("akd-dbpr-q", "akd-dbpr-p"),
    ("akd-dbpr-p", "akd-dbpr-uniform-p"),
    ("akd-dbpr-q", "akd-dbpr-uniform-q"),
]


def compare(dataset: BenchmarkData, runs: list[Run]) -> dict[str, Any]:
    rows: dict[str, list[tuple[Run, str]]] = defaultdict(list)
    for run in runs:
        roles = {"-p": "student", "-q": "teacher"} if run.get("teacher") else {"": "student"}
        for suffix, role in roles.items():
            rows[run["model"] + suffix].append((run, role))
    models = {name: _about(name, [run for run, _ in own]) for name, own in rows.items()}
    sets = {}
    for asked, questions in dataset.questions.items():
        seen = dataset.outfit_rows.counts[[choices[0] for choices in questions.choices]] > 0
        outfits = dataset.outfits_behind[asked]
        means, figures = {}, {}
        for name, own in rows.items():
            if seeds := [run[role][asked] for run, role in own if asked in run.get(role, ())]:
                means[name] = {
                    metric: np.mean([s[metric] for s in seeds], 0) for metric in seeds[0]
                }
                auc = means[name]["auc"]
                figures[name] = metrics.summary(means[name], outfits) | {
                    "auc_by_seed": [float(np.mean(seed["auc"])) for seed in reversed(seeds)],
                    "auc_seen": float(auc[seen].mean()) if seen.any() else None,
                    "auc_unseen": float(auc[~seen].mean()) if not seen.all() else None,
                }
        differences = [
            {"model": a, "against": b}
            | metrics.summary({m: means[a][m] - means[b][m] for m in ("auc", "mrr")}, outfits)
            for a, b in [*CLAIMS, *((name, "pop") for name in means if name != "pop")]
            if a in means and b in means
        ]
        sets[asked] = {"questions": len(questions), "models": figures, "differences": differences}
    return {"data": dataset.name, "models": models, "results": sets}


def _about(name: str, runs: list[Run]) -> dict[str, Any]:
    about = {"published": PUBLISHED.get(name), "settings": runs[0]["settings"]}
    if "not_applicable" in runs[0]:
        return about | {"not_applicable": runs[0]["not_applicable"]}
    seconds = float(np.mean([run["facts"]["training_seconds"] for run in runs]))
    return about | {
        "seeds": len(runs),
        "training_seconds": seconds,
        "hardware": runs[0]["hardware"],
    }
