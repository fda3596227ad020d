package apicheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/object"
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
	sent := definitionSize(crd)
	stored := sent
	if first := &crd.Spec.Versions[0]; len(crd.Spec.Versions) > 1 && !slices.ContainsFunc(crd.Spec.Versions, func(other definitionVersion) bool {
		return fingerprintOf(schemaIn(&other)) != fingerprintOf(schemaIn(first))
	}) {
		// A schema that all versions have is stored once.
		stored -= (len(crd.Spec.Versions) - 1) * (schemaSize(schemaIn(first)) + len(`{"openAPIV3Schema":}`))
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

var schemaSizes = memo.Memo[digest, int]{Limit: remembered}

// definitionSize is jsonSize, but encodes each schema only once.
func definitionSize(crd *definition) (size int) {
	bare := object.ShallowCopy(crd)
	bare.Spec.Versions = slices.Clone(crd.Spec.Versions)
	for i := range bare.Spec.Versions {
		if schema := schemaIn(&bare.Spec.Versions[i]); schema != nil {
			bare.Spec.Versions[i].Schema = anyObject
			size += schemaSize(schema) - jsonSize(anyObject.OpenAPIV3Schema)
		}
	}
	return size + jsonSize(bare)
}

func schemaSize(schema *jsonSchema) int {
	return schemaSizes.Value(fingerprintOf(schema).digest, func() int { return jsonSize(schema) })
}

func jsonSize[T any](value *T) int {
	text, _ := json.Marshal(value) // It was decoded from JSON.
	return len(text)
}
