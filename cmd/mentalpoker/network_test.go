package main

import (
	"bytes"
	"fmt"
	"io/fs"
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
	longMatch  = "holdem --players 4 --bots 2 --hands 15 --timeout 5m"
	killBefore = 60_000
)

func TestSixProcessesAndALateWatcher(t *testing.T) {
	s := newScenario(t)
	address := s.start("relay --listen 127.0.0.1:0 --state relay").says(`--relay (\S+)\n`)
	host := s.host("holdem --hands 3 --relay " + address)
	names, seats := []string{"host"}, []*process{host}
	for i := range 5 {
		names = append(names, fmt.Sprint("Unmistakable", i))
		seats = append(seats, s.join(names[i+1]))
	}
	for _, p := range seats {
		p.exits(0).says(`(?s)Game: holdem.*at most 3 hands.*a shared relay.*Seat 0: host.*Seat 5: Unmistakable.*hand 1: .*Verdict: complete`)
	}
	watchInvite := host.says(`watch (mp1-\S+)`)
	s.as("watcher", "watch "+watchInvite).exits(0).says("hand 1: ")
	head := s.agree(protocol.VerdictComplete, append(names, "watcher")...).Head
	seats[1].says("Head: " + head)

	s.join("seventh").exits(2).says("the table is full")
	s.as("eighth", "join "+watchInvite).exits(2).says("a watch invite cannot take a seat")
	seats[1].again().exits(0).says("(?s)Your seat at this table is finished.*Head: " + head)
	s.as("host", "host gin --relay "+address).exits(2).says("never overwritten")
	s.as("second", "host gin --bots 1 --hands 1 --invite-file other --relay "+address).exits(0)
	s.as("host", "watch other").exits(2).says("never overwritten")

	stored := 0
	noError(t, filepath.WalkDir(s.path("relay"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if stored += len(content); bytes.Contains(content, []byte("Unmistakable")) || bytes.Contains(content, []byte("holdem")) {
			t.Errorf("%s is in the clear", path)
		}
		return err
	}))
	if stored < 20_000 {
		t.Errorf("the relay stored only %d bytes", stored)
	}
	for _, p := range seats[1:] {
		if strings.Contains(p.output.String(), "mp1-") {
			t.Errorf("a guest prints an invite: %v", p)
		}
	}
}

func TestEachGameOnTheBuiltInRelay(t *testing.T) {
	for _, game := range []string{"draw --players 3 --bots 1", "gin"} {
		t.Run(game[:3], func(t *testing.T) {
			s := newScenario(t)
			host := s.host(game + " --hands 1")
			watcher := s.as("watcher", "watch invite --json")
			watcher.says("Seat 0: host")
			s.join("guest").exits(0).says("run by the host")
			watcher.exits(0).says(`(?m)^\{.*\}$`)
			host.exits(0)
			s.agree(protocol.VerdictComplete, "host", "guest", "watcher")
			if _, err := os.Stat(s.path("host/host/table")); err == nil {
				t.Error("the finished table is still on disk")
			}
			if info, err := os.Stat(s.path("invite")); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
				t.Errorf("the invite file: %v, %v", info, err)
			}
			s.join("late").exits(2).says("cannot reach the relay")
		})
	}
}

func TestPlayerKilledAtRandomPointsResumes(t *testing.T) {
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
	s := newScenario(t)
	host := s.host(longMatch)
	invite := host.says(`join (mp1-\S+)`)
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
	guest.says("The relay is not answering")
	host = host.again()
	guest.exits(0).says("The relay is back")
	host.exits(0).says(invite)
	s.agree(protocol.VerdictComplete, "host", "guest")
}

func TestPlayerThatNeverReturnsIsTimedOut(t *testing.T) {
	if testing.Short() {
		t.Skip("waits out a time limit")
	}
	s := newScenario(t)
	host, gone := s.host("holdem --players 3 --hands 3 --timeout 10s"), s.join("gone")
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

func TestNameCannotCarryAnEscape(t *testing.T) {
	s := newScenario(t)
	host := s.host("gin --hands 1")
	refused := s.start("join invite --auto --state guest --name a\x1b[2Jb").exits(2)
	refused.says("not printable text")
	s.join("guest").exits(0)
	if strings.Contains(host.exits(0).output.String()+refused.output.String(), "\x1b") {
		t.Error("an escape was printed")
	}
}

func TestSeatIsWarnedBeforeItsShareRunsOut(t *testing.T) {
	s := newScenario(t)
	address := s.start("relay --listen 127.0.0.1:0 --state relay --max-place-mib 1 --max-write-kib 100000").says(`--relay (\S+)\n`)
	// A seat can go broke before it has written enough, so that may take several matches.
	for range 40 {
		table := scenario{t, t.TempDir()}
		table.host("holdem --players 2 --timeout 5m --relay " + address)
		if table.join("guest").says("This seat may write only 2.. KiB more|Verdict: complete") != "Verdict: complete" {
			return
		}
	}
	t.Error("the guest was never warned")
}

func TestFinishedTableLeavesASharedRelay(t *testing.T) {
	s := newScenario(t)
	address := s.start("relay --listen 127.0.0.1:0 --state relay --linger 1s").says(`--relay (\S+)\n`)
	host := s.host("holdem --players 3 --bots 1 --hands 1 --relay " + address)
	s.join("guest").exits(0)
	host.exits(0)
	eventually(t, func() string { return "the table is deleted" }, func() bool {
		streams, err := filepath.Glob(s.path("relay/relay/jetstream/*/streams/mentalpoker-*"))
		return err == nil && len(streams) == 0
	})
	s.as("late", "watch invite").exits(2).says("no such table")
}
