package mirror

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

func sizeOf(name string, given, mended *catalogs.Catalog) Size {
	bundles, images := inventoryOf(given)
	moreBundles, moreImages := inventoryOf(mended)
	return Size{
		Catalog: name, Packages: len(given.Packages()), Bundles: len(bundles), Images: len(images),
		AddedBundles: len(moreBundles.Difference(bundles)), AddedImages: len(moreImages.Difference(images)),
	}
}

// inventoryOf has the bundles, and their own images together with the related ones.
func inventoryOf(content *catalogs.Catalog) (bundles sets.Set[[2]string], images sets.Set[string]) {
	bundles, images = sets.New[[2]string](), sets.New[string]()
	for _, p := range content.Packages() {
		for _, bundle := range p.Bundles {
			bundles.Insert([2]string{p.Name, bundle.Name})
			images.Insert(bundle.Image).Insert(bundle.RelatedImages()...)
		}
	}
	return bundles, images.Delete("")
}

// notes say what a trial leaves open.
func (c *checker) notes(t *trial) (notes []string) {
	note := func(text string, items []string) {
		if slices.Sort(items); len(items) > 0 {
			notes = append(notes, fmt.Sprintf("%s: %s.", text, english.And(slices.Compact(items))))
		}
	}
	excused := slices.DeleteFunc(slices.Clone(t.plays), func(p *play) bool { return p.good() || c.excuse(p) == "" })
	for _, same := range grouping.By(excused, c.excuse) {
		var names []string
		for _, p := range same {
			names = append(names, p.short[0].Name+" on channel "+p.short[0].Channel)
		}
		note(c.excuse(same[0]), names)
	}
	unmirrored, orphans := installedApart(t)
	note("Installed, but not in the mirror, so the registry has to keep their images until they are upgraded", unmirrored)
	note("Not checked, since they have no Subscription", orphans)
	var blocked []string
	for i, content := range t.contents {
		_, images := inventoryOf(content)
		blocked = append(blocked, slices.DeleteFunc(images.UnsortedList(), func(image string) bool { return !c.isBlocked(image) })...)
		if len(c.mirrorOf(i).Packages) == 0 && len(t.mirrors[i].Packages) > 0 {
			notes = append(notes, "To keep more of one package, the mended configuration lists every package of "+c.Catalogs[i].Name+". One that the catalog gains later has to be added.")
		}
	}
	note("Listed in the mirror, but left out by blockedImages", blocked)
	if len(c.given) == 0 {
		notes = append(notes, "Not checked: upgrades. Say what is installed with --cluster, --installed or --previous.")
	}
	return append(notes, "Not checked: that the images can be pulled, that each CatalogSource points at the mirror, and the file's releases, charts and other images.")
}

// installedApart lists what the clusters run that the mirror lacks, and what follows no catalog.
func installedApart(t *trial) (unmirrored, orphans []string) {
	for _, p := range t.plays {
		if p.origin != OfCluster || p.outcome == nil {
			continue
		}
		for i, r := range p.input.Requests {
			if went := p.outcome.Packages[i]; r.IsOrphan() {
				orphans = append(orphans, went.Name+" "+went.Installed)
			} else if isUnmirrored(went) {
				unmirrored = append(unmirrored, went.Name+" "+went.Installed)
			}
		}
	}
	return unmirrored, orphans
}

func isUnmirrored(went dryrun.Package) bool {
	return went.Installed != "" && (went.Content == nil || went.Content.BundleAt(went.Installed) == nil)
}
