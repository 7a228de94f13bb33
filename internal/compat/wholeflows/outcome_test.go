package wholeflows

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// auditSuffix ends the name of a file that holds a FlowFile's attributes as a JSON object.
const auditSuffix = ".attributes"

// outcome is all that a run left, as sorted facts of one line each.
type outcome []string

func (s *site) outcome(counters map[string]int64, queued int) outcome {
	s.mu.Lock()
	defer s.mu.Unlock()
	facts := append(outcome{fmt.Sprint("queued: ", queued)}, s.seen...)
	for name, value := range counters {
		facts = append(facts, fmt.Sprintf("counter %q: %d", name, value))
	}
	for _, name := range s.filesLeft() {
		path := filepath.Join(s.dir, name)
		info, err := os.Stat(path)
		must(s.t, err)
		data, err := os.ReadFile(path)
		must(s.t, err)
		facts = append(facts, fmt.Sprintf("file %s: %v", name, info.Mode()))
		for _, fact := range s.contentFacts(name, data) {
			facts = append(facts, fmt.Sprintf("in %s: %s", name, fact))
		}
	}
	for i, fact := range facts {
		facts[i] = s.mask(fact)
	}
	slices.Sort(facts)
	return facts
}

func (s *site) filesLeft() (names []string) {
	must(s.t, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// contentFacts is the exact content, but for three formats that can say one thing in many
// ways: a gzip stream, a tar archive, and the unordered object of an audit record.
func (s *site) contentFacts(name string, data []byte) (facts []string) {
	switch filepath.Ext(name) {
	case ".gz":
		r, err := gzip.NewReader(bytes.NewReader(data))
		must(s.t, err)
		data, err = io.ReadAll(r)
		must(s.t, err)
	case ".tar":
		for r := tar.NewReader(bytes.NewReader(data)); ; {
			h, err := r.Next()
			if errors.Is(err, io.EOF) {
				return facts
			}
			must(s.t, err)
			member, err := io.ReadAll(r)
			must(s.t, err)
			facts = append(facts, fmt.Sprintf("member %d: %s %o %s %q", len(facts)+1, h.Name, h.Mode, h.ModTime.UTC().Format(fileTime), member))
		}
	case auditSuffix:
		var attributes map[string]string
		must(s.t, json.Unmarshal(data, &attributes))
		for name, value := range attributes {
			facts = append(facts, fmt.Sprintf("%s = %q", name, value))
		}
		return facts
	}
	return []string{fmt.Sprintf("%q", data)}
}

const fileTime = "2006-01-02T15:04:05-0700"

var (
	uuids     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	durations = regexp.MustCompile(`((?:request\.duration|bin\.age) = )"\d+"`)
	// File systems differ in whether they keep these two times.
	unkept = regexp.MustCompile(`(file\.(?:creation|lastAccess)Time = )"\d{4}-\d\d-\d\dT[\d:]{8}[+-]\d{4}"`)
	times  = map[string]*regexp.Regexp{
		fileTime:     regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d{4}`),
		time.RFC1123: regexp.MustCompile(`\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT`),
	}
)

// mask hides what differs between any two runs: uuids, the present time, durations, and
// the site's directory, ports, user and time zone.
func (s *site) mask(fact string) string {
	words := []string{
		s.dir, "<dir>", ":" + s.port, ":<port>",
		":" + portOf(s.plain.Listener), ":<plain port>", ":" + portOf(s.secure.Listener), ":<secure port>",
	}
	if me, err := user.Current(); err == nil {
		words = append(words, fmt.Sprintf("file.owner = %q", me.Username), "file.owner = <user>")
		if group, err := user.LookupGroupId(me.Gid); err == nil {
			words = append(words, fmt.Sprintf("file.group = %q", group.Name), "file.group = <group>")
		}
	}
	fact = uuids.ReplaceAllString(strings.NewReplacer(words...).Replace(fact), "<uuid>")
	fact = unkept.ReplaceAllString(fact, "$1<time>")
	for layout, pattern := range times {
		fact = pattern.ReplaceAllStringFunc(fact, func(text string) string {
			when, _ := time.Parse(layout, text)
			if time.Since(when).Abs() < time.Hour {
				return "<now>"
			}
			return when.UTC().Format(layout)
		})
	}
	return durations.ReplaceAllString(fact, "$1<duration>")
}

// without returns the facts that the other outcome lacks.
func (o outcome) without(other outcome) outcome {
	return slices.DeleteFunc(slices.Clone(o), func(fact string) bool {
		_, found := slices.BinarySearch(other, fact)
		return found
	})
}

func compare(t *testing.T, onRunnel, onNiFi outcome) {
	t.Helper()
	var lines []string
	for side, facts := range map[string]outcome{"Runnel": onRunnel.without(onNiFi), "NiFi": onNiFi.without(onRunnel)} {
		for _, fact := range facts {
			lines = append(lines, fact+"    (only "+side+")")
		}
	}
	if slices.Sort(lines); lines != nil {
		t.Errorf("Runnel and NiFi differ:\n%s", strings.Join(lines, "\n"))
	}
}
