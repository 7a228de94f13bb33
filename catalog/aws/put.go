package aws

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"runnel.example/runnel/catalog/internal/httpclient"
	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// PutS3Object writes FlowFiles to a bucket.
var PutS3Object = component.Sink(s3Package+"PutS3Object", "Writes each FlowFile to an object in an S3 bucket.", putS3Object).In(bundle)

const putDetails = `A FlowFile goes to success once the server has confirmed its object, which is sent with a checksum. Each task sends eight FlowFiles
at once, so objects may appear out of order. FlowFiles for one key keep their order, and an empty one, such as a ´_SUCCESS´ marker, waits for those before it.

Content above Multipart Threshold goes in parts, four at once, and parts grow where 10,000 would not hold it. Each FlowFile has an upload of its own, so of two for
one key, one wins whole. After a crash or a passing failure, the same FlowFile sends only the parts that the server lacks.

As in NiFi, the age-off aborts every unfinished upload in the bucket that is older than the limit, whoever began it.

Metadata and headers must be printable ASCII.`

// The values of Content Disposition.
const inline, attachment = "inline", "attachment"

type putter struct {
	*client
	outcomes
	address                             address
	class, disposition                  *component.Property[string]
	contentType, cacheControl, tagsFrom *component.Expression[string]
	trimTags, chunked                   *component.Property[bool]
	access                              access
	metadata                            *component.Dynamic[*component.Expression[string]]
	parts                               *multipart
}

func putS3Object(s *component.Spec) component.SinkFunc {
	p := &putter{client: newClient(s)}
	p.address = p.declareAddress("Bucket", "Object Key")
	p.declareRegion()
	p.declareCredentials()
	source := component.Prop(s, "Resource Transfer Source", component.Choices(
		component.Choice{Value: "FLOWFILE_CONTENT", Label: "FlowFile Content"}, component.Choice{Value: "FILE_RESOURCE_SERVICE", Label: "File Resource Service"},
	), "Where the content comes from.").Default("FLOWFILE_CONTENT").Unsupported("content from a file resource service")
	component.Prop(s, "File Resource Service", component.ServiceOf[any]("org.apache.nifi.fileresource.service.api.FileResourceService"),
		"Gives the content.").When(source, "FILE_RESOURCE_SERVICE").Unsupported("content from a file resource service")
	p.declareClass(s)
	p.declareEncryption()
	p.contentType = component.Expr(s, "Content Type", component.String, "The object's Content-Type. Without it, that is `application/octet-stream`.").Optional()
	p.disposition = component.Prop(s, "Content Disposition", component.OneOf(inline, attachment),
		"How a browser is to treat the object. Without it, the header holds the FlowFile's filename, for FetchS3Object to restore.").Optional()
	p.cacheControl = component.Expr(s, "Cache Control", component.String, "The object's Cache-Control.").Optional()
	p.tagsFrom = component.Expr(s, "Object Tags Prefix", component.NonEmpty, "Attributes whose names start with this become tags.").Optional().Formerly("s3-object-tags-prefix")
	p.trimTags = component.Prop(s, "Remove Tag Prefix", component.Bool, "Whether tags are named without that prefix.").
		Default("false").Optional().Formerly("s3-object-remove-tags-prefix")
	p.declareTimeout()
	p.access = declareAccess(s)
	p.declareEndpoint()
	p.parts = declareMultipart(p.client)
	p.chunked = component.Prop(s, "Use Chunked Encoding", component.Bool,
		"Whether a CRC32 may follow the content, over TLS. Otherwise an MD5 goes before it, which every server understands.").
		Default("true").Optional().Formerly("use-chunked-encoding")
	p.pathStyle = component.Prop(s, "Use Path Style Access", component.Bool, "Whether the bucket goes in the path instead of the host's name.").
		Default("false").Optional().Formerly("use-path-style-access")
	p.declareProxy()
	p.declareMetadata(s)

	p.outcomes = declareOutcomes(s, "FlowFiles whose objects the server holds.")
	s.Reads("filename", "The default key, and the name in Content-Disposition.")
	declareStored(s)
	s.Writes("s3.key", "The object's key.")
	s.Writes("s3.storeClass", "The storage class.")
	s.Writes("s3.apimethod", "`putobject` or `multipartupload`.")
	s.Writes("s3.uploadId", "The ID of a multipart upload.")
	s.Writes("s3.contenttype", "Content Type, if it is set.")
	s.Writes("s3.contentdisposition", "The Content-Disposition, if the property is set.")
	s.Writes("s3.cachecontrol", "Cache Control, if it is set.")
	s.Writes("s3.usermetadata", "The metadata, with a line of `name=value` for each item.")
	s.Tags("put", "archive", "upload")
	s.Details(prose.Markdown(putDetails, troubleDetails, testedAgainst))
	p.address.verifyBucket("Find the bucket")
	return p.deliver(s, width, p.plan)
}

