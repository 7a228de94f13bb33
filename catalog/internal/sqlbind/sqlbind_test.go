package sqlbind

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

func TestPlaceholders(t *testing.T) {
	for _, test := range []struct {
		vendor    service.Vendor
		sql, want string
		count     int
	}{
		{service.PostgreSQL, `? '?''?' "?" ? -- ?` + "\n?", `$1 '?''?' "?" $2 -- ?` + "\n$3", 3},
		{service.PostgreSQL, `'\' ? E'\'?' $$?$$ $a$ $$ ? $a$ a$b$ ? /* /* ? */ ? */`, `'\' $1 E'\'?' $$?$$ $a$ $$ ? $a$ a$b$ $2 /* /* ? */ ? */`, 2},
		{service.PostgreSQL, `j ?? 'a' AND a[?] LIMIT?OFFSET?`, `j ? 'a' AND a[$1] LIMIT $2 OFFSET $3`, 3},
		{service.MySQL, "'\\'?' `?` # ?\n 1--? /*! ? */", "'\\'?' `?` # ?\n 1--? /*! ? */", 2},
		{service.SQLServer, `[a]]?] = ?`, `[a]]?] = @p1`, 1},
		{service.Oracle, `q'[it's ?]' = ?`, `q'[it's ?]' = :1`, 1},
		{service.SQLite, `? 'open ?`, `? 'open ?`, 1},
	} {
		if got, count := Placeholders(test.vendor, test.sql); got != test.want || count != test.count {
			t.Errorf("%s: %s gives %s and %d", test.vendor, test.sql, got, count)
		}
	}
}

func TestSplit(t *testing.T) {
	got := Split(service.PostgreSQL, "a ';' ;; b $$;$$ \\; c; -- ;\n;")
	if want := []string{"a ';'", "b $$;$$ ; c"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzScan(f *testing.F) {
	f.Add(`? '?' "a" $x$;$x$ /* */ q'[` + "`;")
	f.Fuzz(func(t *testing.T, sql string) {
		for _, vendor := range []service.Vendor{service.PostgreSQL, service.MySQL, service.SQLServer, service.Oracle, service.SQLite, service.ClickHouse} {
			if _, count := Placeholders(vendor, sql); count > strings.Count(sql, "?") || len(Split(vendor, sql)) > strings.Count(sql, ";")+1 {
				t.Errorf("%s finds too much in %q", vendor, sql)
			}
		}
	})
}

type attributes map[string]string

func (a attributes) Lookup(name string) (string, bool) { value, ok := a[name]; return value, ok }
func (a attributes) Names() iter.Seq[string]           { return maps.Keys(a) }

func TestArguments(t *testing.T) {
	for _, test := range [][4]string{ // type, value, format, and the argument or a part of the error
		{"-7", "T", "", "true"},
		{"16", "maybe", "", "none of true"},
		{"-6", "200", "", "not a number"},
		{"4", "", "", "not a number"},
		{"7", "0.1", "", "0.1"},
		{"3", "1.50E1", "", "15.0"},
		{"91", "2012-W48-6", "ISO_WEEK_DATE", "2012-12-01"},
		{"91", "20240229", "BASIC_ISO_DATE", "2024-02-29"},
		{"91", "2023-02-29", "", "spelled as in SQL"},
		{"92", "01:02:03.456", "", "01:02:03.456"},
		{"93", "2024-03-10 02:30:00.123456", "", "2024-03-10 02:30:00.123456"},
		{"93", "10/03/24 02:30", "dd/MM/yy HH:mm", "2024-03-10 02:30:00"},
		{"93", "1970-01-02T01:00:00+01:00[Europe/Paris]", "ISO_ZONED_DATE_TIME", time.Unix(86400, 0).Format(time.DateTime)},
		{"93", "Fri, 2 Jan 1970 00:00:00 GMT", "RFC_1123_DATE_TIME", time.Unix(86400, 0).Format(time.DateTime)},
		{"93", "86400000", "", time.Unix(86400, 0).Format(time.DateTime)},
		{"-2", "01ff", "hex", "[1 255]"},
		{"-2", "x", "octal", "none of ascii"},
		{"VARCHAR", "x", "", "number of a JDBC type"},
	} {
		_, args, err := Statement(service.MySQL, "?", attributes{"sql.args.1.type": test[0], "sql.args.1.value": test[1], "sql.args.1.format": test[2]})
		if err != nil && !strings.Contains(err.Error(), test[3]) || err == nil && fmt.Sprint(args...) != test[3] {
			t.Errorf("%q gives %v, %v", test, args, err)
		}
	}
	for _, given := range []attributes{{}, {"sql.args.1.type": "4", "sql.args.2.type": "4"}} {
		if _, _, err := Statement(service.MySQL, "?", given); err == nil {
			t.Errorf("%v fits one placeholder", given)
		}
	}
}

func TestCalls(t *testing.T) {
	for vendor, want := range map[service.Vendor]string{service.PostgreSQL: "SELECT * FROM f($1::int4, g(2))", service.MySQL: "CALL f(?, g(2))",
		service.SQLServer: "EXEC f @p1, g(2)", service.Oracle: "BEGIN f(:1, g(2)); END;"} {
		if got, _, err := Statement(vendor, " { call f(?, g(2)) }", attributes{"sql.args.1.type": "4"}); got != want {
			t.Errorf("%s gives %s, %v", vendor, got, err)
		}
	}
}

func TestPostgresText(t *testing.T) {
	for want, v := range map[string]record.Value{
		`{"a\"\\",NULL,{"1"}}`: record.Array([]record.Value{record.String(`a"\`), record.Null(), record.Array([]record.Value{record.Int(1)})}),
		"0044-03-15 BC":        record.DateOf(time.Date(-43, 3, 15, 0, 0, 0, 0, time.UTC)),
		"-Infinity":            record.Double(math.Inf(-1)),
		"20000000":             record.Double(2e7),
		`\x00ff`:               record.Bytes([]byte{0, 255}),
	} {
		if got, err := Value(service.PostgreSQL, v); got != want {
			t.Errorf("got %v, %v, want %s", got, err, want)
		}
	}
}
