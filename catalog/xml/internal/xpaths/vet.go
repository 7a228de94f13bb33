package xpaths

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"runnel.example/runnel/component"
)

const maxLength = 64 << 10

// noNamespace is put before a bare name, which the evaluator would also find in a default namespace.
const noNamespace = "none"

var prefixes = map[string]string{noNamespace: "", "xml": "http://www.w3.org/XML/1998/namespace"}

// functions has the least and the most arguments of each that is evaluated.
var functions = map[string][2]int{
	"boolean": {1, 1}, "ceiling": {1, 1}, "concat": {2, maxLength}, "contains": {2, 2}, "count": {1, 1}, "ends-with": {2, 2},
	"false": {}, "floor": {1, 1}, "lang": {1, 1}, "last": {}, "local-name": {0, 1}, "lower-case": {1, 1}, "name": {0, 1},
	"namespace-uri": {0, 1}, "normalize-space": {0, 1}, "not": {1, 1}, "number": {0, 1}, "position": {}, "round": {1, 1},
	"starts-with": {2, 2}, "string": {0, 1}, "string-join": {2, 2}, "string-length": {0, 1}, "substring": {2, 3},
	"substring-after": {2, 2}, "substring-before": {2, 2}, "sum": {1, 1}, "translate": {3, 3}, "true": {},
	"comment": {}, "node": {}, "text": {},
}

var tokenSyntax = sync.OnceValue(func() *regexp.Regexp {
	const name = `[\pL_][\pL\pN\pM_.-]*`
	return regexp.MustCompile(`"[^"]*"|'[^']*'|(?:\*:|` + name + `:)?` + name + `|\d+\.?\d*|\.\d+|::|//|\.\.|[!<>]=|\S`)
})

// A bracket is one that is open, with the function that it calls, if any.
type bracket struct {
	function string
	at       int
	commas   int
}

// vetter refuses what the evaluator would take and then get wrong.
type vetter struct {
	tokens []string
	open   []bracket
	// afterOperand says that an operator or a closing bracket is due.
	afterOperand bool
}

// vet returns an expression as the evaluator needs it.
func vet(text string) (string, error) {
	if len(text) > maxLength {
		return "", errors.New("is longer than 64 KB")
	}
	places := tokenSyntax().FindAllStringIndex(text, -1)
	v := vetter{tokens: make([]string, len(places)+2)} // with an empty one at each end
	for i, place := range places {
		v.tokens[i+1] = text[place[0]:place[1]]
	}
	var out strings.Builder
	for i := 1; i <= len(places); i++ {
		spelled, err := v.token(i)
		if err != nil {
			return "", err
		}
		if i > 1 && places[i-2][1] < places[i-1][0] {
			out.WriteByte(' ')
		}
		out.WriteString(spelled)
		if v.lastChild(i, spelled) {
			// The evaluator would count all the siblings again for each one.
			out.WriteString("[not(following-sibling::" + spelled + ")]")
			i += len(lastOnly)
		}
	}
	if len(v.open) > 0 || len(places) == 0 {
		return "", errors.New("is empty, or has a bracket that is not closed")
	}
	return out.String(), nil
}

var lastOnly = []string{"[", "last", "(", ")", "]"}

// lastChild reports whether a token names children, of which only the last is wanted.
func (v *vetter) lastChild(i int, spelled string) bool {
	isName := v.afterOperand && (spelled[0] == '*' || strings.HasPrefix(spelled, noNamespace+":"))
	return isName && v.tokens[i-1] != "@" && v.tokens[i-1] != "::" && slices.Equal(v.tokens[i+1:min(i+1+len(lastOnly), len(v.tokens))], lastOnly)
}

func beyond(what string) error {
	return component.NotSupported("%.100s; expressions are XPath 1.0", what)
}

func (v *vetter) token(i int) (string, error) {
	t, wasOperand := v.tokens[i], v.afterOperand
	v.afterOperand = false
	switch {
	case t == "(" || t == "[" || t == ")" || t == "]" || t == ",":
		return t, v.punctuation(i)
	case slices.Contains([]string{"/", "//", "|", "+", "-", "=", "!=", "<", "<=", ">", ">=", "@", "::"}, t):
		return t, nil
	case wasOperand && slices.Contains([]string{"*", "and", "or", "div", "mod"}, t):
		return t, nil
	case wasOperand || len(t) == 1 && strings.ContainsAny(t, "!\"#$%&':;?\\^`{}~"):
		return "", beyond(t)
	}
	v.afterOperand = true
	if t == "*" || strings.ContainsAny(t[:1], `"'.0123456789`) {
		return t, nil
	}
	return v.name(i)
}

func (v *vetter) name(i int) (string, error) {
	before, t, after := v.tokens[i-1], v.tokens[i], v.tokens[i+1]
	_, known := functions[t]
	switch {
	case after == "(" && !known:
		return "", beyond(t + "()")
	case after == "(" && (before == "/" || before == "//") && t != "text" && t != "node" && t != "comment":
		return "", beyond(t + "() as a step")
	case after == "::" && t == "namespace":
		return "", component.NotSupported("the namespace axis")
	case after == "(" || after == "::" || strings.HasPrefix(t, "xml:"):
		return t, nil
	case strings.HasPrefix(t, "*:"):
		return "*[local-name()='" + t[2:] + "']", nil
	case strings.Contains(t, ":"):
		_, local, _ := strings.Cut(t, ":")
		return "", errors.New("has a prefix, and none can be declared: write *:" + local + " for " + t)
	}
	return noNamespace + ":" + t, nil
}

func (v *vetter) punctuation(i int) error {
	t, last := v.tokens[i], len(v.open)-1
	switch {
	case t == "(" || t == "[":
		b := bracket{at: i}
		if _, called := functions[v.tokens[i-1]]; called && t == "(" {
			b.function = v.tokens[i-1]
		} else if t == "(" && (v.tokens[i-1] == "/" || v.tokens[i-1] == "//") {
			return beyond("parentheses as a step")
		}
		v.open = append(v.open, b)
	case t == "," && (last < 0 || v.open[last].function == ""):
		return beyond("a sequence")
	case t == ",":
		v.open[last].commas++
	case last < 0 || (t == ")") != (v.tokens[v.open[last].at] == "("):
		return errors.New("has a " + t + " that closes nothing")
	default:
		b := v.open[last]
		v.open, v.afterOperand = v.open[:last], true
		arguments := min(b.commas+1, i-b.at-1)
		if takes := functions[b.function]; b.function != "" && (arguments < takes[0] || arguments > takes[1]) {
			return beyond(b.function + "() with that number of arguments")
		}
	}
	return nil
}
