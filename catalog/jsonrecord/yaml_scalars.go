package jsonrecord

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	// yamlNumber leaves out leading zeros: 0731 is octal to some, decimal to others and a code to most.
	yamlNumber = regexp.MustCompile(`^([-+]?)(0|[1-9][0-9_]*)?(\.[0-9_]*)?([eE][-+]?[0-9]+)?$`)
	yamlRadix  = regexp.MustCompile(`^[-+]?0(x[0-9a-fA-F_]+|o[0-7_]+|b[01_]+)$`)
	yamlFloats = map[string]string{".inf": "Infinity", "+.inf": "Infinity", "-.inf": "-Infinity", ".nan": "NaN"}
)

func (y *yamlToJSON) scalar(n *yaml.Node) error {
	p, text := &y.printer, n.Value
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		p.Out = append(p.Out, "null"...)
		return nil
	case tag == "!!bool" && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")):
		p.Out = append(p.Out, strings.ToLower(text)...)
		return nil
	case tag == "!!binary":
		return y.binary(text)
	case tag == "!!float" && yamlFloats[strings.ToLower(text)] != "":
		text = yamlFloats[strings.ToLower(text)]
	case tag == "!!int" || tag == "!!float" || n.Style == 0: // the library takes what is too large for it for a string
		return y.numberOrString(text)
	}
	return y.string(text)
}

func (y *yamlToJSON) numberOrString(text string) error {
	if number := numberInJSON(text); number != "" {
		y.printer.Out = append(y.printer.Out, number...)
		return nil
	}
	return y.string(text)
}

func (y *yamlToJSON) string(text string) error {
	if !y.printer.String(text) {
		return errors.New("a string is not UTF-8")
	}
	return nil
}

func isDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// numberInJSON returns the empty text for what is no number.
func numberInJSON(text string) string {
	if text == "" || strings.IndexByte("+-.0123456789", text[0]) < 0 {
		return ""
	}
	// The usual numbers, and dates and times, are spared the patterns.
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if isDigits(whole) && (whole[0] != '0' || whole == "0") && (!pointed || isDigits(fraction)) {
		return text
	}
	if strings.ContainsAny(text, ": /") || strings.Count(text[1:], "-") > 1 {
		return ""
	}
	parts := yamlNumber.FindStringSubmatch(text)
	if parts == nil && len(text) <= maxRadixLength && yamlRadix.MatchString(text) {
		if n, ok := new(big.Int).SetString(text, 0); ok {
			return n.String()
		}
	}
	if parts == nil {
		return ""
	}
	sign, whole, fraction := strings.TrimPrefix(parts[1], "+"), strings.ReplaceAll(parts[2], "_", ""), strings.ReplaceAll(parts[3], "_", "")
	switch {
	case whole == "" && len(fraction) < 2:
		return ""
	case whole == "":
		whole = "0"
	case fraction == ".":
		fraction = ".0"
	}
	return sign + whole + fraction + parts[4]
}

func (y *yamlToJSON) binary(text string) error {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return fmt.Errorf("a !!binary value is not Base64: %w", err)
	}
	printBytes(&y.printer, string(data))
	return nil
}

// maxRadixLength bounds a number in another base, whose conversion is not linear. A longer one is text.
const maxRadixLength = 1000
