//go:build unix && (integration || compat)

package dbwrite_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/catalog/avro"
	"runnel.example/runnel/catalog/dbread"
)

// columnType is a type with some values, as the database takes them in quotes.
type columnType struct {
	name   string
	values []string
}

// The timestamps include an hour that Los Angeles has twice, and the dates one whose midnight São Paulo skipped.
var (
	days       = []string{"2018-11-04", "1969-12-31", "1582-10-10", "9999-12-31"}
	readings   = []string{"2024-02-29 23:59:59.999999", "2024-11-03 01:30:00.000001", "1901-01-01 00:00:00", "9999-12-31 23:59:59"}
	clockTimes = []string{"00:00:00", "23:59:59.999999", "02:30:00.5"}
	texts      = []string{"", " Zoë's \"東京\" 😀 ", "00731", "a\tb\r\n\\N"}
	bigints    = []string{"-9223372036854775808", "9223372036854775807", "9007199254740993"}
	decimals   = []string{"123456789012345678.91", "-0.01", "19999999.99"}
	doubles    = []string{"0.1", "1.7976931348623157e308", "-4.9e-300"}

	postgresTypes = []columnType{
		{"boolean", []string{"true", "false"}}, {"smallint", []string{"-32768", "32767"}}, {"integer", []string{"-2147483648", "2147483647"}},
		{"bigint", bigints}, {"numeric(30, 2)", decimals}, {"real", []string{"0.1", "3.4028235e38", "NaN"}},
		{"double precision", append([]string{"-Infinity"}, doubles...)}, {"char(5)", []string{"ab"}}, {"varchar(30)", texts}, {"text", texts},
		{"date", days}, {"time", clockTimes}, {"timestamp", readings},
		{"timestamptz", []string{"2024-11-03 08:30:00.123456+00", "2024-11-03 09:30:00+00", "1901-01-01 00:00:00+05:45"}},
		{"interval", []string{"1 year 2 days 03:04:05.5"}}, {"uuid", []string{"123e4567-e89b-12d3-a456-426614174000"}},
		{"json", []string{`{"a": [1.10, "\n"]}`}}, {"jsonb", []string{`{"a": 12345678901234567890.5}`, `"text"`}}, {"inet", []string{"192.0.2.1/24"}},
		{"mood", []string{"glad"}}, {"bit(4)", []string{"0101"}}, {"bytea", []string{"", "plain"}},
		{"integer[]", []string{"{1,NULL,3}", "{}"}}, {"text[]", []string{`{"a,b","\"","NULL",NULL,""}`}},
	}
	mariaDBTypes = []columnType{
		{"boolean", []string{"1", "0", "2"}}, {"tinyint", []string{"-128", "127"}}, {"smallint unsigned", []string{"65535"}},
		{"int", []string{"-2147483648"}}, {"int unsigned", []string{"4294967295"}}, {"bigint", bigints}, {"bigint unsigned", []string{"18446744073709551615"}},
		{"decimal(30, 2)", decimals}, {"float", []string{"0.1", "16777216"}}, {"double", doubles},
		{"char(5)", []string{"ab"}}, {"varchar(30)", texts}, {"longtext", texts}, {"date", days}, {"time(6)", clockTimes}, {"datetime(6)", readings},
		{"timestamp(6) NULL", []string{"2024-11-03 01:30:00.123456", "2038-01-01 00:00:00"}}, {"year", []string{"2024"}},
		{"enum('sad', 'glad')", []string{"glad"}}, {"set('a', 'b')", []string{"a,b", ""}}, {"json", []string{`{"a": [1.10, "\n"]}`}},
		{"varbinary(9)", []string{"", "plain"}}, {"blob", []string{"plain"}},
	}
)

// roundTripTypes has the server fill a table from literals. The same text as records, and
// that table as Avro, must each give an equal one, in bulk and row by row.
func roundTripTypes(t *testing.T, fresh func(*testing.T) database, columns []columnType) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	for _, zone := range []string{"America/Los_Angeles", "America/Sao_Paulo", "Asia/Kathmandu"} {
		t.Run(zone, func(t *testing.T) {
			location, err := time.LoadLocation(zone)
			if err != nil {
				t.Fatal(err)
			}
			time.Local = location
			d := fresh(t)
			asText := fill(d, columns)
			for _, batchSize := range []string{"1000", "1"} {
				succeed(d.putJSON("INSERT", "Maximum Batch Size", batchSize), asText)
				wantCopy(d, columns)
			}
			binary := slices.IndexFunc(columns, func(c columnType) bool { return c.name == d.spell("bytea", "blob", "") })
			d.exec(fmt.Sprintf("UPDATE original SET c%d = %s WHERE id = 0", binary, d.spell(`'\x00ff5c0a09'`, "X'00ff5c0a09'", "")))
			query := d.processor(dbread.QueryDatabaseTableRecord, poolProperty, "Table Name", "original", "Use Avro Logical Types", "true", "Maximum-value Columns", "id").
				Service("Record Writer", avro.RecordSetWriter)
			query.Drain()
			asAvro := string(query.Next("success").Bytes)
			for _, batchSize := range []string{"1000", "1"} {
				succeed(d.bare("INSERT", "Maximum Batch Size", batchSize).Service("Record Reader", avro.Reader), asAvro)
				wantCopy(d, columns)
			}
		})
	}
}

// fill makes the table original and the empty t, and returns the rows as JSON with text for every value.
func fill(d database, columns []columnType) string {
	definition := "id INTEGER"
	for i, c := range columns {
		definition += fmt.Sprintf(", c%d %s", i, c.name)
	}
	script := d.spell("CREATE TYPE mood AS ENUM ('sad', 'glad');", "SET sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES';", "") +
		"CREATE TABLE original (" + definition + "); CREATE TABLE t (" + definition + ")"
	var rows []map[string]any
	for id := range 5 {
		row, literals := map[string]any{"id": id}, fmt.Sprint(id)
		for i, c := range columns {
			if id >= len(c.values) {
				literals += ", NULL"
				continue
			}
			row[fmt.Sprint("c", i)], literals = c.values[id], literals+", '"+strings.ReplaceAll(c.values[id], "'", "''")+"'"
		}
		rows, script = append(rows, row), script+"; INSERT INTO original VALUES ("+literals+")"
	}
	d.exec(script)
	text, err := json.Marshal(rows)
	if err != nil {
		d.Fatal(err)
	}
	return string(text)
}

// wantCopy compares t with the original, and empties it.
func wantCopy(d database, columns []columnType) {
	d.Helper()
	all := func(table string) (rows [][]string) {
		var list []string
		for i := range columns {
			list = append(list, fmt.Sprintf(d.spell("c%d::text", "c%d", ""), i))
		}
		for row := range strings.SplitSeq(d.rows("SELECT "+strings.Join(list, ", ")+", '~' FROM "+table+" ORDER BY id"), "|~\n") {
			rows = append(rows, strings.Split(row, "|"))
		}
		return rows
	}
	got, want := all("t"), all("original")
	if len(got) != len(want) {
		d.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for id := range want {
		for i := range want[id] {
			if got[id][i] != want[id][i] {
				d.Errorf("%s: %q became %q", columns[i].name, want[id][i], got[id][i])
			}
		}
	}
	d.exec("DELETE FROM t")
}
