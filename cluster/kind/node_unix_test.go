//go:build unix

package kind

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fakeNode is a node of the fake engine. It saves the file $SAVED as any image, and keeps what it imports in $IMPORTED.
func fakeNode(t *testing.T) *node {
	t.Helper()
	t.Setenv("CAT", must(exec.LookPath("cat")))
	useFakeEngine(t, docker)
	t.Setenv("SAVED", filepath.Join(t.TempDir(), "saved.tar"))
	t.Setenv("IMPORTED", filepath.Join(t.TempDir(), "imported.tar"))
	n := &node{engine: docker, claim: must(newClaim(docker))}
	t.Cleanup(func() { _ = n.claim.lock.Unlock() })
	n.container = must(docker.provider().ListNodes(n.claim.name()))[0]
	return n
}

func TestTheRelayGetsTheHostsIPv4Address(t *testing.T) {
	n := fakeNode(t)
	routes := n.routes()
	loopback := routes[len(routes)-1]
	listener := must(net.Listen(loopback.network, loopback.address))
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())

	t.Setenv("HOST_IPV4", "192.0.2.254")
	if got, err := loopback.target(t.Context(), listener); got != "192.0.2.254:"+port || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv("HOST_IPV4", "")
	if _, err := loopback.target(t.Context(), listener); err == nil || !strings.Contains(err.Error(), "no IPv4 address for host.docker.internal") {
		t.Errorf("got %v", err)
	}
}

func entriesOf(archive []byte, visit func(*tar.Header, []byte)) {
	for entries := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		visit(must(header, err), must(io.ReadAll(entries)))
	}
}

func TestTheNodeGetsOnePlatformUnderTheNameThatWasAskedFor(t *testing.T) {
	n, image := fakeNode(t), must(random.Image(64, 2))
	var plain, saved bytes.Buffer
	must(0, tarball.Write(must(name.NewTag("localhost/opm:dev")), image, &plain))
	writer := tar.NewWriter(&saved)
	add := func(header *tar.Header, content []byte) {
		header.Size = int64(len(content))
		must(0, writer.WriteHeader(header))
		must(writer.Write(content))
	}
	entriesOf(plain.Bytes(), add)
	// With these, containerd goes by the index, and misses the platforms that were never pulled.
	add(&tar.Header{Name: "oci-layout"}, []byte(`{"imageLayoutVersion": "1.0.0"}`))
	add(&tar.Header{Name: "index.json"}, []byte(`{"manifests": [{"digest": "sha256:absent"}]}`))
	must(0, writer.Close())
	must(0, os.WriteFile(os.Getenv("SAVED"), saved.Bytes(), 0o600))

	if err := n.load(t.Context(), "opm:dev"); err != nil {
		t.Fatal(err)
	}
	entriesOf(must(os.ReadFile(os.Getenv("IMPORTED"))), func(header *tar.Header, _ []byte) {
		if header.Name == "oci-layout" {
			t.Error("the node got the index of all platforms")
		}
	})
	imported := must(tarball.ImageFromPath(os.Getenv("IMPORTED"), new(must(name.NewTag("opm:dev")))))
	if got, want := must(imported.ConfigName()), must(image.ConfigName()); got != want {
		t.Errorf("the node got the image %s, want %s", got, want)
	}
}
