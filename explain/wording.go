package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/versions"
)

// Lines words the causes, a sentence each. Then come OLM's own message, unless one of them has it, and the hints.
func (e Explanation) Lines() []string {
	var lines []string
	for _, c := range e.Causes {
		lines = append(lines, c.String())
	}
	if e.Message != "" && !slices.ContainsFunc(e.Causes, func(c Cause) bool { return c.Error == e.Message }) {
		lines = append(lines, "OLM says: "+e.Message)
	}
	return append(lines, e.Hints...)
}

func (b Bundle) String() string {
	if b.Package == "" || b.Version == "" {
		return cmp.Or(b.Name, b.Package)
	}
	return b.Package + " " + b.Version
}

// place is as in ` in channel "stable" of catalog "main"`, with what is unknown left out.
func (b Bundle) place() string {
	switch {
	case b.Channel != "" && b.Catalog != "":
		return fmt.Sprintf(" in channel %q of catalog %q", b.Channel, b.Catalog)
	case b.Channel != "":
		return " in channel " + quote(b.Channel)
	case b.Catalog != "":
		return " in catalog " + quote(b.Catalog)
	}
	return ""
}

// String words the cause as one sentence.
func (c Cause) String() string {
	return cmp.Or(c.wordBackground(), c.wordAbsence(), c.wordExclusion(), c.wordConflict(), c.wordLoss(), c.wordObstacle()) + "."
}

func (c Cause) wordBackground() string {
	switch c.Kind {
	case Head:
		return fmt.Sprintf("%s is the head of channel %q in catalog %q", c.Bundle, c.Bundle.Channel, c.Bundle.Catalog)
	case Behind:
		side := "short of"
		if versions.Compare(c.By.Version, c.Bundle.Version) > 0 {
			side = "above"
		}
		return fmt.Sprintf("%s stops at %s, %s %s, the head of channel %q", c.By.Package, c.By.Version, side, c.Bundle.Version, c.Bundle.Channel)
	case Highest:
		return fmt.Sprintf("%s%s is the best version that the extension allows and can reach", c.Bundle, c.Bundle.place())
	case Next:
		if c.By.Name != "" {
			return fmt.Sprintf("%s%s is the next hop from %s", c.Bundle, c.Bundle.place(), c.By.Version)
		}
		return fmt.Sprintf("%s%s is what OLM picks", c.Bundle, c.Bundle.place())
	case Required:
		return fmt.Sprintf("%s is there because %s needs %s", c.Bundle.Package, c.By, c.ByNeeds)
	case Requires:
		return fmt.Sprintf("%s needs %s", c.Bundle, c.Needs)
	case Erratic:
		return fmt.Sprintf("OLM v0's solver finds too late that %s is in conflict, and a flaw then lets it skip, drop or add any bundle "+
			"in this namespace, differently from run to run; removing that conflict ends this", c.Bundle)
	case Bystander:
		return fmt.Sprintf("%s waits too, since a namespace resolves as a whole or not at all", c.Bundle)
	}
	return ""
}

func (c Cause) wordAbsence() string {
	b := c.Bundle
	switch c.Kind {
	case NotRequested:
		return fmt.Sprintf("nothing asks for %s, and nothing that is installed needs it", b)
	case NoCatalog:
		return fmt.Sprintf("%s names catalog %q in namespace %q, which is absent, empty or out of its sight%s",
			c.asker(), b.Catalog, c.Detail, besides("; "+b.Package+" is in %s", "catalog", c.Others))
	case NoPackage:
		if b.Catalog == "" && len(c.Others) > 0 {
			return "no catalog whose content is known has a package " + quote(b.Package) + besides("; it may be in %s", "catalog", c.Others)
		}
		if b.Catalog == "" {
			return "no catalog has a package " + quote(b.Package)
		}
		return fmt.Sprintf("%s asks for package %q, which catalog %q does not have%s", c.asker(), b.Package, b.Catalog, besides("; it is in %s", "catalog", c.Others))
	case NoChannel:
		return fmt.Sprintf("%s follows channel %q, which %s does not have in catalog %q%s",
			c.asker(), b.Channel, b.Package, b.Catalog, besides("; it has %s", "channel", c.Others))
	case NoVersion:
		return fmt.Sprintf("there is no %s%s%s", b, cmp.Or(b.place(), " in any catalog"), available(c.Others))
	}
	return ""
}

