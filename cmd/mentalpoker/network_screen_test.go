package main

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"example.com/mentalpoker/game"
	"example.com/mentalpoker/protocol"
	"example.com/mentalpoker/protocol/relay"
)

// sit runs a guest's screen in this process, on the given keys.
func (s scenario) sit(keys string) (protocol.Report, error) {
	invite, err := readInviteFile(s.path("invite"))
	noError(s.T, err)
	state, err := openState(s.path("guest"))
	noError(s.T, err)
	defer func() { noError(s.T, state.Close()) }()
	v := visit{invite: invite, store: state, options: relay.Options{Dir: s.dir}, terminal: []tea.ProgramOption{tea.WithInput(strings.NewReader(keys)), tea.WithOutput(io.Discard)}}
	ctx, cancel := context.WithTimeout(s.Context(), generous)
	defer cancel()
	return v.run(ctx)
}

func TestOnlyQGivesUpTheSeat(t *testing.T) {
	s := newScenario(t)
	host := s.host(longMatch)
	if _, err := s.sit("\x03"); !errors.Is(err, context.Canceled) {
		t.Fatalf("after Ctrl-C: %v", err)
	}
	_, err := s.sit("qy")
	noError(t, err)
	host.exits(0)
	if out := s.agree(protocol.VerdictComplete, "host").Out; len(out) != 1 || out[0].Seat != 3 || out[0].Cause != protocol.Left {
		t.Errorf("out are %v", out)
	}
}

// hostByLibrary opens a table on terms that the command does not offer.
func (s scenario) hostByLibrary(m match) {
	server, err := relay.Start(relay.ServerOptions{Dir: s.path("relay")})
	noError(s.T, err)
	s.Cleanup(func() { noError(s.T, server.Close()) })
	invite, err := relay.NewInvite(server.Addr().String())
	noError(s.T, err)
	log, err := relay.Create(s.Context(), invite, m.config, relay.Options{})
	noError(s.T, err)
	s.Cleanup(log.Close)
	noError(s.T, writeInviteFile(s.path("invite"), invite))
	lobby, err := protocol.Host(log, m.config)
	noError(s.T, err)
	// The guest's result shows whether this seat played.
	go func() { _, _ = protocol.Play(s.Context(), lobby, protocol.Seat{Player: m.bot}, m.play) }()
}

func TestShowdownModeNeedsConsent(t *testing.T) {
	s := newScenario(t)
	m, err := matchFlags{Game: "holdem", Group: "ristretto255", Players: new(2), Hands: new(1)}.match()
	noError(t, err)
	m.config.Mode = protocol.Showdown
	s.hostByLibrary(m)
	s.join("wary").exits(2).says("(?s)in showdown mode.*--allow-showdown")
	s.as("willing", "join invite --allow-showdown").exits(0).says("(?s)Seat 1: willing.*revealing its keys")
}

func TestUnknownGameIsRefused(t *testing.T) {
	s := newScenario(t)
	m, err := newMatch(protocol.Config{Seats: 2}, game.Deal{Cards: 1, Hands: 1}, nil, nil)
	noError(t, err)
	s.hostByLibrary(m)
	s.join("guest").exits(2).says("cannot follow this table")
}

func TestInviteAddresses(t *testing.T) {
	var own []net.IP
	for _, ip := range []string{"127.0.0.1", "::1", "fe80::1", "2001:db8::1", "192.0.2.7"} {
		own = append(own, net.ParseIP(ip))
	}
	for _, c := range []struct {
		own          []net.IP
		listen, want string
	}{
		{own, "0.0.0.0", "192.0.2.7:9,[2001:db8::1]:9"}, {own, "::", "192.0.2.7:9,[2001:db8::1]:9"},
		{own, "192.0.2.7", "192.0.2.7:9"}, {own, "127.0.0.1", "127.0.0.1:9"}, {own[:3], "0.0.0.0", "127.0.0.1:9"},
	} {
		if got := addressesAmong(c.own, &net.TCPAddr{IP: net.ParseIP(c.listen), Port: 9}); got != c.want {
			t.Errorf("on %s: got %s, want %s", c.listen, got, c.want)
		}
	}
}

func TestInviteIsReadAsPeopleSaveAndPasteIt(t *testing.T) {
	invite, err := relay.NewInvite("relay.example:1")
	noError(t, err)
	text := invite.Reveal()
	utf16 := "\xff\xfe" + strings.Join(strings.Split(text+"\r\n", ""), "\x00") + "\x00"
	if got, err := readInvite(strings.NewReader(utf16)); err != nil || got.Reveal() != text {
		t.Errorf("in UTF-16: %v", err)
	}
	if got, err := readTypedInvite(strings.NewReader("\n" + text[:20] + "\n" + text[20:] + "\nnot read\n")); err != nil || got.Reveal() != text {
		t.Errorf("on two lines: %v", err)
	}
	if got, err := (inviteFlags{Invite: []string{text[:20], text[20:]}}).read(t.Context()); err != nil || got.Reveal() != text {
		t.Errorf("in two words: %v", err)
	}
}
