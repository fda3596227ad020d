//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"net"
	"runtime"
)

var errNotLinux = errors.New("it needs Linux's namespaces, and this is " + runtime.GOOS + "; use --backend kind")

// Sandbox exists on Linux only.
type Sandbox struct{ Dir string }

// New always fails on this system.
func New() (*Sandbox, error) { return nil, errNotLinux }

// Start always fails on this system.
func (*Sandbox) Start(Program) (*Process, error) { return nil, errNotLinux }

// Dial always fails on this system.
func (*Sandbox) Dial(context.Context, string, string) (net.Conn, error) { return nil, errNotLinux }

// Listen always fails on this system.
func (*Sandbox) Listen(string) (net.Listener, error) { return nil, errNotLinux }

// Close has nothing to end on this system.
func (*Sandbox) Close() error { return nil }

// Runnable is false on this system, where nothing can be started.
func (*Process) Runnable() bool { return false }
