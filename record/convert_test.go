package record_test

import (
	"math/big"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"runnel.example/runnel/expression/javatime"
	_ "runnel.example/runnel/internal/rapidseed"
	. "runnel.example/runnel/record" //nolint:revive // the tables read better without the prefix
)

func decimal(text string) Value {
	v, err := ParseDecimal(text)
	if err != nil {
		panic(err)
	}
	return v
}

func TestConvert(t *testing.T) {
	zone, _ := javatime.Zone("America/Los_Angeles")
	f := Formats{Zone: zone, Date: javatime.MustCompile("yyyyMMdd"), Timestamp: javatime.MustCompile("yyyy-MM-dd HH:mm:ss[.SSSSSS][XXX]")}
	intOrText := ChoiceOf(KindInt.Type(), KindFloat.Type(), KindString.Type())
	point := NewSchema(Field{Name: "x", Type: KindInt.Type()}, Field{Name: "y", Type: KindInt.Type(), Default: Int(9)})
	for _, c := range []struct {
		in   Value
		to   *Type
		want string
	}{
		{String(" 42 "), KindInt.Type(), "int 42"},
		{String(""), KindInt.Type(), "null "},
		{String("7.0"), KindLong.Type(), "long 7"},
		{Double(7.9), KindLong.Type(), "the double 7.9 cannot be read as long: it has a fraction"},
		{String("123456789012345678901"), KindLong.Type(), "out of range"},
		{String("1e20"), KindBigInt.Type(), "bigint 100000000000000000000"},
		{Int(128), KindByte.Type(), "out of range"},
		{Int(-128), KindByte.Type(), "byte -128"},
		{Float(0.1), KindDouble.Type(), "double 0.1"},
		{Double(1e300), KindFloat.Type(), "out of range"},
		{String("inf"), KindDouble.Type(), "not a number"},
		{Double(1e7), KindDecimal.Type(), "decimal 10000000"},
		{String("123456789012345678.91"), DecimalOf(20, 2), "decimal 123456789012345678.91"},
		{String("TRUE"), KindBoolean.Type(), "boolean true"},
		{String("yes"), KindBoolean.Type(), `"yes" cannot be read as boolean`},
		{String("ab"), KindChar.Type(), "not one character"},
		{String("c"), EnumOf("a", "b"), "none of a, b"},
		{Bytes([]byte{0xff}), KindString.Type(), "not UTF-8"},
		{Array([]Value{Int(104), Int(105)}), KindBytes.Type(), "bytes hi"},
		{String("20270131"), KindDate.Type(), "date 20270131"},
		{String("20270231"), KindDate.Type(), "does not fit the Date Format"},
		{String("1801382400000"), KindDate.Type(), "date 20270131"},
		{String("45322"), KindDate.Type(), "does not fit the Date Format"},
		{String("1801382400"), KindTimestamp.Type(), "does not fit the Timestamp Format"},
		{Int(20270131), KindDate.Type(), "no start of a day"},
		{String("19691231"), KindDate.Type(), "date 19691231"},
		{String("1,5"), KindDouble.Type(), "not a comma"},
		{String("12E3"), intOrText, "string 12E3"},
		{String("10:00"), KindTime.Type(), "no Time Format is set"},
		{String("2027-03-14 02:30:00.000001"), KindTimestamp.Type(), "timestamp 2027-03-14 02:30:00.000001-08:00"},
		{String("2027-01-31 00:00:00Z"), KindTimestamp.Type(), "timestamp 2027-01-30 16:00:00.000000-08:00"},
		{Double(1.5), KindTimestamp.Type(), "timestamp 1969-12-31 16:00:01.500000-08:00"},
		{Date(0), KindLong.Type(), "long 28800000"},
		{Long(253402329599000), KindTimestamp.Type(), "timestamp 9999-12-31 23:59:59.000000-08:00"},
		{String("731"), intOrText, "int 731"},
		{String("00731"), intOrText, "string 00731"},
		{String("1.50"), intOrText, "float 1.5"},
		{String("19999999.99"), intOrText, "string 19999999.99"},
		{String(""), intOrText, "string "},
		{Long(7), ChoiceOf(KindString.Type(), KindInt.Type()), "int 7"},
		{Map([]Entry{{"x", String("1")}}), point.Type(), `record {"x":1,"y":9}`},
		{Array([]Value{Null(), Map([]Entry{{"x", String("?")}})}), ArrayOf(point.Type()), `field "[1]/x": "?" cannot be read as int`},
	} {
		v, err := f.Convert(c.in, c.to)
		if got := v.Kind().String() + " " + f.Text(v); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v as %v: got %s, %v; want %s", c.in, c.to, got, err, c.want)
		}
	}
}

func TestDecimalsKeepTheirValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[-+]?([0-9]{1,25}(\.[0-9]{0,9})?|\.[0-9]{1,9})([eE]-?[0-9]{1,2})?`).Draw(t, "text")
		v := decimal(text)
		want, _ := new(big.Rat).SetString(text)
		got, _ := new(big.Rat).SetString(v.Text())
		_, scale := v.Digits()
		unscaled, err := v.Unscaled(scale)
		if got.Cmp(want) != 0 || err != nil || !DecimalFrom(unscaled, scale).Equal(v) {
			t.Fatalf("%s gave %s, unscaled %v, %v", text, v, unscaled, err)
		}
	})
}

func FuzzParseDecimal(f *testing.F) {
	f.Add("-001.50e3")
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := ParseDecimal(text); err == nil && len(v.Text()) < MaxDigits && !decimal(v.Text()).Equal(v) {
			t.Errorf("%q gave %s, which reads otherwise", text, v)
		}
	})
}

func TestMergedTypesHoldEveryValueExactly(t *testing.T) {
	values := []Value{
		Bool(true), Int(1<<31 - 1), Long(1<<63 - 1), Float(0.1), Double(19999999.99), decimal("123456789012345678.91"), decimal("0.0001"),
		Textual(KindBigInt, "123456789012345678901"), String("007"), Date(3), Timestamp(time.Unix(1, 1000)), Array([]Value{Int(1)}),
	}
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.SliceOfN(rapid.SampledFrom(values), 1, 5).Draw(t, "values")
		var merged *Type
		for _, v := range some {
			merged = Merge(merged, TypeOf(v))
		}
		for _, v := range some {
			there, err := Formats{}.Convert(v, merged)
			back, _ := Formats{}.Convert(there, TypeOf(v))
			if err != nil || !back.Equal(v) || Merge(merged, TypeOf(v)) != merged {
				t.Fatalf("%v as %v gave %v, %v", v, merged, there, err)
			}
		}
	})
}
