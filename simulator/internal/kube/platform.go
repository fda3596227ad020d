package kube

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/platform"
)

// Ask is the one way in which the platform bears on a simulation. It drops from Alike the platforms that would answer
// otherwise, so a result holds for all that stay. The narrower the question, the more do.
func Ask[T any](s *Server, question func(platform.Platform) T) T {
	answer := question(s.platform)
	s.Alike = slices.DeleteFunc(s.Alike, func(other platform.Platform) bool { return !reflect.DeepEqual(question(other), answer) })
	return answer
}

// PlatformAPI returns the API of a kind, if the platform itself serves it in that version.
func (s *Server) PlatformAPI(gvk schema.GroupVersionKind) (platform.API, bool) {
	api := Ask(s, func(p platform.Platform) platform.API {
		api, _ := p.Find(gvk)
		return api
	})
	return api, api != platform.API{}
}

// VersionToShow is the version of Kubernetes, only for a message that reports no failure. It asks nothing.
func (s *Server) VersionToShow() string { return s.platform.KubernetesVersion() }

func (s *Server) isOpenShift() bool { return Ask(s, platform.Platform.IsOpenShift) }

// isBefore reports whether the cluster is older than a minor version of Kubernetes.
func (s *Server) isBefore(minor uint) bool {
	return Ask(s, func(p platform.Platform) bool { return p.KubernetesMinor() < minor })
}
