package javaregex

import "github.com/dlclark/regexp2/v2"

type alphabet uint8

const (
	asciiOnly alphabet = iota
	allUnicode
	numAlphabets
)

type outline struct {
	names           []string
	plain, required string
	usesPrevious    bool
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func survey(pattern string, _ Flags) (outline, error) {
	re, err := regexp2.Compile(pattern)
	if err != nil {
		return outline{}, err
	}
	return outline{names: make([]string, len(re.GetGroupNumbers()))}, nil
}

func translate(pattern string, _ Flags, _ alphabet, _ int) string { return pattern }
