package apicheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The default limits on one object, on its way to the disk.
const (
	requestLimit    = 3 << 20
	etcdClientLimit = 2 << 20
	etcdLimit       = 3 << 19
)

// definitionSizeRefusal is for CRDs, the one kind that reaches these limits before a limit of its own.
func definitionSizeRefusal(crd *definition) error {
	binary := 0
	for i := range crd.Spec.Versions {
		binary += fingerprintOf(schemaIn(&crd.Spec.Versions[i])).size
	}
	// Encoding is slow, and JSON is never near three times the size.
	if 3*binary < etcdLimit {
		return nil
	}
	sent := jsonSize(crd)
	stored := sent
	if first := &crd.Spec.Versions[0]; len(crd.Spec.Versions) > 1 && !slices.ContainsFunc(crd.Spec.Versions, func(other definitionVersion) bool {
		return fingerprintOf(schemaIn(&other)) != fingerprintOf(schemaIn(first))
	}) {
		// A schema that all versions have is stored once.
		stored -= (len(crd.Spec.Versions) - 1) * jsonSize(first.Schema)
	}
	switch {
	case sent > requestLimit:
		return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", requestLimit))
	case stored > etcdClientLimit:
		return fmt.Errorf("rpc error: code = ResourceExhausted desc = trying to send message larger than max (%d vs. %d)", stored, etcdClientLimit)
	case stored > etcdLimit:
		return errors.New("etcdserver: request is too large")
	default:
		return nil
	}
}

func jsonSize[T any](value *T) int {
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return len(text)
}
