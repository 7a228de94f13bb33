package status

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"runnel.example/runnel/internal/api/resource"
	"runnel.example/runnel/internal/api/rest"
	"runnel.example/runnel/internal/api/wire"
	"runnel.example/runnel/internal/control"
	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/monitor/bulletin"
	"runnel.example/runnel/internal/refusal"
)

// onComponent is how many bulletins a component shows.
const onComponent = 5

var sourceTypes = map[flow.Kind]string{
	flow.KindProcessor: "PROCESSOR", flow.KindService: "CONTROLLER_SERVICE", flow.KindGroup: "PROCESS_GROUP", flow.KindFunnel: "FUNNEL",
	flow.KindInputPort: "INPUT_PORT", flow.KindOutputPort: "OUTPUT_PORT", "": "FLOW_CONTROLLER",
}

func (h handlers) routeBulletins(r *rest.Router) {
	rest.Get(r, "/flow/bulletin-board", "Lists the bulletins of the last five minutes.", h.board).
		Query("after", "Only those with a higher id.").Query("limit", "Only the latest so many.").
		Query("sourceName", "A regular expression to find in the source's name.").Query("message", "One to find in the message.").
		Query("sourceId", "One to find in the source's id.").Query("groupId", "One to find in the id of the source's group.")
	rest.Get(r, "/flow/controller/bulletins", "Lists the bulletins of the node, and of services in no group.", h.controllerBulletins)
	rest.Post(r, "/controller/bulletin", "Posts a bulletin for the whole node.", h.announce)
	for _, kind := range []flow.Kind{flow.KindProcessor, flow.KindService, flow.KindInputPort, flow.KindOutputPort} {
		rest.Post(r, resource.Path(kind)+"/{id}/bulletins/clear-requests", "Takes a component's bulletins off the board.",
			func(c *rest.Call, in *wire.ClearBulletinsRequest) (wire.ClearBulletinsResult, error) {
				return h.clear(c, kind, in)
			})
	}
	rest.Post(r, "/flow/process-groups/{id}/bulletins/clear-requests", "Takes the bulletins within a group off the board.", h.clearGroup)
}

// Bulletins returns the latest of a component, or of all within a group.
func Bulletins(v resource.View, id string) []wire.BulletinEntity {
	board := v.Node.Monitor.Board
	found := board.Of(id)
	if v.Document.Group(id) != nil && !board.Empty() {
		found = slices.Clone(found)
		for c := range v.Document.Descendants(id) {
			found = append(found, board.Of(c.Info().ID)...)
		}
		slices.SortFunc(found, func(a, b *bulletin.Bulletin) int { return cmp.Compare(a.ID, b.ID) })
	}
	return entities(v, latest(found, onComponent))
}

func latest(list []*bulletin.Bulletin, count int) []*bulletin.Bulletin {
	return list[max(0, len(list)-count):]
}

func entities(v resource.View, list []*bulletin.Bulletin) []wire.BulletinEntity {
	out := make([]wire.BulletinEntity, len(list))
	for i, b := range list {
		out[i] = entity(b, canRead(v, b.SourceID))
	}
	return out
}

func entity(b *bulletin.Bulletin, readable bool) wire.BulletinEntity {
	e := wire.BulletinEntity{ID: b.ID, GroupID: b.GroupID, SourceID: b.SourceID, Timestamp: wire.Clock(b.Time), TimestampISO: wire.ISO(b.Time), CanRead: readable}
	if readable {
		e.Bulletin = &wire.Bulletin{
			ID: b.ID, Category: b.Category, GroupID: b.GroupID, SourceID: b.SourceID, SourceName: b.Name, SourceType: sourceTypes[b.Kind],
			Level: levelName(b.Level), Message: wholeMessage(b), Timestamp: e.Timestamp, TimestampISO: e.TimestampISO, StackTrace: b.Stack,
		}
	}
	return e
}

