package apicheck

import (
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/olmspec/olmspec/internal/object"
)

// plainMonitor is the fields of a ServiceMonitor that project templates fill in.
type plainMonitor struct {
	Selector          *metav1.LabelSelector `json:"selector"`
	JobLabel          string                `json:"jobLabel"`
	NamespaceSelector struct {
		Any        bool     `json:"any"`
		MatchNames []string `json:"matchNames"`
	} `json:"namespaceSelector"`
	Endpoints []monitoredEndpoint `json:"endpoints"`
}

type monitoredEndpoint struct {
	Path            string             `json:"path"`
	Port            string             `json:"port"`
	Scheme          string             `json:"scheme"`
	BearerTokenFile string             `json:"bearerTokenFile"`
	Interval        string             `json:"interval"`
	ScrapeTimeout   string             `json:"scrapeTimeout"`
	TargetPort      intstr.IntOrString `json:"targetPort"`
	HonorLabels     bool               `json:"honorLabels"`
	TLSConfig       struct {
		InsecureSkipVerify bool   `json:"insecureSkipVerify"`
		CAFile             string `json:"caFile"`
		CertFile           string `json:"certFile"`
		KeyFile            string `json:"keyFile"`
		ServerName         string `json:"serverName"`
	} `json:"tlsConfig"`
}

// IsPlainMonitor is true of a ServiceMonitor that every release of its schema accepts. Many bundles ship one, and
// the schema itself is not modelled.
func IsPlainMonitor(obj object.Object) bool {
	fields, ok := obj.(*unstructured.Unstructured)
	if !ok || fields.GroupVersionKind().GroupKind() != (schema.GroupKind{Group: "monitoring.coreos.com", Kind: "ServiceMonitor"}) {
		return false
	}
	written, _ := fields.Object["spec"].(map[string]any)
	var spec plainMonitor
	if runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(written, &spec, true) != nil || spec.Selector == nil || len(spec.Endpoints) == 0 {
		return false
	}
	duration := regexp.MustCompile(`^(\d+[hms])?$`)
	return !slices.ContainsFunc(spec.Endpoints, func(e monitoredEndpoint) bool {
		return !slices.Contains([]string{"", "http", "https"}, e.Scheme) || !duration.MatchString(e.Interval) || !duration.MatchString(e.ScrapeTimeout)
	})
}
