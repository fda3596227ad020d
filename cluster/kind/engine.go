package kind

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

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
	candidates := []engine{docker, podman}
	if name := os.Getenv(providerVariable); name != "" {
		chosen, err := suggest.Pick("container engine", name, candidates)
		if err != nil {
			return "", fmt.Errorf("%s: %w", providerVariable, err)
		}
		candidates = []engine{chosen}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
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

// save writes an image that the engine holds into a file, as an archive of Docker's.
func (e engine) save(ctx context.Context, image, path string) error {
	if err := os.RemoveAll(path); err != nil { // Podman does not overwrite
		return err
	}
	return e.run(ctx, "save", "--output", path, "--", image)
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
