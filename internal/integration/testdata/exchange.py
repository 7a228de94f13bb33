"""Writes Avro and Parquet files of every type, and checks those that Runnel made of them.

exchange.py write DIR    makes DIR/{avro,arrow}-VARIANT.{avro,parquet}
exchange.py check DIR    compares each file in DIR with the data that its name starts with
"""

import random
import sys
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal, getcontext
from pathlib import Path
from typing import Any
from uuid import UUID

import fastavro
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

ROWS = 3000
getcontext().prec = 100
dice = random.Random(1)

Row = dict[str, Any]
# A column is its type, the value in the first row, and a maker of further values.
Column = tuple[Any, object, Callable[[], object]]


def signed(bits: int) -> int:
    most = 1 << (bits - 1)
    return dice.choice([-most, most - 1, 0, dice.randrange(-most, most), dice.randrange(-9, 9)])


def text() -> str:
    return dice.choice(["", "a", "né", "日本語", "prefix-" * dice.randrange(9), str(signed(40))])


def decimal(digits: int, scale: int) -> Decimal:
    most = 10 ** dice.randint(1, digits)
    return Decimal(dice.randrange(1 - most, most)).scaleb(-scale)


def day() -> date:
    return date(1, 1, 1) + timedelta(dice.randrange(3_652_059))


def instant(micros: int) -> datetime:
    steps = dice.randrange(-(10**15), 10**15) // micros
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=steps * micros)


def maybe(make: Callable[[], object]) -> object:
    return None if dice.random() < 0.2 else make()


def some(make: Callable[[], object]) -> list[object]:
    return [make() for _ in range(dice.choice([0, 1, 2, 5]))]


def entries(make: Callable[[], object]) -> Row:
    return {f"k{i}": value for i, value in enumerate(some(make))}


def logical(kind: str, name: str, **more: object) -> Row:
    return {"type": kind, "logicalType": name, **more}


def point() -> Row:
    return {"x": signed(32), "tags": some(text)}


NOON = datetime(1969, 12, 31, 12, 0, 1, 123000, UTC)
FINE = NOON.replace(microsecond=123456)
ID = UUID("00112233-4455-6677-8899-aabbccddeeff")
BIG = Decimal("-123456789012345678.91")
POINT = {"x": 1, "tags": ["t"]}

AVRO: dict[str, Column] = {
    "boolean": ("boolean", True, lambda: dice.random() < 0.5),
    "int": ("int", -(2**31), lambda: signed(32)),
    "long": ("long", 2**63 - 1, lambda: signed(64)),
    "float": ("float", 1.5, lambda: signed(16) / 4),
    "double": ("double", 0.1, lambda: dice.uniform(-1e9, 1e9)),
    "string": ("string", "né", text),
    "bytes": ("bytes", b"\x00\xff", lambda: dice.randbytes(dice.randrange(5))),
    "fixed": ({"type": "fixed", "name": "two", "size": 2}, b"ab", lambda: dice.randbytes(2)),
    "enum": ({"type": "enum", "name": "e", "symbols": ["a", "b"]}, "b", lambda: dice.choice("ab")),
    "decimal": (logical("bytes", "decimal", precision=30, scale=2), BIG, lambda: decimal(30, 2)),
    "fixed_decimal": (
        logical("fixed", "decimal", size=9, precision=20, scale=2) | {"name": "nine"},
        BIG,
        lambda: decimal(20, 2),
    ),
    "uuid": (logical("string", "uuid"), ID, lambda: UUID(int=dice.getrandbits(128))),
    "date": (logical("int", "date"), NOON.date(), day),
    "time_ms": (logical("int", "time-millis"), NOON.time(), lambda: instant(1000).time()),
    "time_us": (logical("long", "time-micros"), FINE.time(), lambda: instant(1).time()),
    "at_ms": (logical("long", "timestamp-millis"), NOON, lambda: instant(1000)),
    "at_us": (logical("long", "timestamp-micros"), FINE, lambda: instant(1)),
    "local": (
        logical("long", "local-timestamp-micros"),
        FINE.replace(tzinfo=None),
        lambda: instant(1).replace(tzinfo=None),
    ),
    "optional": (["null", "string"], None, lambda: maybe(text)),
    "choice": (["null", "long", "string"], "7", lambda: dice.choice([None, signed(64), text()])),
    "record": (
        {
            "type": "record",
            "name": "point",
            "fields": [
                {"name": "x", "type": "int"},
                {"name": "tags", "type": {"type": "array", "items": "string"}},
            ],
        },
        POINT,
        point,
    ),
    "records": ({"type": "array", "items": "point"}, [POINT], lambda: some(point)),
    "lists": (
        {"type": "array", "items": {"type": "array", "items": "int"}},
        [[1, 2], []],
        lambda: some(lambda: some(lambda: signed(32))),
    ),
    "map": (
        {"type": "map", "values": ["null", "point"]},
        {"k": None},
        lambda: entries(lambda: maybe(point)),
    ),
}

