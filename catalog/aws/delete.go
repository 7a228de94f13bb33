package aws

import (
	"context"
	"errors"
	"io"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// DeleteS3Object deletes objects.
var DeleteS3Object = component.Sink(s3Package+"DeleteS3Object", "Deletes an object from an S3 bucket.", deleteS3Object).In(bundle)

const deleteDetails = `An object that does not exist counts as deleted. In a bucket with versions, a request without one only adds a delete marker.
Each task makes eight requests at once.`

func deleteS3Object(s *component.Spec) component.SinkFunc {
	c := newClient(s)
	address := c.declareAddress("Bucket", "Object Key")
	c.declareCredentials()
	c.declareRegion()
	c.declareTimeout()
	version := declareVersion(s)
	c.declareEndpoint()
	c.declareProxy()
	s.Obsolete("FullControl User List", "Read Permission User List", "Read ACL User List", "Write ACL User List")
	outcomes := declareOutcomes(s, "FlowFiles whose objects are gone.")
	s.Tags("delete", "remove")
	s.Details(prose.Markdown(deleteDetails, troubleDetails, testedAgainst))
	address.verifyBucket("Find the bucket")
	return outcomes.deliver(s, width, func(f component.FlowFile) (transfer.Job, error) {
		o, noObject := address.eval(f)
		id, noVersion := version.Eval(f)
		job := o.job()
		job.Run = func(ctx context.Context, _ *io.SectionReader) error {
			_, err := c.api().DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: given(id)}, o.in)
			return judge(err)
		}
		job.Done = func(f component.FlowFile) *component.Relationship {
			f.Report(component.Event{Type: component.RemoteInvocation, URI: c.url(o), Details: "Object deleted"})
			return outcomes.success
		}
		return job, errors.Join(noObject, noVersion)
	})
}