func (p *putter) declareClass(s *component.Spec) {
	var classes []string
	for _, class := range types.StorageClass("").Values() {
		classes = append(classes, string(class))
	}
	p.class = component.Prop(s, "Storage Class", component.OneOf(classes...), "How the object is stored, and charged for.").Default("STANDARD")
	s.Migrate(func(properties map[string]string) {
		current, renamed := map[string]string{
			"Standard": "STANDARD", "ReducedRedundancy": "REDUCED_REDUNDANCY", "Glacier": "GLACIER", "StandardInfrequentAccess": "STANDARD_IA",
			"OneZoneInfrequentAccess": "ONEZONE_IA", "IntelligentTiering": "INTELLIGENT_TIERING", "DeepArchive": "DEEP_ARCHIVE",
			"Outposts": "OUTPOSTS", "GlacierInstantRetrieval": "GLACIER_IR", "Snow": "SNOW",
		}[properties[p.class.Name()]]
		if renamed {
			properties[p.class.Name()] = current
		}
	})
}

func (p *putter) declareMetadata(s *component.Spec) {
	const oldEncryption, olderEncryption = "Server Side Encryption", "server-side-encryption"
	p.metadata = component.DynamicExpr(s, "Name of an item of metadata", component.String, "Sets that item on the object.")
	s.Obsolete("Expiration Time Rule")
	s.Migrate(func(properties map[string]string) {
		for _, name := range []string{oldEncryption, olderEncryption} {
			if properties[name] != "AES256" {
				delete(properties, name)
			}
		}
	})
	// What NiFi would make a service of must not pass for metadata.
	s.Validate(func() (err error) {
		for _, item := range p.metadata.All() {
			switch {
			case item.Name == oldEncryption, item.Name == olderEncryption:
				err = errors.Join(err, component.NotSupported("%q; remove it, and set the bucket's default encryption", item.Name))
			case item.Name == "Proxy Host":
				err = errors.Join(err, component.NotSupported("%q; remove it, and set %s", item.Name, p.proxy.Name()))
			case !httpclient.IsToken(item.Name):
				err = errors.Join(err, item.Value.Invalidf("cannot name an item of metadata, which travels as a header"))
			}
		}
		return err
	})
}

// upload is all that is said of a new object, besides its content.
type upload struct {
	object
	grants
	Class                                           types.StorageClass
	ContentType, Disposition, CacheControl, Tagging *string
	Metadata                                        map[string]string
	// Encoding and Language are only ever those of an object that is copied.
	Encoding, Language *string
}

func (p *putter) describeUpload(f component.FlowFile) (*upload, error) {
	u := &upload{Class: types.StorageClass(p.class.Get()), Metadata: map[string]string{}}
	var errs [3]error
	u.object, errs[0] = p.address.eval(f)
	u.grants, errs[1] = p.access.eval(f)
	u.Tagging, errs[2] = p.tagging(f)
	err := errors.Join(errs[:]...)
	header := func(name string, property *component.Expression[string]) string {
		value, failed := property.Eval(f)
		err = errors.Join(err, failed, httpclient.CheckHeader(name, value))
		return value
	}
	u.ContentType, u.CacheControl = given(header("Content-Type", p.contentType)), given(header("Cache-Control", p.cacheControl))
	for _, item := range p.metadata.All() {
		u.Metadata[item.Name] = header(item.Name, item.Value)
	}
	// As Java's URLEncoder spells it.
	name := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(url.QueryEscape(f.Get("filename")))
	switch p.disposition.Get() {
	case inline:
		name = inline
	case attachment:
		name = attachment + `; filename="` + name + `"`
	}
	u.Disposition = given(name)
	return u, err
}

