package session_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game/builtin"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol/relay"
	"example.com/mentalpoker/protocol/relay/server"
)

// A staller checks or calls until the hand stallAt. It then never answers, and says that it was asked.
type staller struct {
	stallAt *atomic.Int64
	asked   chan struct{}
}

func newStaller(hand int) staller {
	s := staller{new(atomic.Int64), make(chan struct{}, 1)}
	s.stallAt.Store(int64(hand))
	return s
}

func (staller) Show(view.View) {}

func (s staller) Ask(ctx context.Context, v view.View) (view.Answer, error) {
	plays := int64(v.Hand) < s.stallAt.Load()
	if !plays {
		s.asked <- struct{}{}
	}
	return newWindow(plays).Ask(ctx, v)
}

// hostAt opens or resumes a heads-up table, with a relay of its own, in a folder.
func hostAt(ctx context.Context, folder string, invited func(relay.Invite) error) *session.Table {
	plan := poker("2", "9999")
	plan.Base.TimeLimit, plan.OnInvite = time.Hour, invited
	plan.Options["stack"], plan.Options["blinds"] = "1000000", "1/2"
	plan.Own = &session.OwnRelay{Start: func(listen string) (session.Server, session.Addresses, error) {
		running := must(server.Start(server.Options{Dir: filepath.Join(folder, session.RelayFolder), Listen: listen, Hosted: true}))
		at := running.Addr().String()
		return running, session.Addresses{Bound: at, Local: at, Public: at}, nil
	}}
	return must(session.Host(ctx, plan, session.Options{Storage: session.Folder(folder)}))
}

func guestAt(ctx context.Context, folder string, invite relay.Invite) *session.Table {
	return must(session.Join(ctx, invite, session.Options{Games: builtin.Games(), Storage: session.Folder(folder)}))
}

// playUntilStopped returns a function that interrupts the seat, as Ctrl-C does, and waits for it.
func playUntilStopped(ctx context.Context, table *session.Table, display view.Display) (stop func()) {
	ctx, interrupt := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		_, _ = table.Play(ctx, session.Seat{Display: display})
		must(0, table.Close(ctx))
	}()
	return func() {
		interrupt()
		<-stopped
	}
}

// BenchmarkComingBack times a seat from the start of its run until it is asked its open
// question again, early and late in a match. A host also starts its relay in that time.
func BenchmarkComingBack(b *testing.B) {
	ctx, hosts, guests := b.Context(), b.TempDir(), b.TempDir()
	invited := make(chan relay.Invite, 1)
	stopHost := playUntilStopped(ctx, hostAt(ctx, hosts, func(i relay.Invite) error { invited <- i; return nil }), newStaller(0))
	invite := <-invited
	stopHost()
	host := func(folder string) *session.Table { return hostAt(ctx, folder, nil) }
	guest := func(folder string) *session.Table { return guestAt(ctx, folder, invite) }

	// comeBack resumes a copy of a folder, so that every run finds the same files.
	comeBack := func(name string, hand int, folder string, connect func(string) *session.Table) {
		b.Run(fmt.Sprintf("%s/hand-%d", name, hand), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				own, seat := copyOf(b, folder), newStaller(0)
				b.StartTimer()
				stop := playUntilStopped(ctx, connect(own), seat)
				<-seat.asked
				b.StopTimer()
				stop()
				must(0, os.RemoveAll(own))
				b.StartTimer()
			}
		})
	}
	for _, hand := range []int{20, 2000} {
		waiting := newStaller(hand)
		stopHost, stopGuest := playUntilStopped(ctx, host(hosts), waiting), playUntilStopped(ctx, guest(guests), newStaller(hand+1))
		<-waiting.asked
		stopGuest()
		crashed := copyOf(b, hosts)
		stopHost()
		comeBack("host", hand, hosts, host)
		comeBack("host-after-a-crash", hand, crashed, host)

		waiting = newStaller(hand + 1) // The host plays on, and the guest stalls in the next hand.
		stopHost, stopGuest = playUntilStopped(ctx, host(hosts), newStaller(hand+2)), playUntilStopped(ctx, guest(guests), waiting)
		<-waiting.asked
		stopGuest()
		comeBack("guest", hand, guests, guest)
		stopHost()
	}
}

func copyOf(b *testing.B, folder string) string {
	into := b.TempDir()
	must(0, os.CopyFS(into, os.DirFS(folder)))
	return into
}