ARROW_POINT = pa.struct([("x", pa.int32()), ("tags", pa.list_(pa.string()))])
ARROW: dict[str, Column] = {
    "null": (pa.null(), None, lambda: None),
    "boolean": (pa.bool_(), True, lambda: dice.random() < 0.5),
    "int8": (pa.int8(), -128, lambda: signed(8)),
    "int16": (pa.int16(), -32768, lambda: signed(16)),
    "int32": (pa.int32(), -(2**31), lambda: signed(32)),
    "int64": (pa.int64(), -(2**63), lambda: signed(64)),
    "uint8": (pa.uint8(), 255, lambda: signed(8) % 2**8),
    "uint16": (pa.uint16(), 65535, lambda: signed(16) % 2**16),
    "uint32": (pa.uint32(), 2**32 - 1, lambda: signed(32) % 2**32),
    "uint64": (pa.uint64(), 2**64 - 1, lambda: signed(64) % 2**64),
    "half": (pa.float16(), -2.5, lambda: signed(10) / 4),
    "float": (pa.float32(), 1.5, lambda: signed(16) / 4),
    "double": (pa.float64(), 0.1, lambda: dice.uniform(-1e9, 1e9)),
    "string": (pa.string(), "né", text),
    "json": (pa.json_(), "[1]", lambda: str(signed(8))),
    "bytes": (pa.binary(), b"\x00\xff", lambda: dice.randbytes(dice.randrange(5))),
    "fixed": (pa.binary(2), b"ab", lambda: dice.randbytes(2)),
    "uuid": (pa.uuid(), ID.bytes, lambda: dice.randbytes(16)),
    "decimal9": (pa.decimal128(9, 3), Decimal("-0.005"), lambda: decimal(9, 3)),
    "decimal18": (pa.decimal128(18, 0), Decimal(7), lambda: decimal(18, 0)),
    "decimal38": (pa.decimal128(38, 2), BIG, lambda: decimal(38, 2)),
    "decimal76": (pa.decimal256(76, 40), Decimal("1e-40"), lambda: decimal(76, 40)),
    "date": (pa.date32(), NOON.date(), day),
    "time_ms": (pa.time32("ms"), NOON.time(), lambda: instant(1000).time()),
    "time_us": (pa.time64("us"), FINE.time(), lambda: instant(1).time()),
    "time_ns": (pa.time64("ns"), 123456789, lambda: dice.randrange(86_400 * 10**9)),
    "at_ms": (pa.timestamp("ms", "UTC"), NOON, lambda: instant(1000)),
    "at_us": (pa.timestamp("us", "UTC"), FINE, lambda: instant(1)),
    "at_ns": (pa.timestamp("ns", "UTC"), -1, lambda: signed(62)),
    "local": (pa.timestamp("us"), FINE, lambda: instant(1)),
    "record": (ARROW_POINT, POINT, point),
    "records": (pa.list_(ARROW_POINT), [POINT, None], lambda: some(lambda: maybe(point))),
    "lists": (
        pa.list_(pa.list_(pa.int32())),
        [[1, None], [], None],
        lambda: some(lambda: maybe(lambda: some(lambda: maybe(lambda: signed(32))))),
    ),
    "map": (pa.map_(pa.string(), ARROW_POINT), {"k": None}, lambda: entries(lambda: maybe(point))),
}

AVRO_ROWS = [{name: make() if i else first for name, (_, first, make) in AVRO.items()} for i in range(ROWS)]
TABLE = pa.table(
    {
        name: pa.array([first] + [maybe(make) for _ in range(ROWS - 1)], kind)
        for name, (kind, first, make) in ARROW.items()
    }
)

