package kind

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"k8s.io/apimachinery/pkg/util/rand"
)

const namePrefix = "olmspec-"

// claim is the right to one cluster: a locked folder in the user's cache, with the cluster's name. The folder is
// made first and the name is random, so a cluster that has none is not ours, and is never used or deleted.
type claim struct {
	dir  string
	lock *flock.Flock
}

// The files of a claim.
const (
	lockFile       = "lock"
	kubeconfigFile = "kubeconfig"
	// engineFile tells apart the engines that share a cache folder.
	engineFile = "engine"
	// keptFile is there while the cluster waits for its next run, and says what it was made from.
	keptFile        = "kept"
	certificateFile = "registry.crt"
	keyFile         = "registry.key"
	// sharedDir is mounted in the node.
	sharedDir = "shared"
)

func claimsDir() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the clusters' files: %w", err)
	}
	return filepath.Join(cache, "olmspec", "kind"), nil
}

func (e engine) identity() string {
	return fmt.Sprintln(e, os.Getenv("DOCKER_HOST"), os.Getenv("DOCKER_CONTEXT"), os.Getenv("CONTAINER_HOST"))
}

func newClaim(e engine) (*claim, error) {
	parent, err := claimsDir()
	if err != nil {
		return nil, err
	}
	c := claimAt(filepath.Join(parent, namePrefix+rand.String(8)))
	if err := os.MkdirAll(c.path(sharedDir), 0o700); err != nil {
		return nil, err
	}
	if err := c.lock.Lock(); err != nil {
		return nil, err
	}
	// Others pass over the folder until it has this file.
	return c, c.write(engineFile, []byte(e.identity()))
}

func claimAt(dir string) *claim {
	return &claim{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
}

// idleClaims locks and returns the claims on the engine's clusters that no running program holds.
func idleClaims(e engine) ([]*claim, error) {
	parent, err := claimsDir()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(parent)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var idle []*claim
	for _, entry := range entries {
		c := claimAt(filepath.Join(parent, entry.Name()))
		if string(c.read(engineFile)) != e.identity() {
			continue
		}
		if locked, _ := c.lock.TryLock(); locked { // an error means that its holder has just removed it
			idle = append(idle, c)
		}
	}
	return idle, nil
}

func (c *claim) name() string { return filepath.Base(c.dir) }

// container is what kind calls the cluster's node.
func (c *claim) container() string { return c.name() + "-control-plane" }

func (c *claim) path(file string) string { return filepath.Join(c.dir, file) }

// read returns nothing for a file that is not there.
func (c *claim) read(file string) []byte {
	content, _ := os.ReadFile(c.path(file))
	return content
}

func (c *claim) write(file string, content []byte) error {
	return os.WriteFile(c.path(file), content, 0o600)
}

// destroy deletes the cluster and then the claim. After a failure the claim stays, so the next run tries again.
func (c *claim) destroy(e engine) error {
	if err := e.provider().Delete(c.name(), c.path(kubeconfigFile)); err != nil {
		return errors.Join(fmt.Errorf("deleting cluster %s: %w", c.name(), withOutput(err)), c.lock.Unlock())
	}
	// Windows cannot remove a file that is locked.
	return errors.Join(os.Remove(c.path(engineFile)), c.lock.Unlock(), os.RemoveAll(c.dir))
}
