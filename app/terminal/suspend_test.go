//go:build unix

package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// The test runs itself again: as the leader of a session, which is how "ssh -t" starts
// a program, and in a process group of its own, which is how a shell does.
func TestCtrlZSuspendsOnlyUnderAShell(t *testing.T) {
	const child = "TERMINAL_TEST_PRESS_CTRL_Z"
	if os.Getenv(child) != "" {
		fmt.Println("suspends:", newUser(t).press("ctrl+z") != nil)
		return
	}
	for want, attributes := range map[bool]*syscall.SysProcAttr{false: {Setsid: true}, true: {Setpgid: true}} {
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env, command.SysProcAttr = append(os.Environ(), child+"=1"), attributes
		output, err := command.CombinedOutput()
		if err != nil || !strings.Contains(string(output), fmt.Sprintln("suspends:", want)) {
			t.Errorf("with %+v: %v\n%s", attributes, err, output)
		}
	}
}
