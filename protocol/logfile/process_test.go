package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/protocol"
)

// TestMain turns the test binary into one seat of a table in a folder.
func TestMain(m *testing.M) {
	folder := os.Getenv("TABLE_FOLDER")
	if folder == "" {
		os.Exit(m.Run())
	}
	ctx, seat := context.Background(), must(strconv.Atoi(os.Args[1]))
	log, state := must(Share(ctx, filepath.Join(folder, "log"))), must(OpenState(filepath.Join(folder, os.Args[1])))
	lobby := must(protocol.Host(log, protocol.Config{Seats: 3, Cards: 9}))
	if seat > 0 {
		lobby = must(protocol.Find(ctx, log, protocol.Known{}))
	}
	_, err := protocol.Play(ctx, lobby, protocol.Seat{Store: state, After: seat, Observer: func(view protocol.View, event protocol.Event) {
		if hands, ok := event.(dealt); ok {
			fmt.Println("holds", view.Faces(hands[seat]))
		} else {
			fmt.Println(event)
		}
	}}, dealAndShow)
	if !errors.Is(err, protocol.ErrClosed) {
		must(0, err)
	}
}

type dealt []protocol.Pile

func (dealt) String() string { return "dealt" }

func dealAndShow(ctx context.Context, t *protocol.Table) (shown [][]int, err error) {
	stock, err := t.Shuffle(ctx, 9)
	if err != nil {
		return nil, err
	}
	hands, err := t.Deal(ctx, stock, protocol.RoundRobin)
	if err != nil {
		return nil, err
	}
	t.Tell(dealt(hands))
	for seat, hand := range hands {
		faces, err := t.Show(ctx, seat, hand)
		if shown = append(shown, faces); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

// A fuse kills a process once it has printed some lines.
type fuse struct {
	process *exec.Cmd
	lines   int
	output  *bytes.Buffer
}

func (f fuse) Write(b []byte) (int, error) {
	if f.output.Write(b); bytes.Count(f.output.Bytes(), []byte("\n")) >= f.lines {
		_ = f.process.Process.Kill() // it may have ended already
	}
	return len(b), nil
}

func TestKilledProcessesResume(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	folder, held := t.TempDir(), make([]map[string]bool, 3)
	var wg sync.WaitGroup
	for seat := range held {
		held[seat] = map[string]bool{}
		wg.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(seat)))
			for lines := 1 + random.IntN(2); ctx.Err() == nil; lines += 1 + random.IntN(3) {
				var output, complaints bytes.Buffer
				process := exec.CommandContext(ctx, must(os.Executable()), fmt.Sprint(seat))
				process.Env, process.Stdout, process.Stderr = append(os.Environ(), "TABLE_FOLDER="+folder), fuse{process, lines, &output}, &complaints
				err := process.Run()
				for line := range strings.Lines(output.String()) {
					if hand, ok := strings.CutPrefix(line, "holds "); ok {
						held[seat][strings.TrimSpace(hand)] = true
					}
				}
				if complaints.Len() > 0 {
					t.Errorf("seat %d: %s", seat, &complaints)
					cancel()
				}
				if err == nil {
					return
				}
			}
		})
	}
	wg.Wait()
	log := must(NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(folder, "log"))))))
	audit := must(protocol.Watch(t.Context(), must(protocol.Find(t.Context(), log, protocol.Known{})), nil, dealAndShow))
	for seat, shown := range audit.Result {
		if audit.Verdict != protocol.VerdictComplete || len(held[seat]) != 1 || !held[seat][fmt.Sprint(shown)] {
			t.Errorf("%s: seat %d held %v in its lives, and showed %v", audit.Verdict, seat, held[seat], shown)
		}
	}
}
