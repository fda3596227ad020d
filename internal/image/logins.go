package image

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/docker/cli/cli/config"
	"github.com/docker/cli/cli/config/types"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// logins finds a registry's login in the first of the user's files that has one. authn.DefaultKeychain would not do:
// it reads only the first file that exists.
type logins struct{}

// loginFiles are in opm's order.
// Upstream: operator-registry/pkg/image/containersimageregistry/registry.go, getAuthFile.
func loginFiles() []string {
	home, _ := os.UserHomeDir() // Without one, there are only the files that variables name.
	docker := filepath.Join(cmp.Or(os.Getenv("DOCKER_CONFIG"), filepath.Join(home, ".docker")), config.ConfigFileName)
	podman := filepath.Join(home, ".config", "containers", "auth.json")
	if dir := os.Getenv("XDG_RUNTIME_DIR"); runtime.GOOS == "linux" && dir != "" {
		podman = filepath.Join(dir, "containers", "auth.json")
	} else if runtime.GOOS == "linux" {
		podman = fmt.Sprintf("/run/containers/%d/auth.json", os.Getuid())
	}
	lasting := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "containers", "auth.json")
	return []string{cmp.Or(os.Getenv("REGISTRY_AUTH_FILE"), docker), podman, lasting, docker}
}

// Resolve implements authn.Keychain. A file that cannot be used matters only if no other has the login.
func (logins) Resolve(target authn.Resource) (authn.Authenticator, error) {
	var unusable error
	for _, file := range loginFiles() {
		login, err := loginIn(file, target)
		if err != nil {
			unusable = cmp.Or(unusable, fmt.Errorf("reading the logins in %s: %w", file, err))
		} else if isSet(login) {
			return authn.FromConfig(authn.AuthConfig{
				Username: login.Username, Password: login.Password, IdentityToken: login.IdentityToken, RegistryToken: login.RegistryToken,
			}), nil
		}
	}
	return authn.Anonymous, unusable
}

func isSet(login types.AuthConfig) bool {
	return cmp.Or(login.Username, login.Password, login.IdentityToken, login.RegistryToken) != ""
}

func loginIn(file string, target authn.Resource) (types.AuthConfig, error) {
	opened, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return types.AuthConfig{}, nil
	} else if err != nil {
		return types.AuthConfig{}, err
	}
	defer opened.Close()
	all, err := config.LoadFromReader(opened)
	if err != nil {
		return types.AuthConfig{}, err
	}
	host, scope := target.RegistryStr(), target.String()
	if host == name.DefaultRegistry { // Docker and Podman each have another name for it.
		host, scope = authn.DefaultAuthKey, "docker.io"+strings.TrimPrefix(scope, name.DefaultRegistry)
	}
	// Podman has logins for a part of a registry, which Docker's code would use for all of it.
	for ; scope != "." && all.CredentialHelpers[host] == ""; scope = path.Dir(scope) {
		if login := all.AuthConfigs[scope]; isSet(login) {
			return login, nil
		}
	}
	maps.DeleteFunc(all.AuthConfigs, func(key string, _ types.AuthConfig) bool {
		return strings.Contains(strings.TrimSuffix(key, "/"), "/") && !strings.Contains(key, "://")
	})
	return all.GetAuthConfig(host)
}
