package domain

import (
	"bytes"
	"crypto/sha256"
	"crypto/sha3"
	"io"
	"testing"
)

func TestEveryHashGetsTheSameFraming(t *testing.T) {
	const want = "\x00\x00\x00\x01L" + "\x00\x00\x00\x02ab" + "\x00\x00\x00\x00"
	fields := [][]byte{[]byte("ab"), nil}
	var written bytes.Buffer
	Write(&written, "L", fields...)
	streamed, _ := io.ReadAll(io.LimitReader(Stream("L", fields...), 40))
	if written.String() != want || Sum("L", fields...) != sha256.Sum256([]byte(want)) || !bytes.Equal(streamed, sha3.SumSHAKE256([]byte(want), 40)) {
		t.Errorf("the framing is %q, or a hash does not use it", written.String())
	}
}
