package chain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/mentalpoker/protocol/internal/seats"
	"example.com/mentalpoker/protocol/internal/wire"
)

// A checkpoint is a participant's whole state between two rounds, as it is stored.
// A resumed seat reads the opening of the log again, so the terms are not in it.
type checkpoint struct {
	// Origin is the head at the game's first checkpoint, from which the seat jumps.
	// It ties the checkpoint to this table's terms and roster.
	Origin []byte `json:"origin"`
	Head   []byte `json:"head"`
	Height int    `json:"height"`

	// Entries and Bytes count what had been read. The last of that had the time
	// Latest, in nanoseconds, and data with the hash LastEntry.
	Entries   int    `json:"entries"`
	Bytes     int64  `json:"bytes"`
	Latest    int64  `json:"latest"`
	LastEntry []byte `json:"last_entry"`
	Bookmark  []byte `json:"bookmark,omitempty"`

	// Members are those who sat down after the origin, and Unread the posts that the
	// game has yet to read.
	Members  [][]byte      `json:"members,omitempty"`
	Senders  []sender      `json:"senders"`
	Requests stream        `json:"requests"`
	Unread   [][]byte      `json:"unread,omitempty"`
	Short    time.Duration `json:"short,omitempty"`

	Plans int          `json:"plans"`
	Sides []storedSide `json:"sides,omitempty"`

	// Table is the caller's own state.
	Table json.RawMessage `json:"table"`
}

type storedSide struct {
	First []byte   `json:"first"`
	Order []int    `json:"order"`
	Steps [][]byte `json:"steps"`
	// Head is set only if a step is trimmed.
	Head []byte `json:"head,omitempty"`
}

// A storedCheckpoint is a signer's latest checkpoint. The zero one is none.
type storedCheckpoint struct {
	checkpoint
	encoded []byte
	// unsaved says that it is yet to be written, which the next answer will do.
	unsaved bool
}

var errDamaged = errors.New("the stored state has a damaged checkpoint")

func parseCheckpoint(encoded []byte) (storedCheckpoint, error) {
	stored := storedCheckpoint{encoded: encoded}
	if len(encoded) == 0 {
		return stored, nil
	}
	err := json.Unmarshal(encoded, &stored.checkpoint)
	sound := err == nil && len(stored.Head) == len(wire.Head{})
	for _, side := range stored.Sides {
		sound = sound && len(side.First) == len(wire.Head{}) && len(side.Steps) <= len(side.Order)
		sound = sound && (side.Head == nil || len(side.Head) == len(wire.Head{}))
		for _, step := range side.Steps {
			sound = sound && len(step) >= wire.Overhead
		}
	}
	for _, post := range stored.Unread {
		sound = sound && len(post) > wire.Overhead+postHeaderSize
	}
	if !sound {
		return stored, errDamaged
	}
	return stored, nil
}

// WantsCheckpoint reports whether a checkpoint made now would be kept. It is kept only
// once the log has passed the head of the stored answer. Before then the log may be of another
// branch, and a seat that later resumed there would contradict that answer.
func (p *Participant) WantsCheckpoint() bool {
	return p.signer != nil && p.signer.store != nil && p.height > p.signer.reached()
}

