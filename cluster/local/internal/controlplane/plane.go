// Package controlplane runs etcd, Kubernetes' API server and controller manager, and unmodified OLM, as processes
// in a sandbox. There is no kubelet, so no pod ever runs.
package controlplane

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/poll"
	"github.com/olmspec/olmspec/cluster/internal/tools"
	"github.com/olmspec/olmspec/cluster/live"
	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
	"github.com/olmspec/olmspec/internal/gate"
)

// startLimit is how long one program may take to start. It needs a second or two on an idle machine.
const startLimit = 3 * time.Minute

// Setup is what a control plane is started with, and cannot change.
type Setup struct {
	API cluster.API
	// CatalogNamespace is where OLM v0 finds global catalogs.
	CatalogNamespace string
	Gates            gate.Set
}

// Equal reports whether a plane with one setup can serve for the other.
func (s Setup) Equal(other Setup) bool {
	return s.API == other.API && slices.Equal(s.Gates.Flags(), other.Gates.Flags()) && (s.API != cluster.V0 || s.CatalogNamespace == other.CatalogNamespace)
}

// Plane is a running control plane with one generation of OLM.
type Plane struct {
	Setup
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
	// audited is the audit log's size at the last Pulse.
	audited int64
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
func Start(ctx context.Context, setup Setup) (_ *Plane, err error) {
	p := &Plane{Setup: setup, lastPort: firstCatalogPort}
	if p.box, err = sandbox.New(); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	if p.olm, err = Programs(p.API); err != nil {
		return nil, err
	}
	if err := p.startKubernetes(ctx); err != nil {
		return nil, err
	}
	if p.API == cluster.V0 {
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
	if err := p.checkAlive(); err != nil {
		return live.Pulse{}, err
	}
	audit, err := os.Stat(p.log("audit"))
	if err != nil {
		return live.Pulse{}, err
	}
	// Looking at every thread costs more than the rest, and a new request is proof enough.
	working := audit.Size() != p.audited || slices.ContainsFunc(p.programs, func(program program) bool { return program.Runnable() })
	p.audited = audit.Size()
	return live.Pulse{Requests: audit.Size(), Working: working}, nil
}

func (p *Plane) path(name string) string { return filepath.Join(p.box.Dir, name) }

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
	return poll.Until(ctx, name, 50*time.Millisecond, startLimit, func(ctx context.Context) (string, error) {
		if err := p.checkAlive(others...); err != nil || ready(ctx) {
			return "", err
		}
		return "it is not ready:\n" + p.lastWords(name), nil
	})
}

func (p *Plane) checkAlive(others ...program) error {
	for _, program := range slices.Concat(p.programs, others) {
		if program.Exited() {
			return fmt.Errorf("%s has stopped:\n%s", program.name, p.lastWords(program.name))
		}
	}
	return nil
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
