package xpaths

import (
	"math"
	"slices"
	"strings"

	"runnel.example/runnel/expression/javastring"
)

// made returns a new string, and counts it toward the limit.
func (c call) made(text string) item {
	c.spend(len(text))
	return ofString(text)
}

// write counts text toward the limit before it takes memory.
func (c call) write(out *strings.Builder, text string) {
	c.spend(len(text))
	out.WriteString(text)
}

// lowerCase, unlike Java's, has no special sigma for the end of a word.
func lowerCase(c call) item {
	return c.made(javastring.Lower(strings.ReplaceAll(c.text(0), "Σ", "σ")))
}

func normalizeSpace(c call) item {
	return c.made(strings.Join(strings.FieldsFunc(c.textOrContext(), isSpace), " "))
}

func concat(c call) item {
	var out strings.Builder
	for i := range c.arguments {
		c.write(&out, c.value(i).String())
	}
	return ofString(out.String())
}

func stringJoin(c call) item {
	var separator string
	if len(c.arguments) > 1 {
		separator = c.requiredText(1)
	}
	var out strings.Builder
	for i, it := range c.items() {
		if i > 0 {
			c.write(&out, separator)
		}
		c.write(&out, c.atom(it).String())
	}
	return ofString(out.String())
}

func substring(c call) item {
	text, first, end := c.text(0), roundDouble(c.value(1).number(c.name).float()), math.Inf(1)
	if len(c.arguments) > 2 {
		end = first + roundDouble(c.value(2).number(c.name).float())
	}
	if math.IsNaN(first) || math.IsNaN(end) || end <= first {
		return ofString("")
	}
	return ofString(text[offset(text, first):offset(text, end)])
}

// offset is where the character at some position starts, counting from 1.
func offset(text string, position float64) int {
	if position > float64(len(text)) {
		return len(text)
	}
	for at := range text {
		if position--; position <= 0 {
			return at
		}
	}
	return len(text)
}

func substringBefore(c call) item {
	text := c.text(0)
	return ofString(text[:max(strings.Index(text, c.text(1)), 0)])
}

func substringAfter(c call) item {
	_, after, _ := strings.Cut(c.text(0), c.text(1))
	return ofString(after)
}

func translate(c call) item {
	text, from, to := c.text(0), []rune(c.requiredText(1)), []rune(c.requiredText(2))
	return c.made(strings.Map(func(r rune) rune {
		switch i := slices.Index(from, r); {
		case i < 0:
			return r
		case i < len(to):
			return to[i]
		}
		return -1
	}, text))
}

func tokenize(c call) item {
	var tokens []string
	if text := c.text(0); c.pattern == nil {
		tokens = strings.FieldsFunc(text, isSpace)
	} else if text != "" {
		tokens = must(c.pattern.Split(text, maxItems+stepsPerCheck+1)) // enough to meet the limit
	}
	for _, token := range tokens {
		c.push(ofString(token))
		c.spend(1)
	}
	return item{}
}

func replace(c call) item {
	text, replacement := c.text(0), c.pattern.replacement
	if replacement == nil {
		replacement = c.pattern.parseReplacement(c.requiredText(2))
	}
	m := c.pattern.Matcher(text)
	defer m.Release()
	if !must(m.Find()) {
		return ofString(text)
	}
	out, whole, err := replacement.AppendWithin(nil, m, maxReplaced)
	if !must(whole, err) {
		fail("replace() makes more text than the limit of %d GB", maxReplaced>>30)
	}
	return c.made(string(out))
}

const maxReplaced = 1 << 30
