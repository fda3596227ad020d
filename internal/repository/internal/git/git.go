// Package git reads revisions with the user's git. It writes nothing, not even the index, and fetches nothing.
package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/documents"
)

// ErrMissing is the fault of a file whose content the clone lacks.
var ErrMissing = errors.New("the clone lacks this file's content at that revision: clone without --filter")

// Clone is a folder of a work tree. All paths start at it. It is safe for concurrent use, and must be closed.
type Clone struct {
	Dir string

	mu sync.Mutex
	// batch is the one process that serves every blob.
	batch     *exec.Cmd
	questions io.WriteCloser
	answers   *bufio.Reader
}

func (c *Clone) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "--literal-pathspecs"}, args...)...)
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	return cmd
}

func (c *Clone) output(ctx context.Context, args ...string) (string, error) {
	out, err := c.command(ctx, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && len(failed.Stderr) > 0 {
		err = errors.New("git: " + string(bytes.TrimSpace(bytes.TrimPrefix(failed.Stderr, []byte("fatal: ")))))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Fork returns the commit at which HEAD left a revision. A shallow clone may not know that, and gets the revision's own.
func (c *Clone) Fork(ctx context.Context, revision string) (string, error) {
	if _, err := c.output(ctx, "rev-parse", "--git-dir"); err != nil {
		return "", err
	}
	commit, err := c.output(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return "", fmt.Errorf("git knows no revision %q here; if it is another branch, fetch it first (in GitHub Actions, check out with fetch-depth: 0)", revision)
	}
	if fork, err := c.output(ctx, "merge-base", commit, "HEAD"); err == nil {
		return fork, nil
	}
	return commit, nil
}

// Entry is a file of a revision.
type Entry struct {
	Name, Blob string
	// Link says that the blob is the target of a symbolic link.
	Link bool
}

// Tree lists a revision's files, or only those in the given folders.
func (c *Clone) Tree(ctx context.Context, revision string, dirs ...string) ([]Entry, error) {
	out, err := c.output(ctx, append([]string{"ls-tree", "-r", "-z", revision, "--"}, dirs...)...)
	var entries []Entry
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		if mode, blob, isFile := strings.Cut(about, " blob "); isFile {
			entries = append(entries, Entry{Name: name, Blob: blob, Link: mode == "120000"})
		}
	}
	return entries, err
}

// Touched lists the files that may differ from a commit's. It has those that were only saved again, and no untracked ones.
func (c *Clone) Touched(ctx context.Context, commit string) ([]string, error) {
	out, err := c.output(ctx, "diff-index", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules", commit, "--")
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
}

// Tags lists the tags' names.
func (c *Clone) Tags(ctx context.Context) ([]string, error) {
	out, err := c.output(ctx, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/tags")
	return strings.Fields(out), err
}

// Blob returns a file's content.
func (c *Clone) Blob(id string) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.start(); err != nil {
		return nil, err
	}
	content, err := c.ask(id)
	if err != nil {
		c.stop() // It has ended, or is in the middle of an answer.
	}
	return content, err
}

func (c *Clone) start() error {
	if c.batch != nil {
		return nil
	}
	batch := c.command(context.Background(), "cat-file", "--batch=%(objectsize)")
	questions, inErr := batch.StdinPipe()
	answers, outErr := batch.StdoutPipe()
	if err := errors.Join(inErr, outErr, batch.Start()); err != nil {
		return err
	}
	c.batch, c.questions, c.answers = batch, questions, bufio.NewReader(answers)
	return nil
}

func (c *Clone) ask(id string) ([]byte, error) {
	if _, err := fmt.Fprintln(c.questions, id); err != nil {
		return nil, err
	}
	header, _ := c.answers.ReadString('\n') // git ends if it would have to fetch.
	size, err := strconv.Atoi(strings.TrimSpace(header))
	if err != nil {
		return nil, ErrMissing
	} else if size > documents.MostBytes {
		return nil, documents.ErrTooLarge
	}
	content := make([]byte, size+len("\n"))
	_, err = io.ReadFull(c.answers, content)
	return content[:size], err
}

func (c *Clone) stop() {
	if c.batch != nil {
		_ = c.batch.Process.Kill() // It only reads.
		_ = c.batch.Wait()
		c.batch = nil
	}
}

// Close ends the process that Blob started.
func (c *Clone) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stop()
}
