"""The model card that each version of a model folder carries."""

from goeswith.catalog.items import ItemTable
from goeswith.encoders.spec import EncoderSpec
from goeswith.models.trained import Facts, TrainedModel

STARTER_NOTE = """\
The starter's general style was learned from the training outfits of these data sets:

| data set | what it holds | licence |
| --- | --- | --- |
| MANGO, UPC Datathon 2023 (github.com/data-science-mango/datathon-2023-fashion-compatibility) \
| Womenswear by MANGO's stylists, with photos | None stated |
| Polyvore (Han et al. 2017), as selected in github.com/WangXin93/fashion_compatibility_mcn \
| Outfits by Polyvore's users, titles only | Apache-2.0; the selection is MIT |
| FashionVC (Song et al. 2017) | Tops with bottoms, titles only | None stated |
| MUSINSA, from github.com/SWELL-HYU/BE | Men's and women's outfits, titles only | None stated |
| Clothing Co-Parsing (Yang, Luo and Lin 2014) | Garments cut from street photos of women and men \
| Apache-2.0 |

Some of these data sets state no licence, so judge for yourself whether you may use these weights. \
The settings were chosen on their validation questions and on those of ETRI's Fashion-How, which \
nothing was trained on. The weights of warmth, formality and pattern are model-chosen. Do not use \
the starter, or a model that builds on it, to report benchmark figures on these data sets."""


def model_card(trained: TrainedModel, catalog: ItemTable | None = None) -> str:
    facts, spec = trained.facts, trained.spec
    outfits = ", ".join(f"{count:,} {split}" for split, count in facts["outfits"].items())
    trained_on = "Template trained on" if trained.is_starter else "Trained on"
    soft_rules = f"{len(trained.soft_rules.soft)}, from {facts['rules']}" if facts["rules"] else ""
    slots = {} if catalog is None else catalog.slot_counts()
    rows = {
        trained_on: f"{facts['catalog']} ({facts['items']:,} items); outfits: {outfits}",
        "Started from": facts["started_from"] or "random weights",
        "Seed": facts["seed"],
        "Epoch kept": f"{facts['best_epoch']} of {facts['epochs']}",
        "Ended early": facts["stopped"],
        "Validation AUC at that epoch": facts["valid_auc"] and f"{facts['valid_auc']:.3f}",
        "Against the starter": facts.get("verdict"),
        "Taught": lesson_in_words(facts),
        "Photo encoder": _named(spec.photo_encoder),
        "Text encoder": _named(spec.text_encoder),
        "Soft rules": soft_rules,
        "Catalogue now": ", ".join(f"{count:,} {slot}" for slot, count in slots.items()),
    }
    table = "\n".join(
        f"| {name} | {value} |" for name, value in rows.items() if value not in ("", None)
    )
    notes = [
        "Scores order the candidates for one query; percentiles compare across queries. The model "
        "repeats the taste of its training outfits. `config.json` holds every setting.",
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
