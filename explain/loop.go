package explain

import (
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/versions"
)

// Loop names the edges of an upgrade loop that lead to a version which is no higher.
func Loop(sources []cluster.Source, loop *cluster.LoopError) Explanation {
	e := Explanation{Question: Question{Package: loop.Bundles[0].Package}, Stuck: true}
	for i, from := range loop.Bundles {
		to := loop.Bundles[(i+1)%len(loop.Bundles)]
		if versions.Compare(to.Version, from.Version) > 0 {
			continue
		}
		cause := Cause{Kind: BackwardEdge, Bundle: located(to), By: located(from), Detail: "edge"}
		source, _ := find(sources, func(s cluster.Source) bool { return s.Name == to.Catalog })
		if entry, kind := edgeBetween(source, from, to); kind == edge.SkipRange {
			cause.Detail = "skipRange " + quote(entry.SkipRange)
		} else if kind != "" {
			cause.Detail = string(kind)
		}
		e.Causes = append(e.Causes, cause)
	}
	return e
}

func located(b cluster.Bundle) Bundle {
	return Bundle{Package: b.Package, Version: b.Version, Name: b.Name, Catalog: b.Catalog}
}
