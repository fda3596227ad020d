package command

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/watch"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// Watch calls run, and again whenever a feature at the paths changes, or a file that a step reads. When ctx ends it
// returns the last run's error. run has to use the options as they are then, and to write the outputs.
func Watch(ctx context.Context, paths []string, options *runner.Options, outputs *Outputs, run func() error) error {
	if err := outputs.parse(LineOf(ctx).Specs, LineOf(ctx)); err != nil {
		return outputs.Abandon(ctx, err)
	}
	if len(paths) == 0 {
		paths = []string{"features"}
	}
	for {
		watcher := &watch.Watcher{Ignore: func(path string, info fs.FileInfo) bool {
			return isEditors(info.Name()) || outputs.writesTo(path) || info.IsDir() && sameFile(path, options.Artifacts)
		}}
		for _, path := range paths {
			if _, err := os.Stat(path); err != nil {
				path = lineNumber.ReplaceAllString(path, "")
			}
			watcher.Add(path, ".feature")
		}
		var readStdin atomic.Bool
		options.Opening = func(place string) {
			if source.IsPath(place) {
				watcher.Add(place, "")
			} else if place == source.Stdin {
				readStdin.Store(true)
			}
		}
		err := run()
		if stdout, ok := outputs.Stdout.(*Stdout); ctx.Err() != nil || ok && stdout.After(nil) != nil {
			return err
		}
		if readStdin.Load() {
			return errors.New("--watch cannot read a catalog from standard input again; save it to a file")
		}
		if err != nil && !errors.Is(err, ErrFailed) {
			reports.WriteMessage(outputs.Stderr, "olmspec: "+err.Error())
		}
		reports.WriteMessage(outputs.Stderr, "Watching for changes. Ctrl-C ends it.")
		changed, ended := watcher.Wait(ctx)
		if ended != nil {
			return err
		}
		reports.WriteMessage(outputs.Stderr, changed+" has changed.")
	}
}

// isEditors is true of the names of swap files and backups, and of hidden files but the one that opm reads.
func isEditors(name string) bool {
	return strings.HasPrefix(name, ".") && name != ".indexignore" || strings.HasSuffix(name, "~")
}

// writesTo says that the command itself writes the file, which in a watched folder would start run after run.
func (o *Outputs) writesTo(path string) bool {
	return isFileOf(o.Stdout, path) || isFileOf(o.Stderr, path) ||
		slices.ContainsFunc(o.list, func(output reports.Output) bool { return output.File != "" && sameFile(output.File, path) })
}
