//go:build unix

package kind

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kind/pkg/apis/config/defaults"

	"github.com/olmspec/olmspec/cluster"
)

// fakeEngine is the only command on the PATH. It notes its calls, holds no image, pulls none, and lists the
// clusters in $CLUSTERS.
const fakeEngine = `#!/bin/sh
echo "$*" >>"$CALLS"
case "$*" in
-v) case ${PERSONA:-$0} in *docker) echo "Docker version 29.1.3, build f52814d" ;; *) echo "podman version 5.4.2" ;; esac ;;
save*) "$CAT" "$SAVED" >"$3" ;;
exec*"getent ahostsv4 host.docker.internal") [ -z "$HOST_IPV4" ] || echo "$HOST_IPV4   STREAM host.docker.internal" ;;
exec*"containerd config dump") printf 'version = 3\n[plugins."io.containerd.cri.v1.images"]\nsnapshotter = "overlayfs"\n' ;;
exec*"images import"*) "$CAT" >"$IMPORTED" ;;
"ps -a"*cluster=*) for word; do case $word in *cluster=*) echo "${word##*=}-control-plane" ;; esac; done ;;
"ps -a"*) for name in $CLUSTERS; do echo "$name"; done ;;
"ps"*) [ -z "$DOWN" ] || { echo "$DOWN" >&2; exit 1; } ;;
image*) exit 1 ;;
pull*) echo "no route to the registry" >&2; exit 1 ;;
esac
`

// useFakeEngine returns a function that lists the calls with a prefix.
func useFakeEngine(t *testing.T, name engine) func(prefix string) []string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, string(name)), []byte(fakeEngine), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
		t.Setenv(variable, dir)
	}
	t.Setenv(providerVariable, "")
	t.Setenv("DOCKER_CONTEXT", "")
	t.Setenv("CALLS", filepath.Join(dir, "calls"))
	return func(prefix string) []string {
		text, _ := os.ReadFile(filepath.Join(dir, "calls"))
		return slices.DeleteFunc(strings.Split(string(text), "\n"), func(call string) bool { return !strings.HasPrefix(call, prefix) })
	}
}

func TestCheckSaysWhatIsMissing(t *testing.T) {
	useFakeEngine(t, podman)
	if name, err := Check(t.Context(), Config{}); name != "podman" || err != nil {
		t.Errorf("got %q, %v", name, err)
	}
	fails := func(config Config, want string) {
		t.Helper()
		if _, err := Check(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	fails(Config{V0Manifests: []string{"absent.yaml"}}, "absent.yaml: no such file")
	t.Setenv("DOWN", "the machine is stopped")
	fails(Config{}, "podman is installed, but its engine does not answer; start it: the machine is stopped")
	t.Setenv(providerVariable, "docker")
	fails(Config{}, "install Docker or Podman")
	t.Setenv(providerVariable, "podmen")
	fails(Config{}, `did you mean "podman"`)
}

func TestPodmanUnderDockersNameIsPodman(t *testing.T) {
	useFakeEngine(t, podman)
	if err := os.Symlink("podman", filepath.Join(os.Getenv("PATH"), "docker")); err != nil {
		t.Fatal(err)
	}
	for persona, want := range map[string]string{"": "docker", "podman": "podman"} {
		t.Setenv("PERSONA", persona)
		if name, err := Check(t.Context(), Config{}); name != want || err != nil {
			t.Errorf("got %q, %v; want %s", name, err, want)
		}
	}
}

func TestAFailedPullLeavesNothing(t *testing.T) {
	calls := useFakeEngine(t, docker)
	_, err := New(Config{}).Open(t.Context(), cluster.Options{API: cluster.V0})
	if err == nil || !strings.Contains(err.Error(), "pulling the node image: no route to the registry") {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff([]string{"pull -- docker.io/" + defaults.Image}, calls("pull")); diff != "" {
		t.Error(diff)
	}
	dir, _ := claimsDir()
	if left, err := os.ReadDir(dir); len(left) > 0 || err != nil {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestOnlyOurOwnIdleClustersAreTakenOrDeleted(t *testing.T) {
	calls := useFakeEngine(t, docker)
	backend := New(Config{})
	clusters := []string{"kind", namePrefix + "by-hand"}
	earlier := func(recipe string, running bool) *claim {
		c, err := newClaim(docker)
		if err != nil || c.write(keptFile, []byte(recipe)) != nil || (!running && c.lock.Unlock() != nil) {
			t.Fatal("cannot make a claim: ", err)
		}
		t.Cleanup(func() { _ = c.lock.Unlock() })
		clusters = append(clusters, c.name())
		return c
	}
	killed, kept := earlier("", false), earlier(backend.config.recipe(t.Context(), docker), false)
	earlier("", true)
	earlier(Config{OLMImage: "other"}.recipe(t.Context(), docker), false)
	t.Setenv("DOCKER_CONTEXT", "another-engine")
	earlier("", false)
	t.Setenv("DOCKER_CONTEXT", "")
	t.Setenv("CLUSTERS", strings.Join(clusters, " "))

	n, reused, err := backend.take(t.Context(), cluster.V0)
	if err != nil || !reused || n.claim.name() != kept.name() {
		t.Fatalf("took %+v, %v, %v; want %s", n, reused, err, kept.name())
	}
	backend.release(n)
	if err := backend.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"rm -f -v " + killed.container(), "rm -f -v " + kept.container()}, calls("rm")); diff != "" {
		t.Error(diff)
	}
}

func TestKeepSparesOnlyCleanClusters(t *testing.T) {
	calls := useFakeEngine(t, docker)
	first := New(Config{Keep: true})
	clean, _, _ := first.take(t.Context(), cluster.V0)
	soiled, _, _ := first.take(t.Context(), cluster.V0)
	first.release(clean)
	if err := first.Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"rm -f -v " + soiled.claim.container()}, calls("rm")); diff != "" {
		t.Error(diff)
	}
	t.Setenv("CLUSTERS", clean.claim.name())
	if n, reused, err := New(Config{}).take(t.Context(), cluster.V0); err != nil || !reused || n.claim.name() != clean.claim.name() {
		t.Errorf("the next run took %+v, %v, %v", n, reused, err)
	}
}
