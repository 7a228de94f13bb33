package jsonpath

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"runnel.example/runnel/expression/javanum"
)

// A function computes a value from the one that the path has reached and from
// its arguments. Returning the zero Value means that there is no result.
type function struct {
	name  string
	apply func(d *Document, subject Value, args []Value) (Value, error)
}

var functions = []function{
	{"min", aggregate(func(d *Document, numbers []Value) (Value, error) {
		return d.computeDouble(slices.MinFunc(numbers, compareNumbers).raw()), nil
	})},
	{"max", aggregate(func(d *Document, numbers []Value) (Value, error) {
		return d.computeDouble(slices.MaxFunc(numbers, compareNumbers).raw()), nil
	})},
	{"sum", aggregate(sum)},
	{"avg", aggregate(func(d *Document, numbers []Value) (Value, error) {
		total, _ := moments(numbers, 0)
		return d.computeFloat(total / float64(len(numbers)))
	})},
	{"stddev", aggregate(standardDeviation)},
	{"length", length},
	{"size", length},
	{"keys", keys},
	{"concat", concat},
	{"append", appendTo},
	{"first", func(_ *Document, subject Value, _ []Value) (Value, error) { return elementAt(subject, 0) }},
	{"last", func(_ *Document, subject Value, _ []Value) (Value, error) { return elementAt(subject, -1) }},
	{"index", func(_ *Document, subject Value, args []Value) (Value, error) {
		if len(args) == 0 || !args[0].is(Number) {
			return Value{}, errors.New("needs a number as its argument")
		}
		return elementAt(subject, integerPart(args[0]))
	}},
}

func functionNamed(name string) *function {
	if i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); i >= 0 {
		return &functions[i]
	}
	return nil
}

// call applies the step's function. Arguments wait on the stack of matches.
func (st *step) call(d *Document, subject Value) (result Value, err error) {
	base := len(d.matches)
	defer func() { d.matches = d.matches[:base] }()
	if st.subject != nil {
		if subject, err = (search{doc: d, path: st.subject}).result(subject); err != nil {
			return Value{}, err
		}
	}
	for _, arg := range st.args {
		v, err := arg.argument(d)
		if err != nil {
			return Value{}, err
		}
		d.matches = append(d.matches, v)
	}
	if st.subject != nil && slices.Contains([]string{"length", "size", "concat"}, st.function.name) {
		// These take what a scan found as their one argument.
		d.matches = append(d.matches[:base], subject)
		subject = d.computeNull()
	}
	if result, err = st.function.apply(d, subject, d.matches[base:]); err != nil {
		return Value{}, fmt.Errorf("%s() %w", st.function.name, err)
	}
	return result, nil
}

// eachInput visits the elements of subject, if it is an array, then each
// argument or, for an array, its elements.
func eachInput(subject Value, args []Value, visit func(v Value, isArg bool)) {
	for element := range subject.Elements() {
		visit(element, false)
	}
	for _, arg := range args {
		if !arg.is(Array) {
			visit(arg, true)
		}
		for element := range arg.Elements() {
			visit(element, true)
		}
	}
}

// aggregate makes a function of a calculation over one number or more.
func aggregate(calculate func(d *Document, numbers []Value) (Value, error)) func(*Document, Value, []Value) (Value, error) {
	return func(d *Document, subject Value, args []Value) (Value, error) {
		base := len(d.matches)
		eachInput(subject, args, func(v Value, _ bool) {
			if v.is(Number) {
				d.matches = append(d.matches, v)
			}
		})
		if len(d.matches) == base {
			return Value{}, errors.New("has no numbers to work on")
		}
		return calculate(d, d.matches[base:])
	}
}

func compareNumbers(a, b Value) int { return a.decimal().compare(b.decimal()) }

// moments adds up the distances of numbers from origin, and their squares.
func moments(numbers []Value, origin float64) (total, squares float64) {
	for _, number := range numbers {
		f, _ := strconv.ParseFloat(number.raw(), 64) // out of range gives an infinity, which is refused later
		f -= origin
		total += f
		squares += float64(f * f) // the conversion forbids a fused, differently rounded, operation
	}
	return total, squares
}

