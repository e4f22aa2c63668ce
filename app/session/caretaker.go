package session

import (
	"context"
	"slices"
	"time"

	"example.com/mentalpoker/protocol"
)

// patienceInLimits is how many time limits a bot waits for people who may have gone.
const patienceInLimits = 10

// A caretaker does for a bot at an open table what a person would do unasked. Without
// one, a match among bots could wait for ever for somebody who has closed a laptop.
type caretaker struct {
	poster *protocol.Poster
	// firstGuest is 0 unless the bot is one of the host's, and then the seat after theirs.
	firstGuest int

	timer *time.Timer
	ended bool
}

// observe is a [protocol.Observer]. Call stop when the run ends.
func (c *caretaker) observe(sees protocol.View, event protocol.Event) {
	c.stop()
	_, waiting := event.(protocol.Waiting)
	_, fault := event.(*protocol.Fault)
	if !sees.Config().Open || !waiting && !fault {
		return
	}
	a := sees.Attendance()
	// A bot has few posts, so its mailbox is never full.
	post := func(kind protocol.PostKind) { _ = c.poster.Post(protocol.Post{Kind: kind}) }
	patience := patienceInLimits * sees.Config().TimeLimit
	switch {
	case c.firstGuest > 0 && !c.ended && a.Seats[0].Gone && slices.Max(append(a.Present(), 0)) < c.firstGuest:
		c.ended = true // The host's bots have only each other to play against.
		post(protocol.PostEnd)
	case !waiting || !a.Started:
	case a.Host == protocol.Nobody:
		c.timer = time.AfterFunc(patience, func() { post(protocol.PostEnd) })
	case c.firstGuest == 0 || a.Host != 0: // A host who runs this bot is plainly there.
		c.timer = time.AfterFunc(patience, func() { post(protocol.PostRollCall) })
	}
}

func (c *caretaker) stop() {
	if c.timer != nil {
		c.timer.Stop()
	}
}

// paced slows a bot to a person's pace while every person at an open table is missing the
// hand. The bots would otherwise play out the whole night during a short break.
func paced(bot protocol.Player) protocol.Player {
	const longest = time.Second
	return protocol.PlayerFunc(func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		people := slices.DeleteFunc(sees.Attendance().Seats, func(a protocol.Attendee) bool { return a.Bot || a.Gone })
		playing := slices.ContainsFunc(people, func(a protocol.Attendee) bool { return a.Dealt })
		if sees.Config().Open && len(people) > 0 && !playing {
			select {
			case <-time.After(min(sees.Config().TimeLimit/60, longest)):
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		return bot.Move(ctx, sees, question)
	})
}
