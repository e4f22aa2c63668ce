package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/internal/durable"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

func TestSixProcessesAndALateWatcher(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	address := s.startRelay("")
	host := s.host("holdem --hands 3 --relay " + address)
	names, seats := []string{"host"}, []*process{host}
	for i := range 5 {
		names = append(names, fmt.Sprint("Unmistakable", i))
		seats = append(seats, s.join(names[i+1]))
	}
	for _, p := range seats {
		p.exits(0).says(`(?s)Game: holdem.*at most 3 hands.*a shared relay.*Seat 0: host.*Seat 5: Unmistakable.*hand 1: .*Verdict: complete`)
	}
	watchInvite := host.says(`watch (mp\d-\S+)`)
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
		if strings.Contains(p.output.String(), "-play-") {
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
			s.join("guest").exits(0).says("(?s)dealt together.*run by the host.*time a player out of a pot.*see a card first and back out")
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

func TestANameMayBeInAnyScriptAndCannotCarryAnEscape(t *testing.T) {
	s := newScenario(t)
	host := s.host("gin --hands 1")
	refused := s.start("join invite --auto --state guest --name a\x1b[2Jb").exits(2)
	refused.says("--name: .*not printable")
	// This has a wide space, and 26 characters in 78 bytes.
	name := "山田\u3000太郎" + strings.Repeat("ー", 21)
	s.start("join invite --auto --state guest --name " + name).exits(0)
	host.says("Seat 1: " + name)
	if strings.Contains(host.exits(0).output.String()+refused.output.String(), "\x1b") {
		t.Error("an escape was printed")
	}
}

func TestAGroupThatIsNotConstantTimeNeedsConsent(t *testing.T) {
	s := newScenario(t)
	s.host("gin --group circl-p384").says("This table uses a group that is not constant-time")
	s.join("wary").exits(2).says("not constant-time.*add --allow-variable-time")
	if _, err := os.Stat(s.path("wary.log")); err == nil {
		t.Error("a guest who never sat down has a log")
	}
	s.as("willing", "join invite --allow-variable-time").says("Seat 1: willing")
}

// hostByLibrary opens a table on terms that the command does not offer.
func (s scenario) hostByLibrary(plan session.Plan) {
	plan.OnInvite = func(invite relay.Invite) error {
		return durable.Replace(s.path("invite"), []byte(invite.Reveal()), 0o600)
	}
	table, err := session.Host(s.Context(), plan, session.Options{Storage: session.Folder(s.path("host")), Relay: relay.Options{Servers: s.startRelay("")}})
	noError(s.T, err)
	var playing sync.WaitGroup
	playing.Go(func() { _, _ = table.Play(s.Context(), session.Seat{}) }) // The guest's result shows whether this seat played.
	s.Cleanup(func() {
		playing.Wait()
		noError(s.T, table.Close(s.Context()))
	})
	eventually(s.T, func() string { return "the invite is written" }, func() bool {
		_, err := os.Stat(s.path("invite"))
		return err == nil
	})
}

func TestShowdownModeNeedsConsent(t *testing.T) {
	s := newScenario(t)
	s.hostByLibrary(session.Plan{Game: game.DealDefinition(), Base: protocol.Config{Mode: protocol.Showdown}, Options: map[string]string{"players": "2"}})
	s.join("wary").exits(2).says("(?s)in showdown mode.*--allow-showdown")
	s.as("willing", "join invite --allow-showdown").exits(0).says("(?s)Seat 1: willing.*revealing its keys")
}

func TestUnknownGameIsRefused(t *testing.T) {
	s := newScenario(t)
	s.hostByLibrary(session.Plan{Game: game.Define("snap", game.Deal{Cards: 1, Hands: 1}.Play)})
	s.join("guest").exits(2).says(`cannot follow this table: the table plays "snap"`)
}

func TestDealingInTurnNeedsConsent(t *testing.T) {
	s := newScenario(t)
	s.hostByLibrary(session.Plan{Game: game.DealDefinition(), Base: protocol.Config{Dealing: protocol.InTurn}, Options: map[string]string{"players": "2"}})
	s.join("wary").exits(2).says("deals in turn.*add --allow-in-turn")
	s.as("willing", "join invite --allow-in-turn").exits(0)
}
