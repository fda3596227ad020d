package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/olmspec/olmspec/internal/testenv"
)

func open(t *testing.T) *Sandbox {
	t.Helper()
	s, err := New()
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func shell(t *testing.T, s *Sandbox, script string, files map[string]string) *Process {
	t.Helper()
	p, err := s.Start(Program{Path: "/bin/sh", Args: []string{"-c", script}, Log: filepath.Join(s.Dir, "log"), Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(t.Context(), 10*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		t.Fatal("never true: " + what)
	}
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func TestPortsArePrivate(t *testing.T) {
	outside, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer outside.Close()
	s, address := open(t), outside.Addr().String()
	if _, err := s.Dial(t.Context(), "tcp", address); err == nil {
		t.Error("the sandbox reached a port outside")
	}
	inside, err := s.Listen(address)
	if err != nil {
		t.Fatal(err)
	}
	defer inside.Close()
	conn, err := s.Dial(t.Context(), "tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	conn.Close()
}

func TestThePrivateFolderIsPrivate(t *testing.T) {
	s := open(t)
	path := Private + "/" + filepath.Base(s.Dir) + "/note"
	<-shell(t, s, "cat "+path, map[string]string{path: "seen inside"}).exited
	if log, _ := os.ReadFile(filepath.Join(s.Dir, "log")); string(log) != "seen inside" || !gone(path) {
		t.Errorf("the program read %q, and the file is hidden outside: %t", log, gone(path))
	}
}

func TestRunnableTellsWorkFromSleep(t *testing.T) {
	s := open(t)
	sleeping, spinning := shell(t, s, "exec sleep 600", nil), shell(t, s, "while :; do :; done", nil)
	eventually(t, "the sleeper is idle", func() bool { return !sleeping.Runnable() })
	eventually(t, "the spinner is at work", spinning.Runnable)
	spinning.Stop()
	if !spinning.Exited() || sleeping.Exited() {
		t.Errorf("exited: the stopped one %t, the other %t", spinning.Exited(), sleeping.Exited())
	}
}

func TestAMissingProgramIsAnError(t *testing.T) {
	s := open(t)
	if _, err := s.Start(Program{Path: filepath.Join(s.Dir, "absent"), Log: os.DevNull}); err == nil {
		t.Error("it started")
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	const asParent = "OLMSPEC_TEST_PARENT"
	s := open(t)
	if os.Getenv(asParent) != "" {
		fmt.Println(shell(t, s, "exec sleep 600", nil).pid, s.Dir)
		time.Sleep(time.Minute)
		return
	}
	parent := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	output, err := parent.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	var pid int
	var dir string
	if _, err := fmt.Fscanln(bufio.NewReader(output), &pid, &dir); err != nil {
		t.Fatal(err)
	}
	process := fmt.Sprint("/proc/", pid)
	if gone(process) || gone(dir) {
		t.Fatal("the program or its folder was never there")
	}
	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	eventually(t, "the program and its folder are gone", func() bool { return gone(process) && gone(dir) })
}
