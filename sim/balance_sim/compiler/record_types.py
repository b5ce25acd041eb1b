"""Numba types for our records, in which a record and a fixed array are each just a pointer.

Numba's own nested arrays build a whole array structure at every access and wrap negative indexes, which about
doubles the time to compile. Here an index is never negative, and NUMBA_BOUNDSCHECK=1 proves it.
"""

import hashlib
import operator
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.boxing import unbox_record
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.pythonapi import unbox
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, lower_setattr_generic, register_model, type_callable

from balance_sim.core.errors import suggestion
from balance_sim.core.kernel import RuleError, ask, call_address, call_rule
from balance_sim.core.records import address_of, clear_record, copy_record, copy_start, dtype_of, same_record


class RecordType(types.Record):  # type: ignore[misc]
    name: str

    def __init__(self, fields: list[Any], size: int, label: str) -> None:
        super().__init__(fields, size, aligned=True)
        # Numba prints and hashes type names all the time, and its own spell out every nested field.
        self.name = f"{label}_{hashlib.sha256(self.name.encode()).hexdigest()[:8]}"

    def __repr__(self) -> str:
        return self.name

    def typeof(self, key: str) -> Any:
        """A field's type. Numba's own KeyError would not say where a misspelt field is."""
        if key not in self.fields:
            raise TypingError(f"There is no field '{key}' here. {suggestion(key, self.fields)}")
        return super().typeof(key)

    @property
    def dtype(self) -> np.dtype[Any]:
        """A dtype of the record's size, which is all that Numba wants. It could not spell out our arrays."""
        return np.dtype((np.void, self.size))

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.name, ()

    def can_convert_to(self, typingctx: Any, other: Any) -> None:
        """No record stands in for another."""


class ReadOnlyRecordType(RecordType):
    """A record as a user's strategy gets it: assigning to a field raises."""


class FixedArrayType(types.Type):  # type: ignore[misc]
    """An array field.

    It is not a Numba Record, which would read a constant index as the number of a field.
    """

    mutable = True
    members = ()  # Numba's record model, which this type shares, asks for this attribute.

    def __init__(self, item: Any, length: int, size: int, read_only: bool) -> None:
        self.item, self.length, self.size, self.read_only = item, length, size, read_only
        super().__init__(_type_name(f"Array{length}_of_{item}", read_only))


def _type_name(name: str, read_only: bool) -> str:
    return f"ReadOnly{name}" if read_only else name


_POINTERS = (RecordType, FixedArrayType)
for _type in (*_POINTERS, ReadOnlyRecordType):
    register_model(_type)(models.RecordModel)
    unbox(_type)(unbox_record)


@cache
def record_type(record: type, read_only: bool = False) -> Any:
    return _numba_type(dtype_of(record), read_only)


def _numba_type(dtype: np.dtype[Any], read_only: bool) -> Any:
    if dtype.subdtype:
        return FixedArrayType(_numba_type(dtype.base, read_only), dtype.shape[0], dtype.itemsize, read_only)
    if not dtype.fields:
        return numba.from_dtype(dtype)
    fields = [
        (name, {"type": _numba_type(at[0], read_only), "offset": at[1]}) for name, at in dtype.fields.items()
    ]
    label = _type_name((dtype.metadata or {"name": "Record"})["name"], read_only)
    return (ReadOnlyRecordType if read_only else RecordType)(fields, dtype.itemsize, label)


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.IntEnumMember)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        array, index = args
        if isinstance(array, FixedArrayType) and _is_index(index):
            return array.item(array, types.intp)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _: Any) -> Any:
        array, index, _ = args
        if isinstance(array, FixedArrayType) and _is_index(index) and not isinstance(array.item, _POINTERS):
            return types.none(array, types.intp, array.item)
        return None


def _item_pointer(context: Any, builder: Any, array: FixedArrayType, args: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, args[1], context.get_constant(types.intp, array.length))
    items = builder.bitcast(args[0], context.get_data_type(array.item).as_pointer())
    return builder.gep(items, [args[1]], inbounds=True)


def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0]
    return context.unpack_value(builder, array.item, _item_pointer(context, builder, array, args))


def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    array = signature.args[0]
    if array.read_only:
        _refuse_write(context, builder)
    context.pack_value(builder, array.item, args[2], _item_pointer(context, builder, array, args))


def _refuse_write(context: Any, builder: Any, *_: Any) -> None:
    with builder.if_then(cgutils.true_bit):
        context.call_conv.return_user_exc(builder, ValueError, ("the position is read-only",))


