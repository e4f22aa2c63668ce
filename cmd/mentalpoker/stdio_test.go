package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

// A stdioLine has the fields of a line of --stdio that these tests read.
type stdioLine struct {
	Type, Play, Head string
	Verdict          protocol.Verdict
	ID, Hand         int
	Options          []struct{ Name string }
	View             struct{ Room view.Room }
	Ledger           view.Ledger
}

// A stdioUser is the program at the other end of --stdio. It fails the test at any
// line that is not JSON with a type.
type stdioUser struct {
	*process
	input  io.WriteCloser
	stdout *transcript
	read   int
}

func (s scenario) startStdio(line string) *stdioUser {
	u := &stdioUser{process: s.prepare(line), stdout: &transcript{}}
	var err error
	u.input, err = u.cmd.StdinPipe()
	noError(s.T, err)
	u.cmd.Stdout = u.stdout
	u.run()
	return u
}

// poll returns the next line, if a whole one has been written.
func (u *stdioUser) poll() (line stdioLine, found bool) {
	u.Helper()
	ended := isClosed(u.ended)
	text, _, found := strings.Cut(u.stdout.String()[u.read:], "\n")
	if !found && ended {
		u.Fatalf("it ended early: %v", u.process)
	}
	if found && (json.Unmarshal([]byte(text), &line) != nil || line.Type == "") {
		u.Fatalf("standard output has %q", text)
	}
	if found {
		u.read += len(text) + 1
	}
	return line, found
}

// next skips to a line of one of the types.
func (u *stdioUser) next(types ...string) (line stdioLine) {
	u.Helper()
	eventually(u.T, u.String, func() bool {
		for found := true; found && !slices.Contains(types, line.Type); {
			line, found = u.poll()
		}
		return slices.Contains(types, line.Type)
	})
	return line
}

func (u *stdioUser) send(format string, args ...any) {
	_, err := fmt.Fprintf(u.input, format+"\n", args...)
	noError(u.T, err)
}

// answer stays in a hand of poker as cheaply as it can.
func (u *stdioUser) answer(question stdioLine) { u.choose(question, "check", "call", "show") }

// fold risks no more than the blinds, so that the seat lasts.
func (u *stdioUser) fold(question stdioLine) { u.choose(question, "check", "fold", "show") }

func (u *stdioUser) choose(question stdioLine, names ...string) {
	for _, option := range question.Options {
		if slices.Contains(names, option.Name) {
			u.send(`{"id":%d,"choose":%q}`, question.ID, option.Name)
			return
		}
	}
	u.Fatalf("no option will do in %+v", question)
}

// playsOn answers every question, and returns the last line.
func (u *stdioUser) playsOn() stdioLine {
	u.Helper()
	for {
		line := u.next("question", "end")
		if line.Type == "end" {
			u.exits(0)
			if rest := u.stdout.String()[u.read:]; rest != "" {
				u.Errorf("after the end comes %q", rest)
			}
			return line
		}
		u.answer(line)
	}
}

func TestAProgramPlaysAgainstBots(t *testing.T) {
	s := newScenario(t)
	u := s.startStdio("play holdem --players 3 --hands 2 --stdio --log table.log")
	question := u.next("question")
	u.send("nonsense")
	u.next("error")
	u.answer(question)
	if end := u.playsOn(); end.Verdict != protocol.VerdictComplete || end.Head != s.agree(protocol.VerdictComplete, "table").Head {
		t.Errorf("it ends with %+v", end)
	}
}

func TestPlayLeavesWhenItsProgramGoes(t *testing.T) {
	s := newScenario(t)
	u := s.startStdio("play holdem --stdio --log table.log")
	u.next("question")
	noError(t, u.input.Close())
	u.next("end")
	u.exits(0)
	if out := s.agree(protocol.VerdictComplete, "table").Out; len(out) == 0 || out[0].Seat != 0 || out[0].Cause != protocol.Left {
		t.Errorf("out are %v", out)
	}
}

func TestAProgramHostsAndAnotherWatches(t *testing.T) {
	s := newScenario(t)
	host := s.startStdio("host holdem --players 3 --bots 1 --hands 2 --stdio --state host")
	invite := host.next("invite").Play
	watcher := s.startStdio("watch --stdio " + invite)
	watcher.next("notice")
	guest := s.as("guest", "join "+invite)
	hosts, watchers := host.playsOn(), watcher.playsOn()
	guest.exits(0)
	if head := s.agree(protocol.VerdictComplete, "guest").Head; hosts.Head != head || watchers.Head != head {
		t.Errorf("the heads are %s, %s and %s", head, hosts.Head, watchers.Head)
	}
}

func TestAProgramStartsEarlyTakesABreakAndEndsTheNight(t *testing.T) {
	host := newScenario(t).startStdio("host holdem --players 4 --bots 1 --stdio --state host")
	// until folds every hand until a view has such a room.
	until := func(fits func(view.Room) bool) {
		for line := host.next("view", "question"); !fits(line.View.Room); line = host.next("view", "question") {
			if line.Type == "question" {
				host.fold(line)
			}
		}
	}
	until(func(room view.Room) bool { return len(room.Posts) > 0 && room.Posts[0].Name == "start" })
	host.send(`{"post":"back"}`)
	host.next("error")
	host.send(`{"post":"start"}`)
	until(func(room view.Room) bool {
		if room.Phase == view.Short {
			t.Fatal("with two ready to play, the table says that it has too few")
		}
		return room.Phase == view.Playing
	})
	host.send(`{"post":"sit-out"}`)
	until(func(room view.Room) bool { return room.Phase == view.Short })
	host.send(`{"post":"back"}`)
	question := host.next("question")
	host.send(`{"post":"end"}`)
	host.fold(question)
	if end := host.playsOn(); end.Verdict != protocol.VerdictComplete || len(end.Ledger.Accounts) != 2 {
		t.Errorf("it ends with %+v", end)
	}
}

func TestAProgramThatCrashesIsAskedOnlyWhatIsStillOpen(t *testing.T) {
	s := newScenario(t)
	host := s.host("holdem --players 2 --hands 3 --timeout 5m")
	const join = "join invite --stdio --state guest"
	guest := s.startStdio(join)
	guest.answer(guest.next("question"))
	open := guest.next("question")
	noError(t, guest.input.Close())
	guest.exits(2).says("standard input ended.*the seat is kept")

	guest = s.startStdio(join)
	again := guest.next("question")
	if again.Hand != open.Hand || !slices.Equal(again.Options, open.Options) {
		t.Errorf("it was asked %+v, and then %+v", open, again)
	}
	guest.send(`{"post":"leave"}`)
	guest.next("end")
	guest.exits(0)
	host.exits(0)
	if out := s.agree(protocol.VerdictComplete, "host").Out; len(out) != 1 || out[0].Seat != 1 || out[0].Cause != protocol.Left {
		t.Errorf("out are %v", out)
	}
}
