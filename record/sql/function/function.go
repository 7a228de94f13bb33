// Package function holds SQL's operators, functions and aggregates. Each is asked, with the
// types of its arguments, for the code that serves them.
package function

import (
	"fmt"
	"maps"
	"slices"

	"runnel.example/runnel/record"
	"runnel.example/runnel/record/sql/types"
)

type value = record.Value

// Arg is what is known of an argument before any row is.
type Arg struct {
	types.Type
	// Constant is missing unless the argument is always the same.
	Constant record.Value
}

// Call is a function for arguments of certain types.
type Call struct {
	// Params are the types that the arguments must be converted to. Any past them stay as they are.
	Params []types.Type
	Result types.Type
	// Apply keeps nothing of the slice. It is not called if an argument is null: then so is the result.
	Apply func(args []record.Value) (record.Value, error)
	// MayBeNull is whether Apply can give null.
	MayBeNull bool
	// Volatile is whether the result can differ for the same arguments.
	Volatile bool
}

// Definition is a function that takes from Min to Max arguments.
type Definition[T any] struct {
	Min, Max int
	Resolve  func(args []Arg) (T, error)
}

// CheckCount says if the function does not take so many arguments.
func (d Definition[T]) CheckCount(n int) error {
	switch {
	case n >= d.Min && n <= d.Max:
		return nil
	case d.Min == 1 && d.Max == 1:
		return fmt.Errorf("it takes 1 argument, not %d", n)
	case d.Min == d.Max:
		return fmt.Errorf("it takes %d arguments, not %d", d.Min, n)
	}
	return fmt.Errorf("it takes %d to %d arguments, not %d", d.Min, d.Max, n)
}

type scalar = Definition[Call]

// Scalars has the functions of one row, and the operators, by name.
var Scalars = func() map[string]scalar {
	all := map[string]scalar{}
	for _, group := range []map[string]scalar{operators, numberFunctions, textFunctions, patternFunctions, timeFunctions, collectionFunctions, jsonFunctions, pathFunctions} {
		maps.Copy(all, group)
	}
	return all
}()

// fixed defines a function whose types never change. It needs only so many of its parameters.
func fixed(result types.Type, needed int, params []types.Type, apply func([]value) (value, error)) scalar {
	return scalar{needed, len(params), func([]Arg) (Call, error) { return Call{Params: params, Result: result, Apply: apply}, nil }}
}

func params(all ...types.Type) []types.Type { return all }

func repeated(t types.Type, n int) []types.Type { return slices.Repeat(params(t), n) }

// textAsNumber is what text is in arithmetic that has no number to go by.
var textAsNumber = types.Type{Kind: record.KindDecimal, Precision: 19, Scale: 9, Loose: true}

// numeric returns the type that an argument has as a number.
func numeric(t types.Type) (types.Type, error) {
	switch {
	case t.Kind.IsNumber():
		return t.Computed(), nil
	case t.Kind == record.KindString:
		return textAsNumber, nil
	case t.Kind == types.KindAny:
		return types.Exact, nil
	case t.Kind == record.KindNull:
		return types.Integer, nil
	}
	return t, fmt.Errorf("it takes a number, not %s", t)
}
