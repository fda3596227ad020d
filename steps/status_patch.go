package steps

import (
	"encoding/json"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// refuseStatusPatch fails a patch whose only change is to a status that the API server silently keeps as it
// was. A patch that changes more gets a warning.
func (c *call) refuseStatusPatch(obj object.Object, kind object.Kind, patch []byte) error {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(patch, &fields); err != nil || fields["status"] == nil {
		return err
	}
	if ignored, err := c.hasStatusSubresource(obj, kind); !ignored {
		return err
	}
	current, err := object.Unstructured(obj)
	if err != nil {
		return err
	}
	delete(fields, "status")
	// Decoded JSON always encodes.
	before, _ := current.MarshalJSON()
	rest, _ := json.Marshal(fields)
	if after, err := jsonpatch.MergePatch(before, rest); err != nil || !jsonpatch.Equal(before, after) {
		c.warnf("the API server drops the status from a patch of %s", object.RefTo(obj))
		return err
	}
	return fmt.Errorf(`the patch changes only the status of %s, which the API server ignores in a patch; `+
		`to start from a given status, use "OLM finds these objects:"`, object.RefTo(obj))
}

// hasStatusSubresource is true of all built-in kinds, since those without one have no status to write either.
func (c *call) hasStatusSubresource(obj object.Object, kind object.Kind) (bool, error) {
	if _, builtIn := object.Known(kind.GroupKind()); builtIn {
		return true, nil
	}
	crd, found, err := cluster.Find(c.ctx, c.cluster, object.CustomResourceDefinition.Ref("", kind.Resource().GroupResource().String()))
	if !found {
		return false, err
	}
	subresources, err := apihelpers.GetSubresourcesForVersion(crd.(*apiextensionsv1.CustomResourceDefinition), object.KindOf(obj).Version)
	return subresources != nil && subresources.Status != nil, err
}
