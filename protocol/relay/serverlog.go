package relay

import (
	"fmt"
	"strings"
)

// serverLog hears why the server failed to start, which it reports in no other way.
type serverLog struct {
	warn  func(string)
	fatal chan error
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
}

func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
