package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// offlineFiles keeps kustomize off the network. kustomize has no option for that: it downloads or clones whatever
// looks like an address. So it is not handed a kustomization, or a plug-in's configuration, that names one.
type offlineFiles struct {
	filesys.FileSystem
	// instructions has the files that tell kustomize what to load, each with the folder that its paths start from.
	instructions map[string]string
	// refusal is kept here, since kustomize words a file that it cannot read as missing.
	refusal error
}

func newOfflineFiles() *offlineFiles {
	return &offlineFiles{FileSystem: filesys.MakeFsOnDisk(), instructions: map[string]string{}}
}

// The fields that name something to load, in lower case. Those of pluginFields may also hold a configuration in place.
var (
	pluginFields = []string{"generators", "transformers", "validators"}
	pathFields   = append([]string{
		"resources", "bases", "components", "crds", "configurations", "patchesstrategicmerge", "path", "paths", "files", "env", "envs", "targetfilepath",
	}, pluginFields...)
)

// remote matches what kustomize takes for a URL or a repository, also as the value in a generator's KEY=PATH.
var remote = regexp.MustCompile(`(?i)^([^=\s]*=)?(git::|https?:|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@[^/:\s]*[/:]|github\.com[/:])`)

// CleanedAbs is how kustomize follows links before it reads a file, which may then have any name.
func (o *offlineFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if isKustomizationFile(path) {
		o.instructions[realPath(path)] = filepath.Dir(path)
	}
	return o.FileSystem.CleanedAbs(path)
}

func (o *offlineFiles) ReadFile(path string) ([]byte, error) {
	text, err := usertext.ReadFile(path, manifest.MaxFileSize)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("\r---\r")) && !bytes.Contains(text, []byte("\n")) {
		err = errors.New("lines end in a bare carriage return, so that kustomize would read only the first document")
	} else if root, instructs := o.instructions[path]; instructs {
		err = o.checkText(text, root)
	}
	if err != nil {
		o.refusal = cmp.Or(o.refusal, fmt.Errorf("in %s: %w", path, err))
		return nil, err
	}
	return text, nil
}

func (o *offlineFiles) checkText(text []byte, root string) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err = cmp.Or(err, o.check("", document, root)); err != nil {
			return err
		}
	}
}

// check looks through the value of a field, at any depth.
func (o *offlineFiles) check(field string, value any, root string) (err error) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			err = cmp.Or(err, o.check(strings.ToLower(key), value[key], root))
		}
	case map[any]any: // Some key is a number, or the like.
		for key, inner := range value {
			err = cmp.Or(err, o.check(strings.ToLower(fmt.Sprint(key)), inner, root))
		}
	case []any:
		for _, item := range value {
			err = cmp.Or(err, o.check(field, item, root))
		}
	case string:
		return o.checkPath(field, value, root)
	}
	return err
}

func (o *offlineFiles) checkPath(field, value, root string) error {
	const advice = `; pipe the output of "kubectl kustomize" into --file -`
	switch path := filepath.Join(root, value); {
	case slices.Contains(pathFields, field) && remote.MatchString(value):
		return fmt.Errorf("%q is remote, and olmspec fetches nothing"+advice, value)
	case !slices.Contains(pluginFields, field):
		return nil
	case o.IsDir(path):
		return fmt.Errorf("%s that a kustomization builds, as in %q, could fetch anything"+advice, field, value)
	case filepath.IsAbs(value):
		o.instructions[realPath(value)] = root
	default:
		o.instructions[realPath(path)] = root
	}
	return o.checkText([]byte(value), root)
}
