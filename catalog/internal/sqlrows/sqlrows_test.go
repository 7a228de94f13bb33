package sqlrows

import (
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/component/service"
	_ "runnel.example/runnel/internal/rapidseed"
	"runnel.example/runnel/record"
)

// These are values as the drivers give them, for the databases that no test has a server of.
func TestDecode(t *testing.T) {
	at := time.Date(2024, 3, 10, 2, 30, 0, 100, time.FixedZone("", 3600))
	for _, test := range []struct {
		vendor   service.Vendor
		typeName string
		given    any
		want     record.Value
	}{
		{service.SQLServer, "MONEY", []byte("12.3400"), record.Textual(record.KindDecimal, "12.3400")},
		{service.SQLServer, "DATETIME2", at, record.LocalTimestamp(at)},
		{service.SQLServer, "DATETIMEOFFSET", at, record.Timestamp(at)},
		{service.SQLServer, "UNIQUEIDENTIFIER", []byte{4, 3, 2, 1, 6, 5, 8, 7, 9, 10, 11, 12, 13, 14, 15, 16}, record.String("01020304-0506-0708-090A-0B0C0D0E0F10")},
		{service.Oracle, "NUMBER", "123456789012345678901.5", record.Textual(record.KindDecimal, "123456789012345678901.5")},
		{service.Oracle, "DATE", at, record.LocalTimestamp(at)},
		{service.Oracle, "TimeStampTZ_DTY", at, record.Timestamp(at)},
		{service.ClickHouse, "Nullable(UInt8)", new(uint8(200)), record.Int(200)},
		{service.ClickHouse, "Nullable(String)", (*string)(nil), record.Null()},
		{service.ClickHouse, "Nullable(DateTime64(9, 'UTC'))", &at, record.Timestamp(at)},
		{service.ClickHouse, "Int128", *big.NewInt(-5), record.Textual(record.KindBigInt, "-5")},
		{service.ClickHouse, "Array(Int16)", []int16{1}, record.Array([]record.Value{record.Int(1)})},
		{service.ClickHouse, "Map(String, UInt8)", map[string]uint8{"a": 1}, record.String(`{"a":1}`)},
		{service.PostgreSQL, "_INT4", "{{1},{2}}", record.String("{{1},{2}}")},
	} {
		c := Column{vendor: test.vendor, typeName: test.typeName, Zoned: IsZoned(test.vendor, test.typeName)}
		if got := c.decode(test.given, TypeOf(test.vendor, test.typeName, 0, 0)); !got.Equal(test.want) || got.IsLocal() != test.want.IsLocal() {
			t.Errorf("%s %s gives the %s %s", test.vendor, test.typeName, got.Kind(), got)
		}
	}
}

func TestArraysComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var elements []record.Value
		for _, text := range rapid.SliceOf(rapid.StringMatching(`[a ,{}"\\]*|NULL|none`)).Draw(t, "texts") {
			if elements = append(elements, record.String(text)); text == "none" {
				elements[len(elements)-1] = record.Null()
			}
		}
		text, _ := sqlbind.AppendPostgres(nil, record.Array(elements))
		if got, rest, ok := postgresArray(string(text), record.KindString.Type()); !ok || rest != "" || !got.Equal(record.Array(elements)) {
			t.Errorf("%s gives %s", text, got)
		}
	})
}

func FuzzArray(f *testing.F) {
	f.Add(`{1,NULL,"a\"b"}`)
	f.Fuzz(func(t *testing.T, text string) {
		if array, _, ok := postgresArray(text, record.KindInt.Type()); ok && len(array.Array()) > len(text) {
			t.Errorf("%q has too many elements", text)
		}
	})
}

func TestTheRepeatedHourStaysApart(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local, _ = time.LoadLocation("America/Los_Angeles")
	first := time.Date(2024, 11, 3, 8, 30, 0, 0, time.UTC)
	for want, at := range map[string]time.Time{"2024-11-03 01:30:00.0": first, "2024-11-03 01:30:00.0-08:00": first.Add(time.Hour)} {
		if got := Text(record.Timestamp(at)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
