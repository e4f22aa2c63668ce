package view

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"example.com/mentalpoker/protocol"
)

// Poster returns what to give to the participant's [protocol.Seat], so that its posts
// reach the table. Without that, the only post is [Leave].
func (f *Follower) Poster() *protocol.Poster {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.desk.connected = true
	return &f.poster
}

// Post asks for something out of turn, or says why that is not allowed now. Any goroutine
// may call it, but not from within [Display.Show]. Most posts take effect after the
// hand, and if one is refused only then, the news has a line of the kind [Refusal].
func (f *Follower) Post(request Post) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	d := &f.desk
	post, err := d.judge(request)
	switch {
	case err != nil:
	case request.Name == Leave:
		err = f.leave()
	case post.Kind == protocol.PostChat:
		// The chat is shown once it comes back from the log, as the others see it.
		post.Text = strings.TrimSpace(post.Text)
		return f.poster.Post(post)
	default:
		err = f.send(post)
	}
	if err == nil {
		f.refresh()
	}
	return err
}

func (f *Follower) send(post protocol.Post) error {
	if err := f.poster.Post(post); err != nil {
		return err
	}
	d := &f.desk
	d.pending = append(d.pending, post)
	d.absent = d.absent && post.Kind != protocol.PostBack
	return nil
}

func (f *Follower) leave() error {
	f.desk.leaving = true
	// The post must be queued before the open question is answered, or the next hand
	// could begin without it.
	defer f.quit()
	return f.postLeave()
}

// postLeave tells an open table that the seat is leaving, once it is known to be one.
func (f *Follower) postLeave() error {
	d := &f.desk
	if !d.leaving || !d.open || !d.connected || !d.seated() || d.isPending(protocol.PostLeave) {
		return nil
	}
	return f.send(protocol.Post{Kind: protocol.PostLeave})
}

// Leaving returns a channel that is closed once the participant has posted [Leave], or the
// table has read its [LeaveAfterHand].
func (f *Follower) Leaving() <-chan struct{} { return f.leaving.Done() }

// HearChat takes a line of chat. Give it to [protocol.Lobby.OnChat].
func (f *Follower) HearChat(seat int, text string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	message := Message{Seat: seat, Name: Numbered("", seat), Text: asText(text)}
	if seat < len(f.desk.names) {
		message.Name = f.desk.names[seat]
	}
	f.say(message)
	f.refresh()
}

// say adds to the chat. Appending never changes the messages that earlier views hold.
func (f *Follower) say(message Message) {
	f.said++
	message.ID = f.said
	f.chat = append(f.chat[max(0, len(f.chat)-chatLength+1):], message)
}

// room returns the room as it is now. The caller holds the lock.
func (f *Follower) room() Room {
	d := &f.desk
	room := Room{Own: d.own(), Posts: d.options(), Chat: slices.Clip(f.chat), Chairs: f.chairs}
	if d.waiting {
		room.Phase, room.Wait = describeWait(d.waitingWith, f.chairs, d.seat, d.names)
	}
	return room
}

// refresh shows the latest view again with a new room. The caller holds the lock.
func (f *Follower) refresh() {
	v := f.Last()
	if v.Seats == nil { // nothing has been shown yet
		return
	}
	v.Room, v.News, v.Record, v.Pause = f.room(), []Line{}, nil, NoPause
	f.keep(v)
	v.Refresh, v.Behind = true, false
	f.display.Show(v)
}

// spare is the part of the time limit that is kept back at an open table, so that the
// stand-in's move reaches the log in time. It must be more than a tenth: the log's clock
// ticks that often, so a seat's idea of the time left can be that much too high.
func spare(config protocol.Config) time.Duration {
	if !config.Open {
		return 0
	}
	return config.TimeLimit / 6
}

// TimeToMove returns how long a player has for a move, which is what the countdown starts
// from. At an open table that is less than the time limit, so that a move can still be made
// for a player who has not answered.
func TimeToMove(config protocol.Config) time.Duration { return config.TimeLimit - spare(config) }

func (f *Follower) clock(sees protocol.View) *Clock {
	if !f.Timed {
		return nil
	}
	config := sees.Config()
	return &Clock{
		Ends:   time.Now().Add(sees.TimeLeft() - spare(config)).UnixMilli(),
		Length: TimeToMove(config).Milliseconds(),
	}
}

// Guard returns a player that asks the given one, and answers in its place once the
// participant is leaving. At a timed open table it also answers shortly before the time
// limit, and then sits the seat out. [Follower.Move] is guarded already.
func (f *Follower) Guard(player protocol.Player) protocol.Player {
	return protocol.PlayerFunc(func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		f.mu.Lock()
		asks := !f.desk.absent && !f.desk.leaving
		staysForHand := sees.Config().Open && f.desk.connected && f.StandIn != nil
		f.mu.Unlock()
		if asks {
			move, lapsed, err := f.askInTime(ctx, player, sees, question, staysForHand && f.Timed)
			if !lapsed {
				return move, err
			}
		}
		// A stand-in's illegal move would only be refused again and again.
		if !staysForHand || !asks && sees.Refusal() != nil {
			return nil, protocol.ErrLeave
		}
		return f.StandIn.Move(ctx, sees, question)
	})
}

// askInTime asks the player. The question has lapsed if the player leaves or runs out of time.
func (f *Follower) askInTime(ctx context.Context, player protocol.Player, sees protocol.View, question protocol.Question, timed bool) (move protocol.Move, lapsed bool, err error) {
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	defer context.AfterFunc(f.leaving, withdraw)()
	if timed {
		defer time.AfterFunc(sees.TimeLeft()-spare(sees.Config()), withdraw).Stop()
	}
	move, err = player.Move(asking, sees, question)
	leaves := errors.Is(err, protocol.ErrLeave)
	if err == nil || ctx.Err() != nil || !leaves && asking.Err() == nil {
		return move, false, err
	}

	f.mu.Lock()
	defer f.mu.Unlock()
	// If too many posts are queued this one fails, but the stand-in still answers in time.
	if leaves {
		_ = f.leave()
	} else if !f.desk.leaving {
		f.desk.absent = true
		_ = f.send(protocol.Post{Kind: protocol.PostSitOut})
	}
	f.refresh()
	return nil, true, nil
}
