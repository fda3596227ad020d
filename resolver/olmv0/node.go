package olmv0

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// Ref names an entry of a catalog's channel, or an installed CSV.
type Ref struct {
	// Catalog is named "@existing" for an installed CSV, and has its namespace.
	Catalog types.NamespacedName
	Channel string
	Name    string
	// Package is empty for an installed CSV whose package OLM cannot tell.
	Package string
	Version string
}

// Installed reports whether the Ref is to an installed CSV.
func (r Ref) Installed() bool { return r.Catalog.Name == existingName }

// String is the identifier in OLM's messages.
// Upstream: pkg/controller/registry/resolver/variable_types.go, bundleID.
func (r Ref) String() string {
	return r.Catalog.Name + "/" + r.Catalog.Namespace + "/" + r.Channel + "/" + r.Name
}

// located is an entry with its catalog. Several catalogs can share an entry.
type located struct {
	source *source
	entry  *index.Entry
}

func (l located) ref() Ref {
	ref := Ref{Catalog: l.source.key(), Channel: l.entry.Channel, Name: l.entry.Name, Package: l.entry.Package}
	if l.entry.Bundle != nil {
		ref.Version = l.entry.Bundle.Version
	} else {
		ref.Version = l.entry.Version.String()
	}
	return ref
}

func (l located) installed() bool { return l.entry.Bundle == nil }

func entryOf(l located) *index.Entry { return l.entry }

func (s *source) key() types.NamespacedName {
	return types.NamespacedName{Namespace: s.Namespace, Name: s.Name}
}

// node is a variable of the model: an entry, or else a Subscription's request.
type node struct {
	id solve.Var
	located
	request *request
	// replaces is the spec.replaces that its CSV would get.
	replaces string
	expanded bool
}

// node returns the entry's node, adding it if it is new. An entry with the olm.deprecated property is ruled out.
// Upstream: pkg/controller/registry/resolver/variable_types.go, NewBundleVariableFromOperator.
func (r *resolution) node(l located) *node {
	n := r.nodeOf[l]
	if n == nil {
		n = r.newNode()
		n.located, n.replaces = l, l.entry.Replaces
		r.nodeOf[l] = n
		if l.entry.Deprecated {
			r.model.Forbid(n.id)
		}
	}
	return n
}

func (r *resolution) newNode() *node {
	n := &node{id: r.model.NewVar()}
	r.nodes = append(r.nodes, n)
	return n
}

// traceable fails for an entry that upstream cannot find again from its identifier. The invariants do not apply to
// such an entry, and choosing it fails the resolution.
// Upstream: pkg/controller/registry/resolver/variable_types.go, BundleSourceInfo.
// Upstream: pkg/controller/registry/resolver/cache/cache.go, ExactlyOne.
func (l located) traceable() error {
	if strings.Contains(l.entry.Channel, "/") || strings.Contains(l.entry.Name, "/") {
		return fmt.Errorf("error determining origin of operator: unable to parse identifier %s for source info", l.ref())
	}
	if count := l.source.index.Namesakes(l.entry); count > 1 {
		return fmt.Errorf("expected exactly one operator, got %d", count)
	}
	return nil
}
