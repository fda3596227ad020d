package crdsafety

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/internal/object"
)

type (
	definition = apiextensionsv1.CustomResourceDefinition
	schema     = apiextensionsv1.JSONSchemaProps
)

// withoutUnchanged returns copies of the two CRDs without the properties in which crdify can find nothing. It copies
// the whole tree below each property, which for a large CRD takes seconds.
//
// It compares each version with its namesake, and the served versions with each other, less what it finds between
// those of the live CRD. So a property that no version changes is of no interest, unless a version is newly served.
// Then the property has to be the same in all.
func withoutUnchanged(live, next *definition) (*definition, *definition) {
	newlyServed := slices.ContainsFunc(next.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Served && !apihelpers.HasServedCRDVersion(live, v.Name)
	})
	live, next = object.ShallowCopy(live), object.ShallowCopy(next)
	var roots []node
	for _, crd := range []*definition{live, next} {
		crd.Spec.Versions = slices.Clone(crd.Spec.Versions)
		for i, version := range crd.Spec.Versions {
			if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
				continue
			}
			root := node{schema: new(*version.Schema.OpenAPIV3Schema)}
			if !newlyServed {
				root.group = version.Name
			}
			crd.Spec.Versions[i].Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: root.schema}
			roots = append(roots, root)
		}
	}
	trim(roots)
	return live, next
}

// node is what one version of one CRD has at some path.
type node struct {
	// schema is a shallow copy, or nil if the version has nothing there.
	schema *schema
	// group is shared by the nodes that have to be equal.
	group string
}

func trim(nodes []node) {
	names := map[string]bool{}
	items := slices.Clone(nodes)
	for i, n := range nodes {
		items[i].schema = nil
		if n.schema == nil {
			continue
		}
		n.schema.Properties = maps.Clone(n.schema.Properties)
		for name := range n.schema.Properties {
			names[name] = true
		}
		if list := n.schema.Items; list != nil && list.Schema != nil {
			items[i].schema = new(*list.Schema)
			n.schema.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: items[i].schema}
		}
	}
	if slices.ContainsFunc(items, func(n node) bool { return n.schema != nil }) {
		trim(items)
	}
	for name := range names {
		trimProperty(nodes, name)
	}
}

func trimProperty(parents []node, name string) {
	children := make([]node, len(parents))
	for i, parent := range parents {
		children[i].group = parent.group
		if parent.schema != nil {
			if property, ok := parent.schema.Properties[name]; ok {
				children[i].schema = &property
			}
		}
	}
	changed := slices.ContainsFunc(children, func(child node) bool {
		first := children[slices.IndexFunc(children, func(other node) bool { return other.group == child.group })]
		return !reflect.DeepEqual(first.schema, child.schema)
	})
	if changed {
		trim(children)
	}
	for i, child := range children {
		if child.schema != nil && changed {
			parents[i].schema.Properties[name] = *child.schema
		} else if child.schema != nil {
			delete(parents[i].schema.Properties, name)
		}
	}
}
