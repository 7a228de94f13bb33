package absent

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"github.com/google/uuid"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/engine/plan"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/node"
	"runnel.example/runnel/internal/refusal"
	"runnel.example/runnel/internal/store/kv"
)

// get adds a route whose reply needs no more than a view.
func get[Out any](r *rest.Router, n *node.Node, path, summary string, reply func(resource.View) Out) {
	rest.Get(r, path, summary, func(c *rest.Call) (out Out, err error) {
		v, err := resource.Look(n, c)
		if err != nil {
			return out, err
		}
		return reply(v), nil
	})
}

func zero[T any](resource.View) (none T) { return none }

// registerAbout adds the routes that say what this node is, and is not.
func registerAbout(root *rest.Router, n *node.Node) {
	get(root.Under(resource.Runnel), n, "/about", "Get Runnel's own version", func(resource.View) wire.RunnelAbout {
		return wire.RunnelAbout{
			Name: "Runnel", Version: n.Version, NiFiVersion: plan.ReferenceVersion, GoVersion: runtime.Version(),
			Platform: runtime.GOOS + "/" + runtime.GOARCH, Started: n.Started.UTC().Format(time.RFC3339),
		}
	})
	r := root.Under(resource.NiFi)
	get(r, n, "/flow/about", "Get the version of NiFi that the API follows", func(v resource.View) wire.AboutEntity {
		return wire.AboutEntity{About: wire.About{
			Title: "Runnel", Version: plan.ReferenceVersion, URI: v.URI("/"), ContentViewerURL: v.Base + "/nifi/#/content-viewer",
			Timezone: "UTC", BuildTag: "runnel-" + n.Version,
		}}
	})
	get(r, n, "/flow/banners", "Get the banners, which are empty", zero[wire.BannerEntity])
	get(r, n, "/flow/cluster/summary", "Say that the node is in no cluster", zero[wire.ClusterSummaryEntity])
	get(r, n, "/flow/config", "Get the server's abilities, clock and defaults", func(resource.View) wire.FlowConfigurationEntity {
		defaults := flow.NewGroup(nil)
		return wire.FlowConfigurationEntity{FlowConfiguration: wire.FlowConfiguration{
			CurrentTime:                        wire.Clock(time.Now()),
			DefaultBackPressureObjectThreshold: defaults.DefaultBackPressureCount, DefaultBackPressureDataSizeThreshold: defaults.DefaultBackPressureSize,
		}}
	})
	rest.Raw(r, http.MethodGet, "/flow/client-id", "Make a client id for revisions", func(c *rest.Call) error {
		_, err := resource.Look(n, c)
		if err == nil {
			c.Reply.Header().Set("Content-Type", "text/plain; charset=utf-8")
			_, _ = io.WriteString(c.Reply, uuid.NewString()) // a client that has left needs no answer
		}
		return err
	}).Media("", "text/plain")
	rest.Get(r, "/controller/config", "Get the controller's settings", func(c *rest.Call) (*wire.ControllerConfigurationEntity, error) {
		v, err := resource.Look(n, c)
		if err != nil {
			return nil, err
		}
		if err := v.Allow(control.Component.Read("")); err != nil {
			return nil, err
		}
		return controllerEntity(v)
	})
	rest.Put(r, "/controller/config", "Store the controller's settings, which have no effect on Runnel's engine",
		func(c *rest.Call, in *wire.ControllerConfigurationEntity) (*wire.ControllerConfigurationEntity, error) {
			v, err := resource.Look(n, c)
			if err != nil {
				return nil, err
			}
			if v, err = configureController(c, v, in); err != nil {
				return nil, err
			}
			return controllerEntity(v)
		})
}

const (
	// controllerID is what the revision is kept under. NiFi's clients never see it.
	controllerID = "(controller)"

	controllerTable, threadsKey = "controller", "maxTimerDrivenThreadCount"
	defaultThreads              = 10
)

func controllerEntity(v resource.View) (*wire.ControllerConfigurationEntity, error) {
	threads := int32(defaultThreads)
	err := v.Node.KV.View(func(r kv.Reader) error {
		stored := r.Get(controllerTable, threadsKey)
		if stored == nil {
			return nil
		}
		count, err := strconv.ParseInt(string(stored), 10, 32)
		threads = int32(count)
		return err
	})
	return &wire.ControllerConfigurationEntity{
		Revision: v.WireRevision(controllerID), Permissions: v.Permissions(control.Component, ""),
		Component: &wire.ControllerConfiguration{MaxTimerDrivenThreadCount: &threads},
	}, err
}

func configureController(c *rest.Call, v resource.View, in *wire.ControllerConfigurationEntity) (resource.View, error) {
	if in.Component == nil {
		return v, refusal.Invalid.Errorf("the request needs a component with the controller's settings")
	}
	claims, err := resource.Claim(controllerID, in.Revision)
	if err != nil {
		return v, err
	}
	op := control.Operation{Name: "Configure", Summary: "Configure the controller", Access: control.Component.Write(""), Claims: claims}
	if threads := in.Component.MaxTimerDrivenThreadCount; threads != nil {
		if *threads < 1 {
			return v, refusal.Invalid.Errorf("%s must be at least 1", threadsKey)
		}
		op.Summary = fmt.Sprintf("Set the controller's thread count to %d", *threads)
		op.Begin = func(*control.Snapshot) error {
			return v.Node.KV.Update(func(w kv.Writer) error {
				w.Put(controllerTable, threadsKey, strconv.AppendInt(nil, int64(*threads), 10))
				return nil
			})
		}
	}
	return v.Operate(c.Context(), op)
}
