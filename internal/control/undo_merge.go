package control

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
)

// reverted takes back the change from was to is, in a component that has since become
// now. Any of them is nil where the component did not exist. If a later change stands in
// the way, clash says which, as the end of a sentence about the component.
//
// It is a three-way merge over the model's structs, so a field that is added to them
// needs no code here.
func reverted(was, is, now flow.Component) (c flow.Component, clash string) {
	switch {
	case same(now, was):
		return now, ""
	case same(now, is):
		return was, ""
	case now == nil:
		return nil, "has since been removed"
	case is == nil || now.Kind() != is.Kind() || was != nil && was.Kind() != is.Kind():
		return nil, "has since been added again"
	case was == nil && same(unplaced(now), unplaced(is)):
		return nil, ""
	case was == nil:
		return nil, "has been changed since it was added"
	}
	// Where a component was dragged since is no reason to keep more than a drag.
	m := merger{overridePlace: !same(unplaced(was), unplaced(is))}
	m.checkProperties(was, is, now)
	pointee := func(c flow.Component) reflect.Value { return reflect.ValueOf(withoutAssetPaths(c)).Elem() }
	c = flow.Copy(now)
	reflect.ValueOf(c).Elem().Set(m.merge("", pointee(was), pointee(is), pointee(now)))
	m.checkAssets(is, now, c)
	if m.clash != "" {
		return nil, "has since had its " + m.clash + " changed"
	}
	return c, ""
}

// same is deep equality, except that an empty map or list is the same as none.
func same(a, b any) bool { return sameValue(reflect.ValueOf(a), reflect.ValueOf(b)) }

var secretType = reflect.TypeFor[secret.Value]()

