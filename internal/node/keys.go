package node

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"runnel.example/runnel/internal/secret"
	"runnel.example/runnel/internal/store/vfs"
)

func (n *Node) loadKeys() (*secret.Keys, error) {
	path := n.KeyFile
	if path == "" {
		path = filepath.Join(n.Store.Dir, keyFile)
	}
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
