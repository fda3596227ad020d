package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Sandbox is one pair of namespaces, and the programs in it.
type Sandbox struct {
	// Dir is a temporary folder that both sides see. It is removed with the sandbox.
	Dir string

	supervisor *exec.Cmd
	lifeline   io.Closer
}

// New makes a sandbox. Without root's rights it needs user namespaces.
func New() (*Sandbox, error) {
	s, err := launch(false)
	if errors.Is(err, syscall.EPERM) {
		s, err = launch(true)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make a private network namespace, which needs root or unprivileged user namespaces: %w", err)
	}
	return s, nil
}

func launch(userNamespace bool) (_ *Sandbox, err error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(parent, "olmspec-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir)
		}
	}()

	// A session of its own keeps Ctrl-C from reaching the programs before the run has wound down.
	attributes := &syscall.SysProcAttr{Setsid: true, Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWNS}
	if userNamespace {
		attributes.Cloneflags |= syscall.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	cmd := &exec.Cmd{Path: "/proc/self/exe", Args: []string{supervisorName, dir}, SysProcAttr: attributes}
	lifeline, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// The supervisor closes its output once it is ready, or has given up.
	said, _ := io.ReadAll(output)
	if !bytes.HasSuffix(said, []byte(readyWord)) {
		return nil, errors.Join(errors.New(strings.TrimSpace(string(said))), lifeline.Close(), cmd.Wait())
	}
	return &Sandbox{Dir: dir, supervisor: cmd, lifeline: lifeline}, nil
}

// Close ends every program in the sandbox, and removes its folder.
func (s *Sandbox) Close() error {
	return errors.Join(s.lifeline.Close(), s.supervisor.Wait(), os.RemoveAll(s.Dir))
}

// Start runs a program in the sandbox.
func (s *Sandbox) Start(program Program) (*Process, error) {
	conn, err := s.ask(request{Run: &program})
	if err != nil {
		return nil, err
	}
	r, _, err := receive(conn)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	p := &Process{pid: r.PID, stop: func() { _ = conn.CloseWrite() }, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		defer conn.Close()
		_, _ = io.Copy(io.Discard, conn)
	}()
	return p, nil
}

// Dial connects to a TCP address inside the sandbox. It has the form of net.Dialer's DialContext.
func (s *Sandbox) Dial(_ context.Context, _, address string) (net.Conn, error) {
	socket, err := s.socket(request{Dial: address})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileConn(socket)
}

// Listen listens on a TCP address inside the sandbox.
func (s *Sandbox) Listen(address string) (net.Listener, error) {
	socket, err := s.socket(request{Listen: address})
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	return net.FileListener(socket)
}

func (s *Sandbox) socket(r request) (*os.File, error) {
	conn, err := s.ask(r)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	_, socket, err := receive(conn)
	return socket, err
}

func (s *Sandbox) ask(r request) (*net.UnixConn, error) {
	conn, err := net.DialUnix("unix", nil, socketAddress(s.Dir))
	if err != nil {
		return nil, fmt.Errorf("the sandbox is gone: %w", err)
	}
	if err := json.NewEncoder(conn).Encode(r); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// Runnable reports whether the process is at work, or has work and waits for a CPU or the disk.
func (p *Process) Runnable() bool {
	tasks := fmt.Sprintf("/proc/%d/task", p.pid)
	threads, _ := os.ReadDir(tasks) // a process that is gone has none
	for _, thread := range threads {
		stat, _ := os.ReadFile(filepath.Join(tasks, thread.Name(), "stat"))
		// The state follows the program's name, which is in brackets.
		state := stat[bytes.LastIndexByte(stat, ')')+1:]
		if bytes.HasPrefix(state, []byte(" R")) || bytes.HasPrefix(state, []byte(" D")) {
			return true
		}
	}
	return false
}
