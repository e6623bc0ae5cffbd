"""The model card that each version of a model folder carries."""

from goeswith.catalog.items import ItemTable
from goeswith.features.spec import EncoderSpec
from goeswith.training.trained import STARTER, TrainedModel

STARTER_NOTE = (
    "The starter model learned from the training split of outfits by MANGO's stylists (UPC "
    "Datathon 2023, github.com/data-science-mango/datathon-2023-fashion-compatibility); the "
    "validation split chose its epoch and block weights. That release states no licence, so judge "
    "for yourself whether you may use these weights. They know womenswear of 2019 and 2023 in "
    "studio photos: menswear, phone photos and other tastes are outside their experience. A model "
    "that started from the starter must not be used to report figures on MANGO's data. Its "
    "sketch decoder holds small averages of groups of MANGO's photos."
)


def model_card(trained: TrainedModel, catalog: ItemTable | None = None) -> str:
    facts, spec = trained.facts, trained.spec
    outfits = ", ".join(f"{count:,} {split}" for split, count in facts["outfits"].items())
    rows = {
        "Trained on": f"{facts['catalog']} ({facts['items']:,} items); outfits: {outfits}",
        "Started from": facts["started_from"] or "random weights",
        "Seed": facts["seed"],
        "Epoch kept": f"{facts['best_epoch']} of {facts['epochs']}",
        "Ended early": facts["stopped"],
        "Validation AUC at that epoch": facts["valid_auc"] and f"{facts['valid_auc']:.3f}",
        "Photo encoder": _named(spec.photo_encoder),
        "Text encoder": _named(spec.text_encoder),
        "Soft rules": f"{len(trained.soft_rules.soft)}, from {facts['rules']}"
        if facts["rules"]
        else "",
        "Catalogue now": catalog
        and ", ".join(f"{n:,} {s}" for s, n in catalog.slot_counts().items()),
    }
    table = "\n".join(
        f"| {name} | {value} |" for name, value in rows.items() if value not in ("", None)
    )
    notes = [
        "Scores order the candidates for one query; percentiles compare across queries. The model "
        "repeats the taste of its training outfits. `config.json` holds every setting.",
    ]
    if facts.get(STARTER):
        notes.append(STARTER_NOTE)
    if facts.get("synthetic"):
        notes.append("Its data is synthetic: the garments and outfits were drawn by a program.")
    return (
        "\n\n".join([f"# goeswith model: {trained.name}", f"| | |\n| --- | --- |\n{table}", *notes])
        + "\n"
    )


def _named(encoder: EncoderSpec | None) -> str:
    return f"{encoder.name} {encoder.revision[:12]}".strip() if encoder else ""
