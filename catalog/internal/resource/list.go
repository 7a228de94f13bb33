package resource

import (
	"fmt"
	"strings"

	"runnel.example/runnel/component"
)

// List is the kind of a property that names files or URLs, separated by commas.
// Its errors quote no value, which may be a secret that was pasted in the wrong place.
var List = component.NewKind("list of files or URLs", func(text string) (sources []Source, err error) {
	for name := range strings.SplitSeq(strings.Trim(text, ", \t\r\n"), ",") {
		source, err := parse(name, func(string) bool { return false })
		if err != nil || source.Inline() {
			return nil, fmt.Errorf("entry %d is neither a file that exists nor a URL", len(sources)+1)
		}
		sources = append(sources, source)
	}
	return sources, nil
})
