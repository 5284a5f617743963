"""The peer's domains, as options of `opconform run`."""

from dataclasses import dataclass

OPS = ("pad", "arange", "add", "exp", "reduce_sum", "matmul", "uniform")
SIZES = ("small", "medium", "large")

# The peer has one route to each kernel, and its inputs are plain arrays. Each condition is given
# with the ops that have such a choice.
ROUTES = {
    "onnxruntime": {
        "opset=21": OPS,
        "dimensions=dynamic": ("pad", "arange", "add", "exp", "reduce_sum", "matmul"),
        "parameters=input": ("pad", "arange", "add", "reduce_sum", "matmul"),
        "omitted=left_off": ("pad", "reduce_sum"),
    },
    "torch": {"layout=contiguous": OPS, "in_place=0": OPS, "operand=tensor": ("add",)},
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
    dtypes: str
    where: list[str]


def conditions(op: str, size: str) -> str:
    if op == "arange":
        return f"elements={LENGTHS[size]} start=-400..400 delta=-8..8 stash_type=omitted"
    if op == "uniform":
        shape = "shape=1000x784" if size == "medium" else TENSORS[size]
        # ONNX makes the seed an attribute, so the peer draws on from one stream too.
        return f"{shape} low=-5 high=10 seed=omitted"
    tensor = TENSORS[size]
    own = {
        "pad": f"{PADDED[size]} pads=0..4 axes=omitted overhang=..0",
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
    return Domain(dtypes, conditions(op, size).split() + route)
