package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"runnel.example/runnel/internal/peer/nifi"
)

var titles = map[string]string{
	sideRunnel: "Runnel", sideNiFi: "NiFi", sideNiFiSync: "NiFi, always.sync", sideBento: "Bento", sideCopy: "cp", sidePsql: "psql",
}

type report struct {
	Command  string    `json:"command"`
	Date     string    `json:"date"`
	Hardware string    `json:"hardware"`
	Seed     uint64    `json:"seed"`
	Scale    float64   `json:"scale"`
	Runs     int       `json:"runs"`
	Duration string    `json:"duration"`
	WarmUp   string    `json:"warmUp"`
	Missing  []string  `json:"missing,omitempty"`
	Results  []*result `json:"results"`
}

// A result is one line's figures.
type result struct {
	Name     string    `json:"name"`
	Unit     string    `json:"unit"`
	IsTime   bool      `json:"lessIsBetter"`
	Method   string    `json:"method"`
	Series   []*series `json:"sides"`
	Verdicts []verdict `json:"verdicts"`
}

// A series is the runs of one side.
type series struct {
	Side   string   `json:"side"`
	Tuning tuning   `json:"settings,omitempty"`
	Runs   []sample `json:"runs"`
	Notes  []string `json:"notes,omitempty"`
	Error  string   `json:"error,omitempty"`
	// NotRun says that Error is no failure, but why the side cannot do the line.
	NotRun bool `json:"notRun,omitempty"`
}

// figure returns one figure of a line that has several. The first has the line's method.
func (r *result) figure(i int, f figure) *result {
	one := &result{Name: f.name, Unit: f.unit, IsTime: !strings.HasSuffix(f.unit, "/s")}
	if i == 0 {
		one.Method = r.Method
	}
	for _, all := range r.Series {
		s := *all
		s.Runs = slices.Clone(all.Runs)
		for run, whole := range s.Runs {
			if whole.parts != nil {
				s.Runs[run] = whole.parts[i]
			} else {
				s.Runs[run].Value = whole.Values[i]
			}
			if err := s.Runs[run].err; err != nil {
				s.Error, s.NotRun = err.Error(), errors.Is(err, errNotRun)
			}
		}
		one.Series = append(one.Series, &s)
	}
	return one
}

// side returns nil for a side that was left out or failed.
func (r *result) side(name string) *series {
	for _, s := range r.Series {
		if s.Side == name && s.Error == "" {
			return s
		}
	}
	return nil
}

// ratio is how many times better Runnel did than a side.
func (r *result) ratio(side string) (float64, bool) {
	ours, theirs := r.side(sideRunnel), r.side(side)
	if ours == nil || theirs == nil {
		return 0, false
	}
	if r.IsTime {
		ours, theirs = theirs, ours
	}
	return ours.median().Value / theirs.median().Value, true
}

func (s *series) sorted() []sample {
	return slices.SortedFunc(slices.Values(s.Runs), func(a, b sample) int { return cmp.Compare(a.Value, b.Value) })
}

// median is a whole run, so that its figures belong together: of two in the middle, the lower.
func (s *series) median() sample { return s.sorted()[(len(s.Runs)-1)/2] }

func (s *series) peakBytes() (peak int64) {
	for _, run := range s.Runs {
		peak = max(peak, run.PeakBytes)
	}
	return peak
}

// number keeps at least three significant digits.
func number(v float64) string {
	if v < 100 {
		return strconv.FormatFloat(v, 'g', 3, 64)
	}
	return message.NewPrinter(language.English).Sprintf("%.0f", v)
}

func writeRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }

func writeHeader(w io.Writer, cells ...string) {
	fmt.Fprintln(w)
	writeRow(w, cells...)
	writeRow(w, slices.Repeat([]string{"---"}, len(cells))...)
}

func (r *report) writeMarkdown(w io.Writer) {
	fmt.Fprintf(w, "## Results\n\nMeasured on %s with `%s`, on %s. Seed %d, scale %g; each figure is the median of %d runs of %s. ",
		r.Date, r.Command, r.Hardware, r.Seed, r.Scale, r.Runs, r.Duration)
	fmt.Fprintln(w, "In brackets is how many times better Runnel did.")
	for _, missing := range r.Missing {
		fmt.Fprintf(w, "\n%s.\n", missing)
	}
	r.writeSummary(w)
	fmt.Fprint(w, "\n## Cost and settings\n\nSeconds and CPU seconds are those of the median run. Memory is the highest resident size in any run.\n")
	r.writeDetails(w)
	fmt.Fprintf(w, "\nRunnel runs with its defaults, and its time includes starting and stopping the process, except that a listener's begins with the load. "+
		"NiFi %s runs the same flow with its default repositories, after a warm-up of %s; its start-up counts only in backlog. "+
		"Its settings are the heap, the collector, each processor's run duration in milliseconds and concurrent tasks, the timer threads, the bored yield and whether content is archived. "+
		"`always.sync` is set on all three repositories.\n\n## Method\n\n", nifi.Version, r.WarmUp)
	for _, res := range r.Results {
		if res.Method != "" {
			fmt.Fprintf(w, "- **%s.** %s\n", res.Name, res.Method)
		}
	}
}

func (r *report) writeSummary(w io.Writer) {
	sides := slices.DeleteFunc(slices.Clone(allSides), func(side string) bool {
		return !slices.ContainsFunc(r.Results, func(res *result) bool { return res.side(side) != nil })
	})
	header := []string{"Row", "Unit"}
	for _, side := range sides {
		header = append(header, titles[side])
	}
	writeHeader(w, append(header, "Targets")...)
	for _, res := range r.Results {
		cells := []string{res.Name, res.Unit}
		for _, side := range sides {
			cell := ""
			if s := res.side(side); s != nil {
				cell = number(s.median().Value)
			} else if slices.ContainsFunc(res.Series, func(s *series) bool { return s.Side == side && s.NotRun }) {
				cell = errNotRun.Error()
			}
			if ratio, ok := res.ratio(side); ok && side != sideRunnel {
				cell += " (" + number(ratio) + "x)"
			}
			cells = append(cells, cell)
		}
		var verdicts []string
		for _, v := range res.Verdicts {
			word := "**missed**"
			if v.Met {
				word = "met"
			}
			verdicts = append(verdicts, fmt.Sprintf("%s: %s (%s)", v.Target, word, v.Found))
		}
		writeRow(w, append(cells, strings.Join(verdicts, "; "))...)
	}
}

func (r *report) writeDetails(w io.Writer) {
	writeHeader(w, "Row", "Side", "Range", "Seconds", "CPU seconds", "Memory, MB", "Settings", "Notes")
	for _, res := range r.Results {
		for _, s := range res.Series {
			settings := strings.ReplaceAll(s.Tuning.String(), ",", ", ")
			if s.Error != "" {
				reason, _, _ := strings.Cut(s.Error, "\n")
				if !s.NotRun {
					reason = "**failed**: " + reason
				}
				writeRow(w, res.Name, titles[s.Side], "", "", "", "", settings, strings.Join(append([]string{reason}, s.Notes...), "; "))
				continue
			}
			runs, m := s.sorted(), s.median()
			notes := strings.TrimPrefix(strings.Join(append([]string{m.Detail}, s.Notes...), "; "), "; ")
			writeRow(w, res.Name, titles[s.Side], number(runs[0].Value)+" to "+number(runs[len(runs)-1].Value),
				number(m.Seconds), number(m.CPUSeconds), number(float64(s.peakBytes()/megabyte)), settings, notes)
		}
	}
}
