package olmv1

import "fmt"

func (o Offer) String() string { return fmt.Sprintf("%s in catalog %q", o.Bundle.Name, o.Catalog) }

// String words the verdict for users.
func (v Verdict) String() string { return v.Offer.String() + " " + v.fate() }

func (v Verdict) fate() string {
	switch v.Reason {
	case Chosen:
		return "is chosen"
	case CatalogNotSelected:
		return "is not seen: the selector does not match that catalog"
	case CatalogUnavailable:
		return "is not seen: that catalog is set to Unavailable"
	case OtherCatalogDown:
		return fmt.Sprintf("is not seen: catalog %q is not being served, which stops the search", v.Rival.Catalog)
	case OutsideChannels:
		return "is in none of the requested channels"
	case OutsideRange:
		return "is outside the requested version range"
	case NoEdge:
		return "has no upgrade edge from the installed bundle"
	case InstalledIsKept:
		return "loses to " + v.Rival.Bundle.Name + ", which is already installed"
	case Deprecated:
		return fmt.Sprintf("is deprecated, and %s is not", v.Rival)
	case InvalidVersion:
		return fmt.Sprintf("has the version %q, which is not a semantic version", v.Bundle.Version)
	case LowerVersion:
		return "has a lower version than " + v.Rival.Bundle.Name
	case SameVersion:
		return "has the same version as " + v.Rival.Bundle.Name + ", and chance decides between them"
	case LowerPriority:
		return fmt.Sprintf("loses to %s, which has a higher priority", v.Rival)
	case SamePriority:
		return fmt.Sprintf("ties on priority with %s, so neither is chosen", v.Rival)
	default:
		return "is the best match, but has a dependency, which OLM v1 does not support"
	}
}
