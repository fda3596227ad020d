package scene

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// Place puts the scenes on the named platform, or else on the one that the dump shows, and returns that. Each scene
// is warned of its operators that block an upgrade of OpenShift.
func Place(scenes []*Scene, d *dump.Dump, named platform.Platform) (p platform.Platform, warnings []string) {
	var guessed bool
	if p = named; !p.Named() {
		p, guessed, warnings = platformOf(d)
	}
	// A limit is compared only with a version that is certain.
	certain := p
	if guessed {
		certain = platform.Platform{}
	}
	for _, s := range scenes {
		s.Platform = p
		if p.IsOpenShift() {
			s.Warnings = append(s.Warnings, maxversion.Notes(s.withLimits(), certain)...)
		}
	}
	return p, warnings
}

// withLimits returns the objects, with what a back end would note on each extension of its installed bundle.
func (s *Scene) withLimits() []object.Object {
	objects := slices.Clone(s.Objects)
	for i, obj := range objects {
		installed, ok := cluster.InstalledBy(obj)
		if !ok || s.API != cluster.V1 {
			continue
		}
		for _, source := range s.Sources {
			if bundle, err := cmp.Or(source.Content, &catalogs.Catalog{}).Find(installed.Package, installed.Version); err == nil {
				objects[i] = object.ShallowCopy(obj)
				objects[i].SetAnnotations(map[string]string{maxversion.Annotation: maxversion.AnnotationFor(bundle)})
			}
		}
	}
	return objects
}

func platformOf(d *dump.Dump) (p platform.Platform, guessed bool, warnings []string) {
	openShift := globalNamespace(d) == platform.OpenShiftOn(p).CatalogNamespace()
	kubernetes := d.KubernetesVersion
	if d.OpenShiftVersion != "" {
		kubernetes = "" // A CSV's note may be from before the last upgrade.
	}
	if found, err := platform.Found(kubernetes, d.OpenShiftVersion); err == nil {
		if p = found.Nearest(); openShift && !p.IsOpenShift() {
			p = platform.OpenShiftOn(p)
		}
		if !found.Known() {
			warnings = append(warnings, fmt.Sprintf("the cluster runs %s, which is not known, so %s is simulated", found.Title(), p.Title()))
		}
		return p, false, warnings
	}
	if openShift {
		p = platform.OpenShiftOn(p)
	}
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](d.Objects) {
		if _, works := cluster.InstalledBy(csv); works {
			p, _ = p.AtLeast(csv.Spec.MinKubeVersion)
		}
	}
	if p.Named() {
		warnings = append(warnings, fmt.Sprintf("the dump does not tell the cluster's version, so %s is a guess; --platform names another", p.Title()))
	}
	return p, true, warnings
}

// watchedBy returns as much of an extension's spec.config as names the namespace that it watches, or nil. The rest
// may be private.
func watchedBy(ext *ocv1.ClusterExtension) *ocv1.ClusterExtensionConfig {
	watched := object.WatchedBy(ext)
	if watched == "" {
		return nil
	}
	inline, _ := json.Marshal(map[string]string{"watchNamespace": watched}) // Strings always encode.
	return &ocv1.ClusterExtensionConfig{ConfigType: ocv1.ClusterExtensionConfigTypeInline, Inline: &apiextensionsv1.JSON{Raw: inline}}
}

// gatesOf finds the gate that extensions show to be on, by naming a namespace or by being asked for one.
func gatesOf(extensions []object.Object) gate.Set {
	for _, ext := range object.Those[*ocv1.ClusterExtension](extensions) {
		progress, _ := cluster.ConditionsOf(ext).Find(ocv1.TypeProgressing)
		if ext.Spec.Config != nil || strings.Contains(progress.Message, `required field "watchNamespace" is missing`) {
			return gate.Set{gate.SingleOwnNamespace}
		}
	}
	return nil
}
