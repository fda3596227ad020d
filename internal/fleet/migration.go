package fleet

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet/tov1"
)

// Mover is an operator of a namespace, with whether it can move to OLM v1.
type Mover struct {
	Namespace *Namespace
	*tov1.Operator
}

// Movers lists a cluster's operators on OLM v0. It is empty unless both OLMs were asked.
func (r *Resolution) Movers(c *Cluster) (movers []Mover) {
	for _, n := range c.Namespaces {
		for _, operator := range r.Answers[n].Value.movers {
			if rival := r.rivalOf(c, n, operator); rival != "" {
				operator = new(*operator)
				operator.Stops = append(slices.Clip(operator.Stops), tov1.Stop{Text: rival})
			}
			movers = append(movers, Mover{n, operator})
		}
	}
	return movers
}

// rivalOf says what in another namespace is in the way of an operator's extension, which is one for the whole cluster.
func (r *Resolution) rivalOf(c *Cluster, own *Namespace, operator *tov1.Operator) string {
	for _, n := range c.Namespaces {
		if n == own || n.Input == nil || operator.Extension == nil {
			continue
		}
		if n.Input.API == cluster.V1 && slices.Contains(n.Input.Packages(), operator.Package) {
			return "The cluster has an extension for it already, so that both OLMs manage it."
		}
		for _, other := range r.Answers[n].Value.movers {
			if other.Package == operator.Package {
				return fmt.Sprintf("Namespace %q has it too, and OLM v1 installs a package once for all namespaces.", n.Name)
			}
		}
		for _, request := range n.Input.Requests {
			if request.Name == operator.Extension.Name {
				return fmt.Sprintf("The extension for %s would have the name %q too.", request.Package, request.Name)
			}
		}
	}
	return ""
}
