"""Leaving out of a kernel the branches that its arguments' types rule out, and all that only they call.

A named tuple's class may list, in `always_false`, members that are false in every instance. A function that is given
one, at any depth, is compiled as if each member of those names were the constant.
"""

from functools import cache
from typing import Any

from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.ir_utils import build_definitions
from numba.core.types.containers import BaseNamedTuple


@cache
def _always_false(kind: Any) -> frozenset[str]:
    kind = getattr(kind, "target", kind)  # of a reference
    if not isinstance(kind, BaseNamedTuple):
        return frozenset()
    return frozenset(getattr(kind.instance_class, "always_false", ())).union(*map(_always_false, kind))


@register_pass(mutates_CFG=False, analysis_only=False)
class FoldFalseMembers(FunctionPass):
    """numba's own pruning then removes the branches, before their types are worked out."""

    _name = "fold_false_members"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        names = frozenset[str]().union(*map(_always_false, state.args))
        for block in state.func_ir.blocks.values() if names else ():
            for statement in block.find_insts(ir.Assign):
                value = statement.value
                if isinstance(value, ir.Expr) and value.op == "getattr" and value.attr in names:
                    statement.value = ir.Const(False, value.loc)
        state.func_ir._definitions = build_definitions(state.func_ir.blocks)
        return bool(names)
