package sqltable

import (
	"database/sql"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/catalog/internal/sqlbind"
	"runnel.example/runnel/component/service"
	_ "runnel.example/runnel/internal/rapidseed"
	"runnel.example/runnel/record"
)

func column(vendor service.Vendor, name, typeName string) *Column {
	c := newColumn(vendor, definition{name: name, typeName: typeName})
	c.Nullable = true
	return c
}

// The other vendors' statements are run by the tests of the processors.
func TestStatementsOfVendorsThatHaveNoServerHere(t *testing.T) {
	for vendor, want := range map[service.Vendor][]string{
		service.SQLServer: {
			"INSERT INTO [db]..[t] ([id], [at]) VALUES (@p1, @p2), (@p3, @p4)",
			"MERGE INTO [db]..[t] WITH (HOLDLOCK) t USING (SELECT @p1 AS [id], @p2 AS [at]) n ON (t.[id] = n.[id]) WHEN MATCHED THEN UPDATE SET t.[at] = n.[at] " +
				"WHEN NOT MATCHED THEN INSERT ([id], [at]) VALUES (n.[id], n.[at]);",
			"DELETE FROM [db]..[t] WHERE ([at] = CAST(@p1 AS DATETIME2) OR [at] IS NULL AND @p2 IS NULL)",
			"CREATE TABLE [db]..[t] ([k] NVARCHAR(255) NOT NULL, [n] DECIMAL(38, 18), PRIMARY KEY ([k]))",
		},
		service.Oracle: {
			`INSERT INTO "db"."t" ("id", "at") VALUES (:1, :2)`,
			`MERGE INTO "db"."t" t USING (SELECT :1 AS "id", :2 AS "at" FROM DUAL) n ON (t."id" = n."id") WHEN MATCHED THEN UPDATE SET t."at" = n."at" ` +
				`WHEN NOT MATCHED THEN INSERT ("id", "at") VALUES (n."id", n."at")`,
			`DELETE FROM "db"."t" WHERE ("at" = CAST(:1 AS TIMESTAMP(9)) OR "at" IS NULL AND :2 IS NULL)`,
			`CREATE TABLE "db"."t" ("k" VARCHAR2(255) NOT NULL, "n" NUMBER, PRIMARY KEY ("k"))`,
		},
	} {
		columns := []*Column{column(vendor, "id", "int"), column(vendor, "at", "datetime2")}
		table := &Table{Vendor: vendor, Name: Name{Catalog: "db", Table: "t"}, Columns: columns, Plain: true}
		insert := table.Insert(columns)
		upsert, err := table.Upsert(columns, columns[:1])
		if err != nil {
			t.Fatal(err)
		}
		got := []string{insert.ForRows(min(2, insert.MaxRows)), upsert.Text, table.Delete(columns[1:]).Text, Create(vendor, table.Name, []Wanted{
			{Name: "k", Type: record.KindString.Type(), Key: true, Nullable: true}, {Name: "n", Type: record.DecimalOf(3, 1), Inferred: true, Nullable: true},
		})}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n%s", vendor, strings.Join(got, "\n"))
		}
	}
}

func TestFit(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("", -8*60*60)
	text := record.String
	for _, c := range []struct {
		typeName string
		value    record.Value
		want     any // nil for null, and false for a refusal
	}{
		{"int4", record.Bool(true), "1"}, {"int4", text(" "), nil}, {"int4", record.Double(7.9), false}, {"int4", text("1,5"), false},
		{"numeric", record.Double(1e21), "1000000000000000000000"}, {"numeric", text("NaN"), "NaN"}, {"float8", record.Float(0.1), "0.1"},
		{"bool", record.Int(0), "false"}, {"bool", record.Int(2), false},
		{"text", text(" "), " "}, {"text", record.Date(1), "1970-01-02"}, {"text", record.Bytes([]byte{0xff}), false}, {"uuid", text(""), nil},
		{"timestamp", text("2024-01-02T03:04:05Z"), "2024-01-01 19:04:05-08:00:00"},
		{"timestamptz", text("2024-01-02 03:04:05"), "2024-01-02 03:04:05-08:00:00"},
		{"timestamp", text("2024-01-02 03:04:05 PST"), false}, {"timestamp", text("now"), false},
		{"timestamp", text("1700000000000"), "2023-11-14 14:13:20-08:00:00"}, {"date", text("20240102"), false},
		{"_date", record.Array([]record.Value{text("2024-01-02"), record.Null()}), `{"2024-01-02",NULL}`},
		{"_int4", record.Array([]record.Value{record.Double(0.5)}), false}, {"_int4", record.Int(1), false},
	} {
		var got any = false
		if v, err := column(service.PostgreSQL, "c", c.typeName).Fit(c.value, UTF8); err == nil {
			got, _ = sqlbind.Value(service.PostgreSQL, v)
		}
		if got != c.want {
			t.Errorf("%v as %s is %v, want %v", c.value, c.typeName, got, c.want)
		}
	}
}

func TestOnlyAConstantIsADefault(t *testing.T) {
	byDefault := func(text string) record.Value {
		return newColumn(service.PostgreSQL, definition{typeName: "text", byDefault: sql.NullString{String: text}}).Field().Default
	}
	for _, text := range []string{"", "NULL", "'", "now()", "'a' || 'b'", "nextval('s'::regclass)", "('a'::text || now())", "(1) + (2)"} {
		if v := byDefault(text); !v.IsNull() {
			t.Errorf("%s gives %v", text, v)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a'():| ]{0,8}`).Draw(t, "value")
		form := rapid.SampledFrom([]string{"@", "(N@)", "@::character varying", "@::character varying(9)"}).Draw(t, "form")
		if got := byDefault(strings.Replace(form, "@", "'"+strings.ReplaceAll(value, "'", "''")+"'", 1)); !got.Equal(record.String(value)) {
			t.Fatalf("got %v", got)
		}
	})
}
