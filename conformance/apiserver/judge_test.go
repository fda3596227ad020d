package apiserver

import (
	"cmp"
	"crypto/sha256"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/apicheck"
	files "github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/testenv"
)

var (
	all        = flag.Bool("all", false, "make every mutation of testdata, instead of a sample")
	repository = flag.String("repository", "", "the unpacked community repository, instead of a sample of its bundles")
	budget     = flag.Duration("budget", 0, "begin no more packages after this long")
	slice      = flag.String("slice", "1/1", "judge only the `i/n`th part of the packages")
	kinds      = flag.String("kinds", "", "judge only the kinds that match this expression")
	perObject  = flag.Int("mutations", 4, "how many mutations to make of the newest edition of each real object")
	seed       = flag.Uint64("seed", 1, "the seed that draws the mutations")
	wording    = flag.Bool("wording", false, "show the refusals that differ only in wording")
)

// tolerated is the share of mutations on which the answer or the field may differ.
const tolerated = 0.01

func isWanted(kind object.Kind) bool { return regexp.MustCompile(*kinds).MatchString(kind.Kind) }

// judge puts the same questions to apicheck and to the API server.
type judge struct {
	*server
	real, mutated scores
	// asked has the pairs of digests that were compared. That of a creation begins with zero.
	asked      map[[2][sha256.Size]byte]bool
	passedOver map[string]int
}

func TestAgainstTheAPIServer(t *testing.T) {
	s := startServer(t)
	run := func(name string, work func(*judge)) {
		t.Run(name, func(t *testing.T) {
			s.t = t
			j := &judge{s, scores{}, scores{}, map[[2][sha256.Size]byte]bool{}, map[string]int{}}
			defer j.report()
			work(j)
		})
	}
	run("testdata", (*judge).testdata)
	run("community", (*judge).community)
}

func (j *judge) report() {
	j.t.Logf("as written:%v\nmutated:%v\npassed over: %v", j.real, j.mutated, j.passedOver)
	sum := j.mutated.total()
	if differing := sum.otherAnswer + sum.otherField; float64(differing) > tolerated*float64(sum.asked) {
		j.t.Errorf("%d of %d mutations differ", differing, sum.asked)
	}
	if j.real.total().asked == 0 && !j.t.Skipped() {
		j.t.Error("nothing was compared")
	}
}

// testdata has valid objects that use the fields which real bundles seldom do.
func (j *judge) testdata() {
	const file = "testdata/objects.yaml"
	text, err := os.ReadFile(file)
	must(j.t, err)
	documents, err := files.Parse(file, text)
	must(j.t, err)
	count := 40
	if *all {
		count = math.MaxInt
	}
	h := &history{editions: map[object.Ref][]edition{}}
	for _, document := range documents {
		if _, known := object.Known(document.Object.GroupVersionKind().GroupKind()); !known {
			h.examples = append(h.examples, document.Object)
		} else if e := editionOf(j.t, document.Object, fmt.Sprint(file, ":", document.Line)); isWanted(e.kind) {
			h.add([]edition{e})
		}
	}
	j.history(h, count)
}

func (j *judge) community() {
	operators := filepath.Join(*repository, "operators")
	if *repository == "" {
		operators = filepath.Join(testenv.SharedTree(j.t, "catalogs/community-bundles.tar.gz"), "bundles")
	}
	packages, err := os.ReadDir(operators)
	must(j.t, err)
	var part, parts, done int
	_, err = fmt.Sscanf(*slice, "%d/%d", &part, &parts)
	must(j.t, err)
	start := time.Now()
	for i := part - 1; i < len(packages) && (*budget == 0 || time.Since(start) < *budget); i += parts {
		j.history(readHistory(j.t, filepath.Join(operators, packages[i].Name()), j.passedOver), *perObject)
		done++
	}
	j.t.Logf("%d of %d packages", done, len(packages))
}

func (j *judge) history(h *history, mutations int) {
	for _, ref := range h.refs() {
		editions := h.editions[ref]
		for _, e := range editions {
			if j.isNew(edition{}, e) {
				_, our := ours(e.manifest, nil)
				_, their := j.tryCreate(e.kind, e.manifest)
				j.agree("create "+e.kind.Kind, e.file, our, their)
			}
		}
		newest := editions[len(editions)-1]
		// A mutation is the one fault of an object that has no other.
		var slips []mutation
		if _, err := ours(newest.manifest, nil); err == nil {
			slips = someMutations(newest, mutations)
		}
		for _, slip := range slips {
			changed := slip.applied(newest.manifest)
			_, our := ours(changed, nil)
			if newest.kind == object.ClusterServiceVersion && apierrors.IsBadRequest(our) {
				j.passedOver["a mutated CSV that OLM cannot decode, and so never sends"]++
				continue
			}
			_, their := j.tryCreate(newest.kind, changed)
			j.note("create "+newest.kind.Kind, newest, slip, our, their)
		}
		if isUpdated(newest.kind) {
			j.updates(editions, slips)
		}
	}
	j.examples(h, mutations)
}

