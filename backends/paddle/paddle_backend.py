"""The `paddle` backend."""

import opconform_paddle.backend
import opconform_paddle.ops

opconform_paddle.backend.declare(opconform_paddle.ops.NETWORKS)
