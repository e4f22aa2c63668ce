package server

import "context"

const (
	// largeFrame is the size past which a frame needs a lease. A frame can have megabytes,
	// and a client can keep it in the relay's memory by sending or reading it slowly.
	largeFrame = 64 << 10
	// maxLeases is how many large frames one network address may have in memory at once.
	maxLeases = 4
)

// A lease lets one large frame be in memory. Whoever makes one must end it.
type lease struct {
	address *address
	held    bool
}

// cover takes the lease if a frame of that size needs it, and waits until the address has one free.
func (l *lease) cover(ctx context.Context, size int) error {
	if l.held || size <= largeFrame {
		return nil
	}
	err := take(ctx, l.address.leases)
	l.held = err == nil
	return err
}

func (l *lease) end() {
	if l.held {
		l.held = false
		<-l.address.leases
	}
}
