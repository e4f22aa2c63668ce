package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/mentalpoker/internal/console"
	"example.com/mentalpoker/protocol"
)

// generous bounds whatever should happen at once.
const generous = time.Minute

// onlyInCI skips a test that takes seconds, so that the usual run stays short.
func onlyInCI(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("is slow, and runs only with CI=true")
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what func() string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Since(start) > generous {
			t.Fatalf("never: %s", what())
		}
	}
}

// A transcript is output that can be read while it is written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *transcript) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(b)
}

func (o *transcript) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// A scenario is real processes in one folder.
type scenario struct {
	*testing.T
	dir string
}

func newScenario(t *testing.T) scenario {
	t.Parallel()
	return scenario{t, t.TempDir()}
}

func (s scenario) path(name string) string { return filepath.Join(s.dir, name) }

// only returns the one file that matches a pattern.
func (s scenario) only(pattern string) string {
	s.Helper()
	paths, err := filepath.Glob(s.path(pattern))
	if err != nil || len(paths) != 1 {
		s.Fatalf("%s matches %v, %v", pattern, paths, err)
	}
	return paths[0]
}

type process struct {
	scenario
	line   string
	cmd    *exec.Cmd
	output *transcript
	ended  chan struct{}
	// copying is done once all of the output has been read.
	copying sync.WaitGroup
}

func (s scenario) start(line string) *process {
	p := s.prepare(line)
	p.run()
	return p
}

// prepare returns a process that is yet to run. It is killed when the test ends.
func (s scenario) prepare(line string) *process {
	// Only the plain space parts words, so that a name can hold another.
	args := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' })
	p := &process{scenario: s, line: line, cmd: exec.CommandContext(s.Context(), "mentalpoker", args...), output: &transcript{}, ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = s.dir, p.output, p.output
	p.cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	return p
}

func (p *process) run() {
	noError(p.T, p.cmd.Start())
	go func() {
		defer close(p.ended)
		_ = p.cmd.Wait() // exits checks the status.
		p.copying.Wait()
	}()
	p.Cleanup(func() { <-p.ended })
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// startRelay runs a shared relay, and returns its address.
func (s scenario) startRelay(flags string) string {
	return s.start("relay --listen 127.0.0.1:0 --state relay " + flags).says(`--relay (\S+)`)
}

// as starts a command with a log, and any state folder, of that name.
func (s scenario) as(name, line string) *process {
	if !strings.HasPrefix(line, "watch") {
		line += " --name " + name + " --state " + name
	}
	return s.start(line + " --auto --log " + name + ".log")
}

func (s scenario) host(line string) *process {
	p := s.as("host", "host "+line+" --invite-file invite")
	p.says("To take a seat")
	return p
}

func (s scenario) join(name string) *process { return s.as(name, "join --invite-file invite") }

func (p *process) String() string { return p.line + "\n" + p.output.String() }

// says waits for output that matches, and returns the last group of the match.
func (p *process) says(pattern string) string {
	p.Helper()
	var found []string
	compiled := regexp.MustCompile(pattern)
	eventually(p.T, p.String, func() bool {
		ended := isClosed(p.ended)
		if found = compiled.FindStringSubmatch(p.output.String()); found == nil && ended {
			p.Fatalf("it never said %q: %v", pattern, p)
		}
		return found != nil
	})
	return found[len(found)-1]
}

func (p *process) exits(status int) *process {
	p.Helper()
	eventually(p.T, p.String, func() bool { return isClosed(p.ended) })
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.Fatalf("exit status %d: %v", got, p)
	}
	return p
}

// kill gives the process no chance to tidy up.
func (p *process) kill() {
	if err := p.cmd.Process.Kill(); !errors.Is(err, os.ErrProcessDone) {
		noError(p.T, err)
	}
	<-p.ended
}

func (p *process) again() *process { return p.start(p.line) }

// logReaches waits until a log has that many bytes.
func (s scenario) logReaches(name string, size int64) {
	s.Helper()
	eventually(s.T, func() string { return name + "'s log grows" }, func() bool {
		info, err := os.Stat(s.path(name + ".log"))
		return err == nil && info.Size() >= size
	})
}

type auditJSON struct {
	Verdict protocol.Verdict
	Head    string
	Out     []console.Out
}

// agree audits the named logs, and fails unless all end on one head with that verdict.
func (s scenario) agree(verdict protocol.Verdict, names ...string) (report auditJSON) {
	s.Helper()
	head := ""
	for _, name := range names {
		noError(s.T, json.Unmarshal([]byte(s.start("audit --json "+name+".log").says(`\{.*\}\n`)), &report))
		if head == "" {
			head = report.Head
		}
		if report.Verdict != verdict || report.Head != head {
			s.Fatalf("%s has %+v, and %s the head %s", name, report, names[0], head)
		}
	}
	return report
}
