package expression_test

import (
	"errors"
	"strconv"
	"testing"

	"runnel.example/runnel/expression"
)

func tryOut(t *testing.T, text string, trial *expression.Trial) (string, error) {
	t.Helper()
	e, err := expression.Compile(text, expression.Options{Trial: trial})
	if err != nil {
		t.Fatal(err)
	}
	return e.Eval(expression.Map{"inner": "${nextInt()}", "list": "a,b,c,d,e,f,g,h,i,j"})
}

func TestTrialLeavesTheCounterAlone(t *testing.T) {
	before, _ := tryOut(t, "${nextInt()}", nil)
	n, _ := strconv.Atoi(before)
	got, _ := tryOut(t, "${nextInt()} ${inner:evaluateELString()}", &expression.Trial{Check: func() error { return nil }})
	after, _ := tryOut(t, "${nextInt()}", nil)
	if got != strconv.Itoa(n+1)+" "+strconv.Itoa(n+2) || after != strconv.Itoa(n+1) {
		t.Errorf("the counter gave %s, the trial %q, and then the counter %s", before, got, after)
	}
}

func TestTrialInterrupts(t *testing.T) {
	text := "${literal('x')}"
	for range 20 { // 10^20 evaluations
		text = "${allDelineatedValues(${list}, ','):append(" + text + "):count()}"
	}
	enough, calls := errors.New("enough"), 0
	_, err := tryOut(t, text, &expression.Trial{Check: func() error {
		if calls++; calls > 1000 {
			return enough
		}
		return nil
	}})
	if _, placed := errors.AsType[*expression.EvalError](err); !placed || !errors.Is(err, enough) {
		t.Errorf("got %v", err)
	}
}