// wholeMessage adds what NiFi's bulletin has no field for.
func wholeMessage(b *bulletin.Bulletin) string {
	var notes []string
	if b.FlowFile != "" {
		notes = append(notes, "FlowFile "+b.FlowFile)
	}
	if b.Filename != "" && b.Filename != b.FlowFile {
		notes = append(notes, "filename "+b.Filename)
	}
	if b.Repeats > 0 {
		notes = append(notes, wire.Count(b.Repeats+1)+" times")
	}
	if b.Skipped > 0 {
		notes = append(notes, "and "+wire.Count(b.Skipped)+" other messages")
	}
	if notes == nil {
		return b.Message
	}
	return b.Message + " (" + strings.Join(notes, "; ") + ")"
}

func levelName(level slog.Level) string {
	switch {
	case level >= slog.LevelError:
		return "ERROR"
	case level >= slog.LevelWarn:
		return "WARNING"
	case level >= slog.LevelInfo:
		return "INFO"
	}
	return "DEBUG"
}

func parseLevel(text string) (level slog.Level, err error) {
	if strings.EqualFold(text, "WARNING") {
		return slog.LevelWarn, nil
	}
	if level.UnmarshalText([]byte(text)) != nil {
		return level, refusal.Invalid.Errorf("the level must be DEBUG, INFO, WARNING or ERROR, not %.100q", text)
	}
	return level, nil
}

// pattern returns nil if the query lacks the parameter. A whole one must match all of a text.
func pattern(c *rest.Call, name string, whole bool) (*regexp.Regexp, error) {
	text := c.Query(name)
	if text == "" {
		return nil, nil
	}
	re, err := regexp.Compile(text)
	if err == nil && whole {
		re, err = regexp.Compile(`^(?:` + text + `)$`)
	}
	if err != nil {
		return nil, refusal.Invalid.Errorf("%s: %.200s", name, err)
	}
	return re, nil
}

func (h handlers) board(c *rest.Call) (out wire.BulletinBoardEntity, err error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return out, err
	}
	after, afterErr := c.Int("after", 0)
	limit, limitErr := c.Int("limit", math.MaxInt32)
	if err := errors.Join(afterErr, limitErr); err != nil {
		return out, err
	}
	// Searching what the caller may not read would give it away.
	readable := func(b *bulletin.Bulletin, text string) string {
		if canRead(v, b.SourceID) {
			return text
		}
		return ""
	}
	found := h.Monitor.Board.After(after)
	for name, text := range map[string]func(*bulletin.Bulletin) string{
		"sourceId":   func(b *bulletin.Bulletin) string { return b.SourceID },
		"groupId":    func(b *bulletin.Bulletin) string { return b.GroupID },
		"sourceName": func(b *bulletin.Bulletin) string { return readable(b, b.Name) },
		"message":    func(b *bulletin.Bulletin) string { return readable(b, wholeMessage(b)) },
	} {
		re, err := pattern(c, name, false)
		if err != nil {
			return out, err
		}
		if re != nil {
			found = slices.DeleteFunc(found, func(b *bulletin.Bulletin) bool { t := text(b); return t == "" || !re.MatchString(t) })
		}
	}
	out.BulletinBoard = wire.BulletinBoard{Bulletins: entities(v, latest(found, int(max(limit, 0)))), Generated: clock()}
	return out, nil
}

func (h handlers) controllerBulletins(c *rest.Call) (out wire.ControllerBulletinsEntity, err error) {
	v, err := resource.Look(h.Node, c)
	if err != nil {
		return out, err
	}
	none := []wire.BulletinEntity{}
	out = wire.ControllerBulletinsEntity{
		Bulletins: entities(v, h.Monitor.Board.Of("")), ControllerServiceBulletins: none, ReportingTaskBulletins: none,
		FlowAnalysisRuleBulletins: none, ParameterProviderBulletins: none, FlowRegistryClientBulletins: none,
	}
	for s := range flow.In[*flow.Service](v.Document, "") {
		out.ControllerServiceBulletins = append(out.ControllerServiceBulletins, Bulletins(v, s.ID)...)
	}
	return out, nil
}

