"""The arrays of PyTorch, CuPy, JAX and NumPy behind one interface.

No framework is imported here. One that has made an array is loaded already.
"""

import math
import struct
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

_JUNK = 85


@dataclass(frozen=True)
class Kind:
    """All that is needed to make an array like another."""

    framework: str
    type: str
    shape: tuple[int, ...]
    is_on_device: bool

    def holding(self, content: bytearray, shape: tuple[int, ...]) -> Any:
        if self.framework == "torch":
            torch = sys.modules["torch"]
            flat = torch.frombuffer(content or bytearray(16), dtype=getattr(torch, self.type))
            return (
                flat[: math.prod(shape)].reshape(shape).to("cuda" if self.is_on_device else "cpu")
            )
        array = sys.modules["numpy"].frombuffer(content, self.type).reshape(shape)
        module = {"jax": "jax.numpy"}.get(self.framework, self.framework)
        return sys.modules[module].asarray(array)


class Array:
    """As NumPy and CuPy have it. The other two differ in a few ways."""

    def __init__(self, own: Any, framework: str) -> None:
        self.own, self.framework = own, framework
        self.shape = tuple(map(int, own.shape))
        self.type = str(own.dtype).removeprefix("torch.")

    @property
    def is_on_device(self) -> bool:
        return self.framework == "cupy"

    @property
    def kind(self) -> Kind:
        return Kind(self.framework, self.type, self.shape, self.is_on_device)

    @property
    def item_bytes(self) -> int:
        return int(self.own.dtype.itemsize)

    @property
    def pointer(self) -> int:
        return int(self.own.data.ptr if self.is_on_device else self.own.ctypes.data)

    @property
    def strides(self) -> tuple[int, ...]:
        """In bytes."""
        return tuple(self.own.strides)

    @property
    def can_be_written(self) -> bool:
        return self.is_on_device or bool(self.own.flags.writeable)

    @cached_property
    def span(self) -> range:
        """The addresses from its lowest byte to its highest, with any gaps of a view."""
        if 0 in self.shape:
            return range(self.pointer, self.pointer)
        reaches = [(size - 1) * step for size, step in zip(self.shape, self.strides, strict=True)]
        low, high = (sum(pick(each, 0) for each in reaches) for pick in (min, max))
        return range(self.pointer + low, self.pointer + high + self.item_bytes)

    def overlaps(self, other: "Array") -> bool:
        return self.span.start < other.span.stop and other.span.start < self.span.stop

    def packed_as(self, type_name: str) -> "Array":
        """In row-major order with no gaps. It is a copy only if it must be."""
        if type_name == "bfloat16" != self.type and "torch" in sys.modules:
            return _Torch(sys.modules["torch"].as_tensor(self.own), "torch").packed_as(type_name)
        return Array(self.own.astype(type_name, order="C", copy=False), self.framework)

    def mirror_on_host(self) -> "Array":
        """New memory with the same layout."""
        numpy = sys.modules["numpy"]
        memory, offset = numpy.zeros(len(self.span), "uint8"), self.pointer - self.span.start
        return Array(
            numpy.ndarray(self.shape, self.own.dtype, memory, offset, self.strides), "numpy"
        )

    def spoil(self) -> None:
        if self.can_be_written:
            self.own.fill(math.nan if self.own.dtype.kind in "fc" else _JUNK)

    def spare(self) -> "Array | None":
        """Memory of the same size from the framework's allocator, if it gives any unwritten."""
        return Array(sys.modules[self.framework].empty_like(self.own), self.framework)


class _Torch(Array):
    def __init__(self, own: Any, framework: str) -> None:
        if own.layout != sys.modules["torch"].strided:
            raise TypeError("a sparse tensor cannot be checked; use its values and its indices")
        # Unlike `detach`, this does not tell autograd of what is written to it.
        super().__init__(own.data, framework)

    @property
    def is_on_device(self) -> bool:
        return bool(self.own.is_cuda)

    @property
    def item_bytes(self) -> int:
        return int(self.own.element_size())

    @property
    def pointer(self) -> int:
        return int(self.own.data_ptr())

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(step * self.item_bytes for step in self.own.stride())

    @property
    def can_be_written(self) -> bool:
        return True

    def packed_as(self, type_name: str) -> Array:
        plain = self.own.resolve_conj().resolve_neg()
        return _Torch(plain.to(getattr(sys.modules["torch"], type_name)).contiguous(), "torch")

    def mirror_on_host(self) -> Array:
        made = sys.modules["torch"].empty_strided(
            self.shape, self.own.stride(), dtype=self.own.dtype, device="cpu"
        )
        return _Torch(made, "torch")

    def spoil(self) -> None:
        with sys.modules["torch"].inference_mode(self.own.is_inference()):
            is_real = self.own.is_floating_point() or self.own.is_complex()
            self.own.fill_(math.nan if is_real else _JUNK)

    def spare(self) -> Array:
        return _Torch(sys.modules["torch"].empty_like(self.own), "torch")


class _Jax(Array):
    """Its arrays never change and are never left unwritten, but the check writes to the inputs."""

    @property
    def is_on_device(self) -> bool:
        return any(each.platform != "cpu" for each in self.own.devices())

    @property
    def pointer(self) -> int:
        return int(self.own.block_until_ready().unsafe_buffer_pointer())

    @property
    def strides(self) -> tuple[int, ...]:
        return tuple(math.prod(self.shape[i + 1 :]) * self.item_bytes for i in range(self.own.ndim))

    @property
    def can_be_written(self) -> bool:
        return True

    def packed_as(self, type_name: str) -> Array:
        if self.type == type_name:
            return self
        return Array(sys.modules["numpy"].asarray(self.own), "numpy").packed_as(type_name)

    def spoil(self) -> None:
        pass

    def spare(self) -> None:
        return None


_CLASSES = (
    ("torch", "Tensor", _Torch),
    ("numpy", "ndarray", Array),
    ("cupy", "ndarray", Array),
    ("jax", "Array", _Jax),
)


def as_array(value: Any) -> Array | None:
    for framework, name, wrapper in _CLASSES:
        if isinstance(value, getattr(sys.modules.get(framework), name, ())):
            return wrapper(value, framework)
    return None


def _number_as_array(value: Any) -> Array:
    import numpy

    # One from `.item()` is a double, but has only the precision of the tensor that it came from.
    is_single = type(value) is float and abs(value) < 1e38
    is_single = is_single and struct.unpack("f", struct.pack("f", value))[0] == value
    return Array(numpy.array(value, "float32" if is_single else None), "numpy")


def arrays_in(value: Any, with_numbers: bool = False) -> Iterator[tuple[str, Array]]:
    """Those of an array, a tuple, a list, a dictionary or a PyTorch module, each with its path."""
    if array := as_array(value):
        yield "", array
    elif hasattr(value, "named_parameters"):
        yield from arrays_in(dict([*value.named_parameters(), *value.named_buffers()]))
    elif isinstance(value, Mapping | tuple | list):
        for place, key in enumerate(value):
            name = key if isinstance(value, Mapping) and isinstance(key, str) else place
            inner = value[key] if isinstance(value, Mapping) else key
            yield from ((f"[{name!r}]{path}", a) for path, a in arrays_in(inner, with_numbers))
    elif with_numbers and isinstance(
        value, (int, float, complex, getattr(sys.modules.get("numpy"), "generic", int))
    ):
        yield "", _number_as_array(value)
