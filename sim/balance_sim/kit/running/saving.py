"""The compiled forms of `reading/questions/saving.py`. Importing this module imports Numba."""

import ctypes
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import impl_ret_borrowed
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

from balance_sim.compiler.entries import checked_overload
from balance_sim.compiler.struct_lists import ConstantListType
from balance_sim.compiler.struct_types import StructType, present
from balance_sim.kit.reading.questions.saving import Kind, cannot_wait, tag_of
from balance_sim.kit.reading.questions.stack import MAX_WORDS, STACK

_WORD = ir.IntType(64)
# The entries of an empty list are undefined, until something is appended to it.
_SIMPLE = (types.Number, types.Boolean, types.NoneType, types.RangeType, StructType, types.Undefined)


def _require_savable(kind: Any) -> None:
    kind = present(kind)
    if isinstance(kind, types.BaseTuple | types.List):
        for part in kind if isinstance(kind, types.BaseTuple) else [kind.dtype]:
            _require_savable(part)
    elif not isinstance(kind, _SIMPLE):
        raise TypingError(cannot_wait(kind))


class _Words:
    """Writes the instructions that push and pop the words of a position's stack."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.context, self.builder = context, builder
        self.wholes = {
            kind: (builder.ptrtoint(address, _WORD), ctypes.sizeof(whole.struct))
            for kind, address, whole in zip(
                (Kind.IN_POSITION, Kind.IN_PACK), args, signature.args, strict=False
            )
        }
        position = signature.args[0].struct
        first, stack = getattr(position, STACK).offset, dict(position._fields_)[STACK]
        self._used, self._codes = (
            builder.bitcast(builder.gep(args[0], [_WORD(first + field.offset)]), _WORD.as_pointer())
            for field in (stack.used, stack.codes)
        )

    def require(self, test: Any) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(test)):
            self.context.call_conv.return_user_exc(self.builder, ValueError, ())

    def push(self, *words: Any) -> None:
        builder = self.builder
        used = builder.load(self._used)
        self.require(builder.icmp_signed("<=", used, _WORD(MAX_WORDS - len(words))))
        for place, word in enumerate(words):
            at = builder.gep(self._codes, [builder.add(used, _WORD(place))])
            builder.store(_WORD(int(word)) if isinstance(word, int) else word, at)
        builder.store(builder.add(used, _WORD(len(words))), self._used)

    def pop(self, *, keeps: bool = False) -> Any:
        last = self.builder.sub(self.builder.load(self._used), _WORD(1))
        if not keeps:
            self.builder.store(last, self._used)
        return self.builder.load(self.builder.gep(self._codes, [last]))

    def has(self, tag: Any, kind: Kind, cls: Any = None) -> Any:
        return self.builder.icmp_signed("==", tag, _WORD(tag_of(kind, cls)))

    def save(self, kind: Any, value: Any) -> None:
        context, builder = self.context, self.builder
        if isinstance(kind, types.Optional):
            optional = context.make_helper(builder, kind, value)
            with builder.if_else(cgutils.as_bool_bit(builder, optional.valid)) as (there, missing):
                with there:
                    self.save(kind.type, optional.data)
                with missing:
                    self.push(Kind.NOTHING)
        elif isinstance(kind, types.BaseTuple):
            for part, entry in zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True):
                self.save(part, entry)
            form = Kind.LIST if isinstance(kind, ConstantListType) else Kind.TUPLE
            self.push(len(kind), tag_of(form, getattr(kind, "instance_class", None)))
        elif isinstance(kind, types.List):
            entries = ListInstance(context, builder, kind, value)
            with cgutils.for_range(builder, entries.size) as loop:
                self.save(kind.dtype, entries.getitem(loop.index))
            self.push(entries.size, Kind.LIST)
        elif isinstance(kind, StructType):
            self._save_object(kind, value)
        elif isinstance(kind, types.RangeType):
            span = context.make_helper(builder, kind, value)
            self.push(span.start, span.stop, span.step, Kind.RANGE)
        elif isinstance(kind, types.Float):
            self.push(builder.bitcast(value, _WORD), Kind.REAL)
        elif isinstance(kind, types.NoneType):
            self.push(Kind.NOTHING)
        else:
            form = Kind.FLAG if isinstance(kind, types.Boolean) else Kind.WHOLE
            self.push(context.cast(builder, value, kind, types.int64), form)

    def _save_object(self, kind: StructType, value: Any) -> None:
        builder, places = self.builder, []
        for form, (first, size) in self.wholes.items():
            offset = builder.sub(builder.ptrtoint(value, _WORD), first)
            places.append(
                (builder.icmp_unsigned("<", offset, _WORD(size)), offset, _WORD(tag_of(form, kind.struct)))
            )
        (is_own, *own), (is_fixed, *fixed) = places
        self.require(builder.or_(is_own, is_fixed))
        self.push(*(builder.select(is_own, one, other) for one, other in zip(own, fixed, strict=True)))

    def restored(self, kind: Any) -> Any:
        context, builder = self.context, self.builder
        if isinstance(kind, types.Optional):
            return self._restored_optional(kind)
        tag = self.pop()
        if isinstance(kind, types.NoneType):
            return context.get_dummy_value()
        word = self.pop()
        if isinstance(kind, types.BaseTuple):
            return context.make_tuple(
                builder, kind, [self.restored(part) for part in reversed(list(kind))][::-1]
            )
        if isinstance(kind, types.List):
            entries = ListInstance.allocate(context, builder, kind, word)
            entries.size = word
            with cgutils.for_range(builder, word) as loop:
                place = builder.sub(builder.sub(word, _WORD(1)), loop.index)
                entries.inititem(place, self.restored(kind.dtype), incref=False)
            return entries.value
        if isinstance(kind, StructType):
            firsts = (first for first, _ in self.wholes.values())
            first = builder.select(self.has(tag, Kind.IN_POSITION, kind.struct), *firsts)
            return builder.inttoptr(builder.add(first, word), context.get_value_type(kind))
        if isinstance(kind, types.RangeType):
            span = context.make_helper(builder, kind)
            span.step, span.stop, span.start = word, self.pop(), self.pop()
            return span._getvalue()
        number = context.cast(builder, word, types.int64, kind)
        if isinstance(kind, types.Float):  # Plain Python may have saved a whole number in its place.
            return builder.select(self.has(tag, Kind.REAL), builder.bitcast(word, number.type), number)
        return number

    def _restored_optional(self, kind: Any) -> Any:
        context, builder = self.context, self.builder
        found = cgutils.alloca_once(builder, context.get_value_type(kind))
        with builder.if_else(self.has(self.pop(keeps=True), Kind.NOTHING)) as (missing, there):
            with missing:
                self.pop()
                builder.store(context.make_optional_none(builder, kind.type), found)
            with there:
                builder.store(
                    context.make_optional_value(builder, kind.type, self.restored(kind.type)), found
                )
        return builder.load(found)


@intrinsic
def _save(_: Any, game: Any, pack: Any, value: Any) -> Any:
    _require_savable(kind := types.unliteral(value))

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        _Words(context, builder, signature, args).save(kind, args[2])
        return context.get_dummy_value()

    return types.none(game, pack, kind), build


@intrinsic
def _restored(_: Any, game: Any, pack: Any, like: Any) -> Any:
    """Only the type of `like` matters. It is the variable itself, which has no value yet."""
    _require_savable(kind := types.unliteral(like))
    return kind(game, pack, kind), lambda *parts: _Words(*parts).restored(kind)


@intrinsic
def _present(_: Any, value: Any) -> Any:
    """A function returns None when it stops, which makes the type of its answer optional."""
    kind = present(value)
    return kind(kind), lambda context, builder, _, args: impl_ret_borrowed(context, builder, kind, args[0])


def _entry(items: Any, place: Any) -> Any:
    if isinstance(items, types.RangeType):
        return lambda items, place: items.start + place * items.step
    return lambda items, place: items[place]


def _is_move(option: Any) -> bool:
    return isinstance(option, types.BaseTuple)


HELPERS = {
    "save__": _save,
    "restored__": _restored,
    "present__": _present,
    "entry__": checked_overload(_entry),
    "first_of__": checked_overload(
        lambda option: (lambda option: option[0]) if _is_move(option) else lambda option: option
    ),
    "move_or__": checked_overload(
        lambda option, move: (lambda option, move: option) if _is_move(option) else lambda option, move: move
    ),
    "like_option__": checked_overload(
        lambda option, move: (lambda option, move: move) if _is_move(option) else lambda option, move: move[0]
    ),
}
