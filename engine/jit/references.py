"""Named tuples that kernels pass around by reference.

numba passes a tuple member by member, and an array as seven numbers or more, so a problem and its tree are hundreds
of arguments to every function. That is slow to call, and slower still to compile.
"""

import zlib
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

Tables = TypeVar("Tables", bound=type)


def by_reference(named_tuple: Tables) -> Tables:
    """Kernels can then read its members by name and pass it on, but not make, unpack or return one."""
    by_value = typeof_impl.dispatch(tuple)
    typeof_impl.register(named_tuple, lambda value, context: _Reference(by_value(value, context)))
    return named_tuple


class _Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        # The name goes into every symbol, so it is short.
        super().__init__(f"{target.instance_class.__name__}{zlib.crc32(target.name.encode()):x}")

    @property
    def key(self) -> Any:
        return self.target


register_model(_Reference)(models.OpaqueModel)


@unbox(_Reference)
def _from_python(reference: _Reference, value: Any, call: Any) -> Any:
    """The members stay on the stack for as long as the call from Python lasts."""
    members = call.unbox(reference.target, value)
    address = call.builder.bitcast(cgutils.alloca_once_value(call.builder, members.value), cgutils.voidptr_t)
    # An empty instruction, which keeps the loads that take the members for constant from passing their stores.
    address = call.builder.asm(ir.FunctionType(address.type, [address.type]), "", "=r,0,~{memory}", [address], True)

    def release() -> None:
        if members.cleanup:
            members.cleanup()
        if call.context.enable_nrt:  # as in a test that calls a part of a kernel
            call.context.nrt.decref(call.builder, reference.target, members.value)

    return NativeValue(address, members.is_error, release)


@infer_getattr
class _Members(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(_Reference)
def _member(context: Any, builder: Any, reference: _Reference, address: Any, name: str) -> Any:
    members = builder.bitcast(address, context.get_value_type(reference.target).as_pointer())
    index = reference.target.fields.index(name)
    value = _constant_at(builder, cgutils.gep_inbounds(builder, members, 0, index))
    return impl_ret_borrowed(context, builder, reference.target[index], value)


def _constant_at(builder: Any, address: Any) -> Any:
    """Load a value number by number, each marked as never changing, so that loops need not load it again."""
    kind = address.type.pointee
    if not isinstance(kind, ir.Aggregate):
        value = builder.load(address)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value
    value = kind(ir.Undefined)
    for index in range(len(kind.elements)):
        part = _constant_at(builder, cgutils.gep_inbounds(builder, address, 0, index))
        value = builder.insert_value(value, part, index)
    return value
