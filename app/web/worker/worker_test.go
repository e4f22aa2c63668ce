//go:build !js

package worker

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/protocol"
)

func headsUp(bots int) Plan {
	return Plan{Game: "holdem", Options: map[string]string{"players": "2", "hands": "2"}, Bots: bots, Seconds: 300}
}

func TestAGuestMovesToASecondTabAndTheFirstCanSendNothingMore(t *testing.T) {
	relay, phone := startRelay(t), newDatabase()
	host := openTab(t, newDatabase())
	host.send(Command{Do: "host", Plan: headsUp(0), Name: "Ada", Relay: relay})
	link := host.await(isInvite).Invite.Play
	if !strings.HasPrefix(link, relay+"#mp2-play-") {
		t.Fatalf("the link is %q", link)
	}
	hostsEnd := make(chan *End)
	go func() { hostsEnd <- host.playToEnd() }()

	first := openTab(t, phone)
	first.send(Command{Do: "open", Invite: link})
	if terms := first.await(isTerms).Terms; terms.Role != "visitor" || terms.Seconds != 250 {
		t.Errorf("a newcomer got %+v", terms)
	}
	first.send(Command{Do: "sit", Name: "a\x1b[2J"})
	first.await(isRefusal)
	first.send(Command{Do: "sit", Name: "Bo"})
	asked := first.await(isQuestion).Frame.View

	second := openTab(t, phone)
	second.send(Command{Do: "open", Invite: link})
	again := second.await(isQuestion).Frame.View
	if !reflect.DeepEqual(again.Seats[1].Piles, asked.Seats[1].Piles) {
		t.Errorf("the cards were %v, and are now %v", asked.Seats[1].Piles, again.Seats[1].Piles)
	}
	first.send(Command{Do: "answer", ID: asked.Question.ID, Answer: view.Answer{Choose: "fold"}})
	if problem := first.await(isProblem).Problem; problem.Remedy != "take-back" {
		t.Errorf("the first tab got %+v", problem)
	}
	second.answer(again)
	end := second.playToEnd()
	if end.Verdict != protocol.VerdictComplete || end.Head != (<-hostsEnd).Head || end.Ledger == nil {
		t.Errorf("the table ended with %+v", end)
	}

	// The end and the log outlast the table.
	third := openTab(t, phone)
	third.send(Command{Do: "open", Invite: link})
	third.await(isEnd)
	story, audited := auditBytes(t, third.log())
	if audited.End == nil || audited.End.Head != end.Head || strings.Contains(story, "Bo folds") {
		t.Errorf("the log gives %+v:\n%s", audited, story)
	}
	third.send(Command{Do: "forget", Invite: link})
	if left, _ := phone.list(""); len(left) > 0 {
		t.Errorf("%d records are left of a forgotten table", len(left))
	}
}

func TestAHostReturnsByItsLink(t *testing.T) {
	relay, laptop := startRelay(t), newDatabase()
	first := openTab(t, laptop)
	first.send(Command{Do: "host", Plan: headsUp(1), Name: "Ada", Relay: relay})
	link := first.await(isInvite).Invite.Play
	first.await(isQuestion)
	first.close()

	second := openTab(t, laptop)
	second.send(Command{Do: "home"})
	if tables := second.await(func(m Message) bool { return m.Home != nil }).Home.Tables; len(tables) != 1 || tables[0].Over {
		t.Errorf("the first page lists %+v", tables)
	}
	second.send(Command{Do: "open", Invite: link})
	end := second.playToEnd()
	if _, audited := auditBytes(t, second.log()); end.Verdict != protocol.VerdictComplete || audited.End.Head != end.Head {
		t.Errorf("the table ended with %+v, and its log with %+v", end, audited.End)
	}
}

func TestPracticeTakesOnlyAnAnswerToTheOpenQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := openTab(t, newDatabase())
		b.send(Command{Do: "practice", Plan: headsUp(0)})
		asked := b.await(isQuestion).Frame.View
		b.send(Command{Do: "answer", ID: asked.Question.ID + 1, Answer: view.Answer{Choose: "fold"}})
		b.await(isRefusal)
		b.send(Command{Do: "answer", ID: asked.Question.ID, Answer: view.Answer{Choose: "bluff"}})
		if again := b.await(isQuestion).Frame.View.Question; again.ID != asked.Question.ID || again.Problem == "" {
			t.Errorf("after a wrong answer it asked %+v", again)
		}
		b.send(Command{Do: "post", Post: view.Post{Name: view.Leave}})
		b.await(func(m Message) bool { return m.Withdrawn == asked.Question.ID })
		end := b.await(isEnd).End
		if _, audited := auditBytes(t, b.log()); audited.End.Verdict != protocol.VerdictComplete || audited.End.Head != end.Head {
			t.Errorf("the log gives %+v", audited.End)
		}
	})
}

func TestBadCommandsAreRefusedInWords(t *testing.T) {
	b := openTab(t, newDatabase())
	for want, c := range map[string]Command{
		"no command":                   {Do: "dance"},
		"no game":                      {Do: "practice", Plan: Plan{Game: "deal"}},
		"^Players at holdem must be":   {Do: "host", Plan: Plan{Game: "holdem", Options: map[string]string{"players": "11"}}},
		"^Bots must be from 0 to 1\\.": {Do: "host", Plan: headsUp(2)},
		"has not begun":                {Do: "post"},
		"no log yet":                   {Do: "log"},
	} {
		b.send(c)
		if got := b.await(isRefusal).Refusal; !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	b.send(Command{Do: "open", Invite: "#mp2-play-abc"})
	if problem := b.await(isProblem).Problem; problem.Title != "This link is incomplete" {
		t.Errorf("got %+v", problem)
	}
}

func TestAudit(t *testing.T) {
	log, err := os.ReadFile("../../../game/holdem/testdata/v1.log")
	if err != nil {
		t.Fatal(err)
	}
	story, last := auditBytes(t, log)
	want := regexp.MustCompile(`(?s)Game: holdem.*Hand 1: .* has the button.* posts \d+.* wins \d+.*Stacks: \d+ \d+`)
	if last.End == nil || last.End.Steps == 0 || !want.MatchString(story) {
		t.Errorf("%+v:\n%s", last, story)
	}
	for _, size := range []int{30, len(log) / 8} {
		if _, last := auditBytes(t, log[:size]); last.End == nil || last.End.Verdict != protocol.VerdictTruncated || last.End.Findings == nil {
			t.Errorf("its first %d bytes: %+v", size, last)
		}
	}
	if _, last := auditBytes(t, nil); last.Problem == nil || !strings.Contains(last.Problem.Title, "not a table's log") {
		t.Errorf("an empty file: %+v", last)
	}
}
