package world

import (
	"fmt"
	"slices"
	"strings"
)

var (
	sharedAPIs = []string{"shared.example.com/v1/Widget", "shared.example.com/v1/Gadget"}
	ranges     = []string{">=0.0.0", ">=1.0.0", "<2.0.0", ">=1.1.0", "<1.1.0", ">=2.0.0-0", "1.x", "!1.0.0 <1.1.0 || >2.0.0"}
	celRules   = []string{
		`properties.exists(p, p.type == 'olm.label')`,
		`properties.exists(p, p.type == 'olm.package' && p.value.packageName == 'bee')`,
		`properties.exists(p, p.type == 'olm.package' && semver_compare(p.value.version, '1.1') >= 0)`,
		`properties.exists(p, p.value.kind == 'Widget')`, // Fails at run time on most bundles.
		`properties.all(p, semver_compare(p.value.version, 2) < 0)`,
		`size(properties) > 3`, // Counts the requirements that a registry serves twice.
	}
	malformedConstraints = []string{
		`{"failureMessage":"empty"}`, `{"label":"unknown"}`, `{"cel":{"rule":"size(properties)"}}`, `{"cel":{"rule":"no such"}}`,
		`{"package":{"packageName":"ant","versionRange":"^1.0.0"}}`, `{"cel":{"rule":"properties[0].value"}}`,
	}
)

func ownAPI(pkg string) string { return pkg + ".example.com/v1/Thing" }

func (d dice) otherPackage(pkg string) string {
	return pick(d, slices.DeleteFunc(slices.Clone(packageNames), func(name string) bool { return name == pkg })...)
}

func (d dice) api(pkg string) string {
	if d.oneIn(4) {
		return pick(d, sharedAPIs...)
	}
	return ownAPI(d.otherPackage(pkg))
}

// requirement is in the form of a table's cell.
func (d dice) requirement(pkg string) string {
	if d.oneIn(4) {
		return d.api(pkg)
	}
	return d.otherPackage(pkg) + " " + pick(d, ranges...)
}

func (d dice) properties(pkg string) []Property {
	var properties []Property
	add := func(propertyType, value string) {
		properties = append(properties, Property{Type: propertyType, Value: value})
	}
	if d.oneIn(8) {
		add("olm.label", `{"label":"fast"}`)
	}
	if d.oneIn(32) {
		add("olm.label.required", `{"label":"fast"}`)
	}
	if d.oneIn(16) {
		add("olm.constraint", d.constraint(pkg, 2))
	}
	if d.oneIn(32) {
		add("olm.deprecated", `{}`)
	}
	if d.oneIn(256) {
		add("olm.gvk", gvkValue(ownAPI(pkg)))
	}
	if d.oneIn(512) {
		add("olm.constraint", pick(d, malformedConstraints...))
	}
	return properties
}

func (d dice) constraint(pkg string, depth int) string {
	if depth > 0 && d.oneIn(2) {
		children := make([]string, pick(d, 1, 2, 2, 0))
		for i := range children {
			children[i] = d.constraint(pkg, depth-1)
		}
		return fmt.Sprintf(`{%q:{"constraints":[%s]}}`, pick(d, "any", "all", "not", "any"), strings.Join(children, ","))
	}
	switch d.IntN(4) {
	case 1:
		return `{"gvk":` + gvkValue(d.api(pkg)) + `}`
	case 2:
		return fmt.Sprintf(`{"failureMessage":"why","cel":{"rule":%q}}`, pick(d, celRules...))
	}
	return fmt.Sprintf(`{"package":{"packageName":%q,"versionRange":%q}}`, d.otherPackage(pkg), pick(d, ranges...))
}

func gvkValue(api string) string {
	parts := strings.Split(api, "/")
	return fmt.Sprintf(`{"group":%q,"version":%q,"kind":%q}`, parts[0], parts[1], parts[2])
}
