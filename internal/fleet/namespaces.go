package fleet

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/inventory"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// share is the part of a cluster's documents and flags that one Namespace is read from.
type share struct {
	dryrun.Arguments
	Platform  string
	Documents []inventory.Document
}

// extensions is the key of their share. It is no namespace's name, and sorts after them all.
const extensions = "~extensions"

func (r *reading) addCluster(name string, parts []*inventory.Part) error {
	documents, err := inventory.Merge(parts)
	if err != nil {
		return err
	}
	on, err := r.platformOf(parts)
	if err != nil {
		return err
	}
	c := &Cluster{Name: name}
	shares := r.divide(name, slices.DeleteFunc(documents, isPackageServer))
	for _, key := range slices.Sorted(maps.Keys(shares)) {
		n := r.namespaceOf(shares[key], on)
		n.extensions, c.Namespaces = key == extensions, append(c.Namespaces, n)
	}
	for _, part := range parts {
		if part.Fault != nil {
			c.Namespaces = append(c.Namespaces, &Namespace{Fault: part.Fault})
		}
	}
	for _, n := range c.Namespaces {
		if n.Clusters = append(n.Clusters, name); len(n.Clusters) == 1 {
			r.Namespaces = append(r.Namespaces, n)
		}
	}
	if len(c.Namespaces) == 0 {
		r.empty = append(r.empty, name)
	} else {
		r.Fleet.Clusters = append(r.Fleet.Clusters, c)
	}
	return nil
}

// isPackageServer is true of the CSV that is a part of OLM itself.
func isPackageServer(d inventory.Document) bool {
	return object.KindOf(d.Object) == object.ClusterServiceVersion && d.Object.GetName() == "packageserver"
}

func (r *reading) platformOf(parts []*inventory.Part) (platform.Platform, error) {
	var version string
	for _, part := range parts {
		version = cmp.Or(part.OpenShiftVersion, version)
	}
	if version == "" {
		return r.platform, nil
	}
	found, err := platform.Found("", version)
	switch {
	case err != nil:
		return found, err
	case r.platform.Named() && r.platform.Title() != found.Title():
		r.Notes.AddOncef("A dump is of %s, and is played on %s, as --platform says.", found.Title(), r.platform.Title())
	case !found.Known():
		r.Notes.AddOncef("A dump is of %s, which is not known, so %s is simulated.", found.Title(), found.Nearest().Title())
	}
	return cmp.Or(r.platform, found.Nearest()), nil
}

func (r *reading) namespaceOf(s *share, on platform.Platform) *Namespace {
	if on.Named() {
		s.Platform = on.String()
	}
	encoded, _ := json.Marshal(s) // It was all read from JSON, or is text.
	key := sha256.Sum256(encoded)
	if known := r.known[key]; known != nil {
		return known
	}
	n := &Namespace{Name: s.Namespace}
	// A fault names the files of one cluster.
	if n.Input, n.Fault = s.Read(r.opened, on, s.Documents); n.Fault == nil {
		r.known[key] = n
	}
	return n
}

// division is the shares of one cluster, by namespace.
type division struct {
	*reading
	shares map[string]*share
	// home takes what names no namespace. It may be empty.
	home string
}

func (r *reading) divide(clusterName string, documents []inventory.Document) map[string]*share {
	d, named := division{r, map[string]*share{}, r.Namespace}, namespacesOf(documents, object.Subscription, object.ClusterServiceVersion)
	if len(named) == 0 {
		named = namespacesOf(documents, object.OperatorGroup)
	}
	if len(named) == 1 {
		d.home = cmp.Or(d.home, named[0])
	}
	left := sets.New[string]()
	for _, doc := range documents {
		key := cmp.Or(doc.Object.GetNamespace(), d.home)
		namespace := key
		switch obj := doc.Object.(type) {
		case *v1alpha1.Subscription, *v1alpha1.ClusterServiceVersion:
		case *ocv1.ClusterExtension:
			// Beside one namespace, they are further requests of it.
			if len(named) > 1 || clusterName != "" {
				key, namespace = extensions, obj.Spec.Namespace
			}
		default:
			continue
		}
		if r.Namespace != "" && namespace != r.Namespace {
			left.Insert(namespace)
		} else {
			d.share(key).Documents = append(d.share(key).Documents, doc)
		}
	}
	if len(left) > 0 {
		r.Notes.AddOncef("Passed over: %s %s, since --namespace names another.", english.Noun(len(left), "namespace"), english.And(sets.List(left)))
	}
	d.addFlags(clusterName)
	if d.shares[""] != nil && len(named) > 1 {
		r.Notes.AddOncef("What names no namespace is resolved in one of its own, apart from the others.")
	}
	d.addSurroundings(documents, left)
	return d.shares
}

