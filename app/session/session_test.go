package session_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/group/catalog"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

func TestAMatchNeedsOnlyStorageAndARelay(t *testing.T) {
	someone := startRelay(t)
	host, guest, watcher := someone(), someone(), someone()
	var notices []string
	guest.options.Notify = func(notice session.Notice) { notices = append(notices, notice.Text) }
	plan := poker("3", "2")
	plan.Bots = 1
	hosting, invite := host.host(plan, session.Seat{Name: "Wren"})
	hands := 0
	watcher.options.Storage = nil
	watching := watcher.start(must(session.Watch(t.Context(), invite, watcher.options)), session.Seat{Display: view.ShowFunc(func(v view.View) {
		if v.Record != nil {
			hands++
		}
	})})
	finish(t, hosting, guest.join(invite, session.Seat{Name: "Wren"}), watching)

	if len(notices) != 3 || notices[1] != "Seat 1: Bot 1 (2 of 3)" || strings.Contains(notices[2], "Wren (3 of 3)") {
		t.Errorf("the guest was told %q", notices)
	}
	if hands == 0 || len(host.storage.records) > 0 {
		t.Errorf("the watcher saw %d hands, and the host still has %d records", hands, len(host.storage.records))
	}
}

func TestEachRiskNeedsConsentUntilTheSeatIsTaken(t *testing.T) {
	for risk, base := range map[session.Risk]protocol.Config{
		session.Showdown:     {Mode: protocol.Showdown},
		session.VariableTime: {Group: must(catalog.Lookup("circl-p256"))},
		session.InTurn:       {Dealing: protocol.InTurn},
	} {
		t.Run(string(risk), func(t *testing.T) {
			someone := startRelay(t)
			host, guest := someone(), someone()
			plan := session.Plan{Game: game.DealDefinition(), Base: base, Options: map[string]string{"players": "3"}}
			plan.Base.Cards = 11
			hosting, invite := host.host(plan, session.Seat{})

			others := slices.DeleteFunc([]session.Risk{session.Showdown, session.VariableTime, session.InTurn}, func(r session.Risk) bool { return r == risk })
			_, err := session.Play(t.Context(), invite.Reveal(), t.TempDir(), session.Seat{Accept: others}, plan.Game)
			if refusal, ok := errors.AsType[*session.ConsentError](err); !ok || !slices.Equal(refusal.Risks, []session.Risk{risk}) {
				t.Fatalf("without consent: %v", err)
			}

			seated, sit := context.WithCancel(t.Context())
			guest.options.Notify = func(notice session.Notice) {
				if strings.HasPrefix(notice.Text, "Seat 1: willing") {
					sit()
				}
			}
			willing := session.Seat{Name: "willing", Accept: []session.Risk{risk}}
			first := guest.join(invite, willing)
			<-seated.Done()
			first.interrupt()
			if _, err := first.wait(); !errors.Is(err, context.Canceled) || !first.CanResume() {
				t.Fatalf("interrupted: %v", err)
			}
			resumed := guest.join(invite, session.Seat{})
			watcher := guest.start(must(session.Watch(t.Context(), invite, someone().options)), session.Seat{})
			finish(t, hosting, resumed, watcher, someone().join(invite, session.Seat{Accept: willing.Accept}))
		})
	}
}

func TestAHostAndItsBotsResumeHoweverTheRulesAreWorded(t *testing.T) {
	someone := startRelay(t)
	host, plan := someone(), poker("4", "2")
	plan.Bots = 2
	player, asked := thinker()
	hosting, invite := host.host(plan, session.Seat{Player: player})
	guest := someone().join(invite, session.Seat{})
	<-asked
	if _, err := session.Host(t.Context(), plan, host.options); !errors.Is(err, session.ErrBusy) {
		t.Errorf("a second host: %v", err)
	}
	hosting.interrupt()
	if _, err := hosting.wait(); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	_, err := session.Host(t.Context(), poker("4", "2"), host.options)
	if unfinished, ok := errors.AsType[*session.UnfinishedError](err); !ok || unfinished.Choices.Bots != 2 {
		t.Errorf("with no bots: %v", err)
	}

	plan.Game.ReadTerms = func(protocol.Config) (string, error) { return "in other words", nil }
	plan.Options["stack"] = "01000" // This is the default, spelled out.
	hosting, again := host.host(plan, session.Seat{})
	if report := finish(t, hosting, guest); len(report.Out) > 0 || !hosting.Resumed() || again.Reveal() != invite.Reveal() {
		t.Errorf("out are %v", report.Out)
	}
}

func TestAHostThatFailsBeforeInvitingLeavesNothing(t *testing.T) {
	someone := startRelay(t)
	failure := errors.New("no")
	for name, spoil := range map[string]func(*session.Plan, *session.Options, *session.Seat){
		"a check fails": func(p *session.Plan, _ *session.Options, _ *session.Seat) {
			p.BeforeNew = func() error { return failure }
		},
		"the name is bad": func(_ *session.Plan, _ *session.Options, s *session.Seat) { s.Name = "\x1b" },
		"the invite is not written": func(p *session.Plan, _ *session.Options, _ *session.Seat) {
			p.OnInvite = func(relay.Invite) error { return failure }
		},
		"the log is not written": func(_ *session.Plan, o *session.Options, _ *session.Seat) {
			o.Record = func(log protocol.Log) protocol.Log {
				return protocol.Recorded(log, func(protocol.Entry) error { return failure })
			}
		},
	} {
		host, plan, seat := someone(), poker("3", "1"), session.Seat{}
		plan.Bots = 1
		spoil(&plan, &host.options, &seat)
		table, err := session.Host(t.Context(), plan, host.options)
		if err == nil {
			_, err = host.start(table, seat).wait()
		}
		if err == nil || errors.Is(err, context.Canceled) || len(host.storage.records) > 0 {
			t.Errorf("%s: got %v, and %d records are left", name, err, len(host.storage.records))
		}
	}
}

func TestLeaveAnswersAnOpenQuestion(t *testing.T) {
	someone := startRelay(t)
	slow, wait := thinker()
	hosting, invite := someone().host(poker("3", "5"), session.Seat{})
	stays, guest := someone().join(invite, session.Seat{}), someone()
	leaves := guest.join(invite, session.Seat{Player: slow})
	<-wait
	leaves.Leave()
	if _, err := leaves.wait(); !errors.Is(err, session.ErrLeft) || leaves.CanResume() {
		t.Errorf("got %v", err)
	}
	// Coming back to a finished seat is watching.
	report := finish(t, hosting, stays, guest.join(invite, session.Seat{Player: slow}))
	if len(report.Out) != 1 || report.Out[0].Cause != protocol.Left {
		t.Errorf("out are %v", report.Out)
	}
}

func TestAnEmptiedSeatIsNotTakenForANewOne(t *testing.T) {
	someone := startRelay(t)
	_, invite := someone().host(poker("2", "1"), session.Seat{})
	guest := someone()
	guest.storage.records["seats/"+invite.Table()] = []byte{}
	if _, err := session.Join(t.Context(), invite, guest.options); err == nil || !strings.Contains(err.Error(), "is empty") {
		t.Errorf("got %v", err)
	}
}
