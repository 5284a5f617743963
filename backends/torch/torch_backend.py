"""The `torch` backend. Importing a module of ops declares them."""

import opconform_torch.activations
import opconform_torch.attention
import opconform_torch.conversion
import opconform_torch.convolutions
import opconform_torch.creation
import opconform_torch.elementwise
import opconform_torch.indexing
import opconform_torch.movement
import opconform_torch.normalization
import opconform_torch.padding
import opconform_torch.pointwise
import opconform_torch.pools
import opconform_torch.products
import opconform_torch.quantized_products
import opconform_torch.reductions
import opconform_torch.resizing
import opconform_torch.sampling
import opconform_torch.shapes  # noqa: F401