func sum(d *Document, numbers []Value) (Value, error) {
	total, squares := moments(numbers, 0)
	// The bound holds for every partial sum, so below it doubles are exact.
	small := math.Sqrt(squares*float64(len(numbers))) < 1<<52
	if small || math.IsInf(total, 0) || math.IsNaN(total) ||
		slices.ContainsFunc(numbers, func(v Value) bool { return !isInteger(v.raw()) }) {
		return d.computeFloat(total)
	}
	var exact, term big.Int
	for _, number := range numbers {
		term.SetString(number.raw(), 10)
		exact.Add(&exact, &term)
	}
	return d.computeDouble(exact.String()), nil
}

func standardDeviation(d *Document, numbers []Value) (Value, error) {
	n := float64(len(numbers))
	total, squares := moments(numbers, 0)
	variance := squares/n - total*total/n/n
	// That formula gives NiFi's last digits, but cancels out to noise when the
	// numbers are large and close together.
	if _, centred := moments(numbers, total/n); !(math.Abs(variance-centred/n) <= 1e-9*variance) {
		variance = centred / n
	}
	return d.computeFloat(math.Sqrt(variance))
}

// computeDouble makes a number that prints as a Java double, but keeps its digits.
func (d *Document) computeDouble(number string) Value {
	start := len(d.scratch)
	if d.scratch = append(d.scratch, number...); isInteger(number) {
		d.scratch = append(d.scratch, ".0"...)
	}
	return d.computeScalar(Number, start, 0)
}

func (d *Document) computeFloat(f float64) (Value, error) {
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return Value{}, errors.New("gives a number too large to work with")
	}
	start := len(d.scratch)
	d.scratch = javanum.AppendDouble(d.scratch, f)
	return d.computeScalar(Number, start, compact), nil
}

// length counts the children of the subject or, given an argument, of all
// that the argument matches.
func length(d *Document, subject Value, args []Value) (Value, error) {
	count := subject.Len()
	switch {
	case len(args) > 0 && args[0].is(Array) && args[0].node().flags == computed:
		count = 0
		for match := range args[0].Elements() {
			count += match.Len()
		}
	case len(args) > 0:
		count = args[0].Len()
	case subject.Kind() < Array:
		return d.computeNull(), nil
	}
	start := len(d.scratch)
	d.scratch = strconv.AppendInt(d.scratch, int64(count), 10)
	return d.computeScalar(Number, start, compact), nil
}

func keys(d *Document, subject Value, _ []Value) (Value, error) {
	if !subject.is(Object) {
		return d.computeNull(), nil
	}
	base := len(d.matches)
	for c := subject.cursor(); c.more(); c.next() {
		d.matches = append(d.matches, c.next())
	}
	list := d.collect(Array, base)
	list.node().flags |= keyList
	return list, nil
}

// concat joins the strings of an array, then arguments of any kind but null.
func concat(d *Document, subject Value, args []Value) (Value, error) {
	start := len(d.scratch)
	d.scratch = append(d.scratch, '"')
	eachInput(subject, args, func(v Value, isArg bool) {
		if v.is(String) || isArg && !v.is(Null) {
			d.scratch = appendStringBody(d.scratch, v.text())
		}
	})
	d.scratch = append(d.scratch, '"')
	return d.computeScalar(String, start, compact|escaped), nil
}

func appendTo(d *Document, subject Value, args []Value) (Value, error) {
	if !subject.is(Array) {
		return subject, nil
	}
	base := len(d.matches)
	d.matches = append(slices.AppendSeq(d.matches, subject.Elements()), args...)
	return d.collect(Array, base), nil
}

func elementAt(array Value, index int) (Value, error) {
	if !array.is(Array) {
		return Value{}, fmt.Errorf("needs an array, not a JSON %s", array.Kind())
	}
	if index = fromStart(index, array); index < 0 || index >= array.Len() {
		return Value{}, nil
	}
	return array.Index(index), nil
}
