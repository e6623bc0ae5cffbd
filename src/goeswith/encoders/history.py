"""What the training outfits say of an item: how often it was styled, and in what company."""

import numpy as np

from goeswith.data.splits import Styled

COMPANY_WIDTH = 96
ROUNDS = 8


def history_features(styled: Styled) -> dict[str, np.ndarray]:
    return {"styled": styled.counts.astype(np.float32), "company": _company(styled)}


def _company(styled: Styled) -> np.ndarray:
    """Vectors whose product is high for partners and partners' partners; zero if unstyled.

    They are the leading eigenvectors of the graph of training pairs, by subspace iteration.
    """
    company = np.zeros((styled.catalog_size, COMPANY_WIDTH), np.float16)
    pairs = styled.pairs("train")
    if not len(pairs):
        return company
    import torch

    rows, edges = np.unique(pairs, return_inverse=True)
    edges = edges.reshape(pairs.shape)
    weights = np.log1p(styled.together(*pairs.T))
    degree = np.bincount(edges[:, 0], weights)
    degree += degree.mean()  # Or small cliques of rare items would take every direction.
    weights /= np.sqrt(degree[edges].prod(1))
    graph = torch.sparse_coo_tensor(
        torch.tensor(edges.T), torch.tensor(weights).float(), check_invariants=True
    ).coalesce()
    width = min(COMPANY_WIDTH, len(rows))
    basis = torch.randn(len(rows), width, generator=torch.Generator().manual_seed(0))
    for _ in range(ROUNDS):
        basis = torch.linalg.qr(graph @ (graph @ basis) + 0.5 * (graph @ basis)).Q
    strengths, turn = torch.linalg.eigh(basis.T @ (graph @ basis))
    strengths = strengths.clamp(min=0)
    # Scaled so that the products of styled pairs are about 1, whatever the graph's size.
    scale = weights.sum() / max(float(strengths.square().sum()), 1e-9)
    company[rows, :width] = (basis @ turn * (strengths * scale).sqrt()).numpy()
    return company
