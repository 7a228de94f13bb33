package lookup

import (
	"cmp"
	"strings"

	"runnel.example/runnel/catalog/internal/charset"
	"runnel.example/runnel/catalog/internal/javaprops"
	"runnel.example/runnel/catalog/internal/reload"
	"runnel.example/runnel/component"
	"runnel.example/runnel/component/service"
	"runnel.example/runnel/record"
)

// PropertiesFile is the service PropertiesFileLookupService.
var PropertiesFile = component.Service(servicePackage+"PropertiesFileLookupService", "Looks up the keys of a Java properties file, and follows changes to the file.",
	func(s *component.Spec) service.StringFinder {
		path := component.Prop(s, "Configuration File", component.File, "The properties file.").Environment().Formerly("configuration-file")
		// It has no default, since a flow that stored one would be invalid in NiFi.
		set := component.Prop(s, "Character Set", charset.Kind, "The file's character set, if it is not UTF-8.").Optional().Environment()
		s.Tags("lookup", "enrich", "join", "properties", "key", "value")
		s.Details(keyDetails + "\n\n" + propertiesDetails + "\n\n" + reload.Details)
		return stringTable(s, reload.Declare(s, path, func(data []byte) (*table, error) {
			text, err := decode(data, cmp.Or(set.Get(), &charset.Charset{Native: true}))
			if err != nil {
				return nil, err
			}
			return parseProperties(string(text))
		}).Get)
	}).In(serviceBundle)

const propertiesDetails = "A key ends at `=`, `:` or white space. A line that starts with `#` or `!` is a comment, and one that ends in a backslash goes on. " +
	"`\\t`, `\\n`, `\\r`, `\\f` and `\\u00e9` are escapes, so double the backslashes of a Windows path. A key that comes twice gives `[first, second]`. " +
	"`${...}` is not expanded, and a file that has `include` is refused."

func parseProperties(text string) (*table, error) {
	values, err := javaprops.Parse(text)
	if err != nil {
		return nil, err
	}
	rows := make(table, len(values))
	for key, all := range values {
		if rows[key] = record.String(all[0]); len(all) > 1 {
			rows[key] = record.String("[" + strings.Join(all, ", ") + "]")
		}
	}
	delete(rows, "") // or an absent attribute would find it
	return &rows, nil
}
