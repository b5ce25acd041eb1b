"""Numba types for `ctypes` structures and arrays, which act compiled as they do in plain Python.

Each is a pointer, and every index is checked. A structure with the fields `length` and `cells` is a list.
Piles of all sizes have the type of the largest, and the field `spared` says how much shorter their cells are.
The attributes that end in two underscores are those of `kit.reading.views.View`.
"""

import ctypes
import operator
from collections.abc import Callable
from functools import cache, reduce
from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import RefType, impl_ret_borrowed, iternext_impl
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
)

from balance_sim.core.errors import suggestion

_BYTE, _I64 = ir.IntType(8), ir.IntType(64)
_STORED = {
    ctypes.c_int64: types.int64,
    ctypes.c_uint64: types.uint64,
    ctypes.c_uint8: types.uint8,
    ctypes.c_int16: types.int16,
    ctypes.c_int32: types.int32,
    ctypes.c_uint16: types.uint16,
    ctypes.c_double: types.float64,
    ctypes.c_bool: types.uint8,
}
_WHOLE_FIELD = "__"  # As `views.WHOLE_FIELD`.
_numbers = count()


class StructType(types.Type):  # type: ignore[misc]
    mutable = True

    def __init__(self, struct: Any) -> None:
        self.struct, self.fields = struct, dict(getattr(struct, "_fields_", ()))
        super().__init__(f"{struct.__name__}_{next(_numbers):08x}")

    @property
    def is_fixed(self) -> bool:
        """Whether the structure refuses every write."""
        return getattr(self.struct, "is_fixed__", False)

    def takes(self, other: Any) -> bool:
        """Return whether a value of type `other` may be assigned to this type, as a Hand may to a Pile."""
        layouts = [getattr(getattr(kind, "struct", None), "layout__", None) for kind in (self, other)]
        return bool(layouts[0] and layouts[0] == layouts[1])

    def can_convert_to(self, _: Any, other: Any) -> Any:
        """The conversion is marked unsafe, so that Numba uses it to assign, and never to unify two types."""
        return Conversion.unsafe if self.takes(other) else None


class ListType(StructType, types.IterableType):  # type: ignore[misc]
    @property
    def cells(self) -> Any:
        return self.fields.get("cells", self.struct)

    @property
    def item(self) -> Any:
        return type_of(self.cells._type_)

    @property
    def iterator_type(self) -> Any:
        return ListIterator(self)


class ListIterator(types.SimpleIteratorType):  # type: ignore[misc]
    def __init__(self, over: ListType) -> None:
        self.over = over
        super().__init__(f"iterator over {over}", over.item)


@cache
def type_of(struct: Any) -> Any:
    """Return the Numba type of a ctypes type. A narrow integer is read as int64, so that sums do not wrap."""
    if struct in _STORED:
        stored = _STORED[struct]
        return types.int64 if isinstance(stored, types.Integer) and stored != types.uint64 else stored
    if getattr(struct, "store__", None):
        return types.int64
    if getattr(struct, "largest__", None):
        return type_of(struct.largest__)
    return ListType(struct) if hasattr(struct, "__len__") else StructType(struct)


@cache
def _whole_type(struct: Any) -> Any:
    """Return the type of a field as an object, even if it is read as a number."""
    return StructType(struct) if getattr(struct, "store__", None) else type_of(struct)


def present(kind: Any) -> Any:
    """Return the type inside an optional type, or else the type itself."""
    return kind.type if isinstance(kind, types.Optional) else kind


class _PointerModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _BYTE.as_pointer())


for _type in (StructType, ListType):
    register_model(_type)(_PointerModel)
lower_cast(StructType, StructType)(lambda context, builder, given, wanted, value: value)


@register_model(ListIterator)
class _IteratorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("over", kind.over), ("index", types.EphemeralPointer(types.intp))])


def _raise_if(context: Any, builder: Any, test: Any, error: type) -> None:
    with cgutils.if_unlikely(builder, test):
        context.call_conv.return_user_exc(builder, error, ())


def _at(context: Any, builder: Any, base: Any, offset: Any) -> Any:
    # A variable that was never assigned holds a null pointer.
    _raise_if(context, builder, cgutils.is_null(builder, base), UnboundLocalError)
    return builder.gep(base, [offset], inbounds=True)


def _call(context: Any, builder: Any, kernel: Any, kinds: tuple[Any, ...], values: list[Any]) -> None:
    function = context.typing_context.resolve_value_type(kernel)
    signature = function.get_call_type(context.typing_context, kinds, {})
    context.get_function(function, signature)(builder, values)


