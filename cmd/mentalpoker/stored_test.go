package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"example.com/mentalpoker/protocol"
)

// storedCommands are those that each archive in app/testdata was made with.
var storedCommands = map[string]struct{ relay, host string }{
	"hosted-v1.zip": {host: "host holdem --players 3 --bots 1 --hands 4 --listen 127.0.0.1:27352"},
	"shared-v1.zip": {relay: "relay --listen 127.0.0.1:27353 --state relay", host: "host draw --players 2 --hands 4 --relay 127.0.0.1:27353"},
}

func TestStoredTablesOpenAndFinish(t *testing.T) {
	t.Parallel()
	archives, err := filepath.Glob("../../app/testdata/*.zip")
	if err != nil || len(archives) != len(storedCommands) {
		t.Fatalf("found %v, %v", archives, err)
	}
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			s, commands := newScenario(t), storedCommands[filepath.Base(archive)]
			files, err := zip.OpenReader(archive)
			noError(t, err)
			noError(t, os.CopyFS(s.dir, files))
			noError(t, files.Close())
			before := s.agree(protocol.VerdictTruncated, "guest")

			if commands.relay != "" {
				s.start(commands.relay).says("Listening")
			}
			host := s.start(commands.host + " --auto --name Host --state host --invite-file invite.txt --log host.log")
			host.says("Resuming the unfinished table")
			guest := s.start("join --invite-file invite.txt --auto --name Guest --state guest --log guest.log")
			guest.exits(0).says("Verdict: complete")
			host.exits(0).says("Verdict: complete")
			if after := s.agree(protocol.VerdictComplete, "host", "guest"); len(after.Out) > 0 || after.Head == before.Head {
				t.Errorf("it was %+v, and is %+v", before, after)
			}
		})
	}
}
