package transfer

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"runnel.example/runnel/internal/api/extension"
	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/flow/flowio"
	"runnel.example/runnel/internal/flow/graft"
	"runnel.example/runnel/internal/refusal"
)

const includeServices = "includeReferencedServices"

func withServices(route *rest.Route) *rest.Route {
	return route.Query(includeServices, "Whether to include the services outside the group that it uses.")
}

func (h handlers) download(c *rest.Call) error {
	if c.Bool("includeComponentState", false) {
		return refusal.Invalid.Errorf("not supported: includeComponentState")
	}
	return h.send(c, flowio.JSON, true)
}

// export leaves out instance ids, so that a file under version control does not name its server.
func (h handlers) export(c *rest.Call) error {
	format := cmp.Or(flowio.Format(strings.ToLower(c.Query("format"))), flowio.YAML)
	if format != flowio.JSON && format != flowio.YAML {
		return refusal.Invalid.Errorf("the format must be %s or %s, not %q", flowio.JSON, flowio.YAML, format)
	}
	return h.send(c, format, false)
}

func (h handlers) send(c *rest.Call, format flowio.Format, instanceIDs bool) error {
	v, g, err := resource.Read[*flow.Group](h.node, c, flow.KindGroup)
	if err != nil {
		return err
	}
	data, omitted, err := write(v, g, format, graft.ExtractOptions{Services: c.Bool(includeServices, false), InstanceIDs: instanceIDs})
	if err != nil {
		return err
	}
	c.Attach("application/"+string(format), cmp.Or(strings.ReplaceAll(g.Name, " ", "_"), "flow")+"."+string(format))
	header := c.Reply.Header()
	header.Set("Content-Length", strconv.Itoa(len(data)))
	header.Set(wire.OmittedCountHeader, strconv.Itoa(len(omitted)))
	for _, o := range omitted[:min(len(omitted), wire.MaxOmittedSecrets)] {
		// Proxies refuse long headers.
		o.Component, o.Name = fmt.Sprintf("%.80s", o.Component), fmt.Sprintf("%.40s", o.Name)
		header.Add(wire.OmittedSecretsHeader, strings.ReplaceAll(url.PathEscape(o.String()), "%20", " "))
	}
	_, _ = c.Reply.Write(data) // a client that has left needs no answer
	return nil
}

// write returns a group as a flow file, if the caller may read all that would be in it.
func write(v resource.View, g *flow.Group, format flowio.Format, o graft.ExtractOptions) ([]byte, []flow.Omission, error) {
	o.Catalog = v.Catalog
	cutting := graft.Extract(v.Document, g.ID, o)
	if err := allowAll(v, control.Component.Read, cutting.Sources...); err != nil {
		return nil, nil, err
	}
	if o.InstanceIDs {
		cutting.Document = withServiceAPIs(v, cutting.Document)
	}
	data, _, err := flowio.Write(cutting.Document, format, v.Catalog)
	return data, cutting.Omitted, err
}

// withServiceAPIs notes what each service implements, as NiFi's downloads do.
func withServiceAPIs(v resource.View, doc *flow.Document) *flow.Document {
	var services []flow.Component
	for s := range flow.All[*flow.Service](doc) {
		if d := extension.Describe(v.Snapshot, s); d != nil && len(extension.APIs(d)) > 0 {
			apis, _ := flow.ExtraValue(extension.APIs(d)) // plain structs always encode
			s = flow.Copy(s)
			s.Extra = maps.Clone(s.Extra).With("controllerServiceApis", apis)
			services = append(services, s)
		}
	}
	return doc.With(services...)
}
