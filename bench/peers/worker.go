package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"example.com/mentalpoker/group/ristretto255"
)

const workerFlag = "worker"

// A worker is another process that does one side's work. It first prints a line
// about itself, and then answers each number of runs with their mean CPU time in
// nanoseconds.
type worker struct {
	greeting string
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func startWorker(process *exec.Cmd) (*worker, error) {
	process.Stderr = os.Stderr
	requests, inErr := process.StdinPipe()
	replies, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return nil, err
	}
	w := &worker{process: process, requests: requests, replies: bufio.NewReader(replies)}
	if _, err := fmt.Fscanln(w.replies, &w.greeting); err != nil {
		return nil, errors.Join(err, w.close())
	}
	return w, nil
}

func (w *worker) time(n int) (t time.Duration, err error) {
	if _, err := fmt.Fprintln(w.requests, n); err != nil {
		return 0, err
	}
	_, err = fmt.Fscanln(w.replies, &t)
	return t, err
}

func (w *worker) close() error { return errors.Join(w.requests.Close(), w.process.Wait()) }

// serve is a worker that plays the reference deal, and greets with its path.
func serve(requests io.Reader, replies io.Writer) error {
	g := ristretto255.New()
	work, err := deal(fixture{group: g})
	if err != nil {
		return err
	}
	fmt.Fprintln(replies, g.Info().Path)
	for {
		var n int
		_, err := fmt.Fscanln(requests, &n)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		t, err := onCPU(work)(max(n, 1))
		if err != nil {
			return err
		}
		fmt.Fprintln(replies, int64(t))
	}
}

// A starter gets one side ready, and tells the match what to close afterwards.
type starter func(m *match) (side, error)

func between(ours, peer starter) func(*match) error {
	return func(m *match) (err error) {
		if m.peer, err = peer(m); err != nil {
			return err
		}
		m.ours, err = ours(m)
		return err
	}
}

func kyberHere(*match) (side, error) { return onCPU(playKyber), nil }

func dealHere(*match) (side, error) {
	work, err := deal(fixture{group: ristretto255.New()})
	return onCPU(work), err
}

// dealOnAVX2 runs this program again, as on a CPU without IFMA.
func dealOnAVX2(m *match) (side, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.Command(program, "-"+workerFlag)
	process.Env = append(os.Environ(), "GODEBUG=cpu.avx512ifma=off")
	return dealElsewhere(m, process, "avx2")
}

// dealOnPurego runs a second build of this program. A peer must stay in this one,
// because the tag would also take the assembly out of kyber's P-256.
func dealOnPurego(m *match) (side, error) {
	dir, err := os.MkdirTemp("", "peers")
	if err != nil {
		return nil, err
	}
	m.later(func() error { return os.RemoveAll(dir) })
	program := filepath.Join(dir, "purego.exe")
	out, err := exec.Command("go", "build", "-tags", "purego", "-o", program, "example.com/mentalpoker/bench/peers").CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("building with -tags purego, which needs bench/peers as the working directory: %w\n%s", err, out)
	}
	return dealElsewhere(m, exec.Command(program, "-"+workerFlag), "portable")
}

func dealElsewhere(m *match, process *exec.Cmd, path string) (side, error) {
	w, err := startWorker(process)
	if err != nil {
		return nil, err
	}
	m.later(w.close)
	if w.greeting != path {
		return nil, skipped("this CPU has no " + path + " path")
	}
	return w.time, nil
}
