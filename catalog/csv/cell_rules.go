package csv

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"runnel.example/runnel/expression/javaregex"
	"runnel.example/runnel/expression/javastring"
	"runnel.example/runnel/expression/javatime"
)

// maxDistinct is how many values the rules may remember for one FlowFile.
const maxDistinct = 10_000_000

// A cellRule is one cell processor of ValidateCsv's schema.
type cellRule struct {
	// optional lets the cell be empty.
	optional bool
	// holds judges a cell that is not empty. seen is what the rule remembers of its column.
	holds func(cell string, seen *columnMemory) bool
	// fault is what to say of a cell for which it does not hold.
	fault string
}

type columnMemory struct {
	first  string
	values map[string]struct{}
}

func (m *columnMemory) isNew(value string) bool {
	if _, known := m.values[value]; known {
		return false
	}
	if m.values == nil {
		m.values = map[string]struct{}{}
	}
	m.values[strings.Clone(value)] = struct{}{}
	return true
}

// parseRules reads cell processors that are separated by commas.
func parseRules(schema string) (rules []cellRule, err error) {
	start, depth := 0, 0
	for i, c := range schema + "," {
		switch {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			text := strings.TrimSpace(schema[start:i])
			if text == "" && i == len(schema) && start > 0 {
				break
			}
			rule, err := parseRule(text)
			if err != nil {
				return nil, fmt.Errorf("has %.100q for column %d, which %w", text, len(rules)+1, err)
			}
			rules, start = append(rules, rule), i+1
		}
	}
	if depth > 0 {
		return nil, fmt.Errorf("has a parenthesis that is not closed, for column %d", len(rules)+1)
	}
	return rules, nil
}

func parseRule(text string) (rule cellRule, err error) {
	for optional := false; ; optional = true {
		name, argument, opened := strings.Cut(text, "(")
		argument, closed := strings.CutSuffix(argument, ")")
		if opened != closed {
			return rule, errors.New("goes on after its closing parenthesis")
		}
		if name, text = strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(argument); name == "optional" {
			continue
		}
		if rule = bareRule(name); rule.holds == nil {
			rule, err = ruleWith(name, text)
		} else if text != "" {
			err = errors.New("takes no argument")
		}
		rule.optional = rule.optional || optional
		return rule, err
	}
}

func simpleRule(fault string, holds func(cell string) bool) cellRule {
	return cellRule{fault: fault, holds: func(cell string, _ *columnMemory) bool { return holds(cell) }}
}

var decimalSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,9})?$`) })

// bareRule returns a rule that takes no argument, or one without holds.
func bareRule(name string) cellRule {
	whole := func(bits int) cellRule {
		return simpleRule(fmt.Sprintf("is not a whole number of %d bits", bits), func(cell string) bool { _, err := strconv.ParseInt(cell, 10, bits); return err == nil })
	}
	switch name {
	case "null", "notnull", "strnotnullorempty":
		return cellRule{optional: name == "null", holds: func(string, *columnMemory) bool { return true }}
	case "parseint":
		return whole(32)
	case "parselong":
		return whole(64)
	case "parsedouble":
		return simpleRule("is not a number", func(cell string) bool { _, ok := parseDouble(cell); return ok })
	case "parsebigdecimal":
		return simpleRule("is not a decimal number", decimalSyntax().MatchString)
	case "parsechar":
		return simpleRule("is not one character", func(cell string) bool { return javastring.Length(cell) == 1 })
	case "parsebool":
		words := []string{"true", "false", "1", "0", "t", "f", "y", "n"}
		return simpleRule("is none of "+strings.Join(words, ", "), func(cell string) bool { return slices.Contains(words, strings.ToLower(cell)) })
	case "unique", "uniquehashcode":
		return cellRule{fault: "is in an earlier row too", holds: func(cell string, seen *columnMemory) bool { return seen.isNew(cell) }}
	case "equals":
		return cellRule{fault: "differs from the column's first value", holds: func(cell string, seen *columnMemory) bool {
			if seen.first == "" {
				seen.first = cell
			}
			return cell == seen.first
		}}
	}
	return cellRule{}
}

// parseDouble takes what Java's Double.valueOf does.
func parseDouble(text string) (float64, bool) {
	text = javastring.Trim(text)
	if word := strings.TrimLeft(text, "+-"); word != "NaN" && word != "Infinity" {
		if word == "" || word[0] > '9' || strings.Contains(word, "_") {
			return 0, false
		}
		if strings.IndexByte("dDfF", text[len(text)-1]) >= 0 {
			text = text[:len(text)-1]
		}
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func parseLong(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	return n, err == nil
}

func ruleWith(name, argument string) (cellRule, error) {
	switch name {
	case "parsedate", "strregex":
		return patternRule(name, argument)
	case "lminmax":
		return rangeRule("is not a whole number from", argument, parseLong, parseLong)
	case "dminmax":
		return rangeRule("is not a number from", argument, parseDouble, parseDouble)
	case "strminmax":
		return rangeRule("does not have a length from", argument, parseLong, func(cell string) (int64, bool) { return javastring.Length(cell), true })
	case "strlen":
		lengths, err := numbers(argument, parseLong)
		return simpleRule("does not have the length "+argument, func(cell string) bool { return slices.Contains(lengths, javastring.Length(cell)) }), err
	case "requirehashcode":
		codes, err := numbers(argument, parseLong)
		return simpleRule("does not have the hash code "+argument, func(cell string) bool {
			return slices.Contains(codes, int64(int32(javastring.Hash(cell)))) //nolint:gosec // Java's is signed
		}), err
	case "isincludedin", "requiresubstr", "forbidsubstr":
		return listRule(name, argument)
	}
	return cellRule{}, errors.New("is no cell processor")
}

func patternRule(name, argument string) (cellRule, error) {
	if len(argument) < 3 || argument[0] != argument[len(argument)-1] || argument[0] != '"' && argument[0] != '\'' {
		return cellRule{}, errors.New("needs a pattern in quotes")
	}
	pattern := argument[1 : len(argument)-1]
	if name == "parsedate" {
		layout, err := javatime.Compile(pattern)
		if err != nil {
			return cellRule{}, fmt.Errorf("has a wrong pattern: %w", err)
		}
		return simpleRule("is not a date like "+argument, func(cell string) bool { return layout.Valid(cell, time.UTC) }), nil
	}
	re, err := javaregex.Compile(pattern, 0)
	if err != nil {
		return cellRule{}, fmt.Errorf("has a wrong pattern: %w", err)
	}
	return simpleRule("does not match "+argument, func(cell string) bool { ok, err := re.Matches(cell); return ok && err == nil }), nil
}

func numbers[T any](argument string, parse func(string) (T, bool)) (all []T, err error) {
	for text := range strings.SplitSeq(argument, ",") {
		n, ok := parse(strings.TrimSpace(text))
		if !ok {
			return nil, errors.New("needs numbers as its arguments")
		}
		all = append(all, n)
	}
	return all, nil
}

func rangeRule[T int64 | float64](fault, argument string, parse, measure func(string) (T, bool)) (cellRule, error) {
	bounds, err := numbers(argument, parse)
	if err != nil || len(bounds) != 2 || bounds[0] > bounds[1] {
		return cellRule{}, errors.New("needs two numbers, the lower first")
	}
	return simpleRule(fmt.Sprint(fault, " ", bounds[0], " to ", bounds[1]), func(cell string) bool {
		n, ok := measure(cell)
		return ok && bounds[0] <= n && n <= bounds[1]
	}), nil
}

func listRule(name, argument string) (cellRule, error) {
	if argument == "" {
		return cellRule{}, errors.New("needs texts as its arguments")
	}
	texts := strings.Split(strings.ReplaceAll(argument, `"`, ""), ",")
	for i := 1; i < len(texts); i++ {
		texts[i] = strings.TrimLeft(texts[i], " ")
	}
	for len(texts) > 1 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	hasOne := func(cell string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(cell, text) })
	}
	switch name {
	case "requiresubstr":
		return simpleRule("has none of "+argument, hasOne), nil
	case "forbidsubstr":
		return simpleRule("has one of "+argument, func(cell string) bool { return !hasOne(cell) }), nil
	}
	return simpleRule("is none of "+argument, func(cell string) bool { return slices.Contains(texts, cell) }), nil
}
