package tabulate

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/record"
)

func TestValuesAreExact(t *testing.T) {
	decimal, _ := record.ParseDecimal("12345678901234567890.10")
	at := time.Date(2024, 3, 10, 2, 30, 0, 123456789, time.FixedZone("", 3600))
	for want, v := range map[string]record.Value{
		"12345678901234567890.10":        decimal,
		"2024-03-10T01:30:00.123456789Z": record.Timestamp(at),
		"2024-03-10T02:30:00.123456789":  record.LocalTimestamp(at),
		"2024-03-10":                     record.DateOf(at),
		"02:30:00.123456789":             record.TimeOf(at),
		"0x00ff":                         record.Bytes([]byte{0, 255}),
		`[12345678901234567890.10,"NaN",null,{"a\"":true}]`: record.Array([]record.Value{
			decimal, record.Double(math.NaN()), record.Null(), record.Map([]record.Entry{{Key: `a"`, Value: record.Bool(true)}}),
		}),
	} {
		if got := Value(v, 100); got.Text != want || got.Truncated {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestLongValuesAreCutBetweenCharacters(t *testing.T) {
	long := record.String(strings.Repeat("é", 1000))
	for want, v := range map[string]record.Value{"éé": long, `["é`: record.Array(slices.Repeat([]record.Value{long}, 1000))} {
		if got := Value(v, 5); got.Text != want || !got.Truncated {
			t.Errorf("got %+v, want the start %s", got, want)
		}
	}
}

func TestSchemasThatRepeatAreListedWithinLimits(t *testing.T) {
	tree := record.Define(record.Identity{Name: "node"}, func(self *record.Schema) []record.Field {
		return []record.Field{{Name: "children", Type: record.ArrayOf(self.Type())}}
	})
	if got := Schema(tree); len(got.Fields) != 1 || got.Truncated {
		t.Errorf("a schema that holds itself gave %+v", got)
	}
	doubling := tree
	for range 60 {
		doubling = record.NewSchema(record.Field{Name: "a", Type: doubling.Type()}, record.Field{Name: "b", Type: doubling.Type()})
	}
	if got := Schema(doubling); len(got.Fields) != maxFields || !got.Truncated {
		t.Errorf("a schema that doubles gave %d fields", len(got.Fields))
	}
}
