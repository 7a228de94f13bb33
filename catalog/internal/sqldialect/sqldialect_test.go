package sqldialect

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"runnel.example/runnel/component/service"
	_ "runnel.example/runnel/internal/rapidseed"
)

func TestQuotedNamesSplitBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vendor := rapid.SampledFrom([]service.Vendor{service.PostgreSQL, service.MySQL, service.SQLServer}).Draw(t, "vendor")
		name := rapid.StringOfN(rapid.RuneFrom([]rune("aB .\"`[]")), 1, 8, -1)
		first, second := name.Draw(t, "first"), name.Draw(t, "second")
		got := SplitName(Quote(vendor, first) + ". bare ." + Quote(vendor, second))
		if want := []Name{{first, true}, {"bare", false}, {second, true}}; !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	})
}

func TestQuoteText(t *testing.T) {
	for vendor, want := range map[service.Vendor]string{service.PostgreSQL: `E'é''\\'`, service.MySQL: "_utf8mb4 X'c3a9275c'",
		service.SQLServer: `N'é''\'`, service.SQLite: `'é''\'`, service.ClickHouse: `'é''\\'`} {
		if got := QuoteText(vendor, `é'\`); got != want {
			t.Errorf("%s gives %s", vendor, got)
		}
	}
}

func TestPage(t *testing.T) {
	q := Select{Columns: "a", From: "t", Where: []string{"x", "y"}, OrderBy: "a"}
	const all = "SELECT a FROM t WHERE x AND y ORDER BY a"
	for dialect, want := range map[Dialect]string{
		Generic:  all + " LIMIT 5 OFFSET 10",
		MSSQL:    all + " OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY",
		Oracle12: all + " OFFSET 10 ROWS FETCH NEXT 5 ROWS ONLY",
		Oracle:   "SELECT a FROM (SELECT a.*, ROWNUM rnum FROM (" + all + ") a WHERE ROWNUM <= 15) WHERE rnum > 10",
	} {
		if got, err := dialect.Page(q, 5, 10); got != want {
			t.Errorf("%s gives %s, %v", dialect, got, err)
		}
	}
	if _, err := MSSQL.Page(Select{From: "t"}, 5, 0); err == nil {
		t.Error("SQL Server pages in no order")
	}
}
