package expression_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"runnel.example/runnel/expression"
)

// conformanceCase is one line of the cases drawn from NiFi's tests and guide.
type conformanceCase struct {
	ID, Expression, TZ            string
	Expected                      *string
	Invalid, Error                bool
	Attributes, Parameters, State map[string]string
}

func TestConformance(t *testing.T) {
	shared := os.Getenv("RUNNEL_SHARED")
	if shared == "" {
		t.Skip("RUNNEL_SHARED is not set")
	}
	file, err := os.Open(filepath.Join(shared, "conformance", "expression-language.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	cases := 0
	for decoder := json.NewDecoder(file); decoder.More(); cases++ {
		var c conformanceCase
		if err := decoder.Decode(&c); err != nil {
			t.Fatal(err)
		}
		t.Run(c.ID, c.run)
	}
	if cases == 0 {
		t.Fatal("no cases")
	}
}

func (c conformanceCase) run(t *testing.T) {
	loc, err := time.LoadLocation(c.TZ)
	if err != nil {
		t.Fatal(err)
	}
	e, err := expression.Compile(c.Expression, expression.Options{Parameters: parameters(c.Parameters), Location: loc})
	if (err != nil) != c.Invalid {
		t.Fatalf("%s: compile error %v, want one: %v", c.Expression, err, c.Invalid)
	}
	if c.Expected == nil && !c.Error {
		return
	}
	got, err := e.Eval(expression.WithState(expression.Map(c.Attributes), c.State))
	if (err != nil) != c.Error {
		t.Fatalf("%s = %q, error %v, want one: %v", c.Expression, got, err, c.Error)
	}
	if !c.Error && got != *c.Expected {
		t.Fatalf("%s = %q, want %q", c.Expression, got, *c.Expected)
	}
}

func parameters(values map[string]string) func(string) (expression.Parameter, bool) {
	return func(name string) (expression.Parameter, bool) {
		v, ok := values[name]
		return expression.Parameter{Value: v}, ok
	}
}
