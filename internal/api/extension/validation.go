package extension

import (
	"fmt"
	"regexp"
	"strings"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/engine/plan"
)

// The validation statuses. NiFi's VALIDATING never shows, since an edit validates before it returns.
const (
	Valid   = "VALID"
	Invalid = "INVALID"
)

// Validation says whether a component could run now, and if not, why.
func Validation(v resource.View, id string) (status string, errors []string) {
	for _, problem := range v.Node.Engine.Problems(v.Plan, id) {
		errors = append(errors, sentence(problem))
	}
	if len(errors) > 0 {
		return Invalid, errors
	}
	return Valid, nil
}

var (
	aboutRelationship = regexp.MustCompile(`^the relationship "(.*?)" is neither`)
	lacksSubject      = regexp.MustCompile(`^(is|must|needs) `)
)

// sentence has the form in which NiFi's clients look for the subject: 'Directory' is invalid because ...
func sentence(p plan.Problem) string {
	subject, reason := "Component", p.Message
	if p.Property != "" {
		subject, reason = p.Property, strings.TrimPrefix(reason, fmt.Sprintf("property %q: ", p.Property))
		if lacksSubject.MatchString(reason) {
			reason = p.Property + " " + reason
		}
	} else if match := aboutRelationship.FindStringSubmatch(reason); match != nil {
		subject = "Relationship " + match[1]
	}
	return "'" + subject + "' is invalid because " + reason
}
