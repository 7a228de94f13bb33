package lookup

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/expression"
)

var (
	// beforePath matches a URL that has not got past its host and port.
	beforePath = regexp.MustCompile(`^[^/?#]*(//?[^/?#]*)?$`)
	hostPart   = regexp.MustCompile(`^[\w.:\[\]-]*$`)
	// urlEncoded matches all that urlEncode() can give.
	urlEncoded = regexp.MustCompile(`^([\w.*+-]|%[0-9A-F]{2})*$`)
)

// fillURL evaluates a URL so that data cannot change its structure.
func fillURL(template *expression.Expr, variables expression.Attributes) (*httpclient.Target, error) {
	// How a result is treated depends on the text before it, so each is first replaced by a mark.
	const mark = "\x00"
	var results []string
	marked, err := template.EvalQuoted(variables, func(result string) string {
		results = append(results, result)
		return mark
	})
	if err != nil {
		return nil, fmt.Errorf("the URL: %w", err)
	}
	literals := strings.Split(marked, mark)
	if len(literals) != len(results)+1 {
		return nil, errors.New("the URL must not hold the character NUL")
	}
	// masked is the text with no dots where data is, to tell who made a step up the path.
	text, masked := literals[0], literals[0]
	for i, result := range results {
		switch {
		case text == "":
		case beforePath.MatchString(text):
			if !hostPart.MatchString(result) {
				return nil, errors.New("an expression in the host of the URL gives what no host can hold")
			}
		case template.Calls("urlEncode") && urlEncoded.MatchString(result): // it may be encoded already
			result = strings.ReplaceAll(result, "%2E", ".")
		default:
			result = strings.ReplaceAll(url.QueryEscape(result), "+", "%20")
		}
		text, masked = text+result+literals[i+1], masked+strings.ReplaceAll(result, ".", "_")+literals[i+1]
	}
	if dotSegments(text) > dotSegments(masked) {
		return nil, errors.New("a value of . or .. cannot be looked up in the path of the URL, where it would lead elsewhere")
	}
	target, err := httpclient.ParseTarget(text)
	if err != nil {
		return nil, fmt.Errorf("the URL: %w", err)
	}
	return target, nil
}

// dotSegments counts the steps of a URL's path that are . or ..
func dotSegments(text string) (n int) {
	path, _, _ := strings.Cut(strings.TrimSpace(text), "?")
	for segment := range strings.SplitSeq(path, "/") {
		if segment == "." || segment == ".." {
			n++
		}
	}
	return n
}
