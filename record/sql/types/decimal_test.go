package types

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	_ "runnel.example/runnel/internal/rapidseed"
	"runnel.example/runnel/record"
)

func TestDecimalsAgreeWithFractions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string) (record.Value, Decimal, *big.Rat) {
			text := rapid.StringMatching(`-?[0-9]{1,22}(\.[0-9]{1,6})?`).Draw(t, name)
			v, _ := record.ParseDecimal(text)
			r, _ := new(big.Rat).SetString(text)
			return v, DecimalFrom(v), r
		}
		agree := func(op string, d Decimal, want *big.Rat) {
			v, err := d.Value()
			if got, ok := new(big.Rat).SetString(v.Text()); err != nil || !ok || got.Cmp(want) != 0 {
				t.Fatalf("%s gives %s for %s", op, v, want.FloatString(12))
			}
		}
		av, a, x := draw("a")
		bv, b, y := draw("b")
		agree("+", a.Add(b), new(big.Rat).Add(x, y))
		agree("-", a.Sub(b), new(big.Rat).Sub(x, y))
		agree("*", a.Mul(b), new(big.Rat).Mul(x, y))
		if y.Sign() != 0 {
			rounded, _ := new(big.Rat).SetString(new(big.Rat).Quo(x, y).FloatString(3))
			agree("/", a.Quo(b, 3, HalfUp), rounded)
			agree("MOD", a.Quo(b, 0, Down).Mul(b).Add(a.Mod(b)), x)
		}
		if got := Comparer(Exact)(av, bv); got != x.Cmp(y) {
			t.Fatalf("they compare as %d", got)
		}
	})
}
