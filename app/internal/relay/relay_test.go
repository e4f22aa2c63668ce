package relay

import (
	"fmt"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"example.com/mentalpoker/app/cli"
	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol/relay/server"
)

func parse(line string) (server.Options, error) {
	var flags command
	if _, err := kong.Must(&flags, Defaults(), kong.Vars{"program": "test"}).Parse(strings.Fields(line)); err != nil {
		return server.Options{}, err
	}
	return flags.options(cli.Program{Name: "test"})
}

func TestFlagsBecomeOptions(t *testing.T) {
	t.Setenv(console.TokenVariable, " sesame\n")
	t.Setenv("MENTALPOKER_NATS", "")
	options, err := parse("--state here")
	if err != nil || options.Limits != server.DefaultLimits() || options.Token != "sesame" || options.Dir == "" {
		t.Errorf("by default: %+v, %v", options, err)
	}
	options, err = parse("--nats a,b --creds file --replicas 5 --proxy 10.0.0.0/8,2001:db8::1 --max-address-kib 512 --max-address-places 9 --max-wait-mib 2")
	limits := options.Limits
	got := fmt.Sprint(options.NATS, options.Proxies, limits.AddressRate, limits.AddressPlaces, limits.WaitBytes)
	if err != nil || got != "{a,b file <nil> 5} [10.0.0.0/8 2001:db8::1/128] 524288 9 2097152" || options.Dir != "" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWrongFlagIsNamed(t *testing.T) {
	t.Setenv("MENTALPOKER_NATS", "")
	for line, says := range map[string]string{
		"--creds file":                         "need --nats",
		"--nats a --replicas 6":                "--replicas must be",
		"--nats a --nats-ca relay_test.go":     "--nats-ca: \"relay_test.go\" holds no certificate",
		"--nats a --nats-cert x --nats-key y":  "--nats-cert and --nats-key",
		"--state here --proxy nginx":           "--proxy: \"nginx\"",
		"--state here --max-address-tables 0":  "--max-address-tables must be",
		"--state here --token-file not-a-file": "--token-file",
	} {
		if _, err := parse(line); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
