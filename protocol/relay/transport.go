package relay

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"
)

const (
	maxLine = 64 << 10
	// maxFrame holds the largest entry in JSON.
	maxFrame = MaxPayload * 3 / 2
)

var errFrame = errors.New("it sends a message that is malformed or too long")

// A transport makes the connections of nats.go, which allocates whatever length a
// server announces, and panics at a great one. So the lengths are checked on their
// way in, and since that takes plain text, TLS is set up here too.
type transport struct {
	// tls, if set, is required. Otherwise it is used if the server asks for it.
	tls *tls.Config
}

// SkipTLSHandshake is how nats.go learns that.
func (transport) SkipTLSHandshake() bool { return true }

// Dial implements [nats.CustomDialer].
func (t transport) Dial(_, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(context.Background(), dialTimeout)
	defer cancel()
	conn, greeting, err := call(ctx, address)
	if err != nil {
		return nil, err
	}
	if t.tls != nil || greeting.TLSRequired {
		host, _, _ := net.SplitHostPort(address) // it was dialled
		config := cmp.Or(t.tls.Clone(), &tls.Config{})
		config.ServerName = cmp.Or(config.ServerName, host)
		secure := tls.Client(conn, config)
		if err := secure.HandshakeContext(ctx); err != nil {
			_ = conn.Close() // the handshake's error says more
			return nil, fmt.Errorf("no TLS: %w", err)
		}
		conn = secure
	}
	return &checkedConn{Conn: conn, source: bufio.NewReaderSize(conn, maxLine), line: greeting.line}, nil
}

// A checkedConn fails at the first line or message that is too long, or that
// nats.go might divide in another way.
type checkedConn struct {
	net.Conn
	source *bufio.Reader
	// line is checked and unread. Then come payload bytes, and an empty line if inMessage.
	line      []byte
	payload   int
	inMessage bool
}

func (c *checkedConn) Read(b []byte) (n int, err error) {
	if len(c.line) == 0 && c.payload > 0 {
		n, err = c.source.Read(b[:min(len(b), c.payload)])
		c.payload -= n
		return n, err
	}
	if len(c.line) == 0 {
		if c.line, err = c.nextLine(); err != nil {
			return 0, err
		}
	}
	n = copy(b, c.line)
	c.line = c.line[n:]
	return n, nil
}

func (c *checkedConn) nextLine() ([]byte, error) {
	line, err := c.source.ReadSlice('\n')
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, err
	}
	text, whole := bytes.CutSuffix(line, []byte("\r\n"))
	if !whole || bytes.ContainsRune(text, '\r') || c.inMessage != (len(text) == 0) {
		return nil, errFrame
	}
	if c.inMessage = bytes.IndexAny(text, "MmHh") == 0; c.inMessage { // MSG or HMSG, which ends with its length
		size, err := strconv.ParseUint(string(text[bytes.LastIndexAny(text, " \t")+1:]), 10, 32)
		if err != nil || size > maxFrame {
			return nil, errFrame
		}
		c.payload = int(size)
	}
	return line, nil
}
