"""A linear layer whose large product is taken in whole numbers: twice the speed, in a quarter of
the memory.

Rounding RoBERTa's activations as they are ruins them, since a few channels are many times larger
than the rest. So each channel is first centred, and divided by a width that its weights take up
(Xiao et al., SmoothQuant, 2023). Each token then gets its own steps, and each output its own.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from bertsort_sql.ordering.model.heads.head_file import Floats
from bertsort_sql.ordering.model.heads.onnx_graph import RUNTIME, Graph

# Seven bits. A processor with AVX2 alone adds two products in 16 bits, which eight would overflow.
_LARGEST_WEIGHT = 63
_STEPS = 254  # of a byte, with one to spare for the shift below
_TINY = 1e-12  # so that no step is zero


def linear(
    graph: Graph, inputs: str, rows: Iterable[Floats], bias: Floats, rounding: Floats | None
) -> str:
    """`inputs` is [tokens, in]. `rows` is the weight, [out, in], in blocks that fit a processor's
    cache. With no `rounding`, all stays in floats."""
    if rounding is None:
        return graph("Gemm", inputs, np.concatenate([*rows]), bias, transB=1)
    centre, width = rounding
    blocks = zip(*(_rounded(block, centre, width) for block in rows), strict=True)
    whole_weight, weight_step, of_centre, of_ones = map(np.concatenate, blocks)

    across, zero = np.array([1]), np.zeros((), np.float32)
    even = graph("Mul", graph("Sub", inputs, centre), 1 / width)
    least = graph("ReduceMin", even, across)
    span = graph("Sub", graph("ReduceMax", even, across), least)
    step = graph("Div", graph("Add", span, zero + np.float32(_TINY)), zero + np.float32(_STEPS))
    # Most channels rest at their centre. If that fell between two steps, all would err alike.
    least = graph("Mul", graph("Floor", graph("Div", least, step)), step)
    raised = graph("Sub", even, least)
    whole = graph("QuantizeLinear", raised, graph("Squeeze", step, across), axis=0)

    turned = graph("Transpose", whole_weight)  # done once, and far faster than numpy does it
    product = graph(
        "MatMulIntegerToFloat", whole, turned, np.ones_like(zero), weight_step, domain=RUNTIME
    )
    of_least = graph("Gemm", least, of_ones[None], bias + of_centre)
    return graph("Add", graph("Mul", product, step), of_least)


def _rounded(weight: Floats, centre: Floats, width: Floats) -> tuple[NDArray, ...]:
    """Whole numbers, each row's step, and each row's product with the centre and with ones."""
    of_centre = np.einsum("oi,i->o", weight, centre)  # BLAS would split the sums by core
    weight = weight * width
    step = np.maximum(np.maximum(weight.max(1), -weight.min(1)), _TINY) / _LARGEST_WEIGHT
    weight /= step[:, None]
    np.rint(weight, out=weight)
    return weight.astype(np.int8), step, of_centre, np.einsum("oi->o", weight) * step