def _read(context: Any, builder: Any, struct: Any, at: Any) -> Any:
    if getattr(struct, "store__", None):
        return _read(context, builder, ctypes.c_int64, _at(context, builder, at, _I64(struct.value.offset)))
    if struct not in _STORED:
        return at
    stored = _STORED[struct]
    value = context.unpack_value(
        builder, stored, builder.bitcast(at, context.get_data_type(stored).as_pointer())
    )
    return context.cast(builder, value, stored, type_of(struct))


def _write(context: Any, builder: Any, struct: Any, at: Any, value: Any) -> None:
    if getattr(struct, "store__", None):
        _call(context, builder, struct.store__, (_whole_type(struct), types.int64), [at, value])
        return
    if struct not in _STORED:
        if struct.assign__:
            kinds, source = (type_of(struct),) * 2, _at(context, builder, value, _I64(0))
            _call(context, builder, struct.assign__, kinds, [at, source])
        for start, end in struct.spans__:
            to, source = (_at(context, builder, base, _I64(start)) for base in (at, value))
            cgutils.raw_memmove(builder, to, source, _I64(end - start), 1)
        return
    stored = _STORED[struct]
    pointer = builder.bitcast(at, context.get_data_type(stored).as_pointer())
    context.pack_value(builder, stored, context.cast(builder, value, type_of(struct), stored), pointer)


def _require_allowed(context: Any, builder: Any, kind: StructType, name: str, value: Any) -> None:
    if allowed := getattr(kind.struct, "allowed__", {}).get(name):
        least, count = allowed.values[0], len(allowed.values)
        if allowed.values[-1] - least + 1 == count:
            tests = [builder.icmp_unsigned("<", builder.sub(value, _I64(least)), _I64(count))]
        else:
            tests = [builder.icmp_signed("==", value, _I64(member)) for member in allowed.values]
        _raise_if(context, builder, builder.not_(reduce(builder.or_, tests)), ValueError)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> Any:
        if name not in kind.fields and name.removesuffix(_WHOLE_FIELD) in kind.fields:
            return _whole_type(kind.fields[name.removesuffix(_WHOLE_FIELD)])
        if name not in kind.fields:
            raise TypingError(
                f"{kind} has no field '{name}' in compiled code. {suggestion(name, kind.fields)}"
            )
        return type_of(kind.fields[name])


def _field_at(context: Any, builder: Any, kind: StructType, base: Any, name: str) -> Any:
    offset = _I64(getattr(kind.struct, name).offset)
    if (
        "spared" in kind.fields
        and hasattr(kind.struct, "largest__")
        and offset.constant > kind.struct.cells.offset
    ):
        offset = builder.sub(offset, _get_field(context, builder, kind, base, "spared"))
    return _at(context, builder, base, offset)


@lower_getattr_generic(StructType)
def _get_field(context: Any, builder: Any, kind: StructType, base: Any, name: str) -> Any:
    if name not in kind.fields:
        return _field_at(context, builder, kind, base, name.removesuffix(_WHOLE_FIELD))
    return _read(context, builder, kind.fields[name], _field_at(context, builder, kind, base, name))


