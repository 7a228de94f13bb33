package files

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// Whatever is done to a log, in any order, the output is exactly what was written.
func TestTailFileUnderRandomRotation(t *testing.T) {
	for seed := range uint64(60) {
		l, rng := tailingRolled(t), rand.New(rand.NewPCG(seed, 0))
		l.add("app.log", "")
		l.want()
		var written, got strings.Builder
		var steps []string
		rolledCount, clock := 0, longAgo
		// Times are set, since steps that fall in one tick of the clock would have no order.
		stamp := func(name string) {
			clock = clock.Add(time.Second)
			touch(t, l.at(name), clock)
		}
		shift := func() {
			for n := rolledCount; n > 0; n-- {
				for _, suffix := range []string{"", ".gz"} {
					if from := fmt.Sprint("app.log.", n, suffix); exists(l.at(from)) {
						l.move(from, fmt.Sprint("app.log.", n+1, suffix))
					}
				}
			}
			rolledCount++
		}
		poll := func() { got.WriteString(strings.Join(l.take(), "")) }
		for range 40 {
			step := []string{"write", "write", "write", "poll", "poll", "stop", "rename", "copy", "slow copy", "compress"}[rng.IntN(10)]
			switch steps = append(steps, step); step {
			case "write":
				line := fmt.Sprintf("%d %s\n", written.Len(), strings.Repeat("x", rng.IntN(2)*rng.IntN(6000)))
				written.WriteString(line)
				l.add("app.log", line)
				stamp("app.log")
			case "poll":
				poll()
			case "stop":
				l.Stop()
			case "rename":
				shift()
				l.move("app.log", "app.log.1")
				l.add("app.log", "")
			case "copy", "slow copy":
				shift()
				text := l.content("app.log")
				part := rng.IntN(len(text) + 1)
				if l.add("app.log.1", text[:part]); step == "slow copy" {
					poll()
				}
				l.add("app.log.1", text[part:])
				stamp("app.log.1")
				l.truncate()
			case "compress":
				if name := fmt.Sprint("app.log.", 1+rng.IntN(2)); exists(l.at(name)) {
					l.compress(name)
				}
			}
		}
		if poll(); got.String() != written.String() {
			short := strings.NewReplacer("x", "", "\n", "")
			t.Fatalf("seed %d, after %q:\n got %s\nwant %s\n%s", seed, steps, short.Replace(got.String()), short.Replace(written.String()), l.Logs())
		}
		wantLogged(t, l.Run, 0, "WARN")
		l.Stop()
	}
}

func TestRollingPatterns(t *testing.T) {
	names := []string{"a[1].1", "a[1].log", "a[1].log.1", "a[1].log.x", "a1.log.1", "b.log.1"}
	slices.Sort(names)
	for text, want := range map[string][]string{
		"${filename}.*":          {"a[1].1", "a[1].log.1", "a[1].log.x"},
		"${filename}.log.[!0-9]": {"a[1].log.x"},
		"{a?,b,b}.log.{1,2}":     {"a1.log.1", "b.log.1"},
	} {
		p, err := parseRollingPattern(text)
		must(t, err)
		if got := p.pick(names, "a[1].log"); !slices.Equal(got, want) {
			t.Errorf("%s picks %q, want %q", text, got, want)
		}
	}
	for _, text := range []string{"", "a{b", "{a,{b}}", "a[", strings.Repeat("{a,b}", 9)} {
		if _, err := parseRollingPattern(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func FuzzRollingPattern(f *testing.F) {
	f.Add(`${filename}.{log,txt}.[!a]\*?*`, "app.log.1*x")
	f.Fuzz(func(t *testing.T, text, name string) {
		if p, err := parseRollingPattern(text); err == nil {
			if got := p.pick([]string{name}, name); len(got) > 0 {
				t.Errorf("%q takes the tailed file for a rolled one", text)
			}
		}
	})
}
