package cards

import (
	"context"
	"slices"

	"example.com/mentalpoker/protocol/internal/locks"
)

// MayAwaitSeveral returns why the table cannot await several seats in one round, if it
// cannot. It begins a hand unless one is under way.
func (d *Dealer) MayAwaitSeveral() error {
	if err := d.referee.Failure(); err != nil {
		return err
	}
	if d.terms.Version == 1 {
		return Refuse("this operation awaits several seats at once, which protocol version 1 cannot")
	}
	d.Begin()
	if d.InHand.Empty() {
		return errNobodyLeft
	}
	return nil
}

// AwaitEach plays rounds until each task is accepted, or its seat is out. What one round
// accepts is final, and the next asks only for what is missing. It never returns a fault.
func (d *Dealer) AwaitEach(ctx context.Context, tasks []Task) error {
	accepted := map[int]bool{}
	tasks = slices.Clone(tasks)
	for i, task := range tasks {
		tasks[i].Accept = func(at locks.Position, body []byte) error {
			err := task.Accept(at, body)
			accepted[task.Seat] = err == nil
			return err
		}
	}
	for {
		tasks = slices.DeleteFunc(tasks, func(task Task) bool { return accepted[task.Seat] || d.referee.Out(task.Seat) != nil })
		if len(tasks) == 0 {
			return d.actOnSuspicion(ctx)
		}
		err := d.Await(ctx, slices.Clone(tasks)...)
		if d.referee.Failure() != nil || err != nil && !d.referee.IsFault(err) {
			return err
		}
	}
}

// once runs an operation that must not start again if a seat goes out, because two tries
// together would show more than one. Cards that were lost beforehand are recovered first.
func (d *Dealer) once(ctx context.Context, cards []*Card, needed []int, operation func() error) error {
	err := d.attempt(ctx, cards, needed, func([]*Card) error { return nil })
	if err != nil {
		return err
	}
	return operation()
}
