"""A backend: the two networks in Paddle, eager and static."""

from networks import ASSIGN_ADD, PAD3D_RESHAPE
from opconform_paddle.backend import declare

declare([ASSIGN_ADD, PAD3D_RESHAPE])
