package store

import (
	"errors"
	"reflect"
	"testing"

	"github.com/nats-io/nats.go"
)

func FuzzRecordHeaders(f *testing.F) {
	f.Add("mentalpoker.t.add.ab", "361", "1 2 3 4 5", "cd")
	f.Add("", "", "", "")
	f.Add(".", "-1", "256 0 0 0 0", "")
	f.Fuzz(func(t *testing.T, subject, written, facts, replaces string) {
		r, err := parseRecord(Record{}, subject, nats.Header{writtenHeader: {written}, factsHeader: {facts}, replacesHeader: {replaces}})
		if err != nil {
			if !errors.Is(err, ErrDamaged) {
				t.Fatal(err)
			}
			return
		}
		if again, err := parseRecord(Record{}, subject, r.header()); err != nil || !reflect.DeepEqual(again, r) {
			t.Fatalf("%+v comes back as %+v, %v", r, again, err)
		}
	})
}
