package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os/exec"
	"path/filepath"
)

// startRust builds the program in the folder rust if it must, and returns its
// side and the result of its work.
func startRust(m *match, arguments ...string) (side, []byte, error) {
	if _, err := exec.LookPath("cargo"); err != nil {
		return nil, nil, skipped("cargo is not installed")
	}
	// Cargo finds the setting for native CPU features from its working directory.
	build := exec.Command("cargo", "build", "--release", "--target-dir", "target")
	build.Dir = "rust"
	if out, err := build.CombinedOutput(); err != nil {
		return nil, nil, fmt.Errorf("building the Rust peers, which needs bench/peers as the working directory: %w\n%s", err, out)
	}
	w, err := startWorker(exec.Command(filepath.Join("rust", "target", "release", "peers"), arguments...))
	if err != nil {
		return nil, nil, err
	}
	m.later(w.close)
	result, err := hex.DecodeString(w.greeting)
	return w.time, result, err
}

func ziffleDeal(m *match) (side, error) {
	peer, faces, err := startRust(m, "deal")
	if err != nil {
		return nil, err
	}
	var views [seats][]int
	for i, face := range faces {
		seat := i * seats / len(faces)
		views[seat] = append(views[seat], int(face))
	}
	return peer, checkDeal(views)
}

func dalekRows() []row {
	const dalek = "curve25519-dalek"
	var all []row
	for _, r := range []struct {
		name, work string
		n          int
		ours       operation
		peer       string
	}{
		{"exp-1", expOneWork, 1, powers, "exp"},
		{"exp-52", expWork, deckSize, powers, "exp"},
		{"multiexp-52", multiExpWork, deckSize, multiExp, "multiexp"},
		{"vartime-160", varTimeWork, verifyTerms, varTime, "vartime"},
		{"decode-52", decodeWork, deckSize, decode, "decode"},
		{"add-encode-52", addAndEncodeWork, deckSize, addAndEncode, "add-encode"},
	} {
		all = append(all, row{"dalek/" + r.name, r.work, dalek, 0, againstDalek(r.n, r.ours, r.peer)})
	}
	return all
}

func againstDalek(n int, op operation, name string) func(*match) error {
	return func(m *match) error {
		o, err := newOperands(n)
		if err != nil {
			return err
		}
		peer, result, err := startRust(m, name, hex.EncodeToString(o.encoded), hex.EncodeToString(o.k.Append(nil)))
		if err != nil {
			return err
		}
		ours, _ := op(o)
		if !bytes.Equal(ours().Append(nil), result) {
			return errDiffer
		}
		m.ours, m.peer = onCPU(func() error { ours(); return nil }), peer
		return nil
	}
}
