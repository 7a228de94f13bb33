package plan

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/exec"
	"runnel.example/runnel/record/sql/syntax"
	"runnel.example/runnel/record/sql/types"
)

func literal(e *syntax.Expr) expr {
	switch e.Op {
	case "NULL":
		return constant(types.Null, record.Null())
	case "TRUE", "FALSE":
		return constant(types.Boolean, record.Bool(e.Op == "TRUE"))
	case syntax.String:
		return constant(types.Char(utf8.RuneCountInString(e.Text)), record.String(e.Text))
	case syntax.Binary:
		return constant(types.Varbinary, record.Textual(record.KindBytes, e.Text))
	case syntax.Number:
		return number(e)
	}
	t := typeOf(e.Pos, e.Type)
	if _, fraction, _ := strings.Cut(e.Text, "."); t.Kind.IsTemporal() {
		t.Precision = min(len(fraction), 9)
	}
	convert, err := types.Coercion(types.Varchar, t)
	check(e.Pos, "", err)
	v, err := convert(record.String(e.Text))
	check(e.Pos, "", err)
	return constant(t, v)
}

func number(e *syntax.Expr) expr {
	if n, err := strconv.ParseInt(e.Text, 10, 64); err == nil && types.Fits(record.KindInt, n) {
		return constant(types.Integer, record.Int(int32(n)))
	} else if err == nil {
		return constant(types.BigInt, record.Long(n))
	}
	if strings.ContainsAny(e.Text, "eE") {
		f, err := strconv.ParseFloat(e.Text, 64)
		if err != nil {
			panic(e.Errorf("the number is out of range"))
		}
		return constant(types.Double, record.Double(f))
	}
	v, err := record.ParseDecimal(e.Text)
	check(e.Pos, "", err)
	return constant(types.DecimalOf(v.Digits()), v)
}

// maxPadding is the longest CHAR, as in Calcite.
const maxPadding = 65536

func typeOf(at syntax.Pos, name *syntax.TypeName) types.Type {
	t, limit := types.Named(name.Name), 1<<30
	switch name.Name {
	case "INTERVAL":
		t, err := types.Interval(name.From, name.To)
		check(at, "", err)
		return t
	case "ARRAY":
		return types.ArrayOf(typeOf(at, name.Elem))
	case "BINARY":
		return types.Varbinary
	case "CHAR":
		t, limit = types.Char(1), maxPadding
	case "DECIMAL":
		t, limit = types.DecimalOf(19, 0), record.MaxDigits
	case "TIME", "TIMESTAMP":
		t.Precision, limit = 6, 9
	}
	if name.Precision >= 0 {
		t.Precision, t.Scale = name.Precision, max(name.Scale, 0)
	}
	if t.Precision > limit || t.Scale > t.Precision || name.Precision == 0 && !t.Kind.IsTemporal() {
		panic(at.Errorf("the precision or the scale of %s is out of range", name.Name))
	}
	return t
}

func cast(at syntax.Pos, x expr, name *syntax.TypeName) expr {
	to := typeOf(at, name)
	if name.Precision < 0 && to.Kind.IsTemporal() && x.typ.Kind != record.KindString && x.typ.Kind != types.KindAny {
		// With no precision, a time keeps the digits that it has.
		if to.Precision = 3; x.typ.Kind.IsTemporal() {
			to.Precision = max(3, x.typ.Precision)
		}
	}
	convert, err := types.Cast(x.typ, to)
	check(at, "", err)
	return converted(at, x, to, convert)
}

// clocks has the functions that tell the time, which need no parentheses.
var clocks = map[string]types.Type{
	"CURRENT_DATE": types.Date, "CURRENT_TIME": types.Time, "LOCALTIME": types.Time,
	"CURRENT_TIMESTAMP": types.Timestamp, "LOCALTIMESTAMP": types.Timestamp,
}

func clock(t types.Type) expr {
	of := map[record.Kind]func(time.Time) record.Value{
		record.KindDate: record.DateOf, record.KindTime: record.TimeOf, record.KindTimestamp: record.Timestamp,
	}[t.Kind]
	return computed(t.WithNotNull(true), func(e *exec.Env, _ exec.Row) (record.Value, error) { return of(e.Now()), nil })
}

// constructor is ARRAY[...], MAP[...] or ROW(...).
func constructor(e *syntax.Expr, args []expr) expr {
	var t types.Type
	var build func(values exec.Row) record.Value
	switch {
	case len(args) == 0 || e.Op == "MAP" && len(args)%2 != 0:
		panic(e.Errorf("%s lacks a value", e.Op))
	case e.Op == "ARRAY":
		t, build = types.ArrayOf(unify(e.Pos, args)), record.Array
	case e.Op == "ROW":
		fields := make([]record.Field, len(args))
		for i, x := range args {
			fields[i] = record.Field{Name: unnamed(i), Type: x.typ.Record(), Nullable: true}
		}
		schema := record.NewSchema(fields...)
		t = types.Of(schema.Type())
		build = func(values exec.Row) record.Value {
			return record.Nested(&record.Record{Schema: schema, Values: values})
		}
	default:
		var keys, values []expr
		for i := 0; i < len(args); i += 2 {
			keys, values = append(keys, coerce(e.Pos, args[i], types.Varchar)), append(values, args[i+1])
		}
		t, build = types.Of(record.MapOf(unify(e.Pos, values).Record()).WithNullElems(true)), mapOfHalves
		args = append(keys, values...) //nolint:gocritic // the keys go first
	}
	evals := evalsOf(args)
	return computed(t.WithNotNull(true), func(e *exec.Env, row exec.Row) (record.Value, error) {
		values, err := e.EvalAll(make(exec.Row, 0, len(evals)), evals, row)
		if err != nil {
			return record.Value{}, err
		}
		return build(values), nil
	}).folded(args...)
}

// mapOfHalves takes keys and then as many values. Of equal keys, the last wins.
func mapOfHalves(all exec.Row) record.Value {
	var entries []record.Entry
	places := map[string]int{}
	for i, v := range all[len(all)/2:] {
		key := all[i].Text()
		if _, seen := places[key]; !seen {
			places[key], entries = len(entries), append(entries, record.Entry{Key: key})
		}
		entries[places[key]].Value = v
	}
	return record.Map(entries)
}

func unnamed(i int) string { return "EXPR$" + strconv.Itoa(i) }
