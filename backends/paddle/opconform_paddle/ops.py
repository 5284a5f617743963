"""Every op that Paddle has."""

from . import (
    activations,
    creation,
    elementwise,
    indexing,
    losses,
    movement,
    normalization,
    padding,
    products,
    reductions,
    resizing,
    sampling,
    windows,
)

NETWORKS = (
    *activations.NETWORKS,
    *creation.NETWORKS,
    *elementwise.NETWORKS,
    *indexing.NETWORKS,
    *losses.NETWORKS,
    *movement.NETWORKS,
    *normalization.NETWORKS,
    *padding.NETWORKS,
    *products.NETWORKS,
    *reductions.NETWORKS,
    *resizing.NETWORKS,
    *sampling.NETWORKS,
    *windows.NETWORKS,
)