// KeepCheckpoint makes the present state, with the caller's, the one to resume from.
//
// It is written along with the seat's next answer, so that it costs the table no
// wait. Only a seat that gave no answer since the one before writes it at once.
func (p *Participant) KeepCheckpoint(table json.RawMessage) error {
	head, lastEntry := p.head, sha256.Sum256(p.latest.Data)
	if earlier := p.signer.checkpoint; earlier.Entries == p.entries {
		copy(lastEntry[:], earlier.LastEntry) // a seat that has just jumped does not have the data
	}
	now := checkpoint{
		Origin: p.origin[:], Head: head[:], Height: p.height,
		Entries: p.entries, Bytes: p.bytes, Latest: p.latest.Time.UnixNano(), LastEntry: lastEntry[:], Bookmark: p.log.Bookmark(),
		Senders: slices.Clone(p.senders), Requests: p.requests, Short: p.short, Plans: p.plans, Table: table,
	}
	for _, member := range p.roster[p.seatsAtOrigin:] {
		now.Members = append(now.Members, member.Encode())
	}
	for _, post := range p.unread {
		now.Unread = append(now.Unread, post.Bytes)
	}
	for _, side := range p.sides {
		stored := storedSide{First: side.first[:], Order: side.order}
		for _, step := range side.steps {
			stored.Steps = append(stored.Steps, step.Bytes)
		}
		if side.trimmed {
			stored.Head = slices.Clone(side.head[:])
		}
		now.Sides = append(now.Sides, stored)
	}
	encoded, err := json.Marshal(now)
	if err != nil {
		return err
	}
	s := p.signer
	idle := s.checkpoint.unsaved
	s.checkpoint = storedCheckpoint{now, encoded, true}
	if idle {
		return s.save(s.answer.Bytes, s.height)
	}
	return nil
}

// Jump is called at the game's first checkpoint. If the seat has stored a later one,
// Jump takes the chain and the log there, and returns the caller's state from it.
// Otherwise it returns nil.
func (p *Participant) Jump(ctx context.Context) (json.RawMessage, error) {
	p.origin, p.seatsAtOrigin = p.head, len(p.roster)
	if p.signer == nil || p.signer.checkpoint.Height <= p.height {
		return nil, nil
	}
	to := p.signer.checkpoint.checkpoint
	if !bytes.Equal(to.Origin, p.head[:]) {
		return nil, errDiffers(p.height)
	}
	if err := p.skipTo(ctx, to); err != nil {
		return nil, err
	}
	if err := p.restorePosts(to); err != nil {
		return nil, err
	}
	p.short = to.Short
	p.advance(wire.Head(to.Head), to.Height-p.height)
	p.entries, p.bytes = to.Entries, to.Bytes
	p.latest = Entry{Time: time.Unix(0, to.Latest)}
	p.plans, p.sides = to.Plans, nil
	for _, stored := range to.Sides {
		side := &Side{first: wire.Head(stored.First), head: wire.Head(stored.First), order: stored.Order}
		for _, step := range stored.Steps {
			m, _ := wire.Parse(step)
			side.add(m)
		}
		if stored.Head != nil {
			side.head, side.trimmed = wire.Head(stored.Head), true
		}
		p.sides = append(p.sides, side)
	}
	return to.Table, nil
}

// restorePosts brings back the latecomers, and what everyone has posted.
func (p *Participant) restorePosts(to checkpoint) error {
	if total := len(p.roster) + len(to.Members); total != len(to.Senders) || total > seats.Max {
		return errDamaged
	}
	for _, encoded := range to.Members {
		member, err := wire.ParseMember(encoded, p.Version)
		if err != nil {
			return errDamaged
		}
		p.AddMember(member)
	}
	p.senders, p.requests, p.unread = slices.Clone(to.Senders), to.Requests, nil
	for _, post := range to.Unread {
		m, _ := wire.Parse(post)
		p.unread = append(p.unread, m)
	}
	p.bound = len(p.unread)
	p.out, p.gone = seats.Set{}, seats.Set{} // the caller knows who is out, and expels them again
	return nil
}

// skipTo passes over the entries that the seat verified before it stored the
// checkpoint. On a log with no bookmarks it must read them, but checks only the last.
func (p *Participant) skipTo(ctx context.Context, to checkpoint) error {
	if to.Bookmark != nil {
		if found, err := p.log.Seek(ctx, to.Bookmark); found || err != nil {
			return err
		}
	}
	last := p.latest
	for range to.Entries - p.entries {
		entry, _, err := p.next(ctx, p.patience()) // for a seat that is behind, a quiet log is an error
		if err != nil {
			return err
		}
		last = entry
	}
	if sum := sha256.Sum256(last.Data); !bytes.Equal(sum[:], to.LastEntry) {
		return fmt.Errorf("%w: entry %d is not the one that this seat read", ErrRewound, to.Entries-1)
	}
	return nil
}
