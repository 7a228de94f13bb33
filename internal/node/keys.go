package node

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runnel.example/runnel/internal/flow"
	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/vfs"
)

func (n *Node) keyPath() string { return cmp.Or(n.KeyFile, filepath.Join(n.Store.Dir, keyFile)) }

func (n *Node) loadKeys() (*secret.Keys, error) {
	path := n.keyPath()
	text, err := os.ReadFile(path)
	// A file that was named and is missing is more likely a volume that is not mounted.
	if errors.Is(err, fs.ErrNotExist) && n.KeyFile == "" {
		text = []byte(secret.NewKey() + "\n")
		err = vfs.WriteFile(vfs.OS, path, text)
	}
	if err != nil {
		return nil, fmt.Errorf("the key for sensitive values: %w", err)
	}
	keys, err := secret.ParseKeys(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return keys, nil
}

// warnOfMissingKey matters most where the default key file was lost: a new one has
// taken its place, and looks as if nothing had happened.
func (n *Node) warnOfMissingKey() {
	locked := 0
	count := func(v secret.Value) {
		if v.Locked() {
			locked++
		}
	}
	for c := range n.Control.Snapshot().Document.Components() {
		switch c := c.(type) {
		case flow.Configurable:
			for _, v := range c.Config().Secrets {
				count(v)
			}
		case *flow.ParameterContext:
			for _, p := range c.Parameters {
				count(p.Secret)
			}
		}
	}
	if locked > 0 {
		n.Monitor.Log.Warn("the key file lacks the key of some sensitive values; add that key as another line and restart, or enter the values again",
			"file", n.keyPath(), "values", locked)
	}
}