func (c Cause) wordExclusion() string {
	b := c.Bundle
	switch c.Kind {
	case NoEdge:
		b.Catalog = ""
		if versions.Compare(b.Version, c.By.Version) < 0 {
			return fmt.Sprintf("%s is installed, and no edge%s leads back from it to %s", c.By, b.place(), b.Version)
		}
		return fmt.Sprintf("%s is installed, and no edge%s leads from it to %s: no replaces, skips or skipRange on the way covers it", c.By, b.place(), b.Version)
	case SkippedEdge:
		if c.Detail == "" {
			return fmt.Sprintf("the edge from %s leads to %s, which OLM v0 ignores: no chain of replaces reaches it from the head of channel %q", c.By, b.Version, b.Channel)
		}
		return fmt.Sprintf("the edge from %s leads to %s, which OLM v0 ignores because %s skips it", c.By, b.Version, c.Detail)
	case Skipped:
		if c.By.Name == "" {
			return fmt.Sprintf("OLM v0 ignores %s: no chain of replaces reaches it from the head of channel %q", b, b.Channel)
		}
		return fmt.Sprintf("OLM v0 ignores %s, because %s skips it in channel %q", b, c.By.Version, b.Channel)
	case OutsideChannel:
		where := b.String() + cmp.Or(besides(" is in %s", "channel", c.Others), " is in no channel")
		if c.Detail == "" {
			return where + ", and only default channels are searched for a dependency"
		}
		return fmt.Sprintf("%s, and %s follows %q", where, c.asker(), c.Detail)
	case OutsideRange:
		return fmt.Sprintf("%s is ruled out: %s allows only %s", b, c.asker(), c.Detail)
	case OutsideCatalog:
		return fmt.Sprintf("%s is in catalog %q, and %s %s", b, b.Catalog, c.asker(), c.Detail)
	case Deprecated:
		if c.By.Name != "" {
			return fmt.Sprintf("%s is deprecated, so it loses to %s%s, which is not", b, c.By, c.By.place())
		}
		return fmt.Sprintf("%s has the property olm.deprecated, so OLM v0 never installs it", b)
	}
	return ""
}

func (c Cause) wordConflict() string {
	switch c.Kind {
	case HeldBack:
		return fmt.Sprintf("%s is held back by %s, which needs %s", c.Bundle, c.By, c.ByNeeds)
	case UnmetRequirement:
		if c.By.Version != "" {
			return fmt.Sprintf("%s needs %s, but OLM v0 ignores %s: it is skipped, or off the chain of replaces, in each of its channels", c.Bundle, c.Needs, c.By)
		}
		if c.By.Package != "" && len(c.Others) == 0 {
			return fmt.Sprintf("%s needs %s, but no catalog has that package", c.Bundle, c.Needs)
		}
		return fmt.Sprintf("%s needs %s, which no catalog offers%s", c.Bundle, c.Needs, available(c.Others))
	case PackageConflict:
		return c.wordPackageConflict()
	case APIConflict:
		return fmt.Sprintf("%s and %s both provide %s, and OLM allows only one of them", c.Bundle, described(c.By), c.Detail)
	case OrphanedCSV:
		orphan := fmt.Sprintf("the CSV %s belongs to no Subscription, so OLM neither upgrades nor replaces it", c.By.Name)
		if c.Needs != "" {
			return fmt.Sprintf("%s needs %s, but %s", c.Bundle, c.Needs, orphan)
		} else if c.Bundle.Name != "" {
			return fmt.Sprintf("%s, and %s cannot be installed beside it", orphan, c.Bundle)
		}
		return orphan
	case TwoSubscriptions:
		return fmt.Sprintf("%s want different bundles of %s, and a namespace can have only one", besides("%s", "Subscription", c.Others), c.Bundle.Package)
	case Overlooked:
		return fmt.Sprintf("%s would do, but a flaw in OLM v0's solver skips it on backing out of %s, which it finds too late to be in conflict", c.Bundle, c.By)
	case HasDependency:
		return fmt.Sprintf("%s is the best match, but it declares a dependency: OLM v1 refuses it, and tries no other version", c.Bundle)
	}
	return ""
}

