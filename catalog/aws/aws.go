// Package aws holds the components for Amazon Web Services, and for other servers that speak S3.
package aws

import (
	"strings"

	"runnel.example/runnel/component"
)

// All lists the family's components.
var All = []*component.Type{
	AWSCredentialsProviderControllerService,
	ListS3, FetchS3Object, PutS3Object, DeleteS3Object, CopyS3Object, TagS3Object,
}

const (
	bundle    = "nifi-aws-nar"
	s3Package = "org.apache.nifi.processors.aws.s3."

	defaultRegion = "us-west-2"
	customRegion  = "use-custom-region"

	testedAgainst = "Tested against SeaweedFS 4.18, and not against Amazon's own servers."
)

const (
	regions = `af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2
		ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7
		ca-central-1 ca-west-1 cn-north-1 cn-northwest-1 eu-central-1 eu-central-2 eu-isoe-west-1 eu-north-1
		eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3 eusc-de-east-1 il-central-1 me-central-1 me-south-1
		me-west-1 mx-central-1 sa-east-1 sa-west-1 us-east-1 us-east-2 us-gov-east-1 us-gov-west-1 us-iso-east-1 us-iso-west-1
		us-isob-east-1 us-isob-west-1 us-isof-east-1 us-isof-south-1 us-west-1 us-west-2`
	globalRegions = `aws-cn-global aws-global aws-iso-b-global aws-iso-e-global aws-iso-f-global aws-iso-global aws-us-gov-global`
)

// regionKind is one of the regions, or of some more values.
func regionKind(more ...string) component.Kind[string] {
	return component.OneOf(strings.Fields(regions + " " + strings.Join(more, " "))...)
}

// given is nil for blank text, which the SDK then leaves out of a request.
func given(text string) *string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	return &text
}
