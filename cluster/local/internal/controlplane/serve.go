package controlplane

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
)

// Catalog servers take ports from here to lastCatalogPort in turn, below those that the kernel hands out.
const (
	firstCatalogPort = 20000
	lastCatalogPort  = 30000
)

// RegistryAddress is where ServeRegistry listens in every sandbox.
const RegistryAddress = "127.0.0.1:5000"

// Server is a catalog server inside the sandbox.
type Server struct {
	Address string
	Stop    func()
}

func (p *Plane) nextPort() string {
	if p.lastPort++; p.lastPort > lastCatalogPort {
		p.lastPort = firstCatalogPort
	}
	return strconv.Itoa(p.lastPort)
}

// ServeCatalog runs "opm serve" on a file-based catalog.
func (p *Plane) ServeCatalog(ctx context.Context, catalog string) (Server, error) {
	port := p.nextPort()
	name, address := "opm-"+port, "127.0.0.1:"+port
	dir := p.path(name)
	defer os.RemoveAll(dir) // opm has a copy by the time that it listens
	cache := dir + "-cache"
	opm, err := p.spawn(name, sandbox.Program{Path: p.olm.Path("opm"), Files: map[string]string{dir + "/catalog.json": catalog}, Args: []string{
		"serve", dir, "--port=" + port, "--pprof-addr=", "--termination-log=" + os.DevNull,
		"--cache-dir=" + cache, "--cache-enforce-integrity=false",
	}})
	if err != nil {
		return Server{}, err
	}
	stop := func() {
		opm.Stop()
		_, _ = os.RemoveAll(cache), os.Remove(p.log(name))
	}
	listening := func(ctx context.Context) bool {
		conn, err := p.box.Dial(ctx, "tcp", address)
		return err == nil && conn.Close() == nil
	}
	if err := p.await(ctx, name, listening, opm); err != nil {
		stop()
		return Server{}, err
	}
	return Server{Address: address, Stop: stop}, nil
}

// ServeNothing accepts gRPC connections, and has no service behind them.
func (p *Plane) ServeNothing() (Server, error) {
	address := "127.0.0.1:" + p.nextPort()
	listener, err := p.box.Listen(address)
	if err != nil {
		return Server{}, err
	}
	server := newServer(http.NotFoundHandler())
	server.Protocols = &http.Protocols{}
	server.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = server.Serve(listener) }()
	return Server{Address: address, Stop: func() { _ = server.Close() }}, nil
}

// ServeRegistry offers an image registry to OLM at RegistryAddress, for the life of the plane.
func (p *Plane) ServeRegistry(registry http.Handler) error {
	certificate, err := tls.X509KeyPair(p.credentials.certificate, p.credentials.key)
	if err != nil {
		return err
	}
	listener, err := p.box.Listen(RegistryAddress)
	if err != nil {
		return fmt.Errorf("serving images: %w", err)
	}
	server := newServer(registry)
	server.TLSConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
	p.servers = append(p.servers, server)
	go func() { _ = server.ServeTLS(listener, "", "") }()
	return nil
}

func newServer(handler http.Handler) *http.Server {
	return &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
}
