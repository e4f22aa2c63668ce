package relay

import (
	"context"

	"github.com/coder/websocket"
)

// dialSocket leaves the network and its certificates to the browser.
func dialSocket(ctx context.Context, address string, options Options) (*websocket.Conn, error) {
	socket, _, err := websocket.Dial(ctx, socketURL(address, options.TLS != nil), nil)
	if err != nil {
		return nil, unreachable(address, err)
	}
	return socket, nil
}
