package recordpath

import (
	"errors"
	"strconv"
	"strings"

	"runnel.example/runnel/expression/jsonpath"
	"runnel.example/runnel/record"
)

func escapeJSON(c *call) node {
	return c.each(func(e *Evaluator, _ scope, v record.Value) (record.Value, error) {
		text, valid := e.formats().AppendJSON(e.scratch[:0], v)
		switch {
		case !valid:
			return v, errors.New("the text is not UTF-8")
		case len(text) > MaxText:
			return v, errTooLarge
		}
		return e.built(text), nil
	})
}

func unescapeJSON(c *call) node {
	return c.each(func(e *Evaluator, at scope, v record.Value) (record.Value, error) {
		asRecord, _ := c.text(e, at, 1)
		nestedToo, _ := c.text(e, at, 2)
		if !v.Kind().IsText() {
			return v, notText(v)
		}
		if err := e.document.ParseString(v.Text()); err != nil {
			return v, err
		}
		outer := strings.EqualFold(asRecord, "true")
		return e.fromJSON(e.document.Root(), outer, outer && strings.EqualFold(nestedToo, "true"))
	})
}

// fromJSON makes records of the outermost objects if outer is set, and of those inside them if inner is.
func (e *Evaluator) fromJSON(v jsonpath.Value, outer, inner bool) (out record.Value, err error) {
	switch v.Kind() {
	case jsonpath.Null:
		return record.Null(), nil
	case jsonpath.Array:
		elements := e.values(v.Len())[:0]
		for element := range v.Elements() {
			if out, err = e.fromJSON(element, outer, inner); err != nil {
				return out, err
			}
			elements = append(elements, out)
		}
		return record.Array(elements), nil
	case jsonpath.Object:
		entries := e.entries(v.Len())[:0]
		for name, member := range v.Members() {
			if out, err = e.fromJSON(member, inner, inner); err != nil {
				return out, err
			}
			entries = append(entries, record.Entry{Key: e.keep([]byte(name)), Value: out})
		}
		if entries = lastOfEachKey(entries); outer {
			return e.recordFrom(entries)
		}
		return record.Map(entries), nil
	}
	text := e.built(v.AppendText(e.scratch[:0]))
	switch v.Kind() {
	case jsonpath.Bool:
		return record.Bool(text.Text() == "true"), nil
	case jsonpath.Number:
		return jsonNumber(text.Text())
	}
	return text, nil
}

// jsonNumber takes a double only if it has the number's every digit.
func jsonNumber(text string) (record.Value, error) {
	if !strings.ContainsAny(text, ".eE") {
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return whole(n), nil
		}
		return record.Formats{}.Convert(record.String(text), record.KindBigInt.Type())
	}
	x, err := strconv.ParseFloat(text, 64)
	var room [32]byte
	if err == nil && string(record.Formats{}.AppendText(room[:0], record.Double(x))) == text {
		return record.Double(x), nil
	}
	return record.ParseDecimal(text)
}

// lastOfEachKey keeps the first place and the last value of a repeated key.
func lastOfEachKey(entries []record.Entry) []record.Entry {
	const longestScanned = 16
	var places map[string]int
	if len(entries) > longestScanned {
		places = make(map[string]int, len(entries))
	}
	kept := entries[:0]
	for _, entry := range entries {
		at := places[entry.Key] - 1
		if places == nil {
			at = keyIndex(kept, entry.Key)
		}
		if at >= 0 {
			kept[at] = entry
		} else if kept = append(kept, entry); places != nil {
			places[entry.Key] = len(kept)
		}
	}
	return kept
}
