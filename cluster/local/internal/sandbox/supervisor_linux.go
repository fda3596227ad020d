package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	supervisorName = "olmspec-sandbox"
	readyWord      = "ready\n"
)

// The check is here and not in main, so that a user's test binary can be the supervisor too.
func init() {
	if len(os.Args) != 2 || os.Args[0] != supervisorName {
		return
	}
	if err := supervise(os.Args[1]); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	os.Exit(0)
}

// supervise serves requests until its standard input ends, which it does when the parent closes it or dies.
func supervise(dir string) error {
	if err := furnish(); err != nil {
		return err
	}
	listener, err := net.ListenUnix("unix", socketAddress(dir))
	if err != nil {
		return fmt.Errorf("set TMPDIR to a short path outside %s: %w", Private, err)
	}
	fmt.Print(readyWord)
	if err := detachOutput(); err != nil {
		return err
	}

	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = listener.Close()
	}()
	var requests sync.WaitGroup
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			break
		}
		requests.Go(func() {
			defer conn.Close()
			if err := serve(ctx, conn); err != nil {
				send(conn, reply{Error: err.Error()}, nil)
			}
		})
	}
	cancel()
	requests.Wait()
	return os.RemoveAll(dir)
}

// furnish brings up the loopback interface, and covers the machine's /var/run for this namespace alone.
func furnish() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("making mounts private: %w", err)
	}
	if err := unix.Mount("tmpfs", Private, "tmpfs", 0, "mode=0700"); err != nil {
		return fmt.Errorf("mounting %s: %w", Private, err)
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return os.NewSyscallError("bringing up loopback", unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
}

func detachOutput() error {
	null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	return errors.Join(unix.Dup3(int(null.Fd()), unix.Stdout, 0), unix.Dup3(int(null.Fd()), unix.Stderr, 0))
}

func serve(ctx context.Context, conn *net.UnixConn) error {
	var r request
	if err := json.NewDecoder(conn).Decode(&r); err != nil {
		return err
	}
	var socket interface {
		File() (*os.File, error)
		Close() error
	}
	switch {
	case r.Run != nil:
		return run(ctx, conn, *r.Run)
	case r.Dial != "":
		dialled, err := net.Dial("tcp", r.Dial)
		if err != nil {
			return err
		}
		socket = dialled.(*net.TCPConn)
	default:
		listener, err := net.Listen("tcp", r.Listen)
		if err != nil {
			return err
		}
		socket = listener.(*net.TCPListener)
	}
	defer socket.Close()
	file, err := socket.File()
	if err == nil {
		send(conn, reply{}, file)
	}
	return err
}

func run(ctx context.Context, conn *net.UnixConn, program Program) error {
	for path, content := range program.Files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	log, err := os.OpenFile(program.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := exec.CommandContext(ctx, program.Path, program.Args...)
	cmd.Env, cmd.Dir = append([]string{}, program.Env...), Private
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Start(); err != nil {
		return err
	}
	send(conn, reply{PID: cmd.Process.Pid}, nil)
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		fmt.Fprintln(log, err)
	}
	return nil
}