func (h handlers) announce(c *rest.Call, in *wire.BulletinEntity) (out wire.BulletinEntity, err error) {
	v, err := resource.Look(h.Node, c)
	switch b := in.Bulletin; {
	case err != nil:
		return out, err
	case b == nil || strings.TrimSpace(b.Message) == "":
		return out, refusal.Invalid.Errorf("the request needs a bulletin with a message")
	case b.ID != 0:
		return out, refusal.Invalid.Errorf("a new bulletin cannot be given an id")
	case len(b.Message) > bulletin.MaxMessage:
		return out, refusal.Invalid.Errorf("the message is longer than the limit of %d bytes", bulletin.MaxMessage)
	}
	level, err := parseLevel(cmp.Or(in.Bulletin.Level, "INFO"))
	if err == nil {
		_, err = v.Operate(c.Context(), control.Operation{Name: "Post Bulletin", Summary: "Post a bulletin", Access: control.Component.Write("")})
	}
	if err != nil {
		return out, err
	}
	return entity(h.Monitor.Board.Announce(level, in.Bulletin.Category, in.Bulletin.Message), true), nil
}

const clearOperation = "Clear Bulletins"

func (h handlers) clear(c *rest.Call, kind flow.Kind, in *wire.ClearBulletinsRequest) (out wire.ClearBulletinsResult, err error) {
	until, err := resource.ParseTime("fromTimestamp", in.FromTimestamp)
	if err != nil {
		return out, err
	}
	v, source, err := resource.Locate[flow.Component](h.Node, c, kind)
	if err != nil {
		return out, err
	}
	id := source.Info().ID
	op := control.Operation{Name: clearOperation, Summary: "Clear the bulletins of " + v.Document.Describe(source), Access: control.Component.Write(id)}
	if _, err := v.Operate(c.Context(), op); err != nil {
		return out, err
	}
	cleared := h.Monitor.Board.Clear([]string{id}, until)
	return wire.ClearBulletinsResult{BulletinsCleared: cleared, ComponentID: id, Bulletins: Bulletins(v, id)}, nil
}

func (h handlers) clearGroup(c *rest.Call, in *wire.ClearBulletinsForGroupRequest) (out wire.ClearBulletinsForGroupResult, err error) {
	if in.ID != c.Var("id") {
		return out, refusal.Invalid.Errorf("the id in the request, %.100q, is not that of the group in the path", in.ID)
	}
	until, err := resource.ParseTime("fromTimestamp", in.FromTimestamp)
	if err != nil {
		return out, err
	}
	v, g, err := resource.Locate[*flow.Group](h.Node, c, flow.KindGroup)
	if err != nil {
		return out, err
	}
	sources, err := sourcesIn(v, g, in.Components)
	if err != nil {
		return out, err
	}
	return h.clearAllowed(c, v, sources, until)
}

// clearAllowed takes sources whose rights have been checked. Those need not include their group's.
func (h handlers) clearAllowed(c *rest.Call, v resource.View, sources []string, until time.Time) (out wire.ClearBulletinsForGroupResult, err error) {
	op := control.Operation{Name: clearOperation, Summary: fmt.Sprintf("Clear the bulletins of %d components", len(sources)), Access: control.Flow.Read("")}
	if _, err := v.Operate(c.Context(), op); err != nil {
		return out, err
	}
	return wire.ClearBulletinsForGroupResult{BulletinsCleared: h.Monitor.Board.Clear(sources, until)}, nil
}

// sourcesIn checks the components that a request names, or finds all that the caller may change.
func sourcesIn(v resource.View, g *flow.Group, named []string) (sources []string, err error) {
	for _, id := range named {
		if c := v.Document.Get(id); c == nil || !v.Document.Within(c.Info().GroupID, g.ID) {
			return nil, refusal.NotFound.Errorf("Unable to find component with id '%.100s' in the group.", id)
		}
		if err := v.Allow(control.Component.Write(id)); err != nil {
			return nil, err
		}
	}
	if named != nil {
		return named, nil
	}
	add := func(c flow.Component) {
		if sourceTypes[c.Kind()] != "" && v.Allows(control.Component.Write(c.Info().ID)) {
			sources = append(sources, c.Info().ID)
		}
	}
	add(g)
	for c := range v.Document.Descendants(g.ID) {
		add(c)
	}
	return sources, nil
}
