package main

import (
	"slices"
	"time"

	lib "github.com/cloudflare/circl/group"

	"example.com/mentalpoker/bench/internal/workload"
	"example.com/mentalpoker/group"
	"example.com/mentalpoker/group/circl"
	"example.com/mentalpoker/group/modp"
	"example.com/mentalpoker/group/ristretto255"
	"example.com/mentalpoker/internal/cputime"
)

// A row is one piece of work, done by the engine and by a peer.
type row struct {
	name, work, against string
	target              float64 // the least ratio wanted, or 0
	prepare             func(*match) error
}

const (
	encryptWork = "decode, encrypt and encode 52 cards under a full-length key"
	shuffleWork = "shuffle 52 cards, prove it, and encode both"
	verifyWork  = "decode and verify a shuffle of 52 cards"
	dealWork    = "the reference deal: six seats, two cards each and a board of five"
	avx2Work    = dealWork + ", without IFMA"
	puregoWork  = dealWork + ", built with -tags purego"

	bigExps = "52 × big.Int.Exp"
	neff    = "kyber's Neff shuffle, P-256"
	neffAll = "kyber's shuffle and DLEQ, unsigned"
	ziffle  = "ziffle, unsigned"
	voi     = "curve25519-voi"

	// The adapter may add a tenth to circl's own cost.
	adapterTarget = 1 / 1.1
)

func rows() []row {
	m, r := modp.New2048(), ristretto255.New()
	// These targets are set for IFMA. Other CPUs have the avx2 and purego rows.
	ifma := func(target float64) float64 {
		if r.Info().Path != "avx512-ifma" {
			return 0
		}
		return target
	}
	all := []row{
		{"modp2048/encrypt", encryptWork, bigExps, ifma(10), versus(m, encrypt, bigEncrypt)},
		{"modp2048/shuffle", shuffleWork, bigExps, ifma(3), versus(m, shuffle, bigEncrypt)},
		{"modp2048/verify", verifyWork, bigExps, ifma(9), versus(m, verify, bigEncrypt)},
		{"modp2048/deal", dealWork, "the unproved deal, 726 × big.Int.Exp", ifma(4), versus(m, deal, bigDeal)},
		{"ristretto255/encrypt", encryptWork, "circl", ifma(14), versus(r, encrypt, circlEncrypt(lib.Ristretto255))},
		{"ristretto255/shuffle", shuffleWork, neff, ifma(25), versus(r, shuffle, kyberShuffle)},
		{"ristretto255/verify", verifyWork, neff, ifma(100), versus(r, verify, kyberVerify)},
		{"ristretto255/deal", dealWork, neffAll, ifma(60), between(dealHere, kyberHere)},
		{"ristretto255/deal-avx2", avx2Work, neffAll, 20, between(dealOnAVX2, kyberHere)},
		{"ristretto255/deal-purego", puregoWork, neffAll, 9, between(dealOnPurego, kyberHere)},
		{"ziffle/deal", dealWork, ziffle, 2, between(dealHere, ziffleDeal)},
		{"ziffle/deal-avx2", avx2Work, ziffle, 2, between(dealOnAVX2, ziffleDeal)},
		{"ziffle/deal-purego", puregoWork, ziffle, 2, between(dealOnPurego, ziffleDeal)},
		{"modp2048/two-cores", shuffleWork + ", in elapsed time on two cores", "itself on one core, elapsed time", 1.6, twoCores},
	}
	for _, c := range []struct {
		adapted group.Group
		direct  lib.Group
	}{
		{circl.Ristretto255(), lib.Ristretto255}, {circl.P256(), lib.P256}, {circl.P384(), lib.P384}, {circl.P521(), lib.P521},
	} {
		all = append(all, row{"adapter/" + c.adapted.Info().Name, encryptWork, "circl, called directly", adapterTarget,
			versus(c.adapted, encrypt, circlEncrypt(c.direct))})
	}
	return slices.Concat(all, curveRows(), dalekRows())
}

// A contender checks its results on the fixture, and returns the work to be timed.
type contender func(fixture) (work func() error, err error)

type fixture struct {
	group group.Group
	*workload.Moves
}

func versus(g group.Group, ours, peer contender) func(*match) error {
	return func(m *match) error {
		f, err := newFixture(g)
		if err != nil {
			return err
		}
		ourWork, err := ours(f)
		if err != nil {
			return err
		}
		peerWork, err := peer(f)
		m.ours, m.peer = onCPU(ourWork), onCPU(peerWork)
		return err
	}
}

func twoCores(m *match) error {
	f, err := newFixture(modp.New2048())
	if err != nil {
		return err
	}
	work, err := shuffle(f)
	on := func(cores int) side {
		return func(n int) (time.Duration, error) {
			defer cputime.UseCores(cores)()
			return cputime.Repeat(cputime.Wall, n, work)
		}
	}
	m.ours, m.peer = on(2), on(1)
	return err
}
