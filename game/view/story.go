package view

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"example.com/mentalpoker/protocol"
)

// A Narrator words and draws one game for one participant. It may keep what it
// hears, but must not count on having heard the first hand: a resumed seat starts
// at a later one. Embed [Default] to write only some of the methods.
type Narrator interface {
	// Hear takes in an event, adds to the story, and says how long to show it.
	Hear(story *Story, event protocol.Event) Pause
	// Draw returns the table as it is now, in slices that it will not change later.
	Draw(story *Story) Table
	// Ask returns a question of the game as options.
	Ask(story *Story, question protocol.Question) Question
}

// storyLength bounds the lines in a view, for a game whose hand never ends.
const storyLength = 50

// A Story is what a [Narrator] writes in, and how it names seats and cards.
type Story struct {
	// Sees is what the participant knows of the cards.
	Sees protocol.View
	// Progress is for the narrator to keep up to date.
	Progress

	deck  []Card
	names []string

	// shuffles counts the shuffles of this hand's deck, and is 0 until its cards are dealt.
	// fresh counts those of the next deck to be dealt.
	shuffles, fresh int

	hand        int
	lines, news []Line
	result      string
	record      *Record

	// waiting says that no hand can begin until somebody posts.
	waiting bool
	// waitingWith is who was there when the table last said that it waits. A later post may
	// have ended the wait, so the present attendance could give a false reason for it.
	waitingWith protocol.Attendance
	// announced is the sentences that are yet to go into the chat.
	announced []string
	accounts  Accounts
	// ledger is made from the accounts when a view first needs it.
	ledger *Ledger
}

// Seat returns the participant's seat, or [protocol.Spectator].
func (s *Story) Seat() int { return s.Sees.Seat() }

// Hand returns the number that was last given to BeginHand.
func (s *Story) Hand() int { return s.hand }

// Names returns what everyone calls each seat. The caller must not change them.
func (s *Story) Names() []string {
	if s.names == nil {
		s.names = Names(s.Sees.Names())
	}
	return s.names
}

// Name returns what the story calls a seat, which for the participant's own is "You".
func (s *Story) Name(seat int) string {
	if seat == s.Seat() {
		return "You"
	}
	return s.Names()[seat]
}

// Does joins a seat to a phrase that begins with a verb in the third person, and
// makes them agree: "calls 20" becomes "Wren calls 20" or "You call 20".
func (s *Story) Does(seat int, phrase string) string {
	if seat == s.Seat() {
		phrase = secondPerson(phrase)
	}
	return s.Name(seat) + " " + phrase
}

// Face returns what is printed on the card with this index in the game's deck. A
// card that the deck does not name is called by its index.
func (s *Story) Face(face int) Card {
	switch {
	case face == protocol.Unknown:
		return Hidden
	case face < len(s.deck):
		return s.deck[face]
	}
	return Card(strconv.Itoa(face))
}

// Cards returns cards as the participant sees them, with the others [Hidden].
func (s *Story) Cards(pile []protocol.Card) []Card {
	cards := make([]Card, len(pile))
	for i, card := range pile {
		cards[i] = s.Face(s.Sees.Face(card))
	}
	return cards
}

// BeginHand clears the story of the last hand, and starts that of a new one.
func (s *Story) BeginHand(number int, heading string) {
	s.hand, s.lines, s.result, s.Notice = number, nil, "", ""
	s.shuffles, s.waiting = 0, false
	s.Add(Heading, heading)
}

// Tell adds a sentence on something that happened.
func (s *Story) Tell(format string, args ...any) { s.Add(Happening, fmt.Sprintf(format, args...)) }

// Add adds a line of any kind.
func (s *Story) Add(kind Kind, text string) { s.add(Line{Kind: kind, Text: Clean(text)}) }

func (s *Story) add(line Line) {
	// Appending never changes the lines that earlier views hold.
	s.lines = append(s.lines[max(0, len(s.lines)-storyLength+1):], line)
	s.news = append(s.news, line)
}

// Dealt says that the cards of this hand have been dealt. Any later shuffle of the
// whole deck counts towards the next hand.
func (s *Story) Dealt() {
	if s.shuffles == 0 {
		s.shuffles, s.fresh = s.fresh, 0
	}
}

// verified returns how many shuffles have been checked for this hand.
func (s *Story) verified() int { return cmp.Or(s.shuffles, s.fresh) }

// CountShuffle counts a shuffle of part of the deck as one of this hand's. Those
// of the whole deck are counted already.
func (s *Story) CountShuffle() { s.shuffles++ }

// EndHand sums up a hand in a sentence or two, and makes its [Record] of a value
// that has a String method and encodes as JSON.
func (s *Story) EndHand(result string, record fmt.Stringer) {
	s.Dealt() // in case the hand ended before that, so that its shuffles stay with it
	encoded, err := json.Marshal(record)
	if err != nil {
		encoded, _ = json.Marshal(map[string]string{"result": record.String()}) // strings always encode
	}
	s.result, s.record = Clean(result), &Record{Text: record.String(), JSON: encoded}
}

// SetAccounts brings the ledger up to date, as telling the accounts as an event does.
func (s *Story) SetAccounts(accounts Accounts) { s.accounts, s.ledger = accounts, nil }

// PauseFor returns the pause before a seat's turn. It lets a person see whose turn
// it is, and never delays the person's own.
func (s *Story) PauseFor(seat int) Pause {
	if seat == s.Seat() {
		return NoPause
	}
	return Beat
}

// fill copies the story into a view. The news and the record go into this view only.
func (s *Story) fill(v *View) {
	v.Seat, v.Hand, v.Shuffles, v.Progress = s.Seat(), s.hand, s.verified(), s.Progress
	v.Story, v.News = orEmpty(s.lines), orEmpty(s.news)
	v.Result, v.Record = s.result, s.record
	s.news, s.record = nil, nil
	if s.ledger == nil && s.accounts != nil {
		s.ledger = NewLedger(s.accounts, s.Names())
	}
	v.Ledger = s.ledger
}

// orEmpty makes JSON show a list with nothing in it as [] and not as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return slices.Clip(list)
}
