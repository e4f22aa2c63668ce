package main

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/mentalpoker/protocol"
)

// A terminalUser is a process on a terminal of its own.
type terminalUser struct {
	*process
	keyboard *os.File
}

func (s scenario) startOnTerminal(line string) terminalUser {
	ours, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(s.T, err)
	s.Cleanup(func() { noError(s.T, ours.Close()) })
	fd := int(ours.Fd())
	noError(s.T, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	noError(s.T, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 80}))
	number, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	noError(s.T, err)
	theirs, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	noError(s.T, err)

	p := s.prepare(line)
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = theirs, theirs, theirs
	p.cmd.Env = append(p.cmd.Env, "TERM=xterm")
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p.copying.Go(func() { _, _ = io.Copy(p.output, ours) }) // It ends in an error, once the process has gone.
	p.run()
	noError(s.T, theirs.Close())
	return terminalUser{p, ours}
}

// presses waits for the screen to show a table, and types keys.
func (u terminalUser) presses(keys string) *process {
	u.Helper()
	u.says("You")
	_, err := u.keyboard.WriteString(keys)
	noError(u.T, err)
	return u.process
}

const ctrlC = "\x03"

func TestPlayClosesItsLogWhenStopped(t *testing.T) {
	s := newScenario(t)
	for _, game := range []string{"holdem", "draw", "gin"} {
		for keys, status := range map[string]int{ctrlC: 130, "qy": 0} {
			log := fmt.Sprint(game, status)
			s.startOnTerminal("play " + game + " --log " + log + ".log").presses(keys).exits(status).says("You left the table")
			// The user goes first, and so cannot win by leaving.
			if out := s.agree(protocol.VerdictComplete, log).Out; len(out) == 0 || out[0].Seat != 0 {
				t.Errorf("%s, %q: out are %v", game, keys, out)
			}
		}
	}
}

func TestPlayAmongBotsClosesItsLogAfterASignal(t *testing.T) {
	s := newScenario(t)
	for game, signal := range map[string]os.Signal{"holdem": os.Interrupt, "draw": syscall.SIGTERM, "gin": syscall.SIGHUP} {
		// The slow group keeps the match from ending first.
		p := s.start("play " + game + " --players 2 --group circl-ristretto255 --auto --json --log " + game + ".log")
		s.logReaches(game, 1)
		noError(t, p.cmd.Process.Signal(signal))
		p.exits(130)
		if out := s.agree(protocol.VerdictComplete, game).Out; len(out) == 0 {
			t.Errorf("%s: nobody left", game)
		}
	}
}

func TestOnlyQGivesUpTheSeat(t *testing.T) {
	s := newScenario(t)
	host := s.host("holdem --players 4 --bots 2 --hands 3 --timeout 5m")
	const join = "join invite --state guest"
	s.startOnTerminal(join).presses(ctrlC).exits(130).says("Your seat is kept")
	s.startOnTerminal(join).presses("qy").exits(0)
	host.exits(0)
	if out := s.agree(protocol.VerdictComplete, "host").Out; len(out) != 1 || out[0].Seat != 3 || out[0].Cause != protocol.Left {
		t.Errorf("out are %v", out)
	}
}

func TestTheHostsLinkIsTheLastThingAboveItsScreen(t *testing.T) {
	s := newScenario(t)
	host := s.startOnTerminal("host holdem --state host --timeout 2m")
	host.says("A player has 1 min 40 s for each move")
	host.says(`(?s)To take a seat.*To play in a browser:\s+http://\S+#mp2-play-\w+\s+These work only`)
	host.presses(ctrlC).exits(130)
}

func TestBotsEndTheTableOnceNoPersonIsLeft(t *testing.T) {
	s := newScenario(t)
	host := s.startOnTerminal("host holdem --players 4 --bots 3 --state host --log host.log")
	host.presses("qy").exits(0).says("Verdict: complete")
	if out := s.agree(protocol.VerdictComplete, "host").Out; len(out) != 1 || out[0].Seat != 0 {
		t.Errorf("out are %v", out)
	}
}

func TestAWatcherClosesItsScreenWhileTheTableGoesOn(t *testing.T) {
	s := newScenario(t)
	s.host("gin --timeout 5m")
	s.startStdio("join invite --state guest --stdio").next("question")
	watcher := s.startOnTerminal("watch invite")
	watcher.says("Gin rummy")
	_, err := watcher.keyboard.WriteString("qy")
	noError(t, err)
	watcher.exits(0).says("You left before the table closed")
}
