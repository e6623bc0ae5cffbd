"""Train the network that reads occasions and wishes: `python scripts/build_tagger.py`.

Its settings were chosen with `benchmarks/words.py valid`.
"""

import random
from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
from phrases import Phrase, PhraseMaker, written
from spellings import Spellings, as_file, stepper
from torch import nn
from torch.nn import functional

from goeswith.attributes.word_net import runs
from goeswith.encoders import choice
from goeswith.language import tagger

MADE_UP, STEPS, BATCH, OF_THE_WRITTEN = 80_000, 20_000, 96, 0.4
LETTERS, HIDDEN, PASSES = 32, 192, 2
UNENCODED, UNSPELT = 0.25, 0.2  # So that it can do without the encoder, and with unknown words.
MOST_WORDS = 40


class Example(NamedTuple):
    words: list[str]
    meanings: np.ndarray
    labels: np.ndarray
    wish_share: float  # How likely it is to be typed as a wish.


def encoded(phrases: list[Phrase]) -> list[Example]:
    rows = [(phrase, *phrase.labelled()) for phrase in phrases]
    own, texts, spans, labels = zip(*(r for r in rows if 0 < len(r[2]) <= MOST_WORDS), strict=True)
    encoder, meanings = choice.word_encoder(len(rows)), []
    for start in range(0, len(texts), 4000):
        part = slice(start, start + 4000)
        meanings += [each.astype("e") for each in encoder.of_words(texts[part], spans[part])]
    pieces = {tagger.WANTED, tagger.REFUSED, tagger.OR}
    shares = [
        0.75 if p.tags and p.tags <= pieces else 0.4 if p.tags & pieces else 0.15 for p in own
    ]
    words = map(tagger.tokens, texts, spans)
    return list(map(Example, words, meanings, map(np.array, labels), shares))


class Tagger(nn.Module):
    """`tagger.beliefs`, for training."""

    def __init__(self, examples: list[Example]) -> None:
        super().__init__()
        counts = Counter(word for example in examples for word in example.words)
        seen = Counter(run for word, count in counts.items() for run in runs(word) * min(count, 3))
        self.spellings = Spellings(["", *sorted(r for r in seen if seen[r] > 2)], LETTERS)
        sample = torch.tensor(np.vstack([each.meanings for each in examples[::10]])).float()
        self.mean, self.spread = sample.mean(0), sample.std(0)
        self.letters, self.meanings = (
            nn.Linear(LETTERS + 2, HIDDEN),
            nn.Linear(len(self.mean), HIDDEN),
        )
        passes = (nn.GRU(HIDDEN, HIDDEN // 2, bidirectional=True) for _ in range(PASSES))
        self.passes, self.heads = nn.ModuleList(passes), nn.Linear(HIDDEN, tagger.ENDS[-1])

    def forward(self, batch: list[Example]) -> torch.Tensor:
        """Of phrases that are equally long. The result is by word and phrase."""
        codes: dict[str, int] = {}
        coded = torch.tensor([[codes.setdefault(w, len(codes)) for w in e.words] for e in batch]).T
        is_wish = torch.rand(len(batch)) < torch.tensor([each.wish_share for each in batch])
        is_encoded = torch.rand(len(batch)) > UNENCODED
        is_spelt = torch.rand(coded.shape) > torch.where(is_encoded, UNSPELT, 0.02)
        flags = torch.stack([is_wish, is_encoded], 1).expand(len(coded), -1, -1)
        letters = functional.embedding(coded, self.spellings(list(codes))) * is_spelt[..., None]
        meanings = torch.from_numpy(np.stack([each.meanings for each in batch], 1)).float()
        meanings = (meanings - self.mean) / self.spread
        meanings = self.meanings(meanings + 0.6 * torch.randn_like(meanings[:1]))
        hidden = (
            self.letters(torch.cat([letters, flags], -1)) + meanings * is_encoded[:, None]
        ).relu()
        for layer in self.passes:
            hidden = functional.dropout(hidden, 0.15)
            hidden = hidden + layer(hidden)[0]
        return self.heads(functional.dropout(hidden, 0.15))

    def stored(self) -> dict[str, torch.Tensor]:
        weights = {n: w for n, w in self.state_dict().items() if not n.startswith("passes")}
        own = weights["meanings.weight"] = weights["meanings.weight"] / self.spread
        weights["meanings.bias"] = weights["meanings.bias"] - own @ self.mean
        for at, layer in enumerate(self.passes):
            for name, weight in layer.named_parameters():
                part, source, *_ = name.split("_")
                way, source = int(name.endswith("reverse")), {"ih": "input", "hh": "state"}[source]
                weights[f"passes.{at}.{way}.{source}.{part}"] = weight
        return weights


def train(real: list[Example], made_up: list[Example]) -> Tagger:
    torch.manual_seed(0)
    draw, net = random.Random(0), Tagger(real + made_up)
    every = real * round(OF_THE_WRITTEN / (1 - OF_THE_WRITTEN) * len(made_up) / len(real)) + made_up
    by_length: dict[int, list[Example]] = {}
    for example in every:
        by_length.setdefault(len(example.words), []).append(example)
    dense = [weight for weight in net.parameters() if weight is not net.spellings.table.weight]
    take_step = stepper(net, 2.5e-3, 0.1, STEPS)
    for step in range(STEPS):
        for _ in range(2):  # Of two lengths.
            batch = draw.choices(by_length[len(draw.choice(every).words)], k=BATCH // 2)
            labels = torch.from_numpy(np.stack([each.labels for each in batch], 1)).flatten(0, 1)
            heads = net(batch).flatten(0, 1).tensor_split(tagger.ENDS[:-1].tolist(), 1)
            losses = map(functional.cross_entropy, heads, labels.T)
            (loss := sum(losses) * (len(batch[0].words) / 6) ** 0.5).backward()
        nn.utils.clip_grad_norm_(dense, 2)
        take_step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return net


if __name__ == "__main__":
    torch.set_flush_denormal(True)
    maker = PhraseMaker(phrases := written(), seed=0)
    net = train(encoded(phrases), encoded([maker() for _ in range(MADE_UP)]))
    tagger.WEIGHTS.write_bytes(as_file(net.stored(), net.spellings))
