package aws

import (
	"context"
	"errors"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// CopyS3Object has the server copy objects.
var CopyS3Object = component.Sink(s3Package+"CopyS3Object", "Copies an S3 object to another key or bucket, on the server.",
	func(s *component.Spec) component.SinkFunc { return copyS3Object(s, largestCopy) }).In(bundle)

const copyDetails = `The content does not pass through Runnel. The copy has the source's content type, metadata and tags. An object above 5 GB is copied
in parts, and fails if it changes meanwhile. FlowFiles are taken in order, so one may copy what an earlier one has made.`

// largestCopy is the most that one request may copy.
const largestCopy = 5 << 30

func copyS3Object(s *component.Spec, largest int64) component.SinkFunc {
	c := newClient(s)
	source := c.declareAddress("Source Bucket", "Source Key")
	destination := address{
		client: c,
		bucket: component.Expr(s, "Destination Bucket", component.NonEmpty, "The bucket of the copy."),
		key:    component.Expr(s, "Destination Key", component.NonEmpty, "The key of the copy.").Default("${filename}-1"),
	}
	c.declareCredentials()
	c.declareRegion()
	c.declareTimeout()
	access := declareAccess(s)
	c.declareEndpoint()
	c.declareProxy()
	outcomes := declareOutcomes(s, "FlowFiles whose objects have been copied.")
	s.Tags("copy", "archive")
	s.Details(prose.Markdown(copyDetails, troubleDetails, testedAgainst))
	source.verifyBucket("Find the source bucket")
	destination.verifyBucket("Find the destination bucket")
	return outcomes.deliver(s, 1, func(f component.FlowFile) (transfer.Job, error) {
		from, noSource := source.eval(f)
		to, noDestination := destination.eval(f)
		grants, noGrants := access.eval(f)
		job := to.job()
		job.Run = func(ctx context.Context, _ *io.SectionReader) error {
			return judge(c.copy(ctx, from, &upload{object: to, grants: grants}, largest))
		}
		job.Done = func(f component.FlowFile) *component.Relationship {
			f.Report(component.Event{Type: component.Send, URI: to.String()})
			return outcomes.success
		}
		return job, errors.Join(noSource, noDestination, noGrants)
	})
}

func (c *client) copy(ctx context.Context, from object, u *upload, largest int64) error {
	head, err := c.api().HeadObject(ctx, &s3.HeadObjectInput{Bucket: &from.bucket, Key: &from.key}, from.in)
	if errorCode(err) == "Forbidden" { // with no body, it does not say whether the credentials are at fault
		return transfer.Passing(err)
	} else if err != nil {
		return err
	}
	source, size := from.bucket+"/"+from.escapedKey(), aws.ToInt64(head.ContentLength)
	if size <= largest {
		_, err := c.api().CopyObject(ctx, &s3.CopyObjectInput{
			Bucket: &u.bucket, Key: &u.key, CopySource: &source,
			ACL: u.Canned, GrantFullControl: u.FullControl, GrantRead: u.Read, GrantReadACP: u.ReadACL, GrantWriteACP: u.WriteACL,
		}, u.in)
		return err
	}
	// An upload in parts takes nothing from its source by itself.
	tags, err := c.tagsOf(ctx, from, nil, "")
	if err != nil {
		return err
	}
	u.ContentType, u.Disposition, u.CacheControl = head.ContentType, head.ContentDisposition, head.CacheControl
	u.Encoding, u.Language, u.Metadata, u.Tagging = head.ContentEncoding, head.ContentLanguage, head.Metadata, tagHeader(tags)
	id, err := c.createUpload(ctx, u)
	if err != nil {
		return err
	}
	_, err = c.sendParts(ctx, u.object, id, size, largest, func(ctx context.Context, number int32, offset, length int64) (*string, error) {
		out, err := c.api().UploadPartCopy(ctx, &s3.UploadPartCopyInput{
			Bucket: &u.bucket, Key: &u.key, UploadId: &id, PartNumber: &number,
			CopySource: &source, CopySourceRange: byteRange(offset, length), CopySourceIfMatch: head.ETag,
		}, u.in)
		if err != nil {
			return nil, err
		}
		if out.CopyPartResult == nil {
			return nil, errors.New("the server did not confirm a part")
		}
		return out.CopyPartResult.ETag, nil
	})
	if err != nil {
		c.abort(ctx, u.object, id)
	}
	return err
}
