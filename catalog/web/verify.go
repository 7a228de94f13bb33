package web

import (
	"context"
	"fmt"

	"runnel.example/runnel/expression"
)

// verify sends no request, since even a GET may have effects.
func (v *invoker) verify(ctx context.Context, attributes expression.Attributes) (string, error) {
	to, err := v.url.Eval(attributes)
	if err != nil {
		return "", fmt.Errorf("with these attributes, %w", err)
	}
	found := "Connected to %s. No request was sent."
	if to.URL.Scheme == "https" {
		found = "Connected to %s, and its certificate is trusted. No request was sent."
	}
	address, err := v.newWire().Reach(ctx, to)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(found, address), nil
}
