package shadow

import (
	"context"

	"goal-lsp/internal/shadow/mirror"
)

// ErrBusy is what [Held.Take] returns where it would have to wait for a spare mirror.
var ErrBusy = mirror.ErrBusy

// Take takes a mirror ahead of the first command. Whoever has one already must ask for a spare one, which is never
// waited for: two holders could otherwise wait for each other.
func (h *Held) Take(ctx context.Context, spare bool) (err error) {
	if h.config, err = h.shadow.mirrorConfig(); err != nil {
		return err
	}
	h.config.Spare = spare
	h.mirror, _, err = h.shadow.mirrors.Acquire(ctx, h.config)
	return err
}

// Fill fixes the state ahead of the first command.
func (h *Held) Fill(ctx context.Context) error {
	_, err := h.reset(ctx, nil, nil)
	return err
}
