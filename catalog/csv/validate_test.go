package csv

import (
	"strings"
	"testing"

	"runnel.example/runnel/catalog/internal/csvtext"
)

func TestCellProcessors(t *testing.T) {
	// Each has the cells of a column that pass, and then one that does not.
	for schema, cells := range map[string][]string{
		`ParseInt()`: {"-1", "+2", "2147483648"}, `ParseLong`: {"2147483648", "1.0"}, `ParseDouble()`: {" 1e3d", "NaN", "inf"},
		`ParseBigDecimal()`: {".5", "1E+9", "NaN"}, `ParseBool()`: {"Y", "0", "yes"}, `ParseChar()`: {"é", "ab"},
		`ParseDate("dd/MM/yyyy")`: {"29/02/2024", "1/2/2024", "29/02/2023"}, `LMinMax(1, 3)`: {"1", "3", "4"}, `DMinMax(0,1)`: {"0.5", "NaN"},
		`Strlen(1,3)`: {"é", "abc", "ab"}, `StrMinMax(1,2)`: {"ab", "abc"}, `StrRegEx("(a,)+")`: {"a,a,", "a,b"},
		`IsIncludedIn("a", "b")`: {"b", "ab"}, `RequireSubStr("a", "b")`: {"xb", "x"}, `ForbidSubStr("a")`: {"x", "xa"},
		`RequireHashCode(97)`: {"a", "b"}, `Equals()`: {"a", "a", "b"}, `Unique()`: {"a", "b", "a"}, `UniqueHashCode()`: {"Aa", "BB", "Aa"},
		`NotNull()`: {" ", ""}, `StrNotNullOrEmpty()`: {"a", ""}, `optional(ParseInt())`: {"", "1", "x"},
	} {
		rules, err := parseRules(schema)
		if err != nil {
			t.Fatal(err)
		}
		c := rowChecker{rules: rules, seen: make([]columnMemory, 1)}
		for i, cell := range cells {
			if got := c.judge(csvtext.Verbatim{Cells: []string{cell}}); got != (i < len(cells)-1) {
				t.Errorf("%s gives %v for %q", schema, got, cell)
			}
		}
	}
}

func FuzzValidationLosesNoRow(f *testing.F) {
	f.Add(`Optional(LMinMax(1,2)), Null`, "1,\"a\r\nb\"\n\"x\"y,z\n,\n\"open\nmore", uint8(2), uint8(3))
	f.Fuzz(func(t *testing.T, schema, content string, maxLines, firstChunk uint8) {
		rules, _ := parseRules(schema)
		c := rowChecker{rules: rules, maxLines: int(maxLines % 4), size: int64(firstChunk), dialect: csvtext.Dialect{Separator: ",", Quote: `"`, RecordSeparator: "\n"}}
		var all strings.Builder
		err := c.run(t.Context(), strings.NewReader(content), func(text string, _ rowKind) bool { all.WriteString(text); return true })
		bare := strings.NewReplacer("\r", "", "\n", "", "\ufeff", "")
		if err == nil && bare.Replace(all.String()) != bare.Replace(content) {
			t.Errorf("the rows are %q", all.String())
		}
	})
}
