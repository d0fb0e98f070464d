"""Single instructions that numba does not offer. Only kernels can call them; run as Python, they get `IN_PYTHON`."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

Narrow: TypeAlias = Any  # a 32-bit number, which a type checker takes for neither a float nor an int


def _instruction(name: str, typing: Any, *kinds: Any, flags: tuple[str, ...] = ()) -> Any:
    """The signature and the code of one of LLVM's functions of floats, all as wide as the widest."""
    kind = typing.unify_types(*kinds)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number = values[0].type
        function = builder.module.declare_intrinsic(name, [number], ir.FunctionType(number, [number] * len(values)))
        return builder.call(function, values, fastmath=flags)

    return kind(*[kind] * len(kinds)), emit


@intrinsic
def lesser(typing: Any, a: Any, b: Any) -> Any:
    """Of two floats, neither of which is NaN. `min` compares and then chooses, and may branch to do so."""
    return _instruction("llvm.minnum", typing, a, b, flags=("nnan",))


@intrinsic
def greater(typing: Any, a: Any, b: Any) -> Any:
    return _instruction("llvm.maxnum", typing, a, b, flags=("nnan",))


@intrinsic
def fused(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """`a × b + c`, in one step on machines that can."""
    return _instruction("llvm.fmuladd", typing, a, b, c)


IN_PYTHON = {
    lesser: np.minimum,
    greater: np.maximum,
    fused: lambda a, b, c: np.result_type(a, b, c).type(float(a) * float(b) + float(c)),
    trailing_zeros: lambda bits: int(np.bitwise_count(~bits & (bits - 1))),
}
