"""The peer's domains, as options of `opconform run`."""

from dataclasses import dataclass

OPS = ("pad", "arange", "add", "exp", "reduce_sum", "matmul", "uniform")
SIZES = ("small", "medium", "large")

# The peer has one route to each kernel, and its inputs are plain arrays. Each condition is given
# with the ops that have such a choice.
ROUTES = {
    "onnxruntime": {
        "opset=21": OPS,
        "dimensions=dynamic": OPS,
        "parameters=input": ("pad", "arange", "add", "reduce_sum", "matmul"),
        "omitted=left_off": ("pad", "reduce_sum"),
        # ONNX makes the seed an attribute, so the peer draws on from one stream.
        "seed=omitted": ("uniform",),
        "converts=0": ("uniform",),
        "values=0": ("uniform",),
    },
    "torch": {
        "layout=contiguous": OPS,
        "in_place=0": OPS,
        "operand=tensor": ("add",),
        "seed=given": ("uniform",),
    },
}
TENSORS = {
    "small": "rank=0..5 elements=1..256",
    "medium": "rank=0..5 extent=4..8",
    "large": "rank=4 extent=30..34",
}
PADDED = {
    "small": "rank=3..5 elements=1..256",
    "medium": "rank=4..5 extent=10..20",
    "large": TENSORS["large"],
}
LENGTHS = {"small": "0..256", "medium": "0..201", "large": "1000000..1048576"}
MATRIX_EXTENTS = {"small": "1..11", "medium": "4..8", "large": "256"}


@dataclass(frozen=True)
class Domain:
    op: str
    dtypes: str
    where: list[str]


def conditions(op: str, size: str) -> str:
    if op == "arange":
        return f"elements={LENGTHS[size]} start=-100..100 delta=-2..2 rounds=0"
    if op == "uniform":
        shape = "shape=1000x784" if size == "medium" else TENSORS[size]
        return f"{shape} low=-5 high=10"
    tensor = TENSORS[size]
    own = {
        "pad": f"{PADDED[size]} pads=0..4 axes=omitted overhang=..0 first_padded=2..",
        "add": f"{tensor} broadcast=0",
        "exp": tensor,
        "reduce_sum": f"{tensor.replace('rank=0', 'rank=1')} reduced_axes=1 keepdims=0",
        "matmul": f"rank=2 extent={MATRIX_EXTENTS[size]}",
    }
    return f"{own[op]} values=-8..8"


def domain(backend: str, op: str, size: str) -> Domain:
    dtypes = "float32"
    if size == "medium" and op in ("add", "arange"):
        dtypes += ",float64,int32,int64" + (",float16" if op == "add" else "")
    route = [condition for condition, ops in ROUTES[backend].items() if op in ops]
    # The peer, too, gives ONNX Runtime the shape as an input, so that one session serves.
    name = "uniform_like" if (backend, op) == ("onnxruntime", "uniform") else op
    return Domain(name, dtypes, conditions(op, size).split() + route)
