package dryrun

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalogflag"
	"github.com/olmspec/olmspec/internal/suggest"
)

func (in *Input) readCatalogs(specs []string, stdin io.Reader) error {
	var library catalogs.Library
	for _, spec := range specs {
		name, path, err := catalogflag.Split(spec, false)
		if err != nil {
			return err
		}
		in.anyName = name == "" && len(specs) == 1
		name = cmp.Or(name, nameOf(path))
		if _, err := in.source(name); err == nil {
			return fmt.Errorf("two catalogs are called %q; name them, as in --catalog NAME=PATH", name)
		}
		source := cluster.Source{Name: name}
		switch {
		case path != "-":
			source.Content, err = library.Load(path, "")
		case stdin == nil:
			err = errors.New("only one catalog can come from standard input")
		default:
			source.Content, err = catalogs.Read(stdin, "standard input")
			stdin = nil
		}
		if err != nil {
			return err
		}
		in.Sources = append(in.Sources, source)
	}
	return nil
}

// nameOf makes a catalog's name from its path. One that is just called "catalog" is "main".
func nameOf(path string) string {
	return cmp.Or(regexp.MustCompile(`^catalog(-|$)`).ReplaceAllString(catalogflag.NameFrom(path), ""), "main")
}

func (in *Input) source(name string) (*cluster.Source, error) {
	if at := slices.IndexFunc(in.Sources, func(s cluster.Source) bool { return s.Name == name }); at >= 0 {
		return &in.Sources[at], nil
	}
	names := make([]string, len(in.Sources))
	for i, source := range in.Sources {
		names[i] = source.Name
	}
	return nil, suggest.Unknown("catalog", name, names)
}
