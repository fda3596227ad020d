// Package controlplane runs etcd, Kubernetes' API server and controller manager, and unmodified OLM, as processes
// in a sandbox. There is no kubelet, so no pod ever runs.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/e2e-framework/klient/wait"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/tools"
	"github.com/olmspec/olmspec/cluster/live"
	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
)

// startLimit is how long one program may take to start. It needs a second or two on an idle machine.
const startLimit = 3 * time.Minute

// Plane is a running control plane with one generation of OLM.
type Plane struct {
	// REST reaches the API server as an administrator.
	REST *rest.Config

	box         *sandbox.Sandbox
	olm         tools.Folder
	credentials *credentials
	// web reaches the programs' ports, and trusts their certificate.
	web      *http.Client
	programs []program
	servers  []*http.Server
	lastPort int
}

type program struct {
	name string
	*sandbox.Process
}

// Programs returns the folder with OLM's programs for an API.
func Programs(api cluster.API) (tools.Folder, error) {
	switch api {
	case cluster.V0:
		return tools.Find(tools.OLMv0)
	case cluster.V1:
		return tools.Find(tools.OLMv1)
	default:
		return "", fmt.Errorf("OLM API %q runs on the simulator only", api)
	}
}

// Start brings up a control plane, and returns once OLM is at work. The context limits only the start.
func Start(ctx context.Context, api cluster.API) (_ *Plane, err error) {
	p := &Plane{lastPort: firstCatalogPort}
	if p.box, err = sandbox.New(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	if p.olm, err = Programs(api); err != nil {
		return nil, err
	}
	if err := p.startKubernetes(ctx); err != nil {
		return nil, err
	}
	if api == cluster.V0 {
		return p, p.startOLMv0(ctx)
	}
	return p, p.startOLMv1(ctx)
}

// Close ends every program, and removes their files.
func (p *Plane) Close() error {
	for _, server := range p.servers {
		_ = server.Close()
	}
	return p.box.Close()
}

// Pulse samples the programs' activity. The audit log holds the requests of OLM and the garbage collector.
func (p *Plane) Pulse() (live.Pulse, error) {
	for _, program := range p.programs {
		if program.Exited() {
			return live.Pulse{}, p.died(program.name)
		}
	}
	audit, err := os.Stat(p.log("audit"))
	if err != nil {
		return live.Pulse{}, err
	}
	return live.Pulse{
		Requests: audit.Size(),
		Working:  slices.ContainsFunc(p.programs, func(program program) bool { return program.Runnable() }),
	}, nil
}

// LogMark is the size of each log file at some time.
type LogMark map[string]int64

// MarkLogs notes where the logs end now.
func (p *Plane) MarkLogs() LogMark {
	mark := LogMark{}
	for _, path := range p.logs() {
		if info, err := os.Stat(path); err == nil {
			mark[path] = info.Size()
		}
	}
	return mark
}

// SaveLogs copies what was logged since the mark into dir.
func (p *Plane) SaveLogs(since LogMark, dir string) error {
	var errs []error
	for _, path := range p.logs() {
		text, err := readFrom(path, since[path])
		if err == nil && len(text) > 0 {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), text, 0o644)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func readFrom(path string, offset int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(file)
}

func (p *Plane) path(name string) string { return filepath.Join(p.box.Dir, name) }

func (p *Plane) log(name string) string { return p.path(name + ".log") }

func (p *Plane) logs() []string {
	var paths []string
	entries, _ := os.ReadDir(p.box.Dir) // a sandbox that is gone has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".log" {
			paths = append(paths, p.path(entry.Name()))
		}
	}
	return paths
}

// launch starts a program that is the plane's for life. It is named after its file.
func (p *Plane) launch(spec sandbox.Program) error {
	launched, err := p.spawn(filepath.Base(spec.Path), spec)
	if err == nil {
		p.programs = append(p.programs, launched)
	}
	return err
}

func (p *Plane) spawn(name string, spec sandbox.Program) (program, error) {
	spec.Log = p.log(name)
	spec.Env = append(spec.Env, "HOME="+sandbox.Private, "TMPDIR="+sandbox.Private, "GOGC=200")
	process, err := p.box.Start(spec)
	if err != nil {
		return program{}, fmt.Errorf("starting %s: %w", name, err)
	}
	return program{name: name, Process: process}, nil
}

// await polls until a program is ready, and fails at once if it or any other has died.
func (p *Plane) await(ctx context.Context, name string, ready func(context.Context) bool, others ...program) error {
	err := wait.For(func(ctx context.Context) (bool, error) {
		for _, program := range slices.Concat(p.programs, others) {
			if program.Exited() {
				return false, p.died(program.name)
			}
		}
		return ready(ctx), nil
	}, wait.WithContext(ctx), wait.WithImmediate(), wait.WithInterval(50*time.Millisecond), wait.WithTimeout(startLimit))
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fmt.Errorf("%s was not ready after %s:\n%s", name, startLimit, p.lastWords(name))
	}
	return err
}

func (p *Plane) died(name string) error {
	return fmt.Errorf("%s has stopped:\n%s", name, p.lastWords(name))
}

func (p *Plane) lastWords(name string) string {
	text, _ := os.ReadFile(p.log(name))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}

// answers is ready once a URL gives 200 OK.
func (p *Plane) answers(url string) func(context.Context) bool {
	return func(ctx context.Context) bool {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return false
		}
		response, err := p.web.Do(request)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	}
}

// awaitLog waits until a program has logged the words.
func (p *Plane) awaitLog(ctx context.Context, name, words string) error {
	return p.await(ctx, name, func(context.Context) bool {
		text, _ := os.ReadFile(p.log(name))
		return strings.Contains(string(text), words)
	})
}
