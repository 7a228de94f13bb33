//go:build compat

package restapi

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// difference is of the kind status, media, text, missing, extra, type or value.
type difference struct{ kind, field, runnel, nifi string }

var (
	// keyedByData matches the objects whose keys are not field names. The keys of properties and attributes are compared.
	keyedByData = regexp.MustCompile(`(^|\.)(descriptors|propertyDescriptors|statusMetrics|parameterContexts|propertyHistory|externalControllerServices)$`)
	// incidental matches the fields whose values are prose, or depend on the clock, the machine or its past.
	incidental = regexp.MustCompile(`(?i)(^|\.)(\w*description|tags\[\]|explanation|validationErrors\[\]|lastModifier|userIdentity|` +
		`activeThreadCount|eventId|\w*contentClaim(identifier|offset|section)|oldestEvent|provenanceEvent(s\[\])?\.id|` +
		`\w*(time|timestamp|timestampIso|duration|nanos|millis|refreshed|generated|updated)|expiration)$`)
	// figures matches the statistics, which NiFi takes in its own time. They are compared where a call waits for them.
	figures = regexp.MustCompile(`(^|\.)(status|\w+Status)\.aggregateSnapshot\.`)
	// validity matches what NiFi does not know while it is validating in the background.
	validity = regexp.MustCompile(`\.(validationStatus|validationErrors|runStatus)$`)
	uuid     = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	digits   = regexp.MustCompile(`[0-9]+`)
)

// field is all that a reply has at one path, in any item of the lists on the way.
type field struct {
	parent string
	types  map[string]bool
	values []string
}

type fields map[string]*field

func (fs fields) add(parent, path string, value any, neutral func(string) string) {
	f := fs[path]
	if f == nil {
		f = &field{parent: parent, types: map[string]bool{}}
		fs[path] = f
	}
	f.types[fmt.Sprintf("%T", value)] = true
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			if keyedByData.MatchString(path) {
				key = "{}"
			}
			fs.add(path, path+"."+neutral(key), item, neutral)
		}
	case []any:
		for _, item := range value {
			fs.add(path, path+"[]", item, neutral)
		}
	case json.Number:
		number, _ := value.Float64()
		f.values = append(f.values, fmt.Sprint(number))
	default:
		f.values = append(f.values, neutral(fmt.Sprint(value)))
	}
}

func (f *field) typeNames() string { return strings.Join(slices.Sorted(maps.Keys(f.types)), " or ") }

// contents is the values in no order. Of an incidental text with a fixed form, it is that form.
func (f *field) contents(path string) string {
	values := slices.Clone(f.values)
	if incidental.MatchString(path) {
		values = slices.DeleteFunc(values, func(text string) bool { return !strings.HasSuffix(text, " UTC") })
		for i, text := range values {
			values[i] = digits.ReplaceAllString(text, "9")
		}
	}
	slices.Sort(values)
	return fmt.Sprintf("%q", values)
}

// fields flattens a reply. Ids become the names that the script has for them.
func (p *player) fields(r reply) fields {
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.saved)) {
		if id, ok := p.saved[name].(string); ok {
			names[id] = name
		}
	}
	fs := fields{}
	fs.add("", "", r.json, func(text string) string {
		return uuid.ReplaceAllStringFunc(strings.ReplaceAll(text, p.url, ""), func(id string) string { return "$" + names[id] })
	})
	return fs
}

// compare finds how the replies to call number i differ. Below a field that one lacks, it looks no further.
func compare(c *call, runnel, nifi *player, i int) (found []difference) {
	a, b := runnel.replies[i], nifi.replies[i]
	if a.status != b.status {
		return []difference{{"status", fmt.Sprint(a.status, "/", b.status), a.text, b.text}}
	}
	if a.media != b.media {
		found = append(found, difference{"media", a.media + "/" + b.media, a.text, b.text})
	}
	if c.has("text") && a.text != b.text {
		found = append(found, difference{"text", "body", a.text, b.text})
	}
	ours, theirs := runnel.fields(a), nifi.fields(b)
	awaitsFigures := slices.ContainsFunc(c.options["until"], func(until []string) bool { return strings.Contains(until[0], ".flowFiles") })
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		x, y := ours[path], theirs[path]
		switch parent := all[path].parent; {
		case ours[parent] == nil || theirs[parent] == nil:
		case slices.ContainsFunc(c.options["omit"], func(omit []string) bool { return strings.Contains(path, omit[0]) }):
		case strings.HasSuffix(path, "status.aggregateSnapshot.processingPerformanceStatus"): // there once a task has ended
		case validity.MatchString(path) && strings.Contains(b.text, `"VALIDATING"`):
		case x == nil:
			found = append(found, difference{"missing", path, "none", y.typeNames() + fmt.Sprint(y.values)})
		case y == nil:
			found = append(found, difference{"extra", path, x.typeNames() + fmt.Sprint(x.values), "none"})
		case x.typeNames() != y.typeNames():
			found = append(found, difference{"type", path, x.typeNames(), y.typeNames()})
		case c.has("shape") || figures.MatchString(path) && !awaitsFigures:
		case x.contents(path) != y.contents(path):
			found = append(found, difference{"value", path, x.contents(path), y.contents(path)})
		}
	}
	return found
}
