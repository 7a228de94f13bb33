package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
	"runnel.example/runnel/expression"
)

// FetchS3Object replaces a FlowFile's content with an object's.
var FetchS3Object = component.Transform(s3Package+"FetchS3Object", "Replaces a FlowFile's content with that of an S3 object.", fetchS3Object).In(bundle)

const fetchDetails = `Content is streamed, and is compared with the object's checksum if it has one and comes in one piece. A download that breaks off after
a megabyte or more goes on from there, unless the object has changed. The object's metadata become attributes, under their own names.

If the object has a Content-Disposition, ´filename´ and ´path´ are set: from that, where it is a bare name as PutS3Object writes it, or else from the key.`

type fetcher struct {
	*client
	outcomes
	address       address
	version       *component.Expression[string]
	payer         *component.Property[types.RequestPayer]
	start, length *component.Expression[int64]
}

func fetchS3Object(s *component.Spec) component.TransformFunc {
	c := &fetcher{client: newClient(s)}
	c.address = c.declareAddress("Bucket", "Object Key")
	c.declareRegion()
	c.declareCredentials()
	c.declareTimeout()
	c.version = declareVersion(s)
	c.declareEndpoint()
	c.declareEncryption()
	c.declareProxy()
	c.payer = declarePayer(s)
	c.start = component.Expr(s, "Range Start", component.DataSize, "Where in the object to start, such as `1 KB`.").Optional().Formerly("range-start")
	c.length = component.Expr(s, "Range Length", sizeBetween("1 B", "1000 TB"), "The most to fetch.").Optional().Formerly("range-length")
	c.outcomes = declareOutcomes(s, "FlowFiles with their objects' content.")
	declareStored(s)
	s.Writes("filename", "The last part of the object's name, if it has a Content-Disposition.")
	s.Writes("path", "The rest of that name, if it has a slash.")
	s.Writes("absolute.path", "All of that name, if it has a slash.")
	s.Writes("mime.type", "The object's Content-Type.")
	s.Writes("hash.algorithm", "The kind of the object's checksum, such as `CRC32`, if it has one.")
	s.Writes("hash.value", "That checksum, in Base64.")
	s.Tags("get", "fetch")
	s.Details(prose.Markdown(fetchDetails, troubleDetails, testedAgainst))
	c.verify("Find the object", c.verifyObject)
	return func(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
		if err := c.fetch(ctx, f); err != nil {
			return nil, c.fail(f, err)
		}
		return c.success, nil
	}
}

func sizeBetween(least, most string) component.Kind[int64] {
	return component.Convert(component.DataSize, func(size int64) (int64, error) {
		low, badLow := component.ParseDataSize(least)
		high, badHigh := component.ParseDataSize(most)
		if size < low || size > high {
			return 0, errors.Join(fmt.Errorf("must be from %s to %s", least, most), badLow, badHigh)
		}
		return size, nil
	})
}

func (c *fetcher) fetch(ctx context.Context, f component.FlowFile) error {
	o, noObject := c.address.eval(f)
	version, noVersion := c.version.Eval(f)
	start, noStart := c.start.Eval(f)
	length, noLength := c.length.Eval(f)
	if err := errors.Join(noObject, noVersion, noStart, noLength); err != nil {
		return err
	}
	request := s3.GetObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: given(version), RequestPayer: c.payer.Get(), ChecksumMode: types.ChecksumModeEnabled}
	if length > 0 {
		request.Range = byteRange(start, length)
	} else if start > 0 {
		request.Range = new(fmt.Sprintf("bytes=%d-", start))
	}
	if request.Range != nil {
		request.ChecksumMode = "" // some servers send the checksum of the whole with a part
	}
	got, err := c.api().GetObject(ctx, &request, o.in)
	if err != nil {
		return judge(err)
	}
	size := *cmp.Or(got.ContentLength, new(int64(-1)))
	err = transfer.Download(f.Write(), got.Body, size, func(offset int64) (io.ReadCloser, error) {
		request.Range, request.IfMatch, request.ChecksumMode = byteRange(start+offset, size-offset), got.ETag, ""
		rest, err := c.api().GetObject(ctx, &request, o.in)
		if err == nil && (rest.ContentRange == nil || got.ETag == nil || bare(rest.ETag) != bare(got.ETag)) {
			err = errors.Join(errors.New("the server sent something else"), rest.Body.Close())
		}
		if err != nil {
			return nil, transfer.Passing(fmt.Errorf("the download broke off after %d bytes, and could not go on: %w", offset, err))
		}
		return rest.Body, nil
	})
	if err != nil {
		return err
	}
	address := c.url(o)
	describeFetched(f, o, got)
	stored{got.ETag, got.VersionId, got.Expiration, got.ServerSideEncryption}.describe(f, o.bucket, address)
	f.Report(component.Event{Type: component.Fetch, URI: address})
	return nil
}

func byteRange(start, length int64) *string {
	return new(fmt.Sprintf("bytes=%d-%d", start, start+length-1))
}

func describeFetched(f component.FlowFile, o object, got *s3.GetObjectOutput) {
	if got.ContentDisposition != nil {
		name := nameOf(o.key, *got.ContentDisposition)
		if cut := strings.LastIndexByte(name, '/'); cut >= 0 && cut < len(name)-1 {
			f.Set("path", name[:cut])
			f.Set("absolute.path", name)
			name = name[cut+1:]
		}
		f.Set("filename", name)
	}
	sums := [...]*string{got.ChecksumCRC32, got.ChecksumCRC32C, got.ChecksumCRC64NVME, got.ChecksumSHA256, got.ChecksumSHA1}
	for i, algorithm := range [...]string{"CRC32", "CRC32C", "CRC64NVME", "SHA256", "SHA1"} {
		if sums[i] != nil {
			f.Set("hash.algorithm", algorithm)
			f.Set("hash.value", *sums[i])
			break
		}
	}
	setGiven(f, "mime.type", got.ContentType)
	setAll(f, "", got.Metadata)
}

// nameOf is the key, unless the disposition is a name. One that climbs is not taken from a stranger.
func nameOf(key, disposition string) string {
	kind, _, _ := strings.Cut(strings.ToLower(disposition), ";")
	name, err := url.QueryUnescape(disposition)
	if kind = strings.TrimSpace(kind); err != nil || kind == "" || kind == inline || kind == attachment || transfer.Climbs(name) {
		return key
	}
	return name
}

func (c *fetcher) verifyObject(ctx context.Context, attributes expression.Attributes) (string, error) {
	for _, property := range []*component.Expression[string]{c.address.bucket, c.address.key} {
		if _, err := transfer.ForVerify(property, attributes); err != nil {
			return "", err
		}
	}
	o, noObject := c.address.eval(attributes)
	version, noVersion := c.version.Eval(attributes)
	if err := errors.Join(noObject, noVersion); err != nil {
		return "", err
	}
	head, err := c.api().HeadObject(ctx, &s3.HeadObjectInput{Bucket: &o.bucket, Key: &o.key, VersionId: given(version), RequestPayer: c.payer.Get()}, o.in)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s has %d bytes.", o, aws.ToInt64(head.ContentLength)), nil
}
