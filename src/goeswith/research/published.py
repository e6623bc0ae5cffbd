"""Figures as published, on FashionVC with its photos. They are quoted, never measured here."""

# AUC and MRR: Liu et al., IJCAI 2020, tables 1 and 2.
# AUC only: Song et al., SIGIR 2018, from a reader's summary of the paper.
PUBLISHED: dict[str, tuple[float, ...]] = {
    "pop": (0.4364, 0.1989),
    "bilstm": (0.5464, 0.3299),
    "ibr": (0.6189, 0.4391),
    "ibr-vc": (0.6807, 0.4548),
    "bpr-dae": (0.7826, 0.6214),
    "farm": (0.5842, 0.3710),
    "atgcm-pix2pix": (0.8208, 0.6579),
    "atgcm-cyclegan": (0.8292, 0.6884),
    "atgcm": (0.8587, 0.7219),
    "atgcm-visual": (0.8124, 0.6680),
    "atgcm-text": (0.6413, 0.5735),
    "atgcm-no-cycle": (0.8308, 0.6766),
    "atgcm-no-pixel": (0.8133, 0.6678),
    "atgcm-no-template": (0.7599, 0.6472),
    "dbpr": (0.7704,),
    "akd-dbpr-p": (0.7843,),
    "akd-dbpr-q": (0.7852,),
}
