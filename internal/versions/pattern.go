package versions

const (
	comparison      = `(=||!=|>|<|>=|=>|<=|=<|~|~>|\^)\s*`
	versionSuffixes = `(-([0-9A-Za-z\-]+(\.[0-9A-Za-z\-]+)*))?(\+([0-9A-Za-z\-]+(\.[0-9A-Za-z\-]+)*))?`

	// RangePattern is what OLM v1's CRDs accept as a version range, since 2023. It has upstream's slips: in
	// places it takes "*]" where "*" was meant.
	RangePattern = `^(\s*` + comparison +
		`(v?(0|[1-9]\d*|[x|X|\*])(\.(0|[1-9]\d*|x|X|\*]))?(\.(0|[1-9]\d*|x|X|\*))?` + versionSuffixes + `)\s*)` +
		`((?:\s+|,\s*|\s*\|\|\s*)` + comparison +
		`(v?(0|[1-9]\d*|x|X|\*])(\.(0|[1-9]\d*|x|X|\*))?(\.(0|[1-9]\d*|x|X|\*]))?` + versionSuffixes + `)\s*)*$`
)
