package main

import (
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

// puregoDeal runs our side in a second build of this program. The peer stays in
// this one, because the tag would also take the assembly out of kyber's P-256.
func puregoDeal() (m match, err error) {
	dir, err := os.MkdirTemp("", "peers")
	if err != nil {
		return m, err
	}
	defer func() {
		if m.close == nil {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}()
	program := filepath.Join(dir, "purego.exe")
	if out, err := exec.Command("go", "build", "-tags", "purego", "-o", program, "example.com/mentalpoker/bench/peers").CombinedOutput(); err != nil {
		return m, fmt.Errorf("building with -tags purego, which needs bench/peers as the working directory: %w\n%s", err, out)
	}
	worker := exec.Command(program, "-"+workerFlag)
	worker.Stderr = os.Stderr
	requests, inErr := worker.StdinPipe()
	replies, outErr := worker.StdoutPipe()
	if err := errors.Join(inErr, outErr, worker.Start()); err != nil {
		return m, err
	}
	return match{
		ours: func(n int) (t time.Duration, err error) {
			if _, err = fmt.Fprintln(requests, n); err == nil {
				_, err = fmt.Fscanln(replies, &t)
			}
			return t, err
		},
		peer:  onCPU(playKyber),
		close: func() error { return errors.Join(requests.Close(), worker.Wait(), os.RemoveAll(dir)) },
	}, nil
}

// serve answers each number of deals with their mean time in nanoseconds.
func serve(requests io.Reader, replies io.Writer) error {
	work, err := deal(fixture{group: ristretto255.New()})
	if err != nil {
		return err
	}
	for {
		var n int
		if _, err := fmt.Fscanln(requests, &n); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		t, err := onCPU(work)(max(n, 1))
		if err != nil {
			return err
		}
		fmt.Fprintln(replies, int64(t))
	}
}