def _call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    kind = ir.FunctionType(args[0].type, [arg.type for arg in args[1:]])
    return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])


def _ask(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Call a strategy by address. Numba's first-class functions cost 0.5 ms at each call from Python."""
    convention, kinds = context.call_conv, signature.args[1:]
    function = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
    status, answer = convention.call_function(builder, function, types.int64, kinds, args[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return answer


def _call_rule(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    convention, kinds = context.call_conv, [types.int64] * (len(args) - 1)
    function = builder.inttoptr(args[0], convention.get_function_type(types.float64, kinds).as_pointer())
    numbers = [*(builder.ptrtoint(arg, args[0].type) for arg in args[1:4]), *args[4:]]
    status, answer = convention.call_function(builder, function, types.float64, kinds, numbers)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_user_exc(builder, RuleError, ())
    return answer


def register_reader(read: Any, record: type) -> None:
    """Compile a function that `reader_of` made."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        at = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]], inbounds=True)
        return builder.bitcast(at, context.get_value_type(signature.return_type))

    type_callable(read)(lambda _: lambda within, offset: record_type(record)(within, types.int64))
    lower_builtin(read, types.Any, types.int64)(build)


def register_pointer(read: Any, record: type) -> None:
    """Compile a function that `pointer_to` made."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    type_callable(read)(lambda _: lambda address: record_type(record)(types.int64))
    lower_builtin(read, types.int64)(build)


def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return context.get_constant(types.intp, signature.args[0].length)


# Numba's own record assignment moves one byte at a time: 1 µs for a player, against 40 ns for memcpy.
def _copy(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, args[0], args[1], context.get_constant(types.intp, signature.args[0].size), 1)


def _same(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    size, status = context.get_constant(types.intp, signature.args[0].size), ir.IntType(32)
    kind = ir.FunctionType(status, [cgutils.voidptr_t, cgutils.voidptr_t, size.type])
    compare = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
    pointers = [builder.bitcast(arg, cgutils.voidptr_t) for arg in args]
    return builder.icmp_signed("==", builder.call(compare, [*pointers, size]), status(0))


def _copy_start(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.raw_memcpy(builder, *(builder.bitcast(arg, cgutils.voidptr_t) for arg in args[:2]), args[2], 1)


def _clear(context: Any, builder: Any, signature: Any, args: Any) -> None:
    cgutils.memset(builder, args[0], context.get_constant(types.intp, signature.args[0].size), 0)


type_callable(len)(lambda _: lambda array: types.intp if isinstance(array, FixedArrayType) else None)
type_callable(copy_record)(lambda _: lambda target, source: types.none if target == source else None)
type_callable(same_record)(lambda _: lambda one, other: types.boolean if one == other else None)
lower_builtin(same_record, RecordType, RecordType)(_same)
type_callable(clear_record)(lambda _: lambda target: types.none)
lower_builtin(operator.getitem, FixedArrayType, types.intp)(_get_item)
lower_builtin(operator.setitem, FixedArrayType, types.intp, types.Any)(_set_item)
type_callable(call_address)(lambda _: lambda address, game, pack, choices, count: types.int64)
lower_builtin(call_address, types.int64, RecordType, RecordType, FixedArrayType, types.int64)(_call)
type_callable(ask)(lambda _: lambda strategy, game, pack, moves, agent, workspace: types.int64)
lower_builtin(ask, types.int64, *[RecordType] * 5)(_ask)
type_callable(call_rule)(
    lambda _: (
        lambda address, game, pack, other, rule, argument: types.float64(
            types.int64, game, pack, other, types.int64, types.int64
        )
    )
)
lower_builtin(call_rule, types.int64, *[RecordType] * 3, types.int64, types.int64)(_call_rule)
type_callable(copy_start)(lambda _: lambda target, source, size: types.none(target, source, types.int64))
lower_builtin(copy_start, RecordType, RecordType, types.int64)(_copy_start)
type_callable(address_of)(lambda _: lambda record: types.int64)
lower_builtin(address_of, types.Any)(
    lambda context, builder, _, args: builder.ptrtoint(args[0], ir.IntType(64))
)
lower_setattr_generic(ReadOnlyRecordType)(_refuse_write)
lower_builtin(len, FixedArrayType)(_length)
for _type in _POINTERS:
    lower_builtin(copy_record, _type, _type)(_copy)
    lower_builtin(clear_record, _type)(_clear)
