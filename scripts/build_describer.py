"""Train the network that reads titles: `python scripts/build_describer.py DATA`.

DATA holds polyvore/, musinsa/ and fashionvc/, each with an items.csv, and the exports in shops/.
The network learns from titles made up from the lexicon, from the labelled ones, and from these
sources' titles, less those that are held out.
"""

import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from labelled_titles import FILED_ELSEWHERE, of_real_shops, split_of, written
from made_up_titles import Example, TitleMaker
from spellings import Spellings, as_file, stepper
from tokenizers import Tokenizer
from torch import nn

from goeswith.attributes.word_net import HEADS, SPANS, WEIGHTS, runs, tokens
from goeswith.catalog.kinds import KINDS
from goeswith.catalog.wearers import CHILD, MEN, WOMEN, wearer_in
from goeswith.encoders import hub
from goeswith.encoders.spec import DEFAULT_TEXT_ENCODER, TextEncoderSpec
from goeswith.encoders.vectors import sentence_vectors
from goeswith.readers.tables import read_table

STEPS = 12000
MADE_UP, WITH_SENTENCES, LABELLED, REAL = 320, 110, 70, 140  # These make a batch.
SENTENCES, BARE_NAMES = 45_000, 6000
WORD, NEAR, FAR, TEXT = 40, 96, 128, 256
FASHIONVC_SLOTS = {"dresses": "dress", "rompers": "dress", "coats": "outerwear"}
FASHIONVC_SLOTS |= dict.fromkeys(("jackets", "outerwear", "blazers"), "outerwear")
WRONG_LABELS = 0.05
TRAITS = ("color", "pattern", "material", "wearer")
UNKNOWN = -100  # PyTorch leaves such a label out of the loss.
ENCODER = TextEncoderSpec(DEFAULT_TEXT_ENCODER)


def real_titles(data: Path) -> list[list[Example]]:
    """Each source's training titles. Any kind of a title's slot is right."""
    sources = []
    for name in ("polyvore", "musinsa", "fashionvc"):
        sources.append([])
        for _, row in read_table(data / name / "items.csv", ["id"]).rows:
            title = row["title"].lower().partition(" women fashion ")[0]
            slot = FASHIONVC_SLOTS.get(row.get("category", "").rpartition(" ")[2], row["slot"])
            if split_of(title) == "train" and (
                slot == "dress" or not FILED_ELSEWHERE.search(title)
            ):
                sources[-1].append(Example(title, [k.name for k in KINDS if k.slot == slot]))
    return sources


def any_words() -> list[str]:
    """Whole words of many languages, from the text encoder's vocabulary."""
    pieces = Tokenizer.from_file(str(hub.folder(hub.pinned(ENCODER)) / "tokenizer.json"))
    ranked = sorted(pieces.get_vocab(), key=pieces.token_to_id)
    found = [p[1:].lower() for p in ranked if p[0] == "\u2581" and p[1:].isalpha() and p[2:]]
    return [w for at, w in enumerate(found) if (w.isascii() and w[2:]) or at % 6 == 0]


def common_to_slots(sources: list[list[Example]]) -> list[str]:
    """Words of real titles that lean to no slot: brands, and words for a cut or a detail."""
    slots = defaultdict(Counter)
    for example in sources[0] + sources[2]:
        for word in set(example.text.split()):
            slots[word][example.kinds[0]] += 1
    return sorted(w for w, own in slots.items() if max(own.values()) <= 0.6 * own.total())


