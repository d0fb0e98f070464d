"""Numbers as text, for kernels. Each function writes into bytes at `at`, unchecked, and returns where to go on."""

import math

import numpy as np

from stealthlab.engine.arrays import Array
from stealthlab.engine.jit.kernels import inlined, outlined
from stealthlab.engine.play.playthrough import DECIMALS, SCALE

ZERO, DOT, COMMA, MINUS, NEW_LINE = b"0.,-\n"
TEN = np.uint64(10)
NUMBER_BYTES = 22  # the most that `put_number` writes


@inlined
def put_letter(text: Array, at: int, letter: int) -> int:
    text[np.uint64(at)] = letter
    return at + 1


@inlined
def _digits(text: Array, at: int, value: np.uint64, count: int) -> int:
    for place in range(at + count - 1, at - 1, -1):
        text[np.uint64(place)], value = ZERO + value % TEN, value // TEN
    return at + count


@inlined
def put_whole(text: Array, at: int, value: int) -> int:
    if value < 0:
        at = put_letter(text, at, MINUS)
    size = np.uint64(abs(value))
    count, rest = 1, size
    while rest >= TEN:
        count, rest = count + 1, rest // TEN
    return _digits(text, at, size, count)


@outlined
def put_number(text: Array, at: int, value: float) -> int:
    """To DECIMALS places, less the zeros at its end but for one. It must be under 10¹² in size."""
    scaled = int(np.rint(math.fabs(value) * SCALE))
    if value < 0 and scaled:
        at = put_letter(text, at, MINUS)
    at = put_letter(text, put_whole(text, at, scaled // SCALE), DOT)
    end = _digits(text, at, np.uint64(scaled % SCALE), DECIMALS)
    while end > at + 1 and text[np.uint64(end - 1)] == ZERO:
        end -= 1
    return end
