package relay

import (
	"fmt"
	"strings"
)

// writeFailure is JetStream's format for an account, a stream and an error of its disk.
const writeFailure = "JetStream stream '%s > %s' critical write error: %v"

// serverLog hears why the server failed to start, and which stream it failed to write.
// It reports those in no other way.
type serverLog struct {
	warn       func(string)
	unwritable func(tableID)
	fatal      chan error
}

func (l *serverLog) Fatalf(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	if where, ok := strings.CutPrefix(err.Error(), "Error listening on port: "); ok {
		err = fmt.Errorf("%w on %s", ErrListen, where)
	}
	select {
	case l.fatal <- err:
	default:
	}
}

// Errorf leaves out the faults of clients, with which anyone could fill the operator's screen.
func (l *serverLog) Errorf(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !strings.Contains(message, " - cid:") {
		l.warn(printable(message))
	}
	if format == writeFailure {
		// JetStream holds locks here, and must not wait for the gate's.
		go l.unwritable(tableID(strings.TrimPrefix(fmt.Sprint(args[1]), streamPrefix)))
	}
}

func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
