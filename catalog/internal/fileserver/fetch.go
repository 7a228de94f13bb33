package fileserver

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"runnel.example/runnel/catalog/internal/transfer"
	"runnel.example/runnel/component"
)

// FetchDetails is for the page of a processor made with a [Fetcher].
const FetchDetails = `The file is moved or deleted only once its FlowFile is durable, and only if its time and size are still those that were read.
If that cannot be done, as when the destination has a file of its name, it stays, with an error in the log. If it changes while it is read, it is fetched again after a penalty.

When the server is down or refuses the login, FlowFiles go to comms.failure. If that is terminated, they stay queued.`

// The values of Completion Strategy.
const (
	completeNone   = "None"
	completeMove   = "Move File"
	completeDelete = "Delete File"
)

// Fetcher replaces a FlowFile's content with a file's.
type Fetcher struct {
	Directories
	client                           *Client
	file, destination                *component.Expression[string]
	completion, notFoundLevel        *component.Property[string]
	success, notFound, denied, comms *component.Relationship
}

// NewFetcher declares Remote File, Completion Strategy and Move Destination Directory.
func NewFetcher(client *Client) *Fetcher {
	s, c := client.Spec, &Fetcher{client: client}
	c.file = component.Expr(s, "Remote File", component.NonEmpty, "The path of the file, such as `${path}/${filename}`.")
	c.completion = component.Prop(s, "Completion Strategy", component.Choices(
		component.Choice{Value: completeNone, Doc: "Leave it."},
		component.Choice{Value: completeMove, Doc: "Move it to Move Destination Directory."},
		component.Choice{Value: completeDelete, Doc: "Delete it."},
	), "What becomes of the file on the server.").Default(completeNone)
	c.destination = component.Expr(s, "Move Destination Directory", component.NonEmpty, "Where on the server the file is moved to.").Optional()
	return c
}

// DeclareLogLevel declares Log Level When File Not Found.
func (c *Fetcher) DeclareLogLevel() {
	c.notFoundLevel = component.Prop(c.client.Spec, "Log Level When File Not Found", transfer.LogLevel, "How a missing file is logged.").
		Default("ERROR").Formerly("fetchfiletransfer-notfound-loglevel")
}

// Finish declares the rest, and returns the processor's function.
func (c *Fetcher) Finish() component.TransformFunc {
	s, protocol := c.client.Spec, c.client.Protocol.Name()
	c.Create.Optional()
	c.success = s.Relationship("success", "FlowFiles with their files' content.")
	c.notFound = s.Relationship("not.found", "FlowFiles whose file does not exist, penalized.")
	c.denied = s.Relationship("permission.denied", "FlowFiles whose file may not be read, penalized.")
	c.comms = s.Failure("comms.failure", "FlowFiles whose file could not be fetched for another reason, penalized.")
	s.Writes("filename", "The file's name.")
	s.Writes("path", "The file's directory, if Remote File has one.")
	s.Writes(protocol+".remote.host", "The server.")
	s.Writes(protocol+".remote.port", "Its port.")
	s.Writes(protocol+".remote.filename", "Remote File.")
	s.Writes("fetch.failure.reason", "The name of the relationship, if it is not success.")
	s.Tags("fetch", "get", "ingest")
	s.Validate(func() error {
		if c.completion.Get() == completeMove && !c.destination.IsSet() {
			return c.destination.Invalidf("is required when %s is %q", c.completion.Name(), completeMove)
		}
		return nil
	})
	c.client.verifySignIn()
	return c.fetch
}

func (c *Fetcher) fetch(ctx context.Context, f component.FlowFile) (*component.Relationship, error) {
	const reason = "fetch.failure.reason"
	login, noLogin := c.client.login(f)
	name, noName := c.file.Eval(f)
	if err := errors.Join(noLogin, noName); err != nil {
		return nil, transfer.Fail(f, c.comms, err, map[string]string{reason: c.comms.Name})
	}
	attributes := c.describe(login, name)
	var read Info
	c.client.Protocol.Sync(f.Session())
	err := c.client.use(ctx, login, func(conn Conn) (err error) {
		read, err = download(conn, name, f, c.completion.Get() != completeNone)
		return err
	})
	c.client.Protocol.Sync(f.Session())

	to := c.comms
	switch {
	case err == nil:
		to = c.success
	case errors.Is(err, errChanged):
		return nil, component.Retry(err)
	case transfer.IsPassing(err): // a key that is missing here is no file that is missing there
	case errors.Is(err, fs.ErrNotExist):
		to = c.notFound
	case errors.Is(err, fs.ErrPermission):
		to = c.denied
	}
	if err != nil {
		attributes[reason] = to.Name
	}
	// Only an error undoes a download that has begun.
	if err != nil && (to != c.notFound || read.Name != "") {
		return nil, transfer.Fail(f, to, err, attributes)
	}
	for attribute, value := range attributes {
		f.Set(attribute, value)
	}
	if err != nil {
		return transfer.TurnAway(ctx, c.client.Spec, f, to, c.notFoundLevel.Get(), err), nil
	}
	f.Report(component.Event{Type: component.Fetch, URI: c.client.uri(login, name)})
	return to, c.complete(ctx, f, login, name, read)
}

func (c *Fetcher) describe(login Login, name string) map[string]string {
	protocol, cut := c.client.Protocol.Name(), strings.LastIndexByte(name, '/')
	attributes := map[string]string{
		protocol + ".remote.host": login.Host, protocol + ".remote.port": strconv.Itoa(login.Port),
		protocol + ".remote.filename": name, "filename": name[cut+1:],
	}
	if cut >= 0 {
		attributes["path"] = name[:cut]
	}
	return attributes
}

func (c *Fetcher) complete(ctx context.Context, f component.FlowFile, login Login, name string, read Info) error {
	switch c.completion.Get() {
	case completeDelete:
		c.client.afterCommit(ctx, f, login, name, read, func(conn Conn) error { return conn.Remove(name) })
	case completeMove:
		dir, err := c.destination.Eval(f)
		if err != nil {
			return transfer.Fail(f, c.comms, err, nil)
		}
		c.client.afterCommit(ctx, f, login, name, read, func(conn Conn) error {
			if err := c.ensure(conn, dir); err != nil {
				return err
			}
			return conn.Rename(name, join(dir, path.Base(name)), false)
		})
	}
	return nil
}
