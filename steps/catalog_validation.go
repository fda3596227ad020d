package steps

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// EarlierError is a fault that is found after the last of several catalog steps in a row, but was made by an earlier one.
type EarlierError struct {
	// StepsBack counts from the step that returned the error.
	StepsBack int
	Err       error
}

func (e *EarlierError) Error() string { return e.Err.Error() }

func (e *EarlierError) Unwrap() error { return e.Err }

// draft is a catalog as it stood after one of several catalog steps in a row.
type draft struct {
	name    string
	content *catalogs.Catalog
}

// editCatalog carries out a catalog step, and reports whether it is the last of those in a row. Only then must a
// catalog be one that opm would serve, and only on OLM v0.
func (c *call) editCatalog(next *Step) (ended bool, err error) {
	err = c.step.run(c)
	edit := draft{name: c.arg("C")}
	if source := c.shelf.lookUp(edit.name); source != nil {
		edit.content = source.Content
	}
	c.shelf.drafts = append(c.shelf.drafts, edit)
	if err == nil && next != nil && next.role == catalogEdit {
		return false, nil
	}
	if err == nil && c.API == cluster.V0 {
		err = validateDrafts(c.shelf.drafts)
	}
	c.shelf.drafts = nil
	return true, err
}

// validateDrafts finds a catalog that ends up invalid, and blames the first step after which it had that fault.
func validateDrafts(drafts []draft) error {
	var fault *EarlierError
	var valid []string
	for i, d := range slices.Backward(drafts) {
		if slices.Contains(valid, d.name) {
			continue
		}
		if d.content == nil || d.content.ValidateModel() == nil {
			valid = append(valid, d.name)
			continue
		}
		if err := fmt.Errorf("catalog %q: %w", d.name, d.content.ValidateModel()); fault == nil || fault.Error() == err.Error() {
			fault = &EarlierError{StepsBack: len(drafts) - 1 - i, Err: err}
		}
	}
	if fault == nil {
		return nil
	}
	return fault
}
