"""The model card that each version of a model folder carries."""

from goeswith.catalog.items import ItemTable
from goeswith.encoders.spec import EncoderSpec
from goeswith.models.trained import Facts, TrainedModel

STARTER_NOTE = """\
The starter's general style is a small network that learned from model-labelled ratings of \
clothes. `labels/README.md` in goeswith's repository describes them, and credits the photos and \
titles that were rated. Several of those sources state no licence. Which title words go together \
was learned from the training outfits of these data sets:

| data set | what it holds | licence |
| --- | --- | --- |
| Polyvore (Han et al. 2017), as selected in github.com/WangXin93/fashion_compatibility_mcn \
| Outfits by Polyvore's users, titles only | Apache-2.0; the selection is MIT |
| FashionVC (Song et al. 2017) | Tops with bottoms, titles only | None stated |

Judge for yourself whether you may use these weights. The settings were chosen on held-out \
ratings, and on the validation questions of Polyvore, MANGO, MUSINSA, Clothing Co-Parsing and \
ETRI's Fashion-How. Do not use the starter, or a model that builds on it, to report benchmark \
figures on any of these data sets."""


def _training(trained: TrainedModel) -> dict[str, object]:
    facts = trained.facts
    outfits = ", ".join(f"{count:,} {split}" for split, count in facts["outfits"].items())
    return {
        "Trained on": f"{facts['catalog']} ({facts['items']:,} items); outfits: {outfits}",
        "Started from": facts["started_from"] or "random weights",
        "Seed": facts["seed"],
        "Epoch kept": f"{facts['best_epoch']} of {facts['epochs']}",
        "Ended early": facts["stopped"],
        "Validation AUC at that epoch": facts["valid_auc"] and f"{facts['valid_auc']:.3f}",
        "Against the starter": facts.get("verdict"),
        "Soft rules": facts["rules"] and f"{len(trained.soft_rules.soft)}, from {facts['rules']}",
    }


def model_card(trained: TrainedModel, catalog: ItemTable | None = None) -> str:
    facts, spec = trained.facts, trained.spec
    slots = {} if catalog is None else catalog.slot_counts()
    rows = {
        **(_training(trained) if "outfits" in facts else {"Model": "the starter"}),
        "Taught": lesson_in_words(facts),
        "Photo encoder": _named(spec.photo_encoder),
        "Text encoder": _named(spec.text_encoder),
        "Catalogue now": ", ".join(f"{count:,} {slot}" for slot, count in slots.items()),
    }
    table = "\n".join(
        f"| {name} | {value} |" for name, value in rows.items() if value not in ("", None)
    )
    notes = [
        "Scores order the candidates for one query; percentiles compare across queries. The model "
        "repeats the taste of what it learned from. `config.json` holds every setting.",
    ]
    if facts.get("starter"):
        notes.append(STARTER_NOTE)
    if facts.get("note"):
        notes.append(facts["note"])
    if facts.get("synthetic"):
        notes.append("Its data is synthetic: the garments and outfits were drawn by a program.")
    parts = [f"# goeswith model: {trained.name}", f"| | |\n| --- | --- |\n{table}", *notes]
    return "\n\n".join(parts) + "\n"


def lesson_in_words(facts: Facts) -> str:
    if "taught" not in facts:
        return ""
    told = [
        f"{count:,} {verdict} look{'s' * (count > 1)}"
        for verdict, count in facts["taught"].items()
        if count
    ]
    return (
        f"It learned from {' and '.join(told)}." if told else "It forgot the looks you took back."
    )


def _named(encoder: EncoderSpec | None) -> str:
    return f"{encoder.name} {encoder.revision[:12]}".strip() if encoder else ""
