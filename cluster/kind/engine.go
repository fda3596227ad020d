package kind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	kindexec "sigs.k8s.io/kind/pkg/exec"

	"github.com/olmspec/olmspec/internal/suggest"
)

// providerVariable is how kind's users choose an engine.
const providerVariable = "KIND_EXPERIMENTAL_PROVIDER"

// engine is the name of a container engine's command.
type engine string

const (
	docker engine = "docker"
	podman engine = "podman"
)

// findEngine returns the first engine that answers. kind's own detection is content with a client.
func findEngine(ctx context.Context) (engine, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	candidates := []engine{docker, podman}
	if name := os.Getenv(providerVariable); name != "" {
		chosen, err := suggest.Pick("container engine", name, candidates)
		if err != nil {
			return "", fmt.Errorf("%s: %w", providerVariable, err)
		}
		candidates = []engine{chosen}
	} else {
		candidates = slices.DeleteFunc(candidates, func(e engine) bool { return !e.isItself(ctx) })
	}
	var silent []error
	for _, e := range candidates {
		err := e.run(ctx, "ps", "--quiet")
		if err == nil {
			return e, nil
		} else if !errors.Is(err, exec.ErrNotFound) {
			silent = append(silent, fmt.Errorf("%s is installed, but its engine does not answer; start it: %w", e, err))
		}
	}
	if len(silent) == 0 {
		return "", errors.New("no container engine is on the PATH; install Docker or Podman: https://kind.sigs.k8s.io/docs/user/quick-start")
	}
	return "", errors.Join(silent...)
}

// isItself is false for a command that is missing, or is another engine's under this name, as podman-docker installs.
// Upstream: kind/pkg/cluster/internal/providers/docker/util.go, IsAvailable.
func (e engine) isItself(ctx context.Context) bool {
	version, err := exec.CommandContext(ctx, string(e), "-v").Output()
	return err == nil && strings.HasPrefix(strings.ToLower(string(version)), string(e)+" version")
}

func (e engine) run(ctx context.Context, args ...string) error {
	var said bytes.Buffer
	cmd := exec.CommandContext(ctx, string(e), args...)
	cmd.Stderr = &said
	err := cmd.Run()
	if text := strings.TrimSpace(said.String()); err != nil && text != "" {
		return errors.New(text)
	}
	return err
}

func (e engine) holds(ctx context.Context, image string) bool {
	return image != "" && e.imageID(ctx, image) != ""
}

// imageID is empty for an image that the engine does not hold.
func (e engine) imageID(ctx context.Context, image string) string {
	id, _ := exec.CommandContext(ctx, string(e), "image", "inspect", "--format", "{{.Id}}", "--", image).Output()
	return strings.TrimSpace(string(id))
}

// export returns an image that the engine holds, for one platform. It is read from a file at path, which must stay.
func (e engine) export(ctx context.Context, image, path string) (v1.Image, error) {
	if err := os.RemoveAll(path); err != nil { // Podman does not overwrite
		return nil, err
	}
	if err := e.run(ctx, "save", "--output", path, "--", image); err != nil {
		return nil, err
	}
	return tarball.ImageFromPath(path, nil)
}

func (e engine) provider() *kindcluster.Provider {
	if e == podman {
		return kindcluster.NewProvider(kindcluster.ProviderWithPodman())
	}
	return kindcluster.NewProvider(kindcluster.ProviderWithDocker())
}

// withOutput adds what a failed command said last, which kind keeps out of its errors' text.
func withOutput(err error) error {
	failed := kindexec.RunErrorForError(err)
	if failed == nil {
		return err
	}
	lines := strings.Split(strings.TrimSpace(string(failed.Output)), "\n")
	return fmt.Errorf("%w\n%s", err, strings.Join(lines[max(0, len(lines)-30):], "\n"))
}