DELTAS = {
    "int32": "DELTA_BINARY_PACKED",
    "int64": "DELTA_BINARY_PACKED",
    "uint32": "DELTA_BINARY_PACKED",
    "string": "DELTA_BYTE_ARRAY",
    "fixed": "DELTA_BYTE_ARRAY",
    "bytes": "DELTA_LENGTH_BYTE_ARRAY",
    "boolean": "RLE",
}
SPLIT = dict.fromkeys(["float", "double", "int32", "int64", "decimal38"], "BYTE_STREAM_SPLIT")
PARQUET_VARIANTS: dict[str, Row] = {
    **{codec: {"compression": codec} for codec in ["none", "gzip", "brotli", "lz4", "zstd"]},
    "v2": {"data_page_version": "2.0", "write_page_checksum": True, "write_page_index": True},
    "small": {"row_group_size": 700, "data_page_size": 300, "dictionary_pagesize_limit": 200},
    "plain": {"use_dictionary": False, "store_decimal_as_integer": True},
    "deltas": {"use_dictionary": False, "column_encoding": DELTAS, "data_page_version": "2.0"},
    "split": {"use_dictionary": False, "column_encoding": SPLIT},
    "items": {"use_compliant_nested_type": False},
    "int96": {"use_deprecated_int96_timestamps": True},
}


def write(folder: Path) -> None:
    fields = [{"name": name, "type": column[0]} for name, column in AVRO.items()]
    schema = {"type": "record", "name": "every", "fields": fields}
    for codec in ["null", "deflate", "snappy", "bzip2", "xz"]:
        with (folder / f"avro-{codec}.avro").open("wb") as out:
            fastavro.writer(out, schema, AVRO_ROWS, codec)
    for name, options in PARQUET_VARIANTS.items():
        pq.write_table(TABLE, folder / f"arrow-{name}.parquet", write_batch_size=100, **options)


def rows_of(table: pa.Table) -> list[Row]:
    """Python has no nanoseconds, so those columns are numbers."""
    for name in {"time_ns", "at_ns"} & set(table.column_names):
        table = table.set_column(table.column_names.index(name), name, table[name].cast("int64"))
    rows: list[Row] = table.to_pylist(maps_as_pydicts="strict")
    return rows


def comparable(value: object) -> object:
    """Evens out what the formats have several types for."""
    if isinstance(value, datetime) and value.tzinfo is None:
        return value.replace(tzinfo=UTC)
    if isinstance(value, dict) and "member0" in value:
        (chosen,) = [member for member in value.values() if member is not None]
        return chosen
    return str(value) if isinstance(value, UUID) else value


def check_statistics(file: pq.ParquetFile) -> None:
    for index in range(file.num_row_groups):
        group, table = file.metadata.row_group(index), file.read_row_group(index)
        for chunk in map(group.column, range(group.num_columns)):
            name, found = chunk.path_in_schema, chunk.statistics
            if name not in table.column_names or chunk.physical_type == "INT96":
                continue
            assert found.null_count == table[name].null_count, name
            if name not in {"null", "time_ns", "at_ns"}:
                assert {"min": found.min, "max": found.max} == pc.min_max(table[name]).as_py(), name


def read(path: Path) -> list[Any]:
    if path.suffix == ".avro":
        with path.open("rb") as content:
            return list(fastavro.reader(content))
    file = pq.ParquetFile(path, page_checksum_verification=True)
    check_statistics(file)
    table = file.read()
    if "enum" in table.column_names:  # Arrow reads Parquet's ENUM as bytes
        table = table.set_column(list(AVRO).index("enum"), "enum", table["enum"].cast("string"))
    return rows_of(table)


def check(path: Path, want: list[Row]) -> None:
    for number, (got, row) in enumerate(zip(read(path), want, strict=True), 1):
        assert list(got) == list(row), path.name
        for name, value in row.items():
            if name == "time_ns" and isinstance(got[name], time):  # Avro stops at microseconds
                value = (datetime.min + timedelta(microseconds=value // 1000)).time()
            assert comparable(got[name]) == comparable(value), (
                f"{path.name}, record {number}, {name}: {got[name]!r}, want {value!r}"
            )


def main(command: str, folder: str) -> None:
    if command == "write":
        write(Path(folder))
        return
    data = {"avro": AVRO_ROWS, "arrow": rows_of(TABLE)}
    for path in sorted(Path(folder).iterdir()):
        check(path, data[path.name.split("-")[0]])
        print(path.name)


if __name__ == "__main__":
    main(*sys.argv[1:])
