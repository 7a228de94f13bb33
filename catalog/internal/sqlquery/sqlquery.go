// Package sqlquery has the properties of the processors that run SQL over records.
package sqlquery

import (
	"errors"

	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
	"runnel.example/runnel/record"
	"runnel.example/runnel/record/lru"
	"runnel.example/runnel/record/sql"
)

// keptQueries is how many texts one processor keeps parsed and planned, where expressions vary them.
const keptQueries = 256

// Kind returns the kind of one processor's properties that hold a query.
func Kind() component.Kind[*sql.Query] {
	known := lru.New[string, *sql.Query](keptQueries)
	return component.NewKind("SQL query", func(text string) (*sql.Query, error) {
		if q, ok := known.Get(text); ok {
			return q, nil
		}
		q, err := sql.Parse(text)
		if fault, ok := errors.AsType[*sql.Error](err); ok && fault.Unsupported {
			return nil, component.NotSupported("%v", err)
		} else if err != nil {
			return nil, err
		}
		// A tree and its plans are far larger than their text.
		known.Put(text, q, 30*len(text))
		return q, nil
	})
}

// Settings is how a processor's queries run.
type Settings struct {
	// Precision and Scale say how wide a result's decimals are.
	Precision, Scale *component.Expression[int]

	spec *component.Spec
}

// DeclareSettings declares their properties.
func DeclareSettings(s *component.Spec) Settings {
	return Settings{
		Precision: component.Expr(s, "Default Decimal Precision", component.IntBetween(1, record.MaxDigits),
			"The least precision that a decimal field has in the schema of a result.").Default("10").Formerly("dbf-default-precision"),
		Scale: component.Expr(s, "Default Decimal Scale", component.IntBetween(0, record.MaxDigits),
			"The least scale that a decimal field has in the schema of a result.").Default("0").Formerly("dbf-default-scale"),
		spec: s,
	}
}

// Options returns those of a run for a FlowFile.
func (s Settings) Options(attributes expression.Attributes) (opts sql.Options, err error) {
	opts.Dir = s.spec.ScratchDir()
	if opts.Decimals.Precision, err = s.Precision.Eval(attributes); err != nil {
		return opts, err
	}
	opts.Decimals.Scale, err = s.Scale.Eval(attributes)
	return opts, err
}