// isUpdated leaves out CSVs, which OLM never replaces, and the kinds that would take effect on this API server.
func isUpdated(kind object.Kind) bool {
	return kind != object.ClusterServiceVersion && kind.Kind != "APIService" && !strings.HasSuffix(kind.Kind, "WebhookConfiguration")
}

func (j *judge) isNew(before, after edition) bool {
	key := [2][sha256.Size]byte{before.digest, after.digest}
	was := j.asked[key]
	j.asked[key] = true
	return !was
}

func (j *judge) agree(sort, what string, our, their error) {
	if difference := j.real.compare(j.t, sort, what, our, their); difference != "" {
		j.t.Error(difference)
	}
}

func (j *judge) note(sort string, e edition, slip mutation, our, their error) {
	if difference := j.mutated.compare(j.t, sort, e.file+" with "+slip.String(), our, their); difference != "" {
		j.t.Log("DIFFERS", difference)
	}
}

// updates stores each edition in turn, since an update is judged against what is stored, and then tries the slips.
func (j *judge) updates(editions []edition, slips []mutation) {
	kind, name := editions[0].kind, editions[0].GetName()
	if len(editions) == 1 && len(slips) == 0 {
		return
	}
	var old object.Object
	for i, e := range editions {
		if old != nil {
			next, our := ours(e.manifest, old)
			their := j.update(kind, e.manifest, forReal)
			if j.isNew(editions[i-1], e) {
				j.agree("update "+kind.Kind, editions[i-1].file+" to "+e.file, our, their)
			}
			if old = next; our == nil && their == nil {
				continue
			}
			j.remove(kind, name)
		}
		old = j.start(e)
	}
	if old == nil {
		return
	}
	newest := editions[len(editions)-1]
	for _, slip := range slips {
		if changed := slip.applied(newest.manifest); changed.GetName() == name {
			_, our := ours(changed, old)
			j.note("update "+kind.Kind, newest, slip, our, j.update(kind, changed, dryRun))
		}
	}
	j.remove(kind, name)
}

// start stores an edition on both sides, or returns nil.
func (j *judge) start(e edition) object.Object {
	stored, err := ours(e.manifest, nil)
	if err != nil {
		return nil
	}
	if len(e.GetFinalizers())+len(e.GetOwnerReferences()) > 0 {
		j.passedOver["updates of an object with finalizers or owners"]++
		return nil
	}
	if err := j.store(e.kind, e.manifest); err != nil {
		j.passedOver["updates of an object that was not stored: "+string(apierrors.ReasonForError(err))]++
		return nil
	}
	return stored
}

// examples has custom resources judged under the newest edition of their CRD.
func (j *judge) examples(h *history, mutations int) {
	for _, ref := range h.refs() {
		if ref.Kind != object.CustomResourceDefinition {
			continue
		}
		e := h.editions[ref][len(h.editions[ref])-1]
		typed, err := ours(e.manifest, nil)
		if err != nil {
			continue
		}
		crd := typed.(*apiextensionsv1.CustomResourceDefinition)
		at := slices.IndexFunc(h.examples, func(example manifest) bool {
			return example.GroupVersionKind() == object.Defined(crd).GroupVersionKind
		})
		if at < 0 {
			continue
		}
		// No webhook runs here.
		e.manifest = mutation{path: []any{"spec", "conversion"}}.applied(e.manifest)
		if j.start(e) != nil {
			j.resources(crd, h.examples[at], e.file, mutations)
			j.remove(e.kind, crd.Name)
		}
	}
}

func (j *judge) resources(crd *apiextensionsv1.CustomResourceDefinition, example manifest, file string, mutations int) {
	kind := object.Defined(crd)
	at := slices.IndexFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == kind.Version })
	checks, err := apicheck.ResourcesOf(crd, &crd.Spec.Versions[at])
	must(j.t, err)
	j.awaitServed(kind)
	example.SetName(cmp.Or(example.GetName(), "example"))
	example.SetNamespace(kind.Ref(namespace, "").Namespace)
	e := editionOf(j.t, example, "the example for "+file)
	create := func(sent manifest) (stored manifest, our, their error) {
		stored = sent.DeepCopy()
		// The API server answers with what it reads back, so a status that it dropped has its default again.
		if our = checks.Admit(stored, nil); our == nil {
			_, our = checks.Coerce(stored)
		}
		theirs, their := j.tryCreate(kind, sent)
		if our == nil && their == nil && !sameContent(j.t, stored, theirs) {
			j.t.Errorf("%s is stored as\n%s\nand not as\n%v", e.file, theirs, stored.Object)
		}
		return stored, our, their
	}
	old, our, their := create(example)
	j.agree("create custom resource", e.file, our, their)
	slips := someMutations(e, mutations)
	for _, slip := range slips {
		_, our, their := create(slip.applied(example))
		j.note("create custom resource", e, slip, our, their)
	}
	if our != nil || len(example.GetFinalizers())+len(example.GetOwnerReferences()) > 0 || j.store(kind, example) != nil {
		return
	}
	for _, slip := range slips {
		if changed := slip.applied(example); changed.GetName() == example.GetName() {
			j.note("update custom resource", e, slip, checks.Admit(changed.DeepCopy(), old), j.update(kind, changed, dryRun))
		}
	}
}
