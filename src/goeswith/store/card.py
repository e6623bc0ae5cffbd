"""The model card that each version of a model folder carries."""

from goeswith.catalog.items import ItemTable
from goeswith.encoders.spec import EncoderSpec
from goeswith.models.trained import TrainedModel

STARTER_NOTE = """\
General style comes from the starter, which learned from the training outfits of:

| source | what | licence |
| --- | --- | --- |
| MANGO, UPC Datathon 2023 (github.com/data-science-mango/datathon-2023-fashion-compatibility) \
| Womenswear by MANGO's stylists, with photos | None stated |
| Polyvore (Han et al. 2017), as selected in github.com/WangXin93/fashion_compatibility_mcn \
| Its users' outfits, titles only | Apache-2.0; the selection is MIT |
| FashionVC (Song et al. 2017) | Tops with bottoms, titles only | None stated |
| MUSINSA, from github.com/SWELL-HYU/BE | Men's and women's outfits, titles only | None stated |
| Clothing Co-Parsing (Yang, Luo and Lin 2014) | Garments cut from street photos of women and men \
| Apache-2.0 |

Where a source states no licence, judge for yourself whether you may use these weights. Settings \
were chosen on these sources' validation questions and on those of ETRI's Fashion-How, which \
nothing was trained on. The weights of warmth, formality and pattern are model-chosen. A model \
that builds on the starter must not be used to report figures on these sources."""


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


def _named(encoder: EncoderSpec | None) -> str:
    return f"{encoder.name} {encoder.revision[:12]}".strip() if encoder else ""