@lower_setattr_generic(StructType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    kind = signature.args[0]
    _require_allowed(context, builder, kind, name, args[1])
    _write(context, builder, kind.fields[name], _field_at(context, builder, kind, args[0], name), args[1])


def _length(context: Any, builder: Any, kind: ListType, base: Any) -> Any:
    if not kind.fields or getattr(kind.struct, "is_full__", False):
        return _I64(kind.cells._length_)
    return _get_field(context, builder, kind, base, "length")


def _cell(context: Any, builder: Any, kind: ListType, base: Any, place: Any) -> Any:
    first = _I64(kind.struct.cells.offset if kind.fields else 0)
    return _at(
        context, builder, base, builder.add(first, builder.mul(place, _I64(ctypes.sizeof(kind.cells._type_))))
    )


def _checked_cell(context: Any, builder: Any, kind: ListType, base: Any, index: Any) -> Any:
    return _cell(context, builder, kind, base, _checked_place(context, builder, kind, base, index))


def _checked_place(context: Any, builder: Any, kind: ListType, base: Any, index: Any) -> Any:
    length = _length(context, builder, kind, base)
    place = cgutils.alloca_once_value(builder, index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        wrapped = builder.add(index, length) if getattr(kind.struct, "counts_back__", True) else length
        is_outside = builder.or_(
            builder.icmp_signed(">=", index, _I64(0)), builder.icmp_unsigned(">=", wrapped, length)
        )
        _raise_if(context, builder, is_outside, IndexError)
        builder.store(wrapped, place)
    return builder.load(place)


def _signature_for(function: Any, signature: Callable[..., Any], arguments: int) -> None:
    """Register the type signature of a function whose first argument is a list."""

    @infer_global(function)
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, _: Any) -> Any:
            return signature(*args) if len(args) == arguments and isinstance(args[0], ListType) else None


def _index_type(index: Any) -> Any:
    if not isinstance(present(index), types.Integer | types.Boolean):
        raise TypingError(
            "an index must be one whole number. Write grid[a][b], or list(pile)[1:], and divide with //"
        )
    return types.int64


_signature_for(len, lambda kind: types.int64(kind), 1)
_signature_for(operator.getitem, lambda kind, index: kind.item(kind, _index_type(index)), 2)
_signature_for(operator.setitem, lambda kind, index, _: types.none(kind, _index_type(index), kind.item), 3)


@lower_builtin(len, ListType)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _length(context, builder, signature.args[0], args[0])


@lower_builtin(operator.getitem, ListType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = signature.args[0]
    return _read(context, builder, kind.cells._type_, _checked_cell(context, builder, kind, *args))


@lower_builtin(operator.setitem, ListType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    kind, (base, index, value) = signature.args[0], args
    _require_allowed(context, builder, kind, "cells", value)
    if replace := getattr(kind.struct, "replace__", None):
        place = _checked_place(context, builder, kind, base, index)
        _call(context, builder, replace, (kind, types.int64, types.int64), [base, place, value])
        return
    _write(context, builder, kind.cells._type_, _checked_cell(context, builder, kind, base, index), value)


@lower_builtin("getiter", ListType)
def _begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.over, iterator.index = args[0], cgutils.alloca_once_value(builder, _I64(0))
    return iterator._getvalue()


@lower_builtin("iternext", ListIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    iterator, kind = context.make_helper(builder, signature.args[0], args[0]), signature.args[0].over
    index = builder.load(iterator.index)
    has_more = builder.icmp_signed("<", index, _length(context, builder, kind, iterator.over))
    result.set_valid(has_more)
    with builder.if_then(has_more):
        cell = _cell(context, builder, kind, iterator.over, index)
        result.yield_(_read(context, builder, kind.cells._type_, cell))
        builder.store(builder.add(index, _I64(1)), iterator.index)


@intrinsic
def address_of(_: Any, thing: Any) -> Any:
    return types.int64(present(thing)), lambda context, builder, _, args: builder.ptrtoint(args[0], _I64)


def _room_for(struct: Any, builder: Any) -> Any:
    with builder.goto_entry_block():
        words = builder.alloca(ir.ArrayType(_I64, -(-ctypes.sizeof(struct) // ctypes.sizeof(ctypes.c_int64))))
    return builder.bitcast(words, _BYTE.as_pointer())


@intrinsic
def copied(_: Any, value: Any, owner: Any = None) -> Any:
    """The compiled form of `views.copied`. The copy must not outlive its function."""
    is_copied = all(
        isinstance(present(kind), StructType) for kind in (value, value if owner is None else owner)
    )
    kind = present(value) if is_copied else value

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if not is_copied:
            return impl_ret_borrowed(context, builder, kind, args[0])
        room, source = _room_for(kind.struct, builder), _at(context, builder, args[0], _I64(0))
        size = _I64(ctypes.sizeof(kind.struct))
        if hasattr(kind.struct, "largest__"):  # A deck has its cells twice, since its discards are in it.
            spared = _get_field(context, builder, kind, source, "spared")
            size = builder.sub(size, builder.mul(spared, _I64(1 + ("discards" in kind.fields))))
        cgutils.raw_memcpy(builder, room, source, size, 1)
        return room

    return kind(kind, types.Omitted(None) if owner is None else owner), build


@intrinsic
def same_bytes(_: Any, one: Any, other: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [_BYTE.as_pointer(), _BYTE.as_pointer(), _I64])
        memcmp = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
        return cgutils.is_null(builder, builder.call(memcmp, [*args, _I64(ctypes.sizeof(one.struct))]))

    return types.boolean(one, other), build


@cache
def struct_at(struct: Any) -> Any:
    """The compiled form of `struct.from_address`."""

    def typer(_: Any, address: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            builder.assume(builder.icmp_signed("!=", args[0], _I64(0)))
            return builder.inttoptr(args[0], _BYTE.as_pointer())

        return type_of(struct)(types.int64), build

    return intrinsic(typer)


@cache
def on_stack(struct: Any) -> Any:
    """Return a compiled function that reserves stack space for a structure.

    The space is not cleared, and must not outlive the function that reserves it.
    """

    def typer(_: Any) -> Any:
        return type_of(struct)(), lambda context, builder, signature, args: _room_for(struct, builder)

    return intrinsic(typer)