class Net(nn.Module):
    """`WordNet`, for training."""

    def __init__(self, known_runs: list[str], sentence_width: int) -> None:
        super().__init__()
        self.spellings = Spellings(known_runs, WORD)
        self.near, self.far = nn.Linear(3 * WORD, NEAR), nn.Linear(3 * NEAR, FAR)
        self.text, self.sentence = nn.Linear(FAR, TEXT), nn.Linear(sentence_width, TEXT, False)
        self.heads = nn.Linear(TEXT, sum(map(len, HEADS.values())))

    def forward(self, texts: list[list[str]], sentences: torch.Tensor) -> torch.Tensor:
        codes = {"": 0}
        coded = [[codes.setdefault(token, len(codes)) for token in text] for text in texts]
        vectors = self.spellings(list(codes))
        order, pooled = np.argsort(list(map(len, coded))), []
        for part in np.split(order, [len(order) // 3, 2 * len(order) // 3, 9 * len(order) // 10]):
            longest = len(coded[part[-1]])
            padded = torch.tensor([coded[at] + [0] * (longest - len(coded[at])) for at in part])
            pooled.append(self.pooled(nn.functional.embedding(padded, vectors), padded > 0))
        hidden = self.text(torch.cat(pooled)[np.argsort(order)]) + self.sentence(sentences)
        return self.heads(hidden.relu())

    def pooled(self, words: torch.Tensor, is_word: torch.Tensor) -> torch.Tensor:
        def moved(rows: torch.Tensor, by: int) -> torch.Tensor:
            return nn.functional.pad(rows, (0, 0, by, -by))

        near = self.near(torch.cat([moved(words, 1), words, moved(words, -1)], -1)).relu()
        near = near * is_word[..., None]
        before = moved(near.cummax(1).values, 1)
        after = moved(near.flip(1).cummax(1).values.flip(1), -1)
        far = self.far(torch.cat([before, near, after], -1)).relu()
        return (far * is_word[..., None]).max(1).values


def with_every_trait(example: Example) -> Example:
    """A made-up title has no trait but those put in it, and a wearer that its words may name."""
    gender, age = wearer_in(example.text)
    of_children = {WOMEN: "girls", MEN: "boys"}.get(gender, CHILD)
    named = of_children if age == CHILD else gender * (gender in (WOMEN, MEN))
    traits = dict.fromkeys(TRAITS, "") | {"wearer": named} | example.traits
    if named and traits["wearer"] != named:
        del traits["wearer"]
    return replace(example, traits=traits)


def loss_of(
    outputs: torch.Tensor, made_up: list[Example], labelled: list[Example], real: list[Example]
) -> torch.Tensor:
    known = [*map(with_every_trait, made_up), *labelled]
    number = {name: at for at, name in enumerate(HEADS["kind"])}
    right = np.zeros((len(outputs), len(number)), np.float32)
    for row, example in enumerate(known + real):
        right[row, [number[kind] for kind in example.kinds]] = 1
    ours, theirs = torch.from_numpy(right).split([len(known), len(real)])
    kinds, rest = outputs[:, SPANS["kind"]], outputs[: len(known)]
    entropy = nn.functional.cross_entropy
    loss = entropy(kinds[: len(known)], ours / ours.sum(1, keepdim=True), label_smoothing=0.005)
    if real:
        # Many a real title is only a brand, and to say that it names nothing is partly right.
        theirs[:, -1] = 0.15
        in_slot = (kinds[len(known) :].softmax(1) * theirs).sum(1)
        loss = loss - 0.4 * (in_slot + WRONG_LABELS).log().mean()
    for trait in TRAITS:
        values = [
            HEADS[trait].index(each.traits[trait]) if trait in each.traits else UNKNOWN
            for each in known
        ]
        loss = loss + 0.5 * entropy(rest[:, SPANS[trait]], torch.tensor(values))
    shifts = torch.tensor([example.shifts for example in made_up], dtype=torch.float32)
    guessed = outputs[: len(made_up), SPANS["shift"]]
    return loss + nn.functional.smooth_l1_loss(guessed, shifts.clamp(-3, 3))


def with_sentences(maker: TitleMaker) -> tuple[list[Example], np.ndarray]:
    """The vector is of an item's whole text, which may go on after its title."""
    examples = [maker() for _ in range(SENTENCES)]
    extra = random.Random(0).choices(maker.any_words, k=SENTENCES)
    texts = [e.text if at % 4 else f"{e.text}, {extra[at]}" for at, e in enumerate(examples)]
    names = random.Random(1).sample(
        [word for word in maker.any_words if word.isascii()], BARE_NAMES
    )
    examples += [Example(name, ["nothing"]) for name in names]
    return examples, sentence_vectors(ENCODER, texts + names)


def known_runs(maker: TitleMaker, labelled: list[Example], real: list[list[Example]]) -> list[str]:
    def runs_in(texts: list[str]) -> Counter[str]:
        return Counter(run for text in texts for token in tokens(text) for run in runs(token))

    in_titles = runs_in([example.text for source in real for example in source])
    common = {run for run, count in in_titles.items() if count >= 8}
    common |= {run for run, count in runs_in([e.text for e in labelled]).items() if count >= 4}
    return ["", *sorted(common | set(runs_in([*maker.phrases, "0 , &"])))]


def unread(example: Example) -> Example:
    """With words that the network does not know, it must lean on the text encoder."""
    return replace(example, text=" ".join("qxq" for _ in example.text.split()))


def train(data: Path) -> Net:
    torch.manual_seed(0)
    draw, sources = random.Random(0), real_titles(data)
    words = any_words() + 12 * common_to_slots(sources)
    encoded, vectors = with_sentences(TitleMaker(words, seed=0))
    maker = TitleMaker(words, seed=1)
    real_vectors = [sentence_vectors(ENCODER, [each.text for each in own]) for own in sources[:2]]
    labelled = [*written("train"), *of_real_shops(data, "train")]
    labelled_vectors = sentence_vectors(ENCODER, [each.text.lower() for each in labelled])
    net = Net(known_runs(maker, labelled, sources), vectors.shape[1])
    take_step = stepper(net, 3e-3, 0.05, STEPS)
    none = np.zeros(vectors.shape[1], np.float16)
    for step in range(STEPS):
        batch = [(maker(), none) for _ in range(MADE_UP)] + [(Example("", ["nothing"]), none)]
        for at in draw.choices(range(len(encoded)), k=WITH_SENTENCES):
            batch.append((unread(encoded[at]) if draw.random() < 0.4 else encoded[at], vectors[at]))
        batch = [(maker.with_a_start(example), vector) for example, vector in batch]
        for at in draw.choices(range(len(labelled)), k=LABELLED):
            batch.append((labelled[at], labelled_vectors[at] if draw.random() < 0.4 else none))
        count = len(batch)
        # The lexicon goes first, so that a source's wrong labels are already known as wrong.
        for source in draw.choices(range(3), [6, 3, 1], k=REAL if step > STEPS // 6 else 0):
            at, has_vector = draw.randrange(len(sources[source])), source < 2 and step % 2
            batch.append((sources[source][at], real_vectors[source][at] if has_vector else none))
        examples = [example for example, _ in batch]
        sentences = torch.from_numpy(np.stack([vector for _, vector in batch])).float()
        sentences += 0.015 * torch.randn_like(sentences) * sentences.any(1, keepdim=True)
        outputs = net([tokens(each.text) or [","] for each in examples], 8 * sentences)
        parts = examples[: count - LABELLED], examples[count - LABELLED : count], examples[count:]
        (loss := loss_of(outputs, *parts)).backward()
        take_step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return net


def save(net: Net) -> None:
    weights = net.state_dict()
    weights["sentence.weight"] = 8 * weights["sentence.weight"]
    WEIGHTS.write_bytes(as_file(weights, net.spellings))


if __name__ == "__main__":
    save(train(Path(sys.argv[1])))