func (c Cause) wordPackageConflict() string {
	wish := fmt.Sprintf("%s needs %s", c.Bundle, c.Needs)
	if c.Needs == "" {
		wish = c.Bundle.String() + " is a candidate"
	}
	switch {
	case c.ByNeeds != "":
		return fmt.Sprintf("%s, but %s needs %s", wish, described(c.By), c.ByNeeds)
	case c.Object.Name == "":
		return fmt.Sprintf("%s, but %s was picked first", wish, c.By)
	case c.By.Installed:
		target := "into that range"
		if firstWord(c.Needs) != c.By.Package {
			target = "to a version that will do"
		}
		return fmt.Sprintf("%s, but %s is installed, and no edge in channel %q leads from it %s", wish, c.By, c.By.Channel, target)
	case c.Detail != "":
		return fmt.Sprintf("%s, but %s starts at %s", wish, c.asker(), c.Detail)
	}
	return fmt.Sprintf("%s, but %s follows channel %q of catalog %q, where no version will do", wish, c.asker(), c.By.Channel, c.By.Catalog)
}

func (c Cause) wordLoss() string {
	loss := fmt.Sprintf("%s%s loses to %s%s", c.Bundle, c.Bundle.place(), c.By, c.By.place())
	switch c.Kind {
	case LostOnPriority:
		return loss + ", which has a higher priority"
	case LostOnName:
		return fmt.Sprintf("%s, only because that %s's name sorts first", loss, c.Detail)
	case LostOnOrder:
		return loss + ", which " + c.Detail
	case LostByChance:
		return loss + " by chance"
	case Tie:
		return fmt.Sprintf("catalogs %q and %q both offer %s and have the same priority, so OLM v1 picks neither", c.Bundle.Catalog, c.By.Catalog, c.Bundle.Package)
	}
	return ""
}

func (c Cause) wordObstacle() string {
	switch c.Kind {
	case AwaitingApproval:
		return fmt.Sprintf("%s waits for the approval of %s%s", c.Bundle, c.Object, besides(": approval is manual for %s, and so for the whole namespace", "Subscription", c.Others))
	case OperatorGroups:
		return "the namespace has " + cmp.Or(besides("%s", "OperatorGroup", c.Others), c.Detail, "no OperatorGroup") + ", and OLM acts only where there is exactly one"
	case CatalogDown:
		return fmt.Sprintf("catalog %q cannot be read, which stops every resolution that can see it, whatever the package", c.Detail)
	case InstallFailed:
		if c.Error != "" {
			return fmt.Sprintf("%s was chosen, but %s is %s: %s", c.Bundle, c.Object, c.Detail, c.Error)
		}
		return fmt.Sprintf("%s was chosen, but %s is %s", c.Bundle, c.Object, c.Detail)
	case BackwardEdge:
		return fmt.Sprintf("the %s of %s covers %s, so OLM goes back there: it follows edges, and never compares versions", c.Detail, c.Bundle, c.By.Version)
	case PlanMissing:
		return fmt.Sprintf("%s waits for InstallPlan %q, which no longer exists", c.Object, c.Detail)
	}
	return "the resolver gives up: " + strings.TrimSuffix(c.Detail, ".")
}

func (c Cause) asker() string {
	if c.Object.Name == "" {
		return "the extension"
	}
	return c.Object.String()
}

func described(b Bundle) string {
	if b.Installed {
		return "the installed " + b.String()
	}
	return b.String()
}

// besides fills in a list such as `channels "a" and "b"`, and is empty if the list is.
func besides(format, noun string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	var items []string
	for _, name := range names {
		items = append(items, quote(name))
	}
	return strings.Replace(format, "%s", english.Noun(len(names), noun)+" "+english.And(items), 1)
}

// mostListed is how many versions a sentence lists. Of more it gives the range.
const mostListed = 6

func available(versions []string) string {
	switch {
	case len(versions) == 0:
		return ""
	case len(versions) > mostListed:
		return fmt.Sprintf("; there are %d versions, from %s to %s", len(versions), versions[0], versions[len(versions)-1])
	}
	return "; there is only " + english.And(versions)
}

func quote(text string) string { return strconv.Quote(text) }

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}
