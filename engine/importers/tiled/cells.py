"""The tile numbers of a layer, from any of Tiled's encodings."""

import base64
import sys
import zlib
from typing import Any

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.errors import InputError
from stealthlab.engine.importers.tiled.records import Chunk, Layer

GID = np.dtype("<u4")
ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def gids_of(chunk: Chunk, layer: Layer) -> Array:
    """(height, width) tile numbers, with their flip bits."""
    wanted = chunk.width * chunk.height
    if isinstance(chunk.data, list):
        gids = _numbers(chunk.data)
    elif not isinstance(chunk.data, str):
        raise InputError("has no tile data")
    elif layer.encoding == "csv":
        gids = _numbers(chunk.data.rstrip(",").split(",") if chunk.data else [])
    elif layer.encoding == "base64":
        content = _unpacked(chunk.data, layer.compression, wanted * GID.itemsize)
        gids = np.frombuffer(content, GID, len(content) // GID.itemsize)
    else:
        raise InputError(f"has the encoding '{layer.encoding}'; only csv and base64 are read")
    if len(gids) != wanted:
        raise InputError(f"holds {len(gids):,} tiles, where {chunk.width} × {chunk.height} needs {wanted:,}")
    return gids.reshape(chunk.height, chunk.width)


def _numbers(items: list[Any]) -> Array:
    try:
        return np.fromiter(map(int, items), GID, len(items))
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"its tile data must be whole numbers from 0 to {2**32 - 1:,}") from None


def _unpacked(text: str, compression: str, most: int) -> bytes:
    """Never unpacks more than one byte past `most`, whatever the data would grow to."""
    try:
        content = base64.b64decode(text)
    except ValueError:
        raise InputError("its tile data is not valid base64") from None
    if not compression:
        return content
    unpacker, damage = _unpacker(compression)
    try:
        content = unpacker.decompress(content, most + 1)
    except damage as error:
        raise InputError(f"its {compression} data is damaged: {error}") from None
    if len(content) > most:
        raise InputError(f"its {compression} data expands past the {most:,} bytes that a layer of its size holds")
    if not unpacker.eof:
        raise InputError(f"its {compression} data ends too soon, as if cut short")
    return content


def _unpacker(compression: str) -> tuple[Any, type[Exception]]:
    if compression in ("zlib", "gzip"):
        return zlib.decompressobj(ZLIB_OR_GZIP), zlib.error
    if compression != "zstd":
        raise InputError(f"has the compression '{compression}'; only zlib, gzip and zstd are read")
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd.ZstdDecompressor(), zstd.ZstdError
