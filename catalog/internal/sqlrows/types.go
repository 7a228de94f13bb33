package sqlrows

import (
	"strings"
	"time"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// TypeOf returns the type of a column's values, given the name of its type as the driver or
// information_schema has it. scale is also the digits of a second. A decimal of unknown size has
// precision 0. A type that records have no better one for is a string.
func TypeOf(vendor service.Vendor, typeName string, precision, scale int) *record.Type {
	name := strings.ToUpper(strings.TrimSpace(typeName))
	if vendor == service.ClickHouse {
		return clickHouseType(name, precision, scale)
	}
	if element, isArray := strings.CutPrefix(name, "_"); vendor == service.PostgreSQL && (isArray || strings.HasSuffix(name, "[]")) {
		return record.ArrayOf(TypeOf(vendor, strings.TrimRight(element, "[]"), 0, 6)).WithNullElems(true)
	}
	if open, end := strings.IndexByte(name, '('), strings.IndexByte(name, ')'); 0 <= open && open < end {
		name = strings.TrimSpace(name[:open]) + name[end+1:]
	}
	unsigned := strings.Contains(name, "UNSIGNED")
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(name, "UNSIGNED "), " ZEROFILL"), " UNSIGNED")
	kind := vendorKind(vendor, name)
	if kind == record.KindMissing {
		kind = commonKind(name)
	}
	if unsigned && kind == record.KindLong && vendor == service.MySQL {
		kind = record.KindBigInt
	} else if unsigned && (name == "INT" || name == "INTEGER") {
		kind = record.KindLong
	}
	return sized(kind, precision, scale)
}

func sized(kind record.Kind, precision, scale int) *record.Type {
	switch {
	case kind == record.KindDecimal && precision > 0 && scale >= 0 && scale <= 1000:
		return record.DecimalOf(max(precision, scale), scale)
	case kind == record.KindDecimal:
		return record.DecimalOf(0, 0)
	case (kind == record.KindTimestamp || kind == record.KindTime) && scale > 6:
		return &record.Type{Kind: kind, Unit: time.Nanosecond}
	case (kind == record.KindTimestamp || kind == record.KindTime) && scale > 3:
		return &record.Type{Kind: kind, Unit: time.Microsecond}
	}
	return kind.Type()
}

func commonKind(name string) record.Kind {
	switch name {
	case "BOOL", "BOOLEAN":
		return record.KindBoolean
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "INT2", "INT4", "YEAR":
		return record.KindInt
	case "BIGINT", "INT8", "OID":
		return record.KindLong
	case "REAL", "FLOAT4", "BINARY_FLOAT", "IBFLOAT", "BFLOAT":
		return record.KindFloat
	case "FLOAT", "DOUBLE", "DOUBLE PRECISION", "FLOAT8", "BINARY_DOUBLE", "IBDOUBLE", "BDOUBLE":
		return record.KindDouble
	case "DECIMAL", "NUMERIC", "NUMBER":
		return record.KindDecimal
	case "DATE":
		return record.KindDate
	case "TIME", "TIME WITHOUT TIME ZONE":
		return record.KindTime
	case "DATETIME", "DATETIME2", "SMALLDATETIME", "DATETIMEOFFSET":
		return record.KindTimestamp
	case "BYTEA", "BINARY", "VARBINARY", "IMAGE", "BLOB", "TINYBLOB", "MEDIUMBLOB", "LONGBLOB", "RAW", "LONG RAW", "LONGRAW", "VARRAW",
		"LONGVARRAW", "OCIBLOBLOCATOR":
		return record.KindBytes
	}
	if strings.HasPrefix(name, "TIMESTAMP") {
		return record.KindTimestamp
	}
	return record.KindString
}

// vendorKind returns what a vendor means by a name, if that is not what the others do.
func vendorKind(vendor service.Vendor, name string) record.Kind {
	switch vendor {
	case service.MySQL:
		switch name {
		case "FLOAT":
			return record.KindFloat
		case "BIT":
			return record.KindLong
		case "GEOMETRY", "VECTOR":
			return record.KindBytes
		}
	case service.SQLServer:
		switch name {
		case "BIT":
			return record.KindBoolean
		case "MONEY", "SMALLMONEY":
			return record.KindDecimal
		case "TIMESTAMP", "ROWVERSION", "GEOGRAPHY", "GEOMETRY", "HIERARCHYID":
			return record.KindBytes
		}
	case service.Oracle:
		switch name {
		case "DATE":
			return record.KindTimestamp
		case "FLOAT":
			return record.KindDecimal
		}
	case service.SQLite: // its numbers all have 64 bits
		switch {
		case strings.Contains(name, "INT"):
			return record.KindLong
		case strings.Contains(name, "REAL"), strings.Contains(name, "FLOA"), strings.Contains(name, "DOUB"): //nolint:misspell // SQLite's rule
			return record.KindDouble
		}
	}
	return record.KindMissing
}

func clickHouseType(name string, precision, scale int) *record.Type {
	outer, inner, _ := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	kind := record.KindString
	switch outer {
	case "NULLABLE", "LOWCARDINALITY":
		return clickHouseType(inner, precision, scale)
	case "ARRAY":
		return record.ArrayOf(clickHouseType(inner, 0, 9)).WithNullElems(true)
	case "BOOL":
		kind = record.KindBoolean
	case "INT8", "INT16", "INT32", "UINT8", "UINT16":
		kind = record.KindInt
	case "INT64", "UINT32":
		kind = record.KindLong
	case "UINT64", "INT128", "UINT128", "INT256", "UINT256":
		kind = record.KindBigInt
	case "FLOAT32":
		kind = record.KindFloat
	case "FLOAT64":
		kind = record.KindDouble
	case "DECIMAL", "DECIMAL32", "DECIMAL64", "DECIMAL128", "DECIMAL256":
		kind = record.KindDecimal
	case "DATE", "DATE32":
		kind = record.KindDate
	case "DATETIME", "DATETIME64":
		kind, scale = record.KindTimestamp, max(precision, scale)
	}
	return sized(kind, precision, scale)
}

// IsZoned reports whether a type of timestamps holds instants, and not readings of a clock.
func IsZoned(vendor service.Vendor, typeName string) bool {
	name := strings.ToUpper(typeName)
	return vendor == service.ClickHouse || strings.Contains(name, "TZ") || name == "DATETIMEOFFSET" ||
		strings.Contains(name, "ZONE") && !strings.Contains(name, "WITHOUT")
}