func namespacesOf(documents []inventory.Document, kinds ...object.Kind) []string {
	names := sets.New[string]()
	for _, d := range documents {
		if slices.Contains(kinds, object.KindOf(d.Object)) {
			names.Insert(d.Object.GetNamespace())
		}
	}
	return sets.List(names.Delete(""))
}

func (d division) share(key string) *share {
	if d.shares[key] == nil {
		d.shares[key] = &share{Arguments: dryrun.Arguments{Priorities: d.Priorities, Manual: d.Manual, Namespace: strings.TrimPrefix(key, extensions)}}
	}
	return d.shares[key]
}

// addFlags gives each flag to the namespaces that have its package. If none has, a request goes to the home namespace,
// and a question to them all, since it may be about a dependency.
func (d division) addFlags(clusterName string) {
	having := func(value string) []*share {
		pkg := dryrun.PackageIn(value, d.opened)
		return slices.DeleteFunc(slices.Collect(maps.Values(d.shares)), func(s *share) bool { return !s.has(pkg) })
	}
	havingOrHome := func(value string) []*share {
		if shares := having(value); len(shares) > 0 {
			return shares
		}
		return []*share{d.share(d.home)}
	}
	for _, value := range d.Installed {
		if name, rest, named := strings.Cut(value, "="); named && name != clusterName {
			continue
		} else if named {
			value = rest
		}
		for _, s := range havingOrHome(value) {
			s.Installed = append(s.Installed, value)
		}
	}
	for _, value := range d.Install {
		for _, s := range havingOrHome(value) {
			s.Install = append(s.Install, value)
		}
	}
	for _, value := range d.WhyNot {
		asked := having(value)
		if len(asked) == 0 {
			asked = slices.Collect(maps.Values(d.shares))
		}
		for _, s := range asked {
			s.WhyNot = append(s.WhyNot, value)
		}
	}
}

func (s *share) has(pkg string) bool {
	return slices.ContainsFunc(s.Documents, func(d inventory.Document) bool {
		csv, isCSV := d.Object.(*v1alpha1.ClusterServiceVersion)
		return isCSV && cluster.BundleOf(csv).Package == pkg || !isCSV && cluster.RequestedPackage(d.Object) == pkg
	})
}

// addSurroundings adds the objects that ask for nothing to the shares on which they bear.
func (d division) addSurroundings(documents []inventory.Document, left sets.Set[string]) {
	var namespaces []inventory.Document
	var selecting []*share
	for _, doc := range documents {
		namespace := cmp.Or(doc.Object.GetNamespace(), d.home)
		own := d.shares[namespace]
		switch obj := doc.Object.(type) {
		case *v1alpha1.Subscription, *v1alpha1.ClusterServiceVersion, *ocv1.ClusterExtension:
		case *corev1.Namespace:
			namespaces = append(namespaces, doc)
		case *v1alpha1.CatalogSource:
			for key, s := range d.shares {
				if s == own || key != extensions && s.readsFrom(namespace) {
					s.Documents = append(s.Documents, doc)
				}
			}
		default:
			group, isGroup := obj.(*operatorsv1.OperatorGroup)
			if own != nil {
				own.Documents = append(own.Documents, doc)
			} else if isGroup && !doc.Stored && !left.Has(namespace) {
				d.Notes.AddOncef("Passed over: OperatorGroup %q, which is in namespace %q, where nothing is asked for.", group.Name, namespace)
			}
			if own != nil && isGroup && group.Spec.Selector != nil {
				selecting = append(selecting, own)
			}
		}
	}
	for _, s := range slices.Compact(selecting) {
		s.Documents = append(s.Documents, namespaces...)
	}
}

// readsFrom reports whether the catalogs of a namespace may be in the share's sight.
func (s *share) readsFrom(namespace string) bool {
	return slices.ContainsFunc(s.Documents, func(d inventory.Document) bool {
		sub, ok := d.Object.(*v1alpha1.Subscription)
		return ok && sub.Spec.CatalogSourceNamespace == namespace
	})
}
