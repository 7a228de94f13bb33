package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine"
)

func TestProgressShowsTheBusiestAndFitsTheScreen(t *testing.T) {
	var status engine.Status
	for i := range 5000 {
		status.Processors = append(status.Processors, engine.ProcessorStatus{ID: fmt.Sprint(i), Path: fmt.Sprint("P", i)})
	}
	status.Processors[0].Path = strings.Repeat("水", 200)
	status.Processors[3000].In.Count, status.Processors[4000].Errors = 1000, 1
	began := time.Unix(0, 0)
	p := progress{began: began, last: began}
	p.frame(status, began.Add(time.Second), 79, 6)
	status.Processors[3000].In.Count = 5000
	frame := strings.Join(p.frame(status, began.Add(3*time.Second), 79, 6), "\n")
	if want := `…[ 0]+\nP3000 +5,000 +0 +2,000 +0\nP4000 [ 0]+1\n.*4,997 more`; !regexp.MustCompile(want).MatchString(frame) {
		t.Errorf("the frame does not match %s:\n%s", want, frame)
	}

	for size := range 12 {
		lines := p.frame(status, began.Add(time.Duration(size+4)*time.Second), 1+size*5, size)
		if len(lines) > size {
			t.Errorf("%d lines for a height of %d", len(lines), size)
		}
		for _, line := range lines {
			if console.Width(line) > 1+size*5 {
				t.Errorf("%q is wider than %d", line, 1+size*5)
			}
		}
	}
}
