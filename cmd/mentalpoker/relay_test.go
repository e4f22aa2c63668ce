package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

func TestOnlyTheHostNeedsARelaysToken(t *testing.T) {
	s := newScenario(t)
	noError(t, os.WriteFile(s.path("token"), []byte("sesame\n"), 0o600))
	noError(t, os.WriteFile(s.path("saved-on-windows"), []byte("\ufeffsesame\r\n"), 0o600))
	flags := "gin --hands 1 --relay " + s.startRelay("--token-file token")
	s.as("host", "host "+flags).exits(2).says(`refuses access.*--token-file or in \$MENTALPOKER_TOKEN`)
	host := s.host(flags + " --token-file saved-on-windows")
	s.join("guest").exits(0)
	host.exits(0)

	byVariable := s.prepare("host " + flags + " --bots 1 --auto --state host")
	byVariable.cmd.Env = append(byVariable.cmd.Env, "MENTALPOKER_TOKEN=sesame")
	byVariable.run()
	byVariable.exits(0)
}

func TestAStoredTableFollowsItsRelayToAnotherAddress(t *testing.T) {
	s := newScenario(t)
	relay := s.start("relay --listen 127.0.0.1:0 --state relay")
	const flags = "gin --hands 1 --relay "
	s.host(flags + relay.says(`--relay (\S+)`)).kill()
	relay.kill()
	moved := s.startRelay("")
	host := s.host(flags + moved)
	s.as("guest", "join invite --relay "+moved).exits(0)
	host.exits(0)
	s.agree(protocol.VerdictComplete, "host", "guest")
}

func TestADamagedTableIsNamedAtBothEndsAndTheOthersAreServed(t *testing.T) {
	onlyInCI(t)
	for name, c := range map[string]struct {
		file   string
		damage func([]byte) []byte
	}{
		"flipped": {"msgs/1.blk", func(b []byte) []byte {
			b[len(b)-20] ^= 1
			return b
		}},
		"cut":      {"msgs/1.blk", func(b []byte) []byte { return b[:len(b)/2] }},
		"emptied":  {"msgs/1.blk", func([]byte) []byte { return nil }},
		"metadata": {"meta.inf", func(b []byte) []byte { return b[1:] }},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScenario(t)
			relay := s.start("relay --listen 127.0.0.1:0 --state relay")
			address := relay.says(`--relay (\S+)`)
			host := s.host("holdem --players 2 --timeout 5m --relay " + address)
			guest := s.startStdio("join invite --stdio --state guest --log guest.log")
			guest.next("question")
			stream := s.only("relay/relay/jetstream/*/streams/mentalpoker-*")
			other := scenario{t, t.TempDir()}
			otherHost := other.host("holdem --players 2 --hands 1 --timeout 5m --relay " + address)
			for _, p := range []*process{guest.process, host, relay} {
				p.kill()
			}
			read := func(path string) []byte {
				content, err := os.ReadFile(path)
				noError(t, err)
				return content
			}
			path := filepath.Join(stream, c.file)
			noError(t, os.WriteFile(path, c.damage(read(path)), 0o600))
			copyPath := s.only("guest/seats/*.log")
			copied, logged := read(copyPath), read(s.path("guest.log"))

			relay = s.start("relay --state relay --listen " + address)
			relay.says("Listening")
			s.join("guest").exits(2).says("the relay's copy of this table is damaged")
			host.again().exits(2).says("is damaged.*--new")
			relay.says(strings.TrimPrefix(filepath.Base(stream), "mentalpoker-"))
			if !bytes.Equal(read(copyPath), copied) || !bytes.Equal(read(s.path("guest.log")), logged) {
				t.Error("the guest's good copies were changed")
			}
			other.join("guest").exits(0)
			otherHost.exits(0)
		})
	}
}

func TestATableClosesInOrderWhenItsQuotasRunOut(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	address := s.startRelay("--max-place-mib 1 --max-write-kib 100000")
	// These two only fold, so neither runs out of chips first.
	host := s.startStdio("host holdem --players 2 --timeout 5m --stdio --state host --log host.log --relay " + address)
	guest := s.startStdio("join --stdio --state guest --log guest.log " + host.next("invite").Play)
	for ended := map[*stdioUser]bool{}; len(ended) < 2; time.Sleep(100 * time.Microsecond) {
		for _, u := range []*stdioUser{host, guest} {
			for found := !ended[u]; found; {
				var line stdioLine
				line, found = u.poll()
				switch line.Type {
				case "question":
					u.fold(line)
				case "end":
					ended[u], found = true, false
				}
			}
		}
	}
	host.exits(0)
	guest.exits(0)
	if !strings.Contains(host.stdout.String()+guest.stdout.String(), "This seat may write only") {
		t.Error("nobody was warned")
	}
	if out := s.agree(protocol.VerdictComplete, "host", "guest").Out; len(out) == 0 || out[0].Cause != protocol.Left {
		t.Errorf("out are %v", out)
	}
}

func TestAWatcherIsToldOfSilenceAndCanResume(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	host := s.host("holdem --players 2 --hands 1 --timeout 2s --relay " + s.startRelay(""))
	watcher := s.as("watcher", "watch invite")
	watcher.says("Seat 0: host")
	host.kill()
	guest := s.join("guest")
	guest.says("Seat 1: guest")
	guest.kill()
	watcher.exits(2).says("(?s)Nobody has written to this table for 2s.*the same command follows it again")

	host = host.again()
	host.exits(0)
	watcher.again().exits(1).says("Verdict: timeouts")
	s.agree(protocol.VerdictTimeouts, "host", "watcher")
}

func TestFinishedTableLeavesASharedRelay(t *testing.T) {
	onlyInCI(t)
	s := newScenario(t)
	host := s.host("holdem --players 3 --bots 1 --hands 1 --relay " + s.startRelay("--linger 1s"))
	s.join("guest").exits(0)
	host.exits(0)
	eventually(t, func() string { return "the table is deleted" }, func() bool {
		streams, err := filepath.Glob(s.path("relay/relay/jetstream/*/streams/mentalpoker-*"))
		return err == nil && len(streams) == 0
	})
	s.as("late", "watch invite").exits(2).says("no such table")
}
