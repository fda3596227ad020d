// Package phrase declares the wording of each step that code writes into a scenario. A test holds each to a step
// of package steps, which may have further optional clauses. The notation is that of docs/steps.md.
//
// A phrase's type gives the number of its arguments. With takes them in the order in which they stand, and leaves out
// an optional clause whose argument is empty.
package phrase

// Catalogs.
const (
	CatalogWithBundles  Of1 = `a catalog "C" with bundles:`
	CatalogWithContent  Of1 = `a catalog "C" with content:`
	CatalogFrom         Of3 = `a catalog "C" from "PATH" [in mode "MODE"]`
	ReplacedWithBundles Of1 = `catalog "C" is replaced with bundles:`
	ReplacedWithContent Of1 = `catalog "C" is replaced with content:`
	ReplacedFrom        Of3 = `catalog "C" is replaced from "PATH" [in mode "MODE"]`
	DeleteCatalog       Of1 = `I delete catalog "C"`
	Priority            Of2 = `catalog "C" has priority N`
	Local               Of1 = `catalog "C" is local to the namespace`
	Label               Of3 = `catalog "C" has label "K" set to "VALUE"`
	Unreachable         Of1 = `catalog "C" is unreachable`
	ReachableAgain      Of1 = `catalog "C" is reachable again`
	Availability        Of2 = `catalog "C" has availability "Available|Unavailable"`
	CSVPatched          Of3 = `"P" at "V" [in catalog "C"] has its CSV patched with:`
	Property            Of4 = `"P" at "V" [in catalog "C"] has property "TYPE":`
	NeverReady          Of3 = `"P" at "V" [in catalog "C"] never becomes ready`
)

// The platform.
const (
	OnKubernetes        Of1 = `the cluster is Kubernetes "RELEASE"`
	OnOpenShift         Of1 = `the cluster is OpenShift "RELEASE"`
	Serves              Of1 = `the cluster serves "API"`
	UpgradeToOpenShift  Of1 = `I upgrade the cluster to OpenShift "RELEASE"`
	UpgradeToKubernetes Of1 = `I upgrade the cluster to Kubernetes "RELEASE"`
	UpgradeBlockedBy    Of1 = `the cluster upgrade is blocked by "P"`
	CanBeUpgraded           = `the cluster can be upgraded`
)

// Actions.
const (
	TargetOwnNamespace                 = `the operator group targets its own namespace`
	TargetNamespaces    Of1            = `the operator group targets namespaces "NAMES"`
	WorkIn              Of1            = `I work in namespace "N"`
	AllowFailingForward                = `the operator group allows failing forward`
	DeleteOperatorGroup                = `I delete the operator group`
	Subscribe           OfSubscription = `I subscribe to "P" [on channel "CH"] [from catalog "C"] [starting at "V"] [with manual approval]`
	SubscriptionChannel Of2            = `I switch subscription "S" to channel "CH"`
	SubscriptionCatalog Of2            = `I switch subscription "S" to catalog "C"`
	SetApproval         Of2            = `I set the approval of subscription "S" to "Manual|Automatic"`
	DeleteSubscription  Of1            = `I delete subscription "S"`
	ApprovePlan         Of1            = `I approve the install plan of "S"`
	DeletePlan          Of1            = `I delete the install plan of "S"`
	InstallExtension    OfExtension    = `I install extension "P" [as "NAME"] [at version "RANGE"] [on channel "LIST"] [from catalog "C"] [with policy "POLICY"]`
	SetVersion          Of2            = `I set the version of extension "E" to "RANGE"`
	UnsetVersion        Of1            = `I unset the version of extension "E"`
	ExtensionChannel    Of2            = `I switch extension "E" to channel "LIST"`
	SetPolicy           Of2            = `I set the policy of extension "E" to "POLICY"`
	Follow              Of4            = `I follow "P" [on channel "CH"] [from catalog "C"] [starting at "V"]`
	SwitchChannel       Of2            = `I switch "P" to channel "CH"`
	Apply                              = `I apply:`
	Patch               Of2            = `I patch KIND "NAME" with:`
	Delete              Of2            = `I delete KIND "NAME"`
	FindsObjectsIn      Of1            = `OLM finds the objects in "PATH"`
)

// Assertions.
const (
	InstalledBundles         = `the installed bundles are:`
	InstalledAt          Of3 = `"P" is installed at "V" [from catalog "C"]`
	AtHead               Of2 = `"P" is at the head of channel "CH"`
	NotInstalled         Of1 = `"P" is not installed`
	NothingInstalled         = `nothing is installed`
	WentThrough          Of2 = `"P" went through "V, V, ..."`
	LoopsThrough         Of2 = `"P" loops through "V, V, ..."`
	StuckBecause         Of2 = `"P" is stuck because of "CAUSE"`
	PendingPlan              = `the pending install plan contains:`
	NoPendingPlan            = `no install plan is pending`
	PlanPhase            Of2 = `the install plan of "S" has phase "PHASE"`
	CSVPhase             Of4 = `the CSV of "P" at "V" has phase "PHASE" [with reason "R"]`
	ResolutionSucceeds       = `resolution succeeds`
	ResolutionFails      Of1 = `resolution fails [with "TEXT"]`
	Condition            Of5 = `SUBJECT "NAME" has condition "TYPE" "STATUS" [with reason "R"]`
	MessageContains      Of1 = `its message contains "TEXT"`
	MessageContainsLines     = `its message contains:`
)
