package protocol

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/mentalpoker/internal/signature"
	"example.com/mentalpoker/protocol/hold"
	"example.com/mentalpoker/protocol/internal/wire"
)

// ErrOtherTable reports two logs that do not begin with the same terms and host.
var ErrOtherTable = errors.New("the logs are of different tables")

// A Comparison is what two logs of one table show together.
type Comparison struct {
	Branches [2]Branch
	// Parted says that each log has steps that the other lacks. Otherwise they are the
	// same, or one is only the beginning of the other.
	Parted bool
	// Common is how many steps they have in common. If they part, it is the number of
	// the first step that differs.
	Common int
	// Cheats are the seats that answered in two ways, of which an honest seat would
	// have refused one. Neither log alone need show it. A player who has another seat in
	// each log is named by its seat in the first.
	Cheats []*Fault
}

// A Branch is one log of a [Comparison].
type Branch struct {
	Report
	// Problem says why the log stops early, if it does.
	Problem error
	// Steps is how many steps the log has.
	Steps int
	// RestsOn is the timeouts that the log has in the very round at which the two part. No
	// signature proves a timeout, so whoever kept this log may have made its branch up.
	RestsOn []*Fault
}

// Compare audits two logs of one table, from [Join] or [Find], and says where they part.
// Unlike an audit it needs memory for every step, about 300 bytes each.
func Compare[R any](ctx context.Context, a, b *Lobby, game Game[R]) (Comparison, error) {
	var c Comparison
	if a.chain.Head() != b.chain.Head() {
		return c, ErrOtherTable
	}
	var trails [2]*trail
	for i, lobby := range []*Lobby{a, b} {
		trails[i] = newTrail(lobby)
		outcome, err := Watch(ctx, lobby, nil, game)
		if errors.Is(err, ErrTruncated) {
			c.Branches[i].Problem = err
		} else if isLocal(err) {
			return c, err
		}
		c.Branches[i].Report, c.Branches[i].Steps = outcome.Report, lobby.chain.Height()
	}

	shared := 0
	for shared < min(len(trails[0].heads), len(trails[1].heads)) && trails[0].heads[shared] == trails[1].heads[shared] {
		shared++
	}
	c.Common = trails[0].heads[shared-1].height
	c.Parted = shared < len(trails[0].heads) && shared < len(trails[1].heads)
	for i := 0; c.Parted && i < len(trails); i++ {
		for _, f := range c.Branches[i].Timeouts {
			if c.Common <= f.Number && f.Number < trails[i].endOfRound(shared) {
				c.Branches[i].RestsOn = append(c.Branches[i].RestsOn, f)
			}
		}
	}
	c.Cheats = doubleAnswers(trails, shared)
	return c, nil
}

// A trail is what Compare keeps of one log.
type trail struct {
	lobby *Lobby
	heads []numberedHead
	// taken has the heads that come of taking a prepared deck, and not of a round.
	taken map[wire.Head]bool
	// answers are all that the log holds, even those that the table skipped. Their
	// signatures have not been checked.
	answers []signedAnswer
}

type numberedHead struct {
	height int
	head   wire.Head
}

type signedAnswer struct {
	seat      int
	head      wire.Head
	digest    [32]byte
	signature [64]byte
}

func newTrail(lobby *Lobby) *trail {
	t := &trail{lobby: lobby, heads: []numberedHead{{lobby.chain.Height(), lobby.chain.Head()}}}
	t.taken = map[wire.Head]bool{}
	read := false // whether an entry has come since the last head, as one must to end a round
	lobby.chain.OnHead = func(height int, head wire.Head) {
		t.heads = append(t.heads, numberedHead{height, head})
		if !read {
			t.taken[head] = true
		}
		read = false
	}
	lobby.link.onEntry = func(entry Entry) {
		read = true
		messages := [][]byte{entry.Data}
		if entry.Mark == hold.MarkRelease {
			release, _ := hold.ParseRelease(entry.Data)
			messages = release.Deposits
		}
		for _, data := range messages {
			// Ticks, claims and side steps can honestly be on both branches.
			if m, ok := wire.Parse(data); ok && m.Kind.IsAnswer() {
				t.answers = append(t.answers, signedAnswer{m.Seat, m.Head, [32]byte(m.Digest()), [64]byte(m.Signature())})
			}
		}
	}
	return t
}

// endOfRound returns the height after the first round that ends at head i or later. It passes
// over the taking of a prepared deck. A log that leaves out one of the deck's steps differs from
// the other as soon as the deck is taken, but has the timeout only in the round after.
func (t *trail) endOfRound(i int) int {
	for t.taken[t.heads[i].head] && i+1 < len(t.heads) {
		i++
	}
	return t.heads[i].height
}

// A location is where a head is in two logs.
type location struct {
	height int
	// branch is the log that alone has the head, or −1 if both have it.
	branch int
}

// doubleAnswers returns a fault for each player that signed two different answers on one
// head, or answers on two heads of which neither extends the other. The logs' first
// heads, up to shared, are the same.
func doubleAnswers(trails [2]*trail, shared int) (cheats []*Fault) {
	locations := map[wire.Head]location{}
	for branch, t := range trails {
		for i, h := range t.heads {
			locations[h.head] = location{h.height, branch}
			if i < shared {
				locations[h.head] = location{h.height, -1}
			}
		}
	}
	bySeat := map[int][]signedAnswer{}
	for _, a := range slices.Concat(trails[0].answers, trails[1].answers) {
		if _, known := locations[a.head]; known {
			bySeat[a.seat] = append(bySeat[a.seat], a)
		}
	}

	// A player is known by its key. After the logs part, one seat can be two players', and
	// one player can have two seats.
	var players []string
	seatsOf := map[string][]int{}
	for _, t := range trails {
		for seat, member := range t.lobby.chain.Roster() {
			key := string(member.Key)
			if seatsOf[key] == nil {
				players = append(players, key)
			}
			seatsOf[key] = slices.Compact(append(seatsOf[key], seat))
		}
	}
	for _, key := range players {
		var answers []signedAnswer
		for _, seat := range seatsOf[key] {
			answers = append(answers, bySeat[seat]...)
		}
		if height, reason := contradiction(signature.NewKey([]byte(key)), answers, locations); reason != nil {
			cheats = append(cheats, &Fault{Step{Number: height, Seat: seatsOf[key][0], Action: Answering}, Cheated, reason})
		}
	}
	return cheats
}

// contradiction returns the height and a description of the first answer by this key that
// goes against an earlier one, if there is such an answer.
func contradiction(key *signature.Key, answers []signedAnswer, locations map[wire.Head]location) (height int, reason error) {
	digestOn := map[wire.Head][32]byte{}
	var heightOn [2]int // of an answer on each branch, or 0
	for _, a := range answers {
		earlier, answered := digestOn[a.head]
		if answered && earlier == a.digest || !key.Verify(a.digest[:], a.signature[:]) {
			continue
		}
		digestOn[a.head] = a.digest
		at := locations[a.head]
		if at.branch >= 0 {
			heightOn[at.branch] = at.height
		}
		if answered {
			return at.height, errors.New("it signed two different answers")
		} else if heightOn[0] > 0 && heightOn[1] > 0 {
			return at.height, fmt.Errorf("it answered on both branches, at step %d of the first log and step %d of the second", heightOn[0], heightOn[1])
		}
	}
	return 0, nil
}
