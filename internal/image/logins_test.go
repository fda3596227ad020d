package image

import (
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// privateImage is in a registry that lets only the user "right" read.
func privateImage(t *testing.T) (host, reference string) {
	t.Helper()
	store, locked := registry.New(registry.Logger(log.New(io.Discard, "", 0))), false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, _, _ := r.BasicAuth(); locked && user != "right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	host = server.Listener.Addr().String()
	reference = host + "/team/catalog:v1"
	must(0, remote.Write(must(name.ParseReference(reference)), must(random.Image(8, 1))))
	locked = true
	return host, reference
}

func TestLoginsAreFoundInOpmsOrder(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("Podman's files are elsewhere on this system")
	}
	host, reference := privateImage(t)
	login := func(keysAndUsers ...string) string {
		var entries []string
		for i := 0; i < len(keysAndUsers); i += 2 {
			entries = append(entries, fmt.Sprintf(`%q: {"auth": %q}`, keysAndUsers[i], base64.StdEncoding.EncodeToString([]byte(keysAndUsers[i+1]+":secret"))))
		}
		return `{"auths": {` + strings.Join(entries, ",") + `}}`
	}
	right, wrong, elsewhere := login(host, "right"), login(host, "wrong"), login("other.invalid", "wrong")
	for title, c := range map[string]struct{ named, docker, session, lasting, want string }{
		"no file":                           {want: "401"},
		"Docker's before Podman's":          {docker: right, session: wrong},
		"Podman's behind an empty one":      {docker: `{}`, session: right, lasting: wrong},
		"Podman's behind other logins":      {docker: elsewhere, session: elsewhere, lasting: right},
		"Podman's behind a missing helper":  {docker: `{"credsStore": "absent"}`, session: right},
		"the named file first":              {named: right, docker: wrong, session: wrong},
		"Podman's next after a named file":  {named: elsewhere, docker: wrong, session: right},
		"Docker's last after a named file":  {named: elsewhere, docker: right},
		"the nearest part of the registry":  {session: login(host, "wrong", host+"/team", "right")},
		"not another part of the registry":  {docker: login(host+"/others", "wrong"), session: right},
		"a key in Docker's old form":        {docker: login("https://"+host+"/v1/", "right")},
		"a damaged file, and no other":      {docker: `{"auths": `, want: "config.json: "},
		"a damaged file before a sound one": {docker: `{"auths": `, session: right},
	} {
		t.Run(title, func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("HOME", home)
			t.Setenv("XDG_RUNTIME_DIR", filepath.Join(home, "run"))
			for _, variable := range []string{"XDG_CONFIG_HOME", "DOCKER_CONFIG", "REGISTRY_AUTH_FILE"} {
				t.Setenv(variable, "")
			}
			if c.named != "" {
				t.Setenv("REGISTRY_AUTH_FILE", filepath.Join(home, "named.json"))
			}
			for file, text := range map[string]string{
				"named.json": c.named, ".docker/config.json": c.docker, "run/containers/auth.json": c.session, ".config/containers/auth.json": c.lasting,
			} {
				if file = filepath.Join(home, file); text != "" {
					must(0, os.MkdirAll(filepath.Dir(file), 0o700))
					must(0, os.WriteFile(file, []byte(text), 0o600))
				}
			}
			if _, err := Pull(t.Context(), reference); (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestDockerHubHasTwoNames(t *testing.T) {
	for _, key := range []string{"docker.io", "docker.io/team", "https://index.docker.io/v1/"} {
		file := filepath.Join(t.TempDir(), "auth.json")
		must(0, os.WriteFile(file, fmt.Appendf(nil, `{"auths": {%q: {"username": "right", "password": "secret"}}}`, key), 0o600))
		if got := must(loginIn(file, must(name.NewRepository("team/catalog")))); got.Username != "right" {
			t.Errorf("%s: got the user %q", key, got.Username)
		}
	}
}
