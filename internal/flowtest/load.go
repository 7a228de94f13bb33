package flowtest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"runnel.example/runnel/internal/flow"
)

// Suffix ends the name of a test file, unless shortSuffix does.
const (
	Suffix      = ".test.yaml"
	shortSuffix = ".test.yml"
)

const maxFileBytes = 32 << 20

// additive are the keys under which a test adds to its file's defaults.
var additive = []string{"properties", "services", "parameters", "stubs", "files"}

var noWords = strings.NewReplacer()

// Case is one test.
type Case struct {
	File string
	Line int
	Name string
	// Processor is the type or the path that the test names, if any.
	Processor string
	// Unordered, Stubbed, Varies and Differs are for comparing one run with another.
	Unordered, Stubbed bool
	Varies             []string
	Differs            string
	// Server is set by the caller, for a test that needs one.
	Server Server

	// node is decoded anew for each run, which has its own values for the $TEST_ words.
	node *yaml.Node
}

// Find lists the test files in and below a directory, leaving out hidden
// directories. Given a file, it returns that file.
func Find(path string) (files []string, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch lower := strings.ToLower(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && (strings.HasSuffix(lower, Suffix) || strings.HasSuffix(lower, shortSuffix)):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("there is no *%s in or below %s", Suffix, path)
	}
	return files, err
}

// Load reads a test file. It returns its tests, or what is wrong with it.
func Load(file string) ([]*Case, flow.Problems) {
	d := &decoder{dir: filepath.Dir(file)}
	var cases []*Case
	if top, err := parse(file); err != nil {
		d.fail(0, "%v", err)
	} else {
		cases = d.cases(d.expand(top, noWords, 0))
	}
	if d.problems != nil {
		// A fault in the defaults is found once for each test.
		slices.SortStableFunc(d.problems, func(a, b flow.Problem) int { return a.Line - b.Line })
		return nil, inFile(file, slices.Compact(d.problems))
	}
	for _, c := range cases {
		c.File = file
	}
	return cases, nil
}

func inFile(file string, problems flow.Problems) flow.Problems {
	for i := range problems {
		if problems[i].File == "" {
			problems[i].File = file
		}
	}
	return problems
}

func parse(file string) (*yaml.Node, error) {
	if info, err := os.Stat(file); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MB", maxFileBytes>>20)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var first, second yaml.Node
	documents := yaml.NewDecoder(bytes.NewReader(data))
	if err := documents.Decode(&first); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, fmt.Errorf("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := documents.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return nil, errors.New(`the file has a second YAML document; list all its tests under "tests"`)
	}
	return first.Content[0], nil
}

func (d *decoder) cases(top *yaml.Node) (cases []*Case) {
	var tests []*yaml.Node
	defaults := &yaml.Node{Kind: yaml.MappingNode}
	if top.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(top.Content, 2) {
			switch pair[0].Value {
			case "tests":
				tests = items(pair[1])
			case "name":
				d.fail(pair[0].Line, `"name" belongs to a test, under "tests"`)
			case "anchors":
			default:
				defaults.Content = append(defaults.Content, pair...)
			}
		}
	}
	if len(tests) == 0 {
		d.fail(top.Line, `the file has no "tests"`)
	}
	lines := map[string]int{}
	for _, test := range tests {
		inherit(test, defaults)
		for _, key := range additive {
			if inherited := lookup(defaults, key); inherited != nil && test.Kind == yaml.MappingNode {
				inherit(lookup(test, key), inherited)
			}
		}
		s := d.spec(test)
		if line := lines[s.Name]; line != 0 && s.Name != "" {
			d.fail(s.line, "the test on line %d has this name too", line)
		}
		lines[s.Name] = s.line
		cases = append(cases, &Case{
			Line: s.line, Name: s.Name, Processor: s.Processor, node: test,
			Unordered: s.Ordered != nil && !*s.Ordered, Stubbed: len(s.Stubs) > 0, Varies: s.Varies, Differs: s.Differs,
		})
	}
	return cases
}

func (d *decoder) spec(test *yaml.Node) *spec {
	s := new(spec)
	if isNull(test) {
		d.fail(test.Line, "the test is empty")
	}
	d.decode(test, reflect.ValueOf(s).Elem(), "tests", test.Line)
	return s
}
