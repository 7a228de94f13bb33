package flow

import (
	"path/filepath"
	"slices"
	"strings"
)

// Asset is a file that was uploaded to a parameter context.
type Asset struct {
	Name string
	// Digest is the SHA-256 of its content, in hexadecimal. It is empty if the content is missing.
	Digest string
}

// Folder is the directory that holds the file. It differs for each content, so replacing
// an asset changes the parameters that name it, and an old document finds the old file.
func (a Asset) Folder() string {
	if a.Digest == "" {
		return "missing"
	}
	return DeriveID("", "asset", a.Name, a.Digest)
}

// Path is where the file is, below the directory of all assets.
func (a Asset) Path(dir string) string {
	return filepath.Join(dir, a.Folder(), filepath.Base(a.Name)) // a flow file can name anything
}

// AssetID returns the id of the context's asset of a name.
func (c *ParameterContext) AssetID(name string) string { return DeriveID(c.ID, "asset", name) }

// Asset returns the asset of a name, which has no digest if it was never uploaded.
func (c *ParameterContext) Asset(name string) Asset {
	if i, found := slices.BinarySearchFunc(c.Assets, name, assetByName); found {
		return c.Assets[i]
	}
	return Asset{Name: name}
}

func assetByName(a Asset, name string) int { return strings.Compare(a.Name, name) }

// WithAsset returns c with an asset added or replaced, or removed if it has no digest.
func (c *ParameterContext) WithAsset(a Asset) *ParameterContext {
	next := *c
	next.Assets = slices.DeleteFunc(slices.Clone(c.Assets), func(old Asset) bool { return old.Name == a.Name })
	if a.Digest != "" {
		at, _ := slices.BinarySearchFunc(next.Assets, a.Name, assetByName)
		next.Assets = slices.Insert(next.Assets, at, a)
	}
	return &next
}

// AssetUsers returns the names of the parameters that name an asset.
func (c *ParameterContext) AssetUsers(name string) (parameters []string) {
	for _, p := range c.Parameters {
		if slices.Contains(p.Assets, name) {
			parameters = append(parameters, p.Name)
		}
	}
	return parameters
}

// WithAssetPaths gives each parameter that names assets their paths below dir as its
// value. It returns c itself if there is none.
func WithAssetPaths(c Component, dir string) Component {
	context, ok := c.(*ParameterContext)
	if !ok || !slices.ContainsFunc(context.Parameters, func(p Parameter) bool { return len(p.Assets) > 0 }) {
		return c
	}
	next := *context
	next.Parameters = slices.Clone(context.Parameters)
	for i, p := range next.Parameters {
		paths := make([]string, len(p.Assets))
		for j, name := range p.Assets {
			paths[j] = context.Asset(name).Path(dir)
		}
		if len(paths) > 0 && !p.Sensitive {
			next.Parameters[i].Value = new(strings.Join(paths, ","))
		}
	}
	return &next
}
