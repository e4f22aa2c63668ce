package worker

import (
	"bytes"
	"context"
	"sync"
	"time"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
)

// botPause is how long a bot seems to think. Without it the bots would finish the match
// behind the back of a player who has no chips, and the page would get no word in.
const botPause = 500 * time.Millisecond

// practise plays a match against bots, all in this worker. Nothing is stored.
func (w *worker) practise(ctx context.Context, match game.Match) error {
	log, follower := newMemoryLog(), match.Follow(w.screen)
	w.offerLog(log.read)
	w.post(Message{Terms: &Terms{Title: titleOf(match.Definition()), Rules: match.Rules, Seats: match.Config.Seats, Role: "practice"}})

	observer := func(sees protocol.View, event protocol.Event) {
		w.screen.observe(sees, event)
		follower.Observe(sees, event)
	}
	bot := func(ctx context.Context, sees protocol.View, question protocol.Question) (protocol.Move, error) {
		select {
		case <-time.After(botPause):
		case <-follower.Leaving():
		}
		return match.Bot.Move(ctx, sees, question)
	}
	// The bots stay until the person's seat is done, so that leaving never wins by forfeit.
	dismissed := func() bool {
		select {
		case <-follower.Leaving():
			return follower.Last().Done
		default:
			return false
		}
	}

	room := protocol.Room{Seats: []protocol.Seat{{Name: "Player", Player: follower, Observer: observer}}, Record: log.record}
	for number := 1; number < match.Config.Seats; number++ {
		room.Seats = append(room.Seats, session.BotSeat(protocol.PlayerFunc(bot), number, dismissed))
	}
	outcomes, err := protocol.Local(ctx, match.Config, room, match.Play)
	// An error from the log ended the game, and the table still closed in good order.
	if err != nil && !protocol.FromLog(err) {
		return err
	}
	w.post(Message{End: w.screen.end(follower.Last(), outcomes[0].Report)})
	return nil
}

// A memoryLog is a log file for one who stores nothing.
type memoryLog struct {
	mu   sync.Mutex
	file bytes.Buffer
	at   logfile.Cursor
}

func newMemoryLog() *memoryLog {
	log := &memoryLog{}
	log.at, _ = logfile.WriteHeader(&log.file) // Writing to memory cannot fail.
	return log
}

func (l *memoryLog) record(entry protocol.Entry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.at.Write(&l.file, entry)
}

func (l *memoryLog) read() ([]byte, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return bytes.Clone(l.file.Bytes()), nil
}
