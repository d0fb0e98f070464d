"""Single instructions that numba does not offer. Only kernels can call them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.extending import intrinsic


def _float_instruction(name: str) -> Callable[[Any, Any], Any]:
    def typed(context: Any, a: Any, b: Any) -> Any:
        kind = context.unify_pairs(a, b)

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            number = values[0].type
            function = builder.module.declare_intrinsic(name, [number], ir.FunctionType(number, [number, number]))
            return builder.call(function, values, fastmath=("nnan",))

        return kind(kind, kind), emit

    return intrinsic(typed)


# Of two floats, neither of which is NaN. `min` and `max` compare and then choose, and often branch to do so.
lesser, greater = _float_instruction("llvm.minnum"), _float_instruction("llvm.maxnum")


@intrinsic
def plus_square(context: Any, total: Any, term: Any) -> Any:
    """`total + term²`, in one step on machines that can."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        number = values[0].type
        function = builder.module.declare_intrinsic("llvm.fmuladd", [number], ir.FunctionType(number, [number] * 3))
        return builder.call(function, [values[1], values[1], values[0]])

    return total(total, total), emit
