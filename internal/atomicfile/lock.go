package atomicfile

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock waits until no other process holds the lock of a file, so that reading, changing and writing it loses no
// change. The lock is a file beside it, since Write replaces the file itself.
func Lock(path string) (unlock func(), err error) {
	path = Target(path)
	lock := flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".lock"), flock.SetPermissions(0o666))
	for {
		if err := lock.Lock(); err != nil {
			return nil, err
		}
		// The last holder removed its file, so the one that was waited for may be gone.
		held, heldErr := lock.Stat()
		if current, err := os.Stat(lock.Path()); heldErr == nil && err == nil && os.SameFile(held, current) {
			return func() {
				os.Remove(lock.Path())
				lock.Close()
			}, nil
		}
		if err := errors.Join(heldErr, lock.Unlock()); err != nil {
			return nil, err
		}
	}
}