func (p *putter) tagging(f component.FlowFile) (*string, error) {
	prefix, err := p.tagsFrom.Eval(f)
	if err != nil || prefix == "" {
		return nil, err
	}
	tags := map[string]string{}
	for name, value := range f.All() {
		if short, ok := strings.CutPrefix(name, prefix); ok && p.trimTags.Get() {
			tags[short] = value
		} else if ok {
			tags[name] = value
		}
	}
	return tagHeader(tags), nil
}

func (p *putter) plan(f component.FlowFile) (transfer.Job, error) {
	u, err := p.describeUpload(f)
	job, uuid := u.job(), f.UUID()
	var result stored
	var uploadID, address string
	job.Barrier = f.Size() == 0
	job.Run = func(ctx context.Context, content *io.SectionReader) (err error) {
		if content.Size() > p.parts.threshold.Get() {
			uploadID, result, err = p.parts.put(ctx, u, uuid, content)
		} else {
			result, err = p.putWhole(ctx, u, content)
		}
		if err != nil {
			return judge(err)
		}
		address = p.url(u.object)
		p.parts.ageOff(ctx, u.object)
		return nil
	}
	job.Done = func(f component.FlowFile) *component.Relationship {
		result.describe(f, u.bucket, address)
		p.describeSent(f, u, uploadID)
		f.Report(component.Event{Type: component.Send, URI: address})
		return p.success
	}
	return job, err
}

func (p *putter) putWhole(ctx context.Context, u *upload, content *io.SectionReader) (stored, error) {
	request := &s3.PutObjectInput{
		Bucket: &u.bucket, Key: &u.key, Body: content, ContentLength: new(content.Size()), StorageClass: u.Class,
		ContentType: u.ContentType, ContentDisposition: u.Disposition, CacheControl: u.CacheControl, Tagging: u.Tagging, Metadata: u.Metadata,
		ACL: u.Canned, GrantFullControl: u.FullControl, GrantRead: u.Read, GrantReadACP: u.ReadACL, GrantWriteACP: u.WriteACL,
	}
	options := []func(*s3.Options){u.in}
	if !p.chunked.Get() {
		sum, err := digest(content)
		if err != nil {
			return stored{}, err
		}
		request.ContentMD5, options = new(base64.StdEncoding.EncodeToString(sum)), append(options, withoutCRC)
	}
	out, err := p.api().PutObject(ctx, request, options...)
	if err != nil {
		return stored{}, err
	}
	return stored{out.ETag, out.VersionId, out.Expiration, out.ServerSideEncryption}, nil
}

func withoutCRC(o *s3.Options) {
	o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
}

// digest is the MD5 of some content, whose position it leaves alone.
func digest(content *io.SectionReader) ([]byte, error) {
	sum := md5.New()
	_, err := io.Copy(sum, io.NewSectionReader(content, 0, content.Size()))
	return sum.Sum(nil), err
}

func (p *putter) describeSent(f component.FlowFile, u *upload, uploadID string) {
	f.Set("s3.key", u.key)
	f.Set("s3.storeClass", string(u.Class))
	if f.Set("s3.apimethod", "putobject"); uploadID != "" {
		f.Set("s3.apimethod", "multipartupload")
		f.Set("s3.uploadId", uploadID)
	}
	setGiven(f, "s3.contenttype", u.ContentType)
	setGiven(f, "s3.cachecontrol", u.CacheControl)
	if p.disposition.IsSet() {
		setGiven(f, "s3.contentdisposition", u.Disposition)
	}
	var lines []string
	for _, item := range p.metadata.All() {
		lines = append(lines, fmt.Sprintf("%s=%s", item.Name, u.Metadata[item.Name]))
	}
	setGiven(f, "s3.usermetadata", given(strings.Join(lines, "\n")))
}
