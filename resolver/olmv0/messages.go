package olmv0

import (
	"fmt"
	"strings"
)

// Error is OLM's message.
// Upstream: pkg/controller/registry/resolver/solver/solve.go, NotSatisfiable.Error.
func (e *UnsatisfiableError) Error() string {
	texts := make([]string, len(e.Constraints))
	for i, c := range e.Constraints {
		texts[i] = c.String()
	}
	return "constraints not satisfiable: " + strings.Join(texts, ", ")
}

// String gives OLM's words for the constraint.
// Upstream: pkg/controller/registry/resolver/variable_types.go, NewSubscriptionVariable.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func (c Constraint) String() string {
	const referenced = "referenced by subscription"
	switch c.Kind {
	case SubscriptionExists:
		return fmt.Sprintf("subscription %s exists", c.Subscription)
	case SubscriptionRequires:
		switch len(c.Entries) {
		case 0:
			return "no operators found matching the criteria of subscription " + c.Subscription
		case 1:
			return fmt.Sprintf("subscription %s requires %s", c.Subscription, c.Entries[0])
		}
		return fmt.Sprintf("subscription %s requires at least one of %s", c.Subscription, list(c.Entries, "or"))
	case CatalogEmpty:
		return fmt.Sprintf("no operators found from catalog %s in namespace %s %s %s",
			c.Spec.CatalogSource, c.Spec.CatalogSourceNamespace, referenced, c.Subscription)
	case PackageMissing:
		return fmt.Sprintf("no operators found in package %s in the catalog %s %s", c.Spec.Package, referenced, c.Subscription)
	case ChannelMissing:
		return fmt.Sprintf("no operators found in channel %s of package %s in the catalog %s %s",
			c.Spec.Channel, c.Spec.Package, referenced, c.Subscription)
	case StartingCSVMissing:
		return fmt.Sprintf("no operators found with name %s in channel %s of package %s in the catalog %s %s",
			c.Spec.StartingCSV, c.Spec.Channel, c.Spec.Package, referenced, c.Subscription)
	case OrphanStays:
		return fmt.Sprintf("clusterserviceversion %s exists and is not referenced by a subscription", c.Bundle.Name)
	case BundleDeprecated:
		return fmt.Sprintf("bundle %s is deprecated", c.Bundle)
	case BundleRequires:
		return fmt.Sprintf("bundle %s requires an operator %s", c.Bundle.Name, c.Requirement.Text)
	case ReplacesInstalled:
		return fmt.Sprintf("%s conflicts with %s", c.Bundle, c.Entries[0])
	case OnePerPackage:
		return fmt.Sprintf("%s originate from package %s", list(c.Entries, "and"), c.Package)
	case OnePerAPI:
		return fmt.Sprintf("%s provide %s (%s/%s)", list(c.Entries, "and"), c.API.Kind, c.API.Group, c.API.Version)
	case ChosenFirst:
		return fmt.Sprintf("%s was chosen first", c.Bundle)
	}
	return string(c.Kind)
}

// list words two or more entries.
func list(refs []Ref, conjunction string) string {
	texts := make([]string, len(refs))
	for i, ref := range refs {
		texts[i] = ref.String()
	}
	last := len(texts) - 1
	return strings.Join(texts[:last], ", ") + " " + conjunction + " " + texts[last]
}
