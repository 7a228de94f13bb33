package aws

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/component"
)

// access is the properties that say who may use a new object.
type access struct {
	lists  [4]*component.Expression[*string]
	canned *component.Expression[types.ObjectCannedACL]
}

// grants is their values.
type grants struct {
	FullControl, Read, ReadACL, WriteACL *string
	Canned                               types.ObjectCannedACL
}

func declareAccess(s *component.Spec) (a access) {
	for i, list := range [...]struct{ name, attribute, right string }{
		{"FullControl", "full", "do anything with the object"},
		{"Read Permission", "read", "read the object"},
		{"Read ACL", "readacl", "read the object's access list"},
		{"Write ACL", "writeacl", "change the object's access list"},
	} {
		a.lists[i] = component.Expr(s, list.name+" User List", component.NewKind("text", parseGrantees),
			"The IDs or email addresses, separated by commas, of those who may "+list.right+".").Default("${s3.permissions." + list.attribute + ".users}").Optional()
	}
	a.canned = component.Expr(s, "Canned ACL", component.NewKind("text", parseCanned),
		"Private, PublicRead, PublicReadWrite, AuthenticatedRead, BucketOwnerRead, BucketOwnerFullControl or AwsExecRead. It counts only while the lists of users are empty.").
		Default("${s3.permissions.cannedacl}").Optional().Formerly("canned-acl")
	s.Migrate(func(properties map[string]string) {
		if properties[a.canned.Name()] == "LogDeliveryWrite" { // it is for buckets
			delete(properties, a.canned.Name())
		}
	})
	return a
}

func parseGrantees(text string) (*string, error) {
	var grantees []string
	for name := range strings.SplitSeq(text, ",") {
		switch name = strings.TrimSpace(name); {
		case strings.ContainsAny(name, `"= `):
			return nil, fmt.Errorf("%q is neither an ID nor an email address", name)
		case strings.Contains(name, "@"):
			grantees = append(grantees, "emailAddress="+name)
		case name != "":
			grantees = append(grantees, "id="+name)
		}
	}
	header := strings.Join(grantees, ",")
	return given(header), httpclient.CheckHeader("x-amz-grant", header)
}

func parseCanned(text string) (types.ObjectCannedACL, error) {
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(strings.TrimSpace(name), "-", "")) }
	for _, canned := range append(types.ObjectCannedACL("").Values(), "") {
		if plain(string(canned)) == plain(text) {
			return canned, nil
		}
	}
	return "", fmt.Errorf("%q is not a canned ACL, such as Private or BucketOwnerFullControl", text)
}

func (a *access) eval(f component.FlowFile) (g grants, err error) {
	listed := false
	for i, field := range [...]**string{&g.FullControl, &g.Read, &g.ReadACL, &g.WriteACL} {
		var failed error
		*field, failed = a.lists[i].Eval(f)
		listed, err = listed || *field != nil, errors.Join(err, failed)
	}
	if err == nil && !listed {
		g.Canned, err = a.canned.Eval(f)
	}
	return g, err
}
