package sandbox

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// A connection to the supervisor carries one request and its reply. After a Run it stays open for the life of the
// process: the supervisor closes it when the process ends, and ends the process when the other side stops writing.
type request struct {
	Run    *Program
	Dial   string
	Listen string
}

// A reply to Dial or Listen comes with the socket.
type reply struct {
	Error string
	PID   int
}

func socketAddress(dir string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: filepath.Join(dir, "sandbox.sock")}
}

func send(conn *net.UnixConn, r reply, socket *os.File) {
	var rights []byte
	if socket != nil {
		defer socket.Close()
		rights = unix.UnixRights(int(socket.Fd()))
	}
	text, _ := json.Marshal(r)
	_, _, _ = conn.WriteMsgUnix(text, rights, nil) // a caller that has left needs no reply
}

func receive(conn *net.UnixConn) (r reply, socket *os.File, err error) {
	text, control := make([]byte, 16<<10), make([]byte, unix.CmsgSpace(4))
	n, controlled, _, _, err := conn.ReadMsgUnix(text, control)
	if err != nil {
		return r, nil, err
	}
	if err := json.Unmarshal(text[:n], &r); err != nil {
		return r, nil, err
	}
	if r.Error != "" {
		return r, nil, errors.New(r.Error)
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlled])
	if err != nil || len(messages) == 0 {
		return r, nil, err
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return r, nil, err
	}
	return r, os.NewFile(uintptr(descriptors[0]), "socket"), nil
}
