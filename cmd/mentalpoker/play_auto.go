package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/game/gin"
	"example.com/mentalpoker/game/poker"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

func (p playCommand) playAuto(ctx context.Context, m match, record func(protocol.Entry) error) error {
	ctx, dismiss := context.WithCancelCause(ctx)
	defer dismiss(nil)
	lines := handLines{json: p.JSON, total: p.Hands, progress: cli.NewProgress()}
	room := m.room(record, func() bool { return ctx.Err() != nil })
	room.Seats[userSeat].Observer = func(_ protocol.View, event protocol.Event) {
		if err := lines.observe(event); err != nil {
			dismiss(err)
		}
	}
	start := time.Now()
	report, err := m.run(ctx, room, m.play)
	if lines.progress.Clear(); err == nil && !p.JSON {
		_, err = fmt.Printf("\n%s\n%s in %s. %s", lines.standing, view.Count(lines.hands, "hand"), cli.Elapsed(start), p.epilogue(m, report))
	}
	return cmp.Or(err, context.Cause(ctx))
}

// handLines prints the public result of each hand.
type handLines struct {
	json     bool
	total    *int // of hands, if known
	progress *cli.Progress
	hands    int
	standing string
}

func (l *handLines) observe(event protocol.Event) error {
	switch event := event.(type) {
	case protocol.Step:
		var done float64
		if l.total != nil {
			done = float64(l.hands) / float64(*l.total)
		}
		l.progress.Show(done, fmt.Sprintf("hand %d, seat %d: %s", l.hands+1, event.Seat, event.Action))
	case poker.Result:
		l.standing = fmt.Sprint("Stacks by seat: ", event.Stacks)
		return l.print(event)
	case gin.Scored:
		return l.print(event)
	case gin.Result:
		l.standing = fmt.Sprint("Result: ", event)
	}
	return nil
}

func (l *handLines) print(hand protocol.Event) error {
	l.hands++
	l.progress.MakeRoom()
	if l.json {
		return json.NewEncoder(os.Stdout).Encode(hand)
	}
	_, err := fmt.Println(hand)
	return err
}
