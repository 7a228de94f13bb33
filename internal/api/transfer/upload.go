package transfer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/components"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

const (
	contextStrategy = "parameterContextHandlingStrategy"
	// maxField bounds a group's name, and a form's other fields but the file.
	maxField = 4 << 10
	// maxReserved is the most memory that is set aside for a file before it has arrived.
	maxReserved = 32 << 20
)

// strategies has NiFi's names. Its REPLACE makes new contexts, and leaves the old ones alone.
var strategies = map[string]graft.Policy{"": graft.KeepExisting, "KEEP_EXISTING": graft.KeepExisting, "REPLACE": graft.Separate}

func adding(route *rest.Route) *rest.Route {
	return route.Replies(http.StatusCreated).Limit(maxWithFile).Query(contextStrategy,
		"KEEP_EXISTING, the default, shares a parameter context that exists already. REPLACE makes another, with a number after its name.")
}

func (h handlers) upload(c *rest.Call, _ *rest.Empty) (*wire.ProcessGroupEntity, error) {
	v, parent, err := resource.Write[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	f, err := readForm(c)
	if err != nil {
		return nil, refusal.Invalid.Errorf("the multipart form does not read: %w", err)
	}
	x, errX := f.number("positionX")
	y, errY := f.number("positionY")
	if err := errors.Join(errX, errY); err != nil {
		return nil, refusal.Invalid.Wrap(err)
	}
	if strings.TrimSpace(f.fields["clientId"]) == "" {
		return nil, refusal.Invalid.Errorf("the form needs a clientId")
	}
	return h.add(c, v, parent, f.fileName, &wire.ProcessGroupUploadEntity{
		GroupName: f.fields["groupName"], FlowSnapshot: f.file,
		PositionDTO: &wire.Position{X: x, Y: y}, RevisionDTO: &wire.Revision{ClientID: f.fields["clientId"]},
	})
}

type form struct {
	fields   map[string]string
	fileName string
	file     []byte
}

// readForm keeps the file in memory. ParseMultipartForm would put it on disk, secrets and all.
func readForm(c *rest.Call) (form, error) {
	f := form{fields: map[string]string{}}
	parts, err := c.MultipartReader()
	for err == nil {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the form was cut short
			return f, nil
		}
		if err != nil {
			return f, err
		}
		var value bytes.Buffer
		switch name := part.FormName(); name {
		case "file":
			if f.file != nil { // each would have room set aside for it, and all but one be ignored
				return f, errors.New("it has more than one file")
			}
			value.Grow(int(min(max(c.ContentLength, 0), maxReserved)) + bytes.MinRead)
			_, err = value.ReadFrom(part)
			f.file, f.fileName = value.Bytes(), fmt.Sprintf("%.200s", part.FileName())
		case "groupName", "positionX", "positionY", "clientId":
			if _, err = value.ReadFrom(io.LimitReader(part, maxField+1)); value.Len() > maxField {
				err = fmt.Errorf("%s is longer than %d bytes", name, maxField)
			}
			f.fields[name] = value.String()
		}
		if err != nil {
			return f, err
		}
	}
	return f, err
}

func (f form) number(name string) (float64, error) {
	n, err := strconv.ParseFloat(strings.TrimSpace(f.fields[name]), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return 0, fmt.Errorf("the form needs a number as %s", name)
	}
	return n, nil
}

func (h handlers) importGroup(c *rest.Call, in *wire.ProcessGroupUploadEntity) (*wire.ProcessGroupEntity, error) {
	v, parent, err := resource.Write[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return nil, err
	}
	return h.add(c, v, parent, "", in)
}

func checkGroupName(name string) error {
	if strings.TrimSpace(name) == "" || len(name) > maxField || strings.ToValidUTF8(name, "") != name {
		return refusal.Invalid.Errorf("the new group needs a name of up to %d bytes of UTF-8", maxField)
	}
	return nil
}

func (h handlers) add(c *rest.Call, v resource.View, parent *flow.Group, fileName string, in *wire.ProcessGroupUploadEntity) (*wire.ProcessGroupEntity, error) {
	policy, known := strategies[c.Query(contextStrategy)]
	if !known {
		return nil, refusal.Invalid.Errorf("%s must be KEEP_EXISTING or REPLACE", contextStrategy)
	}
	if err := checkGroupName(in.GroupName); err != nil {
		return nil, err
	}
	if in.FlowSnapshot == nil {
		return nil, refusal.Invalid.Errorf("the request has no flow definition")
	}
	file, err := h.read(fileName, in.FlowSnapshot)
	if err != nil {
		return nil, err
	}
	at := flow.Meta{ID: uuid.NewString(), GroupID: parent.ID, Name: in.GroupName}
	if in.PositionDTO != nil {
		at.Position = new(flow.Point(*in.PositionDTO))
	}
	claims, err := resource.ClaimNew(at.ID, &wire.Revision{Version: new(int64(0)), ClientID: cmp.Or(in.RevisionDTO, &wire.Revision{}).ClientID})
	if err != nil {
		return nil, err
	}
	v, err = v.Edit(c.Context(), control.Edit{
		Summary: fmt.Sprintf("Import group %q", at.Name), Claims: claims,
		Change: func(s *control.Snapshot) (*flow.Document, error) {
			result, err := graft.Instantiate(s.Document, at, file, graft.Options{Catalog: s.Catalog, Parameters: policy})
			return result.Document, err
		},
	})
	if err != nil {
		return nil, err
	}
	entity := components.CreatedGroupEntity(v, v.Document.Group(at.ID))
	if entity.Component != nil { // as in NiFi, which lists no services here
		entity.Component.Contents.ControllerServices = entity.Component.Contents.ControllerServices[:0]
	}
	c.Reply.Header().Set("Location", entity.URI)
	return entity, nil
}
