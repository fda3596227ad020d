package apicheck

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/olmspec/olmspec/internal/object"
)

// plainMonitor is the fields of a ServiceMonitor that project templates fill in.
type plainMonitor struct {
	Selector          *metav1.LabelSelector
	JobLabel          string
	NamespaceSelector struct {
		Any        bool
		MatchNames []string
	}
	Endpoints []monitoredEndpoint
}

type monitoredEndpoint struct {
	Path, Port, Scheme, BearerTokenFile, Interval, ScrapeTimeout string
	TargetPort                                                   intstr.IntOrString
	HonorLabels                                                  bool
	TLSConfig                                                    struct {
		InsecureSkipVerify                    bool
		CAFile, CertFile, KeyFile, ServerName string
	}
}

// IsPlainMonitor is true of a ServiceMonitor that every release of its schema accepts. Many bundles ship one, and
// the schema itself is not modelled.
func IsPlainMonitor(obj object.Object) bool {
	fields, ok := obj.(*unstructured.Unstructured)
	if !ok || fields.GroupVersionKind().GroupKind() != (schema.GroupKind{Group: "monitoring.coreos.com", Kind: "ServiceMonitor"}) {
		return false
	}
	text, _ := json.Marshal(fields.Object["spec"]) // It was decoded from JSON.
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	var spec plainMonitor
	if decoder.Decode(&spec) != nil || spec.Selector == nil || len(spec.Endpoints) == 0 {
		return false
	}
	duration := regexp.MustCompile(`^(\d+[hms])?$`)
	return !slices.ContainsFunc(spec.Endpoints, func(e monitoredEndpoint) bool {
		return !slices.Contains([]string{"", "http", "https"}, e.Scheme) || !duration.MatchString(e.Interval) || !duration.MatchString(e.ScrapeTimeout)
	})
}
