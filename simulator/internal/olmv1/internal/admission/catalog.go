package admission

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// Upstream's patterns for an image reference are mostly unanchored, so they ask for as little as these do.
var (
	domainStart     = pattern(`^[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?\b`)
	nameStart       = pattern(`/[a-z0-9]`)
	digestPrefix    = pattern(`@.*:`)
	validTag        = pattern(`:\w[\w.-]*$`)
	digestAlgorithm = pattern(`@[A-Za-z][A-Za-z0-9]*([-_+.][A-Za-z][A-Za-z0-9]*)*:`)
	hexDigest       = pattern(`:[0-9A-Fa-f]*$`)
)

// DefaultCatalog fills in the availability mode, and forces the label by which a selector names the catalog.
//
// Upstream: internal/catalogd/webhook/cluster_catalog_webhook.go, Default.
func DefaultCatalog(catalog *ocv1.ClusterCatalog) {
	catalog.Spec.AvailabilityMode = cmp.Or(catalog.Spec.AvailabilityMode, ocv1.AvailabilityModeAvailable)
	catalog.Labels = labels.Merge(catalog.Labels, labels.Set{ocv1.MetadataNameLabel: catalog.Name})
}

// Catalog checks and defaults a catalog. None of its fields is immutable.
//
// Upstream: api/v1/clustercatalog_types.go, ClusterCatalogSpec.
func Catalog(catalog *ocv1.ClusterCatalog, sent kube.Fields) error {
	r := review{sent: sent}
	spec := &catalog.Spec
	if path := "spec.availabilityMode"; spec.AvailabilityMode != "" || r.has(path) {
		oneOf(&r, path, spec.AvailabilityMode, ocv1.AvailabilityModeUnavailable, ocv1.AvailabilityModeAvailable)
	}
	r.priority()
	if r.require("spec") && r.require("spec.source") {
		if path := "spec.source.type"; r.require(path) {
			oneOf(&r, path, spec.Source.Type, ocv1.SourceTypeImage)
		}
		r.rule(spec.Source.Image != nil, "spec.source", "object", "image is required when source type is Image, and forbidden otherwise")
		if spec.Source.Image != nil {
			r.image(spec.Source.Image)
		}
	}
	DefaultCatalog(catalog)
	return r.refusal(object.ClusterCatalog, catalog.Name)
}

// priority reads the number as it was sent, since the Go type has cut it to 32 bits.
func (r *review) priority() {
	const path = "spec.priority"
	switch priority, _ := r.value(path).(int64); {
	case priority > math.MaxInt32:
		r.invalid(path, priority, fmt.Sprint("should be less than or equal to ", math.MaxInt32))
	case priority < math.MinInt32:
		r.invalid(path, priority, fmt.Sprint("should be greater than or equal to ", math.MinInt32))
	default:
		return
	}
	r.schema = append(r.schema, field.Invalid(nil, "", "Checked value must be of type integer with format int32 in "+path))
}

func (r *review) image(image *ocv1.ImageSource) {
	poll := image.PollIntervalMinutes
	if poll != nil && *poll < 1 {
		r.invalid("spec.source.image.pollIntervalMinutes", *poll, "should be greater than or equal to 1")
	}
	const path = "spec.source.image.ref"
	if !r.require(path) {
		return
	}
	ref := image.Ref
	r.maxLength(path, ref, 1000)
	check := func(holds bool, message string) { r.rule(holds, path, "string", message) }
	check(domainStart().MatchString(ref), `must start with a valid domain. valid domains must be alphanumeric characters (lowercase and uppercase) separated by the "." character.`)
	check(nameStart().MatchString(ref), `a valid name is required. valid names must contain lowercase alphanumeric characters separated only by the ".", "_", "__", "-" characters.`)
	// The tail starts at the first colon, even if that is a port's.
	_, tail, hasTail := strings.Cut(ref, ":")
	check(hasTail, "must end with a digest or a tag")
	if digest := digestPrefix().FindString(ref); digest != "" {
		r.rule(poll == nil, "spec.source.image", "object", "cannot specify pollIntervalMinutes while using digest-based image")
		check(digestAlgorithm().MatchString(digest), `digest algorithm is not valid. valid algorithms must start with an uppercase or lowercase alpha character followed by alphanumeric characters and may contain the "-", "_", "+", and "." characters.`)
		check(utf8.RuneCountInString(tail) >= 32, "digest is not valid. the encoded string must be at least 32 characters")
		check(hexDigest().MatchString(ref), "digest is not valid. the encoded string must only contain hex characters (A-F, a-f, 0-9)")
	} else if hasTail {
		check(utf8.RuneCountInString(tail) <= 127, "tag is invalid. the tag must not be more than 127 characters")
		check(validTag().MatchString(ref), `tag is invalid. valid tags must begin with a word character (alphanumeric + "_") followed by word characters or ".", and "-" characters`)
	}
}
