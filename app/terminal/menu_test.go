package terminal

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game/view"
)

// atOpenTable returns a user whose posts are listed, and a view of the table.
func atOpenTable(t *testing.T) (u *user, v view.View, posted *[]string) {
	u, posted = newUser(t), new([]string)
	u.queue.connect(func(post view.Post) error {
		if post.Name == "pause" {
			return errors.New("only the host can pause")
		}
		if post.Seat != nil {
			post.Text = fmt.Sprint(*post.Seat)
		}
		*posted = append(*posted, strings.TrimSpace(post.Name+" "+post.Text))
		return nil
	})
	v.Seats, v.Order = []view.Seat{{Name: "Ann"}, {Name: "Gone"}, {Name: "Cy"}}, []int{2, 0}
	v.Room = view.Room{Chairs: 3, Posts: []view.PostOption{
		{Name: "rebuy", Label: "rebuy 200", Key: "r", Urgent: true}, {Name: "chat", Label: "chat", Key: "t", MaxText: 8}, {Name: "pause", Key: "p"},
		{Name: "remove", Label: "remove a player", Key: "x", Targets: []view.Target{{Seat: 1, Name: "Bob"}, {Seat: 2, Name: "Cy"}}},
		{Name: view.LeaveAfterHand, Label: "leave after this hand", Key: "a"},
	}}
	return u, v, posted
}

func (u *user) arrives(v view.View) *item {
	next := &item{view: v, arrived: time.Now(), answer: make(chan view.Answer, 1)}
	u.queue.push(next)
	u.advance(time.Now())
	u.look()
	return next
}

func (u *user) presses(keys string) {
	for key := range strings.FieldsSeq(keys) {
		u.press(key)
		u.look()
	}
}

func TestPostsAreMadeFromTheFooterAndTheMenu(t *testing.T) {
	u, v, posted := atOpenTable(t)
	v.Ledger = view.NewLedger(view.Accounts{{Bought: 9, Stack: 2}, {}, {Stack: 7}}, []string{"Ann", "Gone", "Cy"})
	v.Earlier = []*view.PlayedHand{{Result: "Old."}, {Result: "New.", Table: view.Table{Seats: []view.Seat{{Piles: []view.Pile{{Cards: []view.Card{"As"}}}}}}}}
	u.arrives(v)
	u.neverSaw("Gone")
	u.presses("r x tab x right enter tab p tab l esc tab h left left esc q a")
	u.saw("[r] rebuy 200", "Remove a player: Bob", "Remove a player: Cy", "Only the host can pause.", "Ann pays 7 to Cy.", "Your cards: A♠", "Old.", "[a] leave after")
	if want := []string{"rebuy", "remove 2", view.LeaveAfterHand}; !slices.Equal(*posted, want) {
		t.Errorf("posted %q", *posted)
	}
}

func TestAFaultThatIsInTheChatIsShownOnce(t *testing.T) {
	u, v, _ := atOpenTable(t)
	const text = "Bob is removed from the table."
	v.Story, v.Room.Chat = []view.Line{{Kind: view.Fault, Text: text}}, []view.Message{{ID: 1, Seat: -1, Text: text}}
	u.arrives(v)
	if strings.Count(u.frames[0], text) != 1 {
		t.Error(u.frames[0])
	}
}

func TestChatNeverMakesAMoveNorClosesAQuestion(t *testing.T) {
	u, v, posted := atOpenTable(t)
	u.arrives(v)
	u.presses("/")
	asking := v
	asking.Question = &view.Question{ID: 1, Options: []view.Option{{Name: "fold"}, {Name: "call"}}}
	asking.Clock = &view.Clock{Ends: time.Now().Add(time.Hour).UnixMilli()}
	asked := u.arrives(asking)
	if u.ring() == nil || u.ring() != nil {
		t.Error("the bell must ring once")
	}
	for _, letter := range "fq C" {
		u.Update(tea.KeyPressMsg{Code: letter, Text: string(letter)})
	}
	u.Update(tea.PasteMsg{Content: "\x1b[2Jxx"})
	u.presses("enter")
	v.Refresh, v.Room.Chat = true, []view.Message{{ID: 1, Seat: 2, Name: "Cy", Text: "hurry"}}
	u.arrives(v)
	u.saw("It is your turn. Press Esc", "Cy: hurry")
	if len(asked.answer) > 0 || u.form == nil || !slices.Equal(*posted, []string{"chat fq C [2J"}) || u.countdown() == "" {
		t.Errorf("posted %q, at\n%s", *posted, u.render())
	}
}
