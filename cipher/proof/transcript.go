package proof

import (
	"crypto/sha256"
	"hash"
	"io"

	"example.com/mentalpoker/group"
	"example.com/mentalpoker/internal/domain"
)

// A Transcript makes the challenges of one proof by hashing all that came before
// them (Fiat–Shamir). It starts out bound to the protocol version, the context,
// the proof's name and the whole statement. It is not safe for concurrent use.
type Transcript struct {
	group  group.Group
	state  hash.Hash
	buffer []byte
}

func newTranscript(c Context, name string, s Statement) *Transcript {
	t := &Transcript{group: c.Group, state: sha256.New()}
	domain.Write(t.state, domain.Transcript,
		[]byte(c.Group.Info().Name), c.Head[:], domain.Number(c.Seat), domain.Number(c.Index), []byte(name))
	t.Elements("B", s.B)
	t.Elements("Y", s.Y)
	t.Elements("in", s.In)
	t.Elements("out", s.Out)
	return t
}

// Bytes absorbs a prover's message.
func (t *Transcript) Bytes(label string, message []byte) { domain.Write(t.state, label, message) }

// Elements absorbs a prover's message of group elements.
func (t *Transcript) Elements(label string, message group.Elements) {
	t.buffer = message.Append(t.buffer[:0])
	t.Bytes(label, t.buffer)
}

// Stream returns endless challenge bytes. Each call gives new ones.
func (t *Transcript) Stream(label string) io.Reader {
	t.Bytes(domain.Challenge, []byte(label))
	return domain.Stream(domain.Challenge, t.state.Sum(nil))
}

// Challenge returns a uniform scalar.
func (t *Transcript) Challenge(label string) group.Scalar {
	return t.group.Field().Draw(t.Stream(label), 1).At(0)
}

// Weights returns n independent 128-bit scalars.
func (t *Transcript) Weights(label string, n int) group.Scalars {
	return t.group.Field().DrawShort(t.Stream(label), n)
}

// nonces returns the prover's secret randomness.
func (t *Transcript) nonces(w Witness) io.Reader {
	return domain.Stream(domain.Nonces, w.Entropy[:], w.X.Bytes(), t.state.Sum(nil))
}
