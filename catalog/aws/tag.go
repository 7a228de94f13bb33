package aws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"runnel.example/runnel/catalog/internal/prose"
	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// TagS3Object sets a tag on objects.
var TagS3Object = component.Sink(s3Package+"TagS3Object", "Sets a tag on an S3 object.", tagS3Object).In(bundle)

const tagDetails = `S3 replaces an object's tags all at once, so Append Tag reads them and writes them back. The processor does that for
one FlowFile of an object at a time, but a change that another program makes in between is lost. An object may have ten tags.`

const tagPrefix = "s3.tag."

func tagText(longest int) component.Kind[string] {
	return component.NewKind("text", func(text string) (string, error) {
		if strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > longest {
			return "", fmt.Errorf("must have from 1 to %d characters, and not be blank", longest)
		}
		return text, nil
	})
}

func tagS3Object(s *component.Spec) component.SinkFunc {
	c := newClient(s)
	address := c.declareAddress("Bucket", "Object Key")
	c.declareRegion()
	c.declareCredentials()
	tagKey := component.Expr(s, "Tag Key", tagText(128), "The tag's name.").Formerly("tag-key")
	tagValue := component.Expr(s, "Tag Value", tagText(256), "The tag's value.").Formerly("tag-value")
	appends := component.Prop(s, "Append Tag", component.Bool, "Whether the object keeps its other tags.").Default("true").Formerly("append-tag")
	version := declareVersion(s)
	c.declareTimeout()
	c.declareEndpoint()
	c.declareProxy()
	outcomes := declareOutcomes(s, "FlowFiles whose objects have the tag.")
	s.Writes(tagPrefix+"NAME", "Each tag that the object now has. Other attributes of this form are removed.")
	s.Tags("tag")
	s.Details(prose.Markdown(tagDetails, troubleDetails, testedAgainst))
	address.verifyBucket("Find the bucket")

	var busy transfer.Locks
	return outcomes.deliver(s, width, func(f component.FlowFile) (transfer.Job, error) {
		o, noObject := address.eval(f)
		name, noName := tagKey.Eval(f)
		value, noValue := tagValue.Eval(f)
		id, noVersion := version.Eval(f)
		job, tags := o.job(), map[string]string{}
		job.Run = func(ctx context.Context, _ *io.SectionReader) (err error) {
			defer busy.Lock(o.String())()
			if appends.Get() {
				if tags, err = c.tagsOf(ctx, o, given(id), ""); err != nil {
					return judge(err)
				}
			}
			tags[name] = value
			return judge(c.setTags(ctx, o, given(id), tags))
		}
		job.Done = func(f component.FlowFile) *component.Relationship {
			for attribute := range maps.Collect(f.All()) {
				if strings.HasPrefix(attribute, tagPrefix) {
					f.Remove(attribute)
				}
			}
			setAll(f, tagPrefix, tags)
			f.Report(component.Event{Type: component.RemoteInvocation, URI: c.url(o), Details: "Object tagged"})
			return outcomes.success
		}
		return job, errors.Join(noObject, noName, noValue, noVersion)
	})
}

func (c *client) tagsOf(ctx context.Context, o object, version *string, payer types.RequestPayer) (map[string]string, error) {
	out, err := c.api().GetObjectTagging(ctx, &s3.GetObjectTaggingInput{Bucket: &o.bucket, Key: &o.key, VersionId: version, RequestPayer: payer}, o.in)
	if err != nil {
		return nil, err
	}
	tags := map[string]string{}
	for _, tag := range out.TagSet {
		tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return tags, nil
}

func (c *client) setTags(ctx context.Context, o object, version *string, tags map[string]string) error {
	set := new(types.Tagging)
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		set.TagSet = append(set.TagSet, types.Tag{Key: &name, Value: new(tags[name])})
	}
	_, err := c.api().PutObjectTagging(ctx, &s3.PutObjectTaggingInput{Bucket: &o.bucket, Key: &o.key, VersionId: version, Tagging: set}, o.in)
	return err
}

// tagHeader is tags as a request for a new object carries them.
func tagHeader(tags map[string]string) *string {
	query := url.Values{}
	for name, value := range tags {
		query.Set(name, value)
	}
	return given(strings.ReplaceAll(query.Encode(), "+", "%20"))
}
