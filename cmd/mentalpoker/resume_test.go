package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"example.com/mentalpoker/protocol"
)

// longMatch writes several times killBefore bytes, so that a kill comes in the middle.
const (
	longMatch  = "holdem --players 4 --bots 2 --hands 8 --timeout 5m"
	killBefore = 60_000
)

func TestPlayerKilledAtRandomPointsResumes(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	host, guest := s.host(longMatch), s.join("guest")
	var size int64
	for range 6 {
		size += rand.Int64N(killBefore / 6)
		t.Log("killed at", size)
		s.logReaches("guest", size)
		guest.kill()
		guest = guest.again()
	}
	guest.exits(0)
	host.exits(0)
	if report := s.agree(protocol.VerdictComplete, "host", "guest"); len(report.Out) > 0 {
		t.Errorf("out are %v", report.Out)
	}
}

func TestHostKilledResumesAtTheSameAddress(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	host := s.host(longMatch)
	invite := host.says(`join (mp\d-\S+)`)
	host.kill() // in the lobby
	s.as("host", "host gin").exits(2).says("holds an unfinished table .holdem")
	host = host.again()
	host.says("(?s)Resuming.*" + invite)
	s.as("host", "host gin").exits(2).says("another process is using")

	guest := s.join("guest")
	size := 2000 + rand.Int64N(killBefore)
	t.Log("killed at", size)
	s.logReaches("guest", size)
	host.kill()
	guest.says("The connection to the relay is lost")
	host = host.again()
	guest.exits(0).says("The relay is back")
	host.exits(0).says(invite)
	s.agree(protocol.VerdictComplete, "host", "guest")
}

func TestPlayerThatNeverReturnsIsTimedOut(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	host, gone := s.host("holdem --players 3 --hands 3 --timeout 3s"), s.join("gone")
	gone.says("Seat 1: gone")
	gone.kill()
	stays := s.join("stays")
	stays.exits(0).says("Verdict: timeouts")
	host.exits(0).says("! seat 1")
	if out := s.agree(protocol.VerdictTimeouts, "host", "stays").Out; len(out) != 1 || out[0].Seat != 1 || out[0].Cause != protocol.TimedOut {
		t.Errorf("out are %v", out)
	}
}

func TestSignalKeepsTheSeat(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("has no signals")
	}
	s := newScenario(t)
	host, guest := s.host("holdem --players 3 --hands 1"), s.join("guest")
	guest.says("Seat 1: guest")
	s.join("guest").exits(2).says("another process is using this seat")
	for _, signal := range []os.Signal{os.Interrupt, syscall.SIGTERM} {
		noError(t, guest.cmd.Process.Signal(signal))
		guest.exits(130).says("Your seat is kept")
		guest = guest.again()
		guest.says("Seat 1: guest")
	}
	s.join("third").exits(0)
	guest.exits(0)
	host.exits(0)
	s.agree(protocol.VerdictComplete, "host", "guest", "third")
}

func TestAGuestResumesWithZerosAfterItsLog(t *testing.T) {
	s := newScenario(t)
	host, guest := s.host("holdem --players 2 --hands 2 --timeout 5m"), s.startStdio("join invite --stdio --state guest --log guest.log")
	guest.next("question")
	guest.kill()
	log, err := os.ReadFile(s.path("guest.log"))
	noError(t, err)
	noError(t, os.WriteFile(s.path("guest.log"), append(log, make([]byte, 4096)...), 0o600))
	s.join("guest").exits(0)
	host.exits(0)
	s.agree(protocol.VerdictComplete, "host", "guest")
}

func TestAReturningGuestWaitsForItsHost(t *testing.T) {
	s := newScenario(t)
	host, guest := s.host("holdem --players 2 --hands 2 --timeout 5m"), s.startStdio("join invite --stdio --state guest")
	guest.next("question")
	guest.kill()
	host.kill()
	returning := s.join("guest")
	returning.says("The connection to the relay is lost")
	host.again().exits(0)
	returning.exits(0).says("The relay is back")
	s.agree(protocol.VerdictComplete, "host", "guest")
	// Once its seat is finished it has nothing to wait for.
	returning.again().exits(2).says("cannot reach the relay")
}

func TestDamageToASeatsFilesIsNamed(t *testing.T) {
	s := newScenario(t)
	host, guest := s.host("holdem --players 2 --hands 1 --timeout 5m"), s.startStdio("join invite --stdio --state guest")
	guest.next("question")
	guest.kill()
	key := s.only("guest/seats/*.place")
	for _, path := range []string{key, strings.TrimSuffix(key, ".place")} {
		whole, err := os.ReadFile(path)
		noError(t, err)
		for _, damaged := range [][]byte{make([]byte, len(whole)), whole[:len(whole)/2], {}} {
			noError(t, os.WriteFile(path, damaged, 0o600))
			s.join("guest").exits(2).says(filepath.Base(path) + ".*(damaged|empty|not a seat)")
		}
		noError(t, os.WriteFile(path, whole, 0o600))
	}
	s.join("guest").exits(0)
	host.exits(0)
}

// The hands that a seat prints are those that it reads again.
func TestAResumedSeatReadsOnlyFromItsLastHand(t *testing.T) {
	s := newScenario(t)
	host := s.host("holdem --players 3 --bots 1 --hands 6 --stack 1000000 --timeout 5m")
	const join = "join invite --stdio --state guest --log guest.log"
	guest := s.startStdio(join)
	question := guest.next("question")
	for ; question.Hand < 5; question = guest.next("question") {
		guest.fold(question)
	}
	guest.kill()
	// With no log to continue, the seat reads the whole table once, and writes it again.
	noError(t, os.Remove(s.path("guest.log")))
	guest = s.startStdio(join)
	guest.next("question")
	guest.kill()
	host.kill()
	host = host.again()
	resumed := s.join("guest").exits(0)
	for _, p := range []*process{host.exits(0), resumed} {
		if text := p.output.String(); strings.Contains(text, "hand 2:") || !strings.Contains(text, fmt.Sprintf("hand %d:", question.Hand)) {
			t.Errorf("it began at the wrong hand: %v", p)
		}
	}
	if out := s.agree(protocol.VerdictComplete, "host", "guest").Out; len(out) > 0 {
		t.Errorf("out are %v", out)
	}
}

func TestNewAbandonsATableOnlyOnceTheFlagsAreSound(t *testing.T) {
	s := newScenario(t)
	s.host("gin --hands 7").kill()
	s.start("host gin --auto --state host --new --log missing/log").exits(2)
	s.start("host gin --auto --state host --new --log host.log").exits(2).says("never overwritten")
	s.start("host gin --auto --state host").exits(2).says(`unfinished table \(gin --hands 7 .*add --new to abandon it`)
	s.start("host gin --auto --state host --new --bots 1 --hands 1").exits(0).says("Verdict: complete")
}
