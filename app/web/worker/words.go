package worker

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/mentalpoker/app/session"
	"example.com/mentalpoker/game"
	"example.com/mentalpoker/game/view"
	"example.com/mentalpoker/internal/qrcode"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/logfile"
	"example.com/mentalpoker/protocol/relay"
)

func optionOf(o game.Option) Option {
	option := Option{Name: o.Name, Help: strings.ReplaceAll(o.Help, "--", ""), Kind: "number", Min: o.Min, Max: o.Max, Choices: o.Choices}
	switch {
	case o.Switch:
		option.Kind = "switch"
	case o.Choices != nil:
		option.Kind, option.Default = "choice", o.Choices[o.Default]
	case o.Parts != nil:
		option.Kind, option.Default = "parts", strings.Join(o.Parts, "/")
	case o.Default >= o.Min && o.Default <= o.Max:
		option.Default = fmt.Sprint(o.Default)
	}
	return option
}

func termsOf(table *session.Table, role string) *Terms {
	match := table.Match
	terms := &Terms{
		Title: titleOf(match.Definition()), Rules: match.Rules, Seats: match.Config.Seats,
		Seconds: view.TimeToMove(match.Config).Seconds(), Trust: table.Trust(), Role: role,
	}
	for _, risk := range session.RisksOf(match.Config) {
		terms.Risks = append(terms.Risks, sentence("this table "+risk.Explain()))
	}
	return terms
}

// inviteOf makes links to the relay's own page. If this page has reached the relay by
// an address of its own, as through a tunnel, so will the links.
func inviteOf(invite relay.Invite, address string) *Invite {
	link := func(i relay.Invite) string {
		if strings.HasPrefix(address, "http") {
			return strings.TrimSuffix(address, "/") + "/#" + i.Reveal()
		}
		return i.Links()[0]
	}
	shared := &Invite{Table: invite.Table(), Own: invite.Reveal(), Watch: link(invite.Watching())}
	if invite.CanPlay() {
		shared.Play = link(invite)
	}
	shared.Code = qrcode.Rows(cmp.Or(shared.Play, shared.Watch))
	return shared
}

func newEnd(last view.View, report protocol.Report, steps int) *End {
	end := &End{Verdict: report.Verdict, Meaning: view.Explain(report.Verdict), Summary: cmp.Or(last.Verdict, last.Standing), Ledger: last.Ledger, Steps: steps}
	if report.Head != [32]byte{} {
		end.Head = hex.EncodeToString(report.Head[:])
	}
	names := view.Names(report.Names)
	for _, fault := range report.Out {
		if fault.Cause != protocol.Left {
			end.Findings = append(end.Findings, fmt.Sprintf("%s (%s).", strings.TrimSuffix(sentence(view.Clean(fault.Error())), "."), names[fault.Seat]))
		}
	}
	for _, seat := range report.Unsigned {
		end.Findings = append(end.Findings, names[seat]+" has not signed the end of the table.")
	}
	return end
}

// problems has the words for each known failure. The first that matches applies.
var problems = []struct {
	err                   error
	title, advice, remedy string
}{
	{errTaken, "This table is open in another tab", "Your seat has moved there, with your cards. Only one tab can play it.", "take-back"},
	{relay.ErrReplaced, "This table is open somewhere else", "Only one tab can play a seat.", "take-back"},
	{errCleared, "This browser's storage was cleared", "Your seat's keys were in it, and nobody else has a copy, so that seat is lost.", "retry"},
	{errRefused, "This browser will not store your seat",
		"Without storage, a reload would lose your cards. Allow this site to store data, free some space, or leave private browsing.", "retry"},
	{errNewer, "This page is too old for your seat", "Reload it, or ask whoever serves it to upgrade.", "retry"},
	{relay.ErrInvite, "This link is incomplete", "Copy the whole link again, or ask the host for it.", ""},
	{relay.ErrVersion, "This table needs another version", "The page, the host and the relay must all have the same one.", "retry"},
	{game.ErrUnknown, "This page does not have that game", "Open the table from the page of the program that offers it.", ""},
	{relay.ErrUnreachable, "The table cannot be reached", "Check your connection, and that the host is still running. A table at home needs the same Wi-Fi.", "retry"},
	{relay.ErrNoTable, "This table has closed", "It has ended or expired, or is on another server. Open its link directly, or ask the host for a new one.", ""},
	{relay.ErrDenied, "The relay refused", "To open a table here you need the relay's token. To join one, you need the link that its host gave out.", ""},
	{relay.ErrLimit, "The relay has no room", "It may serve only its host's table. Try later, or use another relay.", "retry"},
	{relay.ErrDamaged, "The relay has lost part of this table", "Your seat is kept, in case whoever runs the relay can restore it.", "retry"},
	{relay.ErrLayout, "This table is not safe to join", "An honest player could be timed out there. The host needs the same version as this page.", ""},
	{protocol.ErrFull, "This table is full", "If you already have a seat, open the link in the browser in which you took it.", "watch"},
	{protocol.ErrRewound, "The relay has changed this table's history", "Playing on could show your cards, so this page has stopped.", ""},
	{protocol.ErrStalled, "Nobody is playing any more", "The players may have gone.", "retry"},
	{logfile.ErrFormat, "That file is not a table's log", "Choose one that was downloaded from a table, or written with --log.", ""},
}

func explain(err error) *Problem {
	p := &Problem{Title: "That did not work", Advice: sentence(view.Clean(err.Error())), Remedy: "retry"}
	for _, known := range problems {
		if errors.Is(err, known.err) {
			return &Problem{Title: known.title, Advice: known.advice, Detail: p.Advice, Remedy: known.remedy}
		}
	}
	return p
}

// sentence makes one of an error's text. A page has no flags, so options lose their dashes.
func sentence(text string) string {
	text = strings.ReplaceAll(text, "--", "")
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
