package kind

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path"
	"runtime"
	"strings"
	"time"

	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindexec "sigs.k8s.io/kind/pkg/exec"
)

// The registry runs in this process. The kubelet and OLM's pods reach it at a port of the node, which systemd relays
// to the host. That works with rootless engines and firewalls, and opens no port on the host's networks.
const (
	registryPort  = "5000"
	registriesDir = "/etc/containerd/certs.d"
	sharedMount   = "/olmspec"
	socketFile    = "registry.sock"
	relayUnit     = "olmspec-registry"
)

// route is one way from the node to this process.
type route struct {
	network, address string
	// target is how the node calls the listener.
	target func(context.Context, net.Listener) (string, error)
}

func (n *node) routes() []route {
	loopback := route{"tcp4", "127.0.0.1:0", n.loopbackTarget}
	if runtime.GOOS != "linux" {
		return []route{loopback}
	}
	mounted := func(context.Context, net.Listener) (string, error) { return path.Join(sharedMount, socketFile), nil }
	return []route{{"unix", n.claim.path(path.Join(sharedDir, socketFile)), mounted}, loopback}
}

// loopbackTarget is for an engine that runs in a virtual machine, and forwards a name to the host's loopback interface.
// The relay gets an address, since in kind's network that name resolves to IPv6 first, where nothing listens.
func (n *node) loopbackTarget(ctx context.Context, listener net.Listener) (string, error) {
	host := map[engine]string{docker: "host.docker.internal", podman: "host.containers.internal"}[n.engine]
	said, err := kindexec.Output(n.container.CommandContext(ctx, "getent", "ahostsv4", host))
	words := strings.Fields(string(said))
	if err != nil || len(words) == 0 {
		return "", fmt.Errorf("the node finds no IPv4 address for %s", host)
	}
	return fmt.Sprintf("%s:%d", words[0], listener.Addr().(*net.TCPAddr).Port), nil
}

// trustRegistry makes the registry's certificate, and has containerd trust it.
func (n *node) trustRegistry() error {
	host, _, _ := net.SplitHostPort(n.registryHost)
	chain, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	if err != nil {
		return err
	}
	return errors.Join(n.claim.write(certificateFile, chain), n.claim.write(keyFile, key),
		withOutput(nodeutils.WriteFile(n.container, n.authorityPath(), string(chain))))
}

func (n *node) authorityPath() string { return path.Join(registriesDir, n.registryHost, "ca.crt") }

// serve makes the handler answer at the node's registryHost, by the first route that works.
func (n *node) serve(ctx context.Context, handler http.Handler) error {
	pair, err := tls.LoadX509KeyPair(n.claim.path(certificateFile), n.claim.path(keyFile))
	if err != nil {
		return err
	}
	n.server = &http.Server{
		Handler:           handler,
		TLSConfig:         &tls.Config{Certificates: []tls.Certificate{pair}},
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          log.New(io.Discard, "", 0),
	}
	_ = os.Remove(n.claim.path(path.Join(sharedDir, socketFile))) // an earlier run's
	var failures []error
	for _, r := range n.routes() {
		listener, err := net.Listen(r.network, r.address)
		if err == nil {
			go func() { _ = n.server.ServeTLS(listener, "", "") }()
			if err = n.relayBy(ctx, r, listener); err == nil {
				return nil
			}
			_ = listener.Close()
		}
		failures = append(failures, fmt.Errorf("by %s: %w", r.address, err))
	}
	return cmp.Or(ctx.Err(), fmt.Errorf("the node cannot reach the registry in this process:\n%w", errors.Join(failures...)))
}

func (n *node) relayBy(ctx context.Context, r route, listener net.Listener) error {
	target, err := r.target(ctx, listener)
	if err != nil {
		return err
	}
	for kind, text := range relayUnits(target) {
		if err := nodeutils.WriteFile(n.container, "/etc/systemd/system/"+relayUnit+kind, text); err != nil {
			return withOutput(err)
		}
	}
	for _, command := range [][]string{
		{"systemctl", "daemon-reload"},
		{"systemctl", "stop", relayUnit + ".socket", relayUnit + ".service"},
		{"systemctl", "start", relayUnit + ".socket"},
		{"curl", "--silent", "--show-error", "--fail", "--max-time", "30", "--noproxy", "*", "--cacert", n.authorityPath(), "https://" + n.registryHost + "/v2/"},
	} {
		if err := n.container.CommandContext(ctx, command[0], command[1:]...).Run(); err != nil {
			return withOutput(err)
		}
	}
	return nil
}

// relayUnits returns systemd's files by their suffix.
func relayUnits(target string) map[string]string {
	return map[string]string{
		".socket":  "[Socket]\nListenStream=0.0.0.0:" + registryPort + "\n",
		".service": "[Service]\nExecStart=/lib/systemd/systemd-socket-proxyd " + target + "\n",
	}
}
