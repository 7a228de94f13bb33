package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"runnel.example/runnel/component"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/cli/console"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
)

// catalogEntry is an element of `components --json`. Scripts rely on its names.
type catalogEntry struct {
	*component.Description
	Kind       flow.Kind               `json:"kind"`
	Formerly   []string                `json:"formerly"`
	Properties []*component.Descriptor `json:"properties"`
}

func newCatalogEntry(t *component.Type) catalogEntry {
	d := t.Describe()
	entry := catalogEntry{d, flow.KindProcessor, wire.OrEmpty(d.Formerly), wire.OrEmpty(d.Properties)}
	if d.Shape == component.ShapeService {
		entry.Kind = flow.KindService
	}
	return entry
}

func componentsCommand(catalog *plan.Catalog) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "components [NAME]",
		Short:   "List the processors and services, or describe one",
		Example: "  runnel components\n  runnel components MergeContent",
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			if len(args) == 0 {
				for _, t := range catalog.Types() {
					names = append(names, cobra.CompletionWithDesc(t.Name(), t.Describe().Summary))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listComponents(catalog, asJSON)
			}
			t := catalog.Type(args[0])
			if t == nil {
				var names []string
				for _, each := range catalog.Types() {
					names = append(names, each.Name())
				}
				return fmt.Errorf("unknown type %s%s", args[0], flow.Hint(component.ShortName(args[0]), names))
			}
			if asJSON {
				return sayJSON(newCatalogEntry(t), "  ")
			}
			return say(describeComponent(newCatalogEntry(t)))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print all that each type declares, as JSON")
	return cmd
}

func listComponents(catalog *plan.Catalog, asJSON bool) error {
	entries, table := []catalogEntry{}, console.NewTable("NAME", "KIND", "SUMMARY")
	for _, t := range catalog.Types() {
		entry := newCatalogEntry(t)
		entries = append(entries, entry)
		table.Add(entry.Name, string(entry.Kind), entry.Summary)
	}
	if asJSON {
		return sayJSON(entries, "  ")
	}
	return say(table.String())
}

// page is a component's description, as headings over indented items.
type page struct {
	strings.Builder
	heading string
}

const pageColumns = 80

// item adds an item, and its heading if it is the first one under it.
func (p *page) item(heading, title string, paragraphs ...string) {
	if heading != p.heading {
		p.heading = heading
		p.WriteString("\n" + heading + "\n")
	}
	p.WriteString("  " + console.Line(title) + "\n")
	for _, paragraph := range paragraphs {
		if paragraph != "" {
			p.WriteString(console.Wrap(paragraph, "      ", pageColumns) + "\n")
		}
	}
}

func describeComponent(d catalogEntry) string {
	p := &page{}
	fmt.Fprintf(p, "%s (%s)\n%s\n\n%s\n", d.Name, d.Kind, d.Type, console.Wrap(d.Summary, "", pageColumns))
	for _, property := range d.Properties {
		p.property("PROPERTIES", property)
	}
	if d.Dynamic != nil {
		p.property("DYNAMIC PROPERTIES", d.Dynamic)
	}
	for _, r := range d.Relationships {
		p.item("RELATIONSHIPS", r.Name, r.Doc)
	}
	for _, attribute := range d.Reads {
		p.item("READS ATTRIBUTES", attribute.Name, attribute.Doc)
	}
	for _, attribute := range d.Writes {
		p.item("WRITES ATTRIBUTES", attribute.Name, attribute.Doc)
	}
	if d.State != nil {
		p.item("STATE", strings.Trim(fmt.Sprint(d.State.Scopes), "[]"), d.State.Doc)
	}
	if d.Details != "" {
		p.WriteString("\nDETAILS\n" + strings.TrimSpace(d.Details) + "\n")
	}
	return p.String()
}

var scopeNotes = map[component.ExpressionScope]string{
	component.FlowFileExpressions:    "expressions",
	component.EnvironmentExpressions: "expressions without attributes",
}

func (p *page) property(heading string, d *component.Descriptor) {
	var notes []string
	if d.Default != nil {
		notes = append(notes, fmt.Sprintf("default %q", *d.Default))
	} else if d.Required {
		notes = append(notes, "required")
	}
	if d.Sensitive {
		notes = append(notes, "sensitive")
	}
	if d.Service != "" {
		notes = append(notes, "service: "+d.Service)
	}
	if note := scopeNotes[d.Scope]; note != "" {
		notes = append(notes, note)
	}
	title := d.Name
	if len(notes) > 0 {
		title += " (" + strings.Join(notes, ", ") + ")"
	}

	paragraphs, choices := []string{d.Doc}, []string{}
	for _, each := range d.Choices {
		choices = append(choices, each.Value)
	}
	if len(choices) > 0 {
		paragraphs = append(paragraphs, "One of: "+strings.Join(choices, " | "))
	}
	for _, on := range d.DependsOn {
		values := "set"
		if len(on.Values) > 0 {
			values = strings.Join(on.Values, " or ")
		}
		paragraphs = append(paragraphs, fmt.Sprintf("Only if %s is %s.", on.Property, values))
	}
	if d.Unsupported != "" {
		paragraphs = append(paragraphs, "Not supported: "+d.Unsupported)
	}
	p.item(heading, title, paragraphs...)
}
