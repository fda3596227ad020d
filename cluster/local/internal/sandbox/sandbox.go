// Package sandbox runs programs in a private network and mount namespace.
//
// OLM's programs listen on fixed ports of every interface, and read a token from a fixed path. Inside a sandbox there
// is only a loopback interface and /var/run is empty, so several can run at once and none is open to the machine.
//
// A process cannot move itself into a user namespace once it has threads. So the sandbox is held by a supervisor, a
// second copy of this program, which starts the others and hands out sockets. It takes them down with it as soon as
// its parent is gone, however that came about.
package sandbox

// Private is a folder in memory that only the sandbox's programs see.
const Private = "/var/run"

// Program is a command to run in a sandbox.
type Program struct {
	Path string
	Args []string
	Env  []string // the whole environment
	Log  string   // the file that gets its output
	// Files are written before it starts: content by path.
	Files map[string]string
}

// Process is a program that was started.
type Process struct {
	pid    int
	stop   func()
	exited chan struct{}
}

// Stop ends the process and waits until it is gone.
func (p *Process) Stop() {
	p.stop()
	<-p.exited
}

// Exited reports whether the process is gone.
func (p *Process) Exited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}
