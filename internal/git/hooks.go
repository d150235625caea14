package git

import (
	"context"
	"fmt"
	"strings"
)

// HooksDir returns the absolute path of the folder from which git runs hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	out, err := r.Git(ctx, nil, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return "", fmt.Errorf("ask git where the hooks are: %w", err)
	}
	return resolve(r.Top, strings.TrimRight(string(out), "\r\n")), nil
}
