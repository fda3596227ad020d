package helm

// Undo takes back an Apply that failed, as the Helm client of 2023 did: a first install is uninstalled, and an
// upgrade is rolled back.
//
// Upstream: pkg/client/actionclient.go, Install and Upgrade.
func (r *Release) Undo() error {
	failed := r.latest
	r.latest, r.failed = r.deployed, false
	if r.deployed != nil {
		if err := r.writeAll(failed, r.deployed); err != nil {
			r.failed = true
			return err
		}
	}
	return r.prune(failed, r.deployed)
}
