package survey

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/order"
)

// packageSurvey is the survey of one package in one world.
type packageSurvey struct {
	*scope
	Package
	// invalid has the faults for which opm refuses the package. It then has no channels to survey.
	invalid  []*Finding
	channels []*survey

	// inBase has the hops that the world's Base has.
	inBase map[passage]bool

	findings []*Finding
	// passedOver names the bundle of each start that could not be resolved before its swap or switch.
	passedOver []string
	coverage
}

// conclude gathers the channels' findings, and lets go of what it took to make them.
func (p *packageSurvey) conclude() {
	for _, s := range p.channels {
		p.findings = append(p.findings, s.findings...)
		s.working = working{}
	}
	if p.options.Deep && !p.ranOnV1 {
		p.sumUpV1()
	}
}

// sumUpV1 leaves one of the findings on OLM v1 of a package that no cluster can have installed with it: if possible,
// that of a fresh install from the default channel.
func (p *packageSurvey) sumUpV1() {
	isV1 := func(f *Finding) bool { return f.OLM == cluster.V1 }
	refusals := slices.DeleteFunc(slices.Clone(p.findings), func(f *Finding) bool {
		return !isV1(f) || f.Kind != InstallFails && f.Kind != Uninstallable || !f.start.plain()
	})
	if len(refusals) == 0 {
		return
	}
	main := contentOf(refusals[0].view.now.Catalogs, p.Catalog).Package(p.Name).DefaultChannel
	chosen := slices.MinFunc(refusals, func(a, b *Finding) int {
		return cmp.Or(order.TrueLast(a.Channel != main, b.Channel != main), order.TrueLast(a.Bundle != "", b.Bundle != ""))
	})
	chosen.NeverRan = true
	chosen.word("no release installs on OLM v1: "+chosen.Headline, "", "")
	p.findings = append(slices.DeleteFunc(p.findings, isV1), chosen)
}