func sameValue(a, b reflect.Value) bool {
	if !a.IsValid() || !b.IsValid() {
		return a.IsValid() == b.IsValid()
	}
	each := func(n int, part func(reflect.Value, int) reflect.Value) bool {
		for i := range n {
			if !sameValue(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}
	switch kind := a.Kind(); {
	case a.Type() != b.Type():
		return false
	case a.Type() == secretType:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	case kind == reflect.Pointer:
		return sameValue(a.Elem(), b.Elem())
	case kind == reflect.Struct:
		return each(a.NumField(), reflect.Value.Field)
	case kind == reflect.Slice:
		return a.Len() == b.Len() && each(a.Len(), reflect.Value.Index)
	case kind == reflect.Map:
		keys := a.MapKeys()
		return a.Len() == b.Len() && each(len(keys), func(v reflect.Value, i int) reflect.Value { return v.MapIndex(keys[i]) })
	}
	return a.Equal(b)
}

// withoutAssetPaths leaves out the values that only follow from assets. The door fills them in again.
func withoutAssetPaths(c flow.Component) flow.Component {
	context, ok := flow.Copy(c).(*flow.ParameterContext)
	if !ok {
		return c
	}
	context.Parameters = slices.Clone(context.Parameters)
	for i, p := range context.Parameters {
		if len(p.Assets) > 0 {
			context.Parameters[i].Value = nil
		}
	}
	return context
}

type merger struct {
	overridePlace bool
	// clash names the first field that both the edit and a later one changed.
	clash string
}

// merge works on values of one type. One that is not valid is an entry that is absent.
func (m *merger) merge(name string, was, is, now reflect.Value) reflect.Value {
	switch {
	case sameValue(was, is) || sameValue(now, was):
		return now
	case sameValue(now, is) || m.overridePlace && slices.Contains([]string{"position", "bends", "labelIndex", "zIndex"}, name):
		return was
	case !was.IsValid() || !is.IsValid() || !now.IsValid() || now.Type() == secretType:
	case now.Kind() == reflect.Struct:
		return m.mergeFields(name, was, is, now)
	case now.Kind() == reflect.Map:
		return m.mergeEntries(name, was, is, now)
	case now.Type() == reflect.TypeFor[[]flow.Parameter]():
		return mergeList(m, "parameter", was, is, now, func(p flow.Parameter) string { return p.Name })
	case now.Type() == reflect.TypeFor[[]flow.Asset]():
		return mergeList(m, "asset", was, is, now, func(a flow.Asset) string { return a.Name })
	}
	m.clash = cmp.Or(m.clash, name)
	return now
}

// fieldNames has what people call the fields that no tag names.
var fieldNames = map[string]string{
	"GroupID": "group", "SourceID": "source", "DestinationID": "destination", "Properties": "property", "Secrets": "property", "Descriptors": "property",
}

func (m *merger) mergeFields(name string, was, is, now reflect.Value) reflect.Value {
	if p, ok := reflect.TypeAssert[flow.Parameter](now); ok && p.Sensitive != is.Interface().(flow.Parameter).Sensitive {
		m.clash = cmp.Or(m.clash, name) // it was removed, and another was given its name
	}
	merged := reflect.New(now.Type()).Elem()
	for i := range now.NumField() {
		f := now.Type().Field(i)
		key, flag, _ := strings.Cut(f.Tag.Get("key"), ",")
		switch part := cmp.Or(name, key, fieldNames[f.Name], strings.ToLower(f.Name)); {
		case f.Anonymous:
			merged.Field(i).Set(m.merge(name, was.Field(i), is.Field(i), now.Field(i)))
		case flag == "set" && !sameValue(was.Field(i), is.Field(i)):
			merged.Field(i).Set(mergeList(m, part, was.Field(i), is.Field(i), now.Field(i), func(item string) string { return item }))
		default:
			merged.Field(i).Set(m.merge(part, was.Field(i), is.Field(i), now.Field(i)))
		}
	}
	return merged
}

func (m *merger) mergeEntries(name string, was, is, now reflect.Value) reflect.Value {
	keys := slices.Concat(was.MapKeys(), is.MapKeys(), now.MapKeys())
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	merged := reflect.MakeMap(now.Type())
	for _, key := range slices.CompactFunc(keys, reflect.Value.Equal) {
		merged.SetMapIndex(key, m.merge(fmt.Sprintf("%s %q", name, key), was.MapIndex(key), is.MapIndex(key), now.MapIndex(key)))
	}
	if merged.Len() == 0 {
		return reflect.Zero(now.Type())
	}
	return merged
}

// mergeList merges lists that are sorted by a key, as the maps that they stand for.
func mergeList[T any](m *merger, name string, was, is, now reflect.Value, key func(T) string) reflect.Value {
	keyed := func(list reflect.Value) reflect.Value {
		items := map[string]T{}
		for _, item := range list.Interface().([]T) {
			items[key(item)] = item
		}
		return reflect.ValueOf(items)
	}
	merged := m.mergeEntries(name, keyed(was), keyed(is), keyed(now)).Interface().(map[string]T)
	return reflect.ValueOf(slices.SortedFunc(maps.Values(merged), func(a, b T) int { return strings.Compare(key(a), key(b)) }))
}

// checkProperties sees a property as one value, though a plain and a sensitive one lie in different maps.
func (m *merger) checkProperties(was, is, now flow.Component) {
	type value struct {
		Plain     *string
		Secret    secret.Value
		Sensitive bool
	}
	values := func(c flow.Component) reflect.Value {
		all := map[string]*value{}
		if c, ok := c.(flow.Configurable); ok {
			e := c.Config()
			for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(e.Properties)), maps.Keys(e.Secrets)) {
				if e.Properties[name] != nil || e.Secrets[name].IsSet() {
					all[name] = &value{e.Properties[name], e.Secrets[name], e.Descriptors[name].Sensitive}
				}
			}
		}
		return reflect.ValueOf(all)
	}
	m.merge("property", values(was), values(is), values(now))
}

// checkAssets keeps an upload from being taken back once a later edit has a parameter name it.
func (m *merger) checkAssets(is, now, merged flow.Component) {
	before, ok := now.(*flow.ParameterContext)
	if !ok {
		return
	}
	then, after := is.(*flow.ParameterContext), merged.(*flow.ParameterContext)
	for _, a := range before.Assets {
		if after.Asset(a.Name).Digest != "" {
			continue
		}
		for _, user := range after.AssetUsers(a.Name) {
			if !slices.Contains(then.AssetUsers(a.Name), user) {
				m.clash = cmp.Or(m.clash, fmt.Sprintf("parameter %q", user))
			}
		}
	}
}
