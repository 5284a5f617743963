"""Every op that Paddle has."""

from . import arithmetic, creation, padding, sampling

NETWORKS = (*creation.NETWORKS, *padding.NETWORKS, *arithmetic.NETWORKS, *sampling.NETWORKS)
