package steps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/object"
)

func objectAssertions() []Step {
	return []Step{{
		Phrase: `KIND "NAME" matches:`,
		Help:   "The YAML is a subset of the object. Each item of a list matches an item of its own, in any order. A null, an empty list and an empty mapping say that nothing is there.",
		Example: `When I subscribe to "app"
Then Subscription "app" matches:
  """
  status: {installedCSV: app.v1.1.0}
  """`,
		APIs: everyAPI, role: assertion, takes: aDocString, check: checkMapping, run: onObject(expectSubset),
	}, {
		Phrase: `KIND "NAME" exists` + inNamespace,
		Help:   "In the namespace being worked in, if the kind has namespaces.",
		Example: `When I subscribe to "db"
Then CustomResourceDefinition "clusters.db.example.com" exists`,
		APIs: everyAPI, role: assertion, run: onObject(func(*call, object.Object, object.Kind) error { return nil }),
	}, {
		Phrase: `KIND "NAME" does not exist` + inNamespace,
		Help:   "It goes by name alone, and a generated Subscription is not named after its package. An unknown Kind is an error.",
		Example: `When I subscribe to "app"
Then ClusterServiceVersion "app.v1.0.0" does not exist`,
		APIs: everyAPI, role: assertion,
		run: func(c *call) error {
			obj, kind, err := c.lookUp()
			if obj != nil {
				return mismatchf("%s %q exists", kind.Kind, obj.GetName())
			}
			if err != nil {
				return err
			}
			return c.checkObjectName(kind, c.arg("NAME"))
		},
	}}
}

func expectSubset(c *call, obj object.Object, kind object.Kind) error {
	return c.expectMatch(obj, fmt.Sprintf("%s %q", kind.Kind, obj.GetName()), func(want, have map[string]any) (bool, error) {
		if !isSubset(want, have) {
			return false, nil
		}
		c.checkEmptyFields(want, have)
		return true, checkFieldNames(kind, want)
	})
}

// expectMatch compares the doc string with an object. The comparison's error counts only if the two match.
func (c *call) expectMatch(obj object.Object, subject string, match func(want, have map[string]any) (bool, error)) error {
	encoded, err := c.mapping()
	if err != nil {
		return err
	}
	var want map[string]any
	whole, err := object.Unstructured(obj)
	if err = cmp.Or(err, json.Unmarshal(encoded, &want)); err != nil {
		return err
	}
	if matches, err := match(want, whole.Object); matches {
		return err
	}
	return &Mismatch{Message: subject + " does not match", Expected: yamlLines(want), Found: yamlLines(pruned(whole.Object, want))}
}

// isSubset compares decoded JSON.
func isSubset(want, have any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, isMapping := have.(map[string]any)
		if have != nil && !isMapping {
			return false
		}
		for name, value := range want {
			if !isSubset(value, fields[name]) {
				return false
			}
		}
		return len(want) > 0 || len(fields) == 0
	case []any:
		items, isList := have.([]any)
		return (isList || have == nil) && (len(want) > 0 || len(items) == 0) && matchItems(want, items)
	default:
		return want == have
	}
}

// matchItems reports whether each wanted item matches a different item. It is a bipartite matching, by augmenting paths.
func matchItems(want, have []any) bool {
	holder := slices.Repeat([]int{-1}, len(have))
	var place func(wanted int, tried []bool) bool
	place = func(wanted int, tried []bool) bool {
		for i, item := range have {
			if tried[i] || !isSubset(want[wanted], item) {
				continue
			}
			if tried[i] = true; holder[i] < 0 || place(holder[i], tried) {
				holder[i] = wanted
				return true
			}
		}
		return false
	}
	for wanted := range want {
		if !place(wanted, make([]bool, len(have))) {
			return false
		}
	}
	return true
}

// pruned cuts have down to the fields that want speaks of.
func pruned(have, want any) any {
	switch have := have.(type) {
	case map[string]any:
		wanted, _ := want.(map[string]any)
		if len(wanted) == 0 {
			return have
		}
		kept := map[string]any{}
		for name, value := range wanted {
			kept[name] = pruned(have[name], value)
		}
		return kept
	case []any:
		wanted, _ := want.([]any)
		if len(wanted) == 0 {
			return have
		}
		kept := make([]any, len(have))
		for i, item := range have {
			kept[i] = pruned(item, wanted[min(i, len(wanted)-1)])
		}
		return kept
	default:
		return have
	}
}

func yamlLines(value any) []string {
	// Decoded JSON always encodes.
	text, _ := yaml.Marshal(value)
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}
