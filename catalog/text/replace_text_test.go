package text

import (
	"fmt"
	"strings"
	"testing"

	"runnel.example/runnel/component/componenttest"
)

func TestReplaceStreamsMoreThanItsBuffer(t *testing.T) {
	long := strings.Repeat("é", 100_000)
	run := componenttest.New(t, ReplaceText, "Regular Expression", "a", "Replacement Value", "bb", "Maximum Buffer Size", "100 KB")
	run.Enqueue(strings.Repeat("a\r\n", 50_000) + long + "a\n")
	run.Enqueue("a\n" + long + long)
	run.Drain()
	run.Next("success").Content(strings.Repeat("bb\r\n", 50_000) + long + "bb\n")
	run.Next("failure").Content("a\n" + long + long).Reason("a line is longer")
}

// NiFi throws on each of these, and so tries the FlowFile again for ever.
func TestLooseEscapesAreText(t *testing.T) {
	for replacement, want := range map[string]string{`$8 $9 $1`: `$8 $9 a`, `$1$`: `a$`, `$1\`: `a\`, `\${n}$1`: `1a`} {
		run := componenttest.New(t, ReplaceText, "Search Value", "(a)", "Replacement Value", replacement)
		run.Enqueue("a", "n", "1")
		run.Drain()
		run.Next("success").Content(want)
	}
}

func TestReplaceReasons(t *testing.T) {
	doubling := []string{"v0", "x"}
	for i := range 40 {
		doubling = append(doubling, fmt.Sprint("v", i+1), fmt.Sprintf("${v%d}${v%d}", i, i))
	}
	substitute := []string{"Replacement Strategy", "Substitute Variables"}
	for reason, c := range map[string]struct {
		properties []string
		content    string
		attributes []string
	}{
		"has no group 1":                 {properties: []string{"Search Value", "a"}, content: "a"},
		`"Search Value"`:                 {properties: []string{"Search Value", "(${x}"}, content: "a"},
		"Search Value is empty":          {properties: []string{"Replacement Strategy", "Literal Replace", "Search Value", "${x}"}, content: "a"},
		`"a" refers to itself`:           {substitute, "${a}", []string{"a", "${b}", "b", "${a}"}},
		"leads to more than 1000":        {substitute, "${v40}", doubling},
		"not valid in the Character Set": {properties: []string{"Character Set", "UTF-16LE"}, content: "a\x00\x00\xd8a\x00"},
		`cannot hold the character "€"`:  {properties: []string{"Character Set", "US-ASCII", "Replacement Value", "a€b"}, content: "a"},
	} {
		run := componenttest.New(t, ReplaceText, c.properties...)
		run.Enqueue(c.content, c.attributes...)
		run.Drain()
		run.Next("failure").Content(c.content).Reason(reason)
	}
}

func TestSurroundWritesOneByteOrderMark(t *testing.T) {
	run := componenttest.New(t, ReplaceText, "Replacement Strategy", "Surround", "Text to Prepend", "<", "Text to Append", ">",
		"Evaluation Mode", "Entire text", "Character Set", "UTF-16")
	run.Enqueue("\xff\xfea\x00")
	run.Drain()
	run.Next("success").Content("\xfe\xff\x00<\x00a\x00>")
}

func TestConcurrentTasksWithDifferentPatterns(t *testing.T) {
	run := componenttest.New(t, ReplaceText, "Search Value", "(${n}),", "Replacement Value", "<$1=${n}>").Tasks(4)
	for i := range 500 {
		run.Enqueue("0,1,2,", "n", fmt.Sprint(i%3))
	}
	run.Drain()
	for range 500 {
		out := run.Next("success")
		n := out.Attributes["n"]
		out.Content(strings.Replace("0,1,2,", n+",", "<"+n+"="+n+">", 1))
	}
}

func BenchmarkReplaceText(b *testing.B) {
	for name, properties := range map[string][]string{
		"always":     {"Replacement Strategy", "Always Replace", "Evaluation Mode", "Entire text", "Replacement Value", "${who},done"},
		"regex":      {"Search Value", `,(\d+),`, "Replacement Value", ",#$1,"},
		"expression": {"Replacement Value", "${who}:$1"},
	} {
		b.Run(name, func(b *testing.B) { eachLine(b, componenttest.New(b, ReplaceText, properties...)) })
	}
}
