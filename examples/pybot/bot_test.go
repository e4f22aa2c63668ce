// Package pybot tests bot.py against the real command.
package pybot

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	// Go's test cache cannot see the command that the test builds, but it does see these.
	_ "example.com/mentalpoker/app"
	_ "example.com/mentalpoker/game/builtin"
)

func TestTheBotPlaysAMatch(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("python3 is not installed")
	}
	script, err := os.ReadFile("bot.py")
	if err != nil {
		t.Fatal(err)
	}
	run := func(name string, args ...string) string {
		t.Helper()
		output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, output)
		}
		return string(output)
	}
	command, log := filepath.Join(t.TempDir(), "mentalpoker.exe"), filepath.Join(t.TempDir(), "table.log")
	run("go", "build", "-o", command, "example.com/mentalpoker/cmd/mentalpoker")

	output := run(python, "-c", string(script), command, "play", "holdem", "--players", "3", "--hands", "15", "--log", log, "--stdio")
	if !regexp.MustCompile(`(?s)Hand 1: [^\n]* wins? \d+.*\{"type":"end","verdict":"complete"`).MatchString(output) || strings.Contains(output, `"error"`) {
		t.Errorf("the bot printed:\n%s", output)
	}
	// A seat that left, as one does whose program stops answering, would be listed as out.
	if audit := run(command, "audit", "--json", log); !strings.Contains(audit, `"out":[]`) {
		t.Errorf("the audit is %s", audit)
	}
}
