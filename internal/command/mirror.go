package command

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/mirror"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/report/ticket"
)

// Mirror is what "olmspec mirror" is asked.
type Mirror struct {
	mirror.Given
	// Write is the file for the mended configuration, if one is wanted.
	Write string
}

// Run says whether the mirror will do, and saves the mended configuration.
func (m Mirror) Run(ctx context.Context, library *catalogs.Library, outputs *Outputs) (Report, error) {
	if err := m.checkWrite(); err != nil {
		return nil, err
	}
	q, err := m.Read(ctx, library)
	if err != nil {
		return nil, err
	}
	answer, err := q.Answer(ctx)
	if err != nil {
		return nil, err
	}
	outcomes, opened := ticket.Mirror(answer, m.Config), q.Opened()
	outcomes.Title, outcomes.Asked, outcomes.Warnings = outputs.Title, Asked(ctx, answer.APIs, opened), warningsOf(opened)
	outcomes.Asked.Platforms = slices.Compact(slices.Sorted(slices.Values(append(q.Fleet.Platforms(), q.Platform.String()))))
	if m.Write != "" {
		if err = m.save(q.Config, answer.Mended); err == nil {
			outcomes.Summary += fmt.Sprintf(". Saved as %s", m.Write)
		}
	}
	return outcomes.Write, ending(outcomes, len(answer.Findings) == 0, errors.Join(err, answer.Unanswered()))
}

// checkWrite lets --write replace only a configuration.
func (m Mirror) checkWrite() error {
	if m.Write != "" && m.Config == "" {
		return errors.New("--write needs an ImageSetConfiguration to mend")
	}
	if info, err := os.Stat(m.Write); err != nil || info.Mode().IsRegular() && info.Size() == 0 || sameFile(m.Write, m.Config) {
		return nil //nolint:nilerr // There is nothing to lose, and writing will say what is wrong.
	} else if info.Mode().IsRegular() {
		if _, err := imageset.Read(m.Write); err == nil {
			return nil
		}
	}
	return fmt.Errorf("--write would overwrite %s, which is no ImageSetConfiguration; name another file", m.Write)
}

func (m Mirror) save(config *imageset.Config, mended []imageset.Mirror) error {
	text, err := config.Rewrite(mended)
	if err == nil {
		err = atomicfile.Write(m.Write, []byte(text))
	}
	if err != nil {
		return fmt.Errorf("%s was not written: %w", m.Write, err)
	}
	return nil
}
